package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/spec"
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
				rules = slices.DeleteFunc(rules, func(r *spec.Rule) bool { return r.ID != args[0] && !strings.HasPrefix(r.ID, args[0]+".") })
			}
			if len(rules) == 0 {
				return fmt.Errorf("no rule or area %q; conformance explain alone lists them all", args[0])
			}
			for i, r := range rules {
				if i > 0 {
					fmt.Println()
				}
				report.Explain(os.Stdout, r)
			}
			return nil
		},
	}
}
