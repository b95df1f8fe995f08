package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain [RULE]",
		Short:   "Explain a rule, the rules of an area, or all of them",
		Example: "  conformance explain jsonrpc.id-echo\n  conformance explain http",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			rules := spec.Rules()
			if len(args) == 1 {
				rules = slices.DeleteFunc(rules, func(r *spec.Rule) bool { return r.ID != args[0] && r.Area() != args[0] })
			}
			if len(rules) == 0 {
				return fmt.Errorf("no rule or area %q (conformance explain alone lists them all)%s", args[0], suggestRule(args[0]))
			}
			for i, r := range rules {
				if i > 0 {
					fmt.Println()
				}
				report.Explain(os.Stdout, r)
			}
			if len(args) == 0 {
				fmt.Print("\n", report.RuleCounts())
			}
			return nil
		},
	}
}

// suggestRule returns a hint that names the ids or areas nearest to a mistyped
// one, or "". Cobra matches names only as commands, so each becomes one.
func suggestRule(typed string) string {
	const maxEdits, maxNames = 2, 3
	var names cobra.Command
	add := func(name string, alsoFor ...string) {
		names.AddCommand(&cobra.Command{Use: name, SuggestFor: alsoFor, Run: func(*cobra.Command, []string) {}})
	}
	for _, r := range spec.Rules() {
		add(r.Area())
		add(r.ID, strings.TrimPrefix(r.ID, r.Area()+"."))
	}
	for edits := 0; edits <= maxEdits && typed != ""; edits++ {
		names.SuggestionsMinimumDistance = edits
		if near := slices.Compact(slices.Sorted(slices.Values(names.SuggestionsFor(typed)))); len(near) > 0 {
			return "; did you mean " + strings.Join(near[:min(len(near), maxNames)], " or ") + "?"
		}
	}
	return ""
}
