package script

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/role/paging"
	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// pagedItems is how many files or documents are made for a tool to page through.
const pagedItems = 23

func pagesCommand() *command {
	return &command{
		name: "pages", params: []param{optional("JQ", program)},
		doc: "Walk through the tool of the paging role, with the largest pages that it gives, or with the size that JQ gives. " +
			"`.` becomes [what the walk shows](roles/paging.md#writing-a-scenario).",
		lint: func(l *linter, _ invocation) error { return l.needsRole("pages", role.Paging) },
		run: func(s *state, in invocation) error {
			size, err := s.evalArg(in, "JQ")
			if err != nil {
				return err
			}
			if err := s.studyPager(in); err != nil {
				return err
			}
			outcome := s.pager.Whole()
			if n, given := jsonval.Int(size); given {
				outcome, err = s.pager.WithSize(s.ctx, s.pager.NearestSize(s.ctx, int(n)))
				if err != nil {
					return s.skipIfUnpaged(err)
				}
			}
			s.setResult(s.pager.Value(outcome))
			s.detail = s.pager.Describe(outcome.Walk)
			s.sent, s.received = nil, nil
			return nil
		},
	}
}

func pageCommand() *command {
	return &command{
		name: "page", params: []param{optional("JQ", program)},
		doc: "Ask the tool of the paging role for one small page: the first, or the one at the cursor, offset or page number that JQ gives. " +
			"`.` becomes `{items, next, failed, words}`.",
		lint: func(l *linter, _ invocation) error { return l.needsRole("page", role.Paging) },
		run: func(s *state, in invocation) error {
			at, err := s.evalArg(in, "JQ")
			if err != nil {
				return err
			}
			if err := s.studyPager(in); err != nil {
				return err
			}
			page, err := s.pager.Fetch(s.ctx, at, s.pager.SmallSize())
			if err != nil {
				return s.skipIfUnpaged(err)
			}
			s.setResult(s.pager.PageValue(page))
			return nil
		},
	}
}

func pagedNames() (names []string) {
	for i := range pagedItems {
		names = append(names, fmt.Sprintf("p%02d", i))
	}
	return names
}

func (s *state) pagedDir() string { return filepath.Join(s.work, "paged") }

// writePagedFiles makes the paging role's $dir. It runs before the server starts, which may be when that reads its folders.
func (s *state) writePagedFiles() error {
	if op := s.env.Subject; op == nil || op.Role() != role.Paging || !op.Takes("dir") {
		return nil
	}
	for _, name := range pagedNames() {
		marker := reply.Marker(name)
		if err := writeFile(filepath.Join(s.pagedDir(), marker+".txt"), []byte(paging.Needle+" "+marker+"\n")); err != nil {
			return err
		}
	}
	return nil
}

func (s *state) studyPager(in invocation) (err error) {
	if s.pager != nil {
		return nil
	}
	op := s.env.Subject
	var known []string
	if !op.OnlyReads() {
		known = pagedNames()
	}
	if op.Fill {
		if err := s.fillStore(known); err != nil {
			return skipIfUnfit(err)
		}
	}
	call := func(op *role.Operation, vars jq.Vars) (*reply.Reply, error) {
		vars["dir"] = s.pagedDir()
		return s.callOperation(op, vars)
	}
	// A store may take a moment to list what it was given.
	for w := s.newWaiter(in); ; {
		s.pager, err = paging.Study(s.ctx, op, call, known)
		isWhole := err == nil && s.pager.IsSteady() && len(s.pager.Whole().Lost) == 0
		if isWhole || !op.Fill || !w.pause() {
			return s.skipIfUnpaged(err)
		}
	}
}

func (s *state) skipIfUnpaged(err error) error {
	if cannot, ok := errors.AsType[*paging.CannotPage](err); ok {
		s.env.Note(cannot.Reason)
		return skip(cannot.Reason)
	}
	return skipIfUnfit(err)
}

func (s *state) fillStore(names []string) error {
	add, err := s.operation("ranking.add")
	if err != nil {
		return err
	}
	for _, name := range names {
		marker := reply.Marker(name)
		r, err := s.callOperation(add, jq.Vars{"id": marker, "text": marker + " " + paging.Needle})
		if err != nil {
			return err
		}
		if r.Failed {
			return skip(fmt.Sprintf("%s did not store the items to page through: %s", add.Tool, jsonval.Show(r.Text)))
		}
	}
	return nil
}
