package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/report"
)

func listCommand() *cobra.Command {
	var cfg config.Config
	var verbose bool
	cmd := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "List the built-in scenarios and the project's, or lint and list those in PATH",
		Example: `  conformance list --suite protocol --verbose
  conformance list scenarios`,
		RunE: func(_ *cobra.Command, args []string) error {
			scenarios, err := mcpconform.List(mcpconform.Config{Project: cfg.Project, Paths: args, Suites: cfg.Suites, Run: cfg.Run, Shard: cfg.Shard})
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			for _, s := range scenarios {
				fmt.Fprintf(table, "%s\t%s\n", report.Plain(s.Name), report.Plain(s.Summary))
				if verbose && s.Rules != nil {
					fmt.Fprintf(table, "\trules: %s\n", strings.Join(s.Rules, " "))
				}
				if verbose && s.Needs != nil {
					fmt.Fprintf(table, "\tneeds: %s\n", report.Plain(strings.Join(s.Needs, " ")))
				}
			}
			return table.Flush()
		},
	}
	projectFlag(cmd, &cfg)
	selectionFlags(cmd, &cfg)
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "show each scenario's rules and needs")
	return cmd
}
