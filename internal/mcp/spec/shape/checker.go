package shape

import (
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
)

const maxProblems = 20

// A jsonType is a set of JSON values.
type jsonType interface {
	// check reports to c each way in which v is outside the set.
	check(c *checker, v any)
	// want names the set, to follow the word "want".
	want(rev spec.Revision) string
}

// A checker collects the problems of one message. It keeps its place as steps
// and words it only for a problem, since nearly every message has none.
type checker struct {
	rev      spec.Revision
	root     string
	steps    []step
	problems []Problem
}

// A step leads to an array's item or, if index is negative, an object's member.
type step struct {
	key   string
	index int
}

func checkRoot(rev spec.Revision, t jsonType, v any, present bool, root string) []Problem {
	c := checker{rev: rev, root: root}
	if present {
		t.check(&c, v)
	} else {
		c.report("is missing", t.want(rev))
	}
	return c.problems
}

func (c *checker) descend(s step, t jsonType, v any) {
	if len(c.problems) < maxProblems {
		c.steps = append(c.steps, s)
		t.check(c, v)
		c.steps = c.steps[:len(c.steps)-1]
	}
}

// try returns the problems that v would have as a t, without reporting them.
func (c *checker) try(t jsonType, v any) []Problem {
	trial := checker{rev: c.rev, root: c.root, steps: c.steps}
	t.check(&trial, v)
	return trial.problems
}

func (c *checker) mismatch(v any, t jsonType) {
	c.report("is "+phrase.Value(v), t.want(c.rev))
}

func (c *checker) reportMember(key, came, want string) {
	c.steps = append(c.steps, step{key, -1})
	c.report(came, want)
	c.steps = c.steps[:len(c.steps)-1]
}

func (c *checker) report(came, want string) {
	if len(c.problems) == maxProblems {
		return
	}
	path := c.root
	for _, s := range c.steps {
		if s.index < 0 {
			path = phrase.Member(path, s.key)
		} else {
			path = phrase.Item(path, s.index)
		}
	}
	c.problems = append(c.problems, Problem{path, path + " " + came + "; want " + want})
}
