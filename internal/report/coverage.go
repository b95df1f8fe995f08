package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxUncovered is how many names a line about coverage lists.
const maxUncovered = 20

// Coverage says which of the listed tools, and of their arguments, the run has used.
type Coverage struct {
	Tools []ToolCoverage `json:"tools"`
}

// ToolCoverage is the coverage of one tool. Only arguments at the top of its schema count.
type ToolCoverage struct {
	Name   string   `json:"name"`
	Called bool     `json:"called"`
	Sent   []string `json:"sent"`   // the arguments that some call had
	Unsent []string `json:"unsent"` // the others
}

// Cover records what the calls have used of the tools that the server lists in these revisions.
func (b *Builder) Cover(revisions []*session.Facts, calls *session.Calls) *Coverage {
	clean := func(name string) string { return b.settings.Secrets.Clean(name, MaxName) }
	for _, facts := range revisions {
		var tools []ToolCoverage
		for _, tool := range facts.Lists["tools"] {
			name := jsonval.String(tool, "name")
			covered := ToolCoverage{Name: clean(name), Called: calls.Called(name)}
			for _, argument := range schema.Root(jsonval.Get(tool, "inputSchema")).Members() {
				if calls.Sent(name, argument.Name()) {
					covered.Sent = append(covered.Sent, clean(argument.Name()))
				} else {
					covered.Unsent = append(covered.Unsent, clean(argument.Name()))
				}
			}
			tools = append(tools, covered)
		}
		b.coverage = joinCoverage(b.coverage, &Coverage{tools})
	}
	return b.coverage
}

// joinCoverage returns what two runs cover together. Either may be nil, as the result is if there is no tool.
func joinCoverage(runs ...*Coverage) *Coverage {
	var tools []ToolCoverage
	places := map[string]int{}
	for _, run := range slices.DeleteFunc(runs, func(c *Coverage) bool { return c == nil }) {
		for _, tool := range run.Tools {
			if _, seen := places[tool.Name]; !seen {
				places[tool.Name] = len(tools)
				tools = append(tools, ToolCoverage{Name: tool.Name, Sent: []string{}, Unsent: []string{}})
			}
			joined := &tools[places[tool.Name]]
			joined.Called = joined.Called || tool.Called
			joined.Sent = union(joined.Sent, tool.Sent)
			slices.Sort(joined.Sent)
			joined.Unsent = slices.DeleteFunc(union(joined.Unsent, tool.Unsent), func(name string) bool {
				_, sent := slices.BinarySearch(joined.Sent, name)
				return sent
			})
		}
	}
	if tools == nil {
		return nil
	}
	return &Coverage{tools}
}

// Uncalled names the tools that no call went to. c may be nil.
func (c *Coverage) Uncalled() (names []string) {
	if c == nil {
		return nil
	}
	for _, tool := range c.Tools {
		if !tool.Called {
			names = append(names, tool.Name)
		}
	}
	return names
}

// Lines puts the coverage in words: the counts, and then what is missing, unless that is everything. c may be nil.
func (c *Coverage) Lines() []string {
	if c == nil {
		return nil
	}
	var unsent []string
	sent, arguments := 0, 0
	for _, tool := range c.Tools {
		sent += len(tool.Sent)
		arguments += len(tool.Sent) + len(tool.Unsent)
		if tool.Called && len(tool.Unsent) > 0 {
			unsent = append(unsent, fmt.Sprintf("%s (%s)", tool.Name, someOf(tool.Unsent)))
		}
	}
	uncalled := c.Uncalled()
	called := len(c.Tools) - len(uncalled)
	lines := []string{fmt.Sprintf("%d of %d tools called, %d of %d arguments sent", called, len(c.Tools), sent, arguments)}
	if called > 0 && len(uncalled) > 0 {
		lines = append(lines, "never called: "+someOf(uncalled))
	}
	if len(unsent) > 0 {
		lines = append(lines, "never sent: "+someOf(unsent))
	}
	return lines
}

func someOf(names []string) string {
	if len(names) <= maxUncovered {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxUncovered], ", "), len(names)-maxUncovered)
}
