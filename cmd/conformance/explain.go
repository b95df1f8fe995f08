package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/text/suggest"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain [RULE]",
		Short:   "Explain a rule, the rules of an area, or all of them",
		Example: "  conformance explain jsonrpc.id-echo\n  conformance explain http",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			catalogue := spec.Builtin()
			rules := catalogue.Rules()
			if len(args) == 1 {
				rules = slices.DeleteFunc(rules, func(r *spec.Rule) bool { return r.ID != args[0] && r.Area() != args[0] })
			}
			if len(rules) == 0 {
				return fmt.Errorf("no rule or area %q (conformance explain alone lists them all)%s", args[0], suggestRule(catalogue, args[0]))
			}
			for i, r := range rules {
				if i > 0 {
					fmt.Println()
				}
				report.Explain(os.Stdout, r)
			}
			if len(args) == 0 {
				fmt.Print("\n", report.RuleCounts(catalogue))
			}
			return nil
		},
	}
}

// suggestRule returns a hint that names the ids or areas that may have been meant, or "".
// Those that begin with what was typed, or end with it after their area, come before typos.
func suggestRule(catalogue *spec.Catalogue, typed string) string {
	var names []string
	for _, r := range catalogue.Rules() {
		names = append(names, r.Area(), r.ID)
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	lower := strings.ToLower(typed)
	parts := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return lower == "" || !strings.HasPrefix(name, lower) && !strings.HasSuffix(name, "."+lower)
	})
	return cmp.Or(suggest.Phrase(parts), suggest.Hint(typed, names))
}
