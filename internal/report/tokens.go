package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/tokens"
)

// maxCostliest is how many tools the line on tokens names.
const maxCostliest = 3

// ToolTokens says how much of a model's context the list of tools takes.
type ToolTokens struct {
	Total  int        `json:"total"`
	Method string     `json:"method"`
	Tools  []ToolCost `json:"tools"` // the costliest first
}

// ToolCost is the share of one tool.
type ToolCost struct {
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
}

// CountTokens counts what clients hand to a model: each tool's name, description and input schema, as JSON.
func CountTokens(tools []any) *ToolTokens {
	all := &ToolTokens{Method: tokens.Method, Tools: []ToolCost{}}
	for _, tool := range tools {
		given := jsonval.Object{}
		for _, key := range []string{"name", "description", "inputSchema"} {
			if value := jsonval.Get(tool, key); value != nil {
				given[key] = value
			}
		}
		count := tokens.Estimate(string(jsonval.Encode(given)))
		all.Total += count
		all.Tools = append(all.Tools, ToolCost{jsonval.String(tool, "name"), count})
	}
	slices.SortStableFunc(all.Tools, func(a, b ToolCost) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return all
}

// Summary gives the total, and the costliest tools.
func (t *ToolTokens) Summary() string {
	text := fmt.Sprintf("about %d for %s", t.Total, counted(len(t.Tools), "tool"))
	if len(t.Tools) < 2 {
		return text
	}
	var costliest []string
	for _, tool := range t.Tools[:min(len(t.Tools), maxCostliest)] {
		costliest = append(costliest, tool.String())
	}
	return text + "; most for " + listed(costliest...)
}

func (c ToolCost) String() string { return fmt.Sprintf("%s (%d)", c.Name, c.Tokens) }

// costlier returns the list that costs more. Either may be nil.
func costlier(a, b *ToolTokens) *ToolTokens {
	if a == nil || b != nil && b.Total > a.Total {
		return b
	}
	return a
}
