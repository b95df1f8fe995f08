package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform/internal/report"
)

func reportCommand() *cobra.Command {
	var out output
	cmd := &cobra.Command{
		Use:   "report [flags] JSON...",
		Short: "Merge JSON reports, of shards or of several runs, and write them in any format",
		Example: `  conformance report shard-*.json --html report.html --junit report.xml
  conformance report stdio.json http.json --json both.json`,
		DisableFlagsInUseLine: true,
		RunE: func(_ *cobra.Command, names []string) error {
			if len(names) == 0 {
				return errors.New("name the reports to read; conformance run --json FILE writes one")
			}
			files, problems := make([]report.File, len(names)), make([]error, len(names))
			for i, name := range names {
				files[i], problems[i] = report.Load(name)
			}
			if err := errors.Join(problems...); err != nil {
				return err
			}
			merged, err := report.Merge(files)
			if err != nil {
				return err
			}
			return out.write(merged, nil)
		},
	}
	out.flags(cmd)
	return cmd
}
