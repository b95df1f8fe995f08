package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Advice is something that would make the tools easier to use. It has no part in the verdict.
type Advice struct {
	Rule  string   `json:"rule"`
	Lack  string   `json:"lack"`  // such as "a title"
	Tools []string `json:"tools"` // those that lack it
}

// adviceChecks says, for each rule of the level ADVICE, what a tool may lack.
func adviceChecks() []adviceCheck {
	isBlank := func(v any, keys ...string) bool { return strings.TrimSpace(jsonval.String(v, keys...)) == "" }
	return []adviceCheck{
		{"advice.description", "a description", func(tool any) bool { return isBlank(tool, "description") }},
		{"advice.argument-description", "the description of an argument", func(tool any) bool {
			return slices.ContainsFunc(schema.Root(jsonval.Get(tool, "inputSchema")).Members(), func(argument schema.Property) bool {
				return isBlank(argument.Schema, "description")
			})
		}},
		{"advice.title", "a title", func(tool any) bool { return isBlank(tool, "title") && isBlank(tool, "annotations", "title") }},
		{"advice.hints", "hints", func(tool any) bool {
			return jsonval.Get(tool, "annotations", "readOnlyHint") == nil && jsonval.Get(tool, "annotations", "destructiveHint") == nil
		}},
	}
}

type adviceCheck struct {
	rule, lack string
	lacks      func(tool any) bool
}

func (b *Builder) advise(facts *session.Facts) (all []Advice) {
	for _, check := range adviceChecks() {
		advice := Advice{Rule: check.rule, Lack: check.lack}
		for _, tool := range facts.Lists["tools"] {
			if check.lacks(tool) {
				advice.Tools = append(advice.Tools, b.toolName(jsonval.String(tool, "name")))
			}
		}
		if advice.Tools != nil && b.settings.Rules.Rule(check.rule).In(facts.Revision) {
			all = append(all, advice)
		}
	}
	return all
}

// Summary counts the tools, or names the only one.
func (a Advice) Summary() string {
	if len(a.Tools) == 1 {
		return a.Tools[0] + " lacks " + a.Lack
	}
	return fmt.Sprintf("%d tools lack %s", len(a.Tools), a.Lack)
}

// adviceSummary names the same tools only once.
func adviceSummary(all []Advice) (text string) {
	for i, advice := range all {
		switch {
		case i == 0:
			text = advice.Summary()
		case slices.Equal(advice.Tools, all[i-1].Tools):
			text += ", " + advice.Lack
		default:
			text += "; " + advice.Summary()
		}
	}
	return text
}

func joinAdvice(all, more []Advice) []Advice {
	for _, advice := range more {
		i := slices.IndexFunc(all, func(other Advice) bool { return other.Rule == advice.Rule })
		if i < 0 {
			all = append(all, advice)
		} else {
			all[i].Tools = union(slices.Clone(all[i].Tools), advice.Tools)
		}
	}
	return all
}
