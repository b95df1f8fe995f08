package search

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// exactNameTimeout is the default limit of a search for one exact file name.
const exactNameTimeout = 1500 * time.Millisecond

// query is a search as its caller describes it.
type query struct {
	path         string
	pattern      string
	content      bool // search lines, not file names
	literal      bool
	ignoreCase   bool
	filePattern  string
	hidden       bool
	contextLines int
	maxResults   int            // zero: no limit
	timeout      *time.Duration // nil: the default; zero: none
	stopAtExact  bool
}

// plan is a query that has been checked and compiled.
type plan struct {
	query
	target string // the real, absolute path
	isDir  bool
	filter fileFilter
	names  nameMatcher // unless content
	lines  lineMatcher // if content
}

// findings receives what a search turns up.
type findings interface {
	// add takes all of the rows or none, and returns an error when the search must end.
	// Only the last of them may be a match.
	add(...row) error
	warn(path string, cause error)
}

// cutShort is the error that ends a search with a partial result.
type cutShort reason

func (c cutShort) Error() string { return "the search was cut short: " + string(c) }

func newPlan(q query, target string) (*plan, error) {
	info, err := os.Stat(target)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is neither a folder nor a regular file", q.path)
	}
	p := &plan{query: q, target: target, isDir: info.IsDir()}
	if p.filter, err = newFileFilter(q.filePattern, q.ignoreCase); err != nil {
		return nil, err
	}
	if q.content {
		p.lines, err = newLineMatcher(q.pattern, q.literal, q.ignoreCase)
	} else {
		p.names, err = newNameMatcher(q.pattern, q.literal, q.ignoreCase)
	}
	return p, err
}

// timeLimit is zero when there is none.
func (p *plan) timeLimit() time.Duration {
	switch {
	case p.timeout != nil:
		return *p.timeout
	case p.names.exact:
		return exactNameTimeout
	}
	return 0
}

// run reports rows in path and line order.
func (p *plan) run(ctx context.Context, out findings) error {
	w := walker{hidden: p.hidden, filter: p.filter, warn: out.warn}
	if p.content {
		s := newScanner(p.lines, p.contextLines, !p.isDir)
		w.visit = func(f file) error {
			err := s.scan(ctx, f, out.add)
			if _, cut := errors.AsType[cutShort](err); err == nil || cut || ctx.Err() != nil {
				return err
			}
			out.warn(f.path, err)
			return nil
		}
	} else {
		var found bool
		w.visit = func(f file) error {
			// Stopping at the next file, not at the hit, tells a cut from a natural end.
			if found && p.stopAtExact && p.names.exact {
				return cutShort(reasonExactMatch)
			}
			if !p.names.match(f.rel) {
				return nil
			}
			found = true
			return out.add(row{File: validText(f.path), Kind: kindFile})
		}
	}
	if p.isDir {
		return w.walkTree(ctx, p.target)
	}
	return w.walkFile(filepath.Split(p.target))
}
