package search

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/tools/search/internal/match"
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
	ignored      bool
	contextLines int
	maxResults   int            // zero: no limit
	timeout      *time.Duration // nil: the default; zero: none
	stopAtExact  bool
}

// plan is a query that has been checked and compiled.
type plan struct {
	query
	targets []string // real, absolute paths
	filter  fileFilter
	names   nameMatcher    // unless content
	lines   *match.Pattern // if content
	dotted  bool           // a pattern asks for hidden names

	omitted omissions
}

// findings receives what a search turns up.
type findings interface {
	// add returns an error when the search must end.
	add(block) error
	warn(path string, cause error)
	// note says how to read the result, or how to find more.
	note(string)
}

// cutShort is the error that ends a search with a partial result.
type cutShort reason

func (c cutShort) Error() string { return "the search was cut short: " + string(c) }

func newPlan(q query, targets ...string) (*plan, error) {
	for _, target := range targets {
		info, err := os.Stat(target)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is neither a folder nor a regular file", q.path)
		}
	}
	p := &plan{query: q, targets: targets}
	var err error
	p.filter, err = newFileFilter(q.filePattern, q.ignoreCase)
	if err != nil {
		return nil, err
	}
	if q.content {
		p.lines, err = compile(q.pattern, q.literal, q.ignoreCase)
	} else {
		p.names, err = newNameMatcher(q.pattern, q.literal, q.ignoreCase)
	}
	p.dotted = p.names.dotted() || anyDotted(p.filter.include)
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
	if p.content {
		return p.searchContent(ctx, out)
	}
	return p.searchNames(ctx, out)
}

func compile(pattern string, literal, ignoreCase bool) (*match.Pattern, error) {
	compiled, err := match.Compile(pattern, match.Options{IgnoreCase: ignoreCase, Literal: literal})
	if err != nil && !literal && !strings.Contains(pattern, "\n") {
		err = fmt.Errorf("%w; set literalSearch to find the text as it is", err)
	}
	return compiled, err
}
