package main

import (
	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/suite"
)

func runCommand() *cobra.Command {
	var cfg config.Config
	var out output
	var readTarget targetReader
	cmd := &cobra.Command{
		Use:   "run [flags] [PATH...] [--url URL | --config FILE] [-- COMMAND...]",
		Short: "Run the built-in suites and the project's scenarios, or those in PATH, against a server",
		Example: `  conformance run
  conformance run -- node server.js
  conformance run --url http://127.0.0.1:3000/mcp
  conformance run --url http://127.0.0.1:3000/mcp -- ./server --port 3000
  conformance run --config .mcp.json --server notes --html report.html
  conformance run --update scenarios -- ./server`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			var err error
			cfg.Paths, err = readTarget(args)
			if err != nil {
				return err
			}
			plan, err := suite.Load(mcpconform.Files(), cfg)
			if err != nil {
				return err
			}
			return out.write(plan.Run(cmd.Context()))
		},
	}
	readTarget = targetFlags(cmd, &cfg)
	selectionFlags(cmd, &cfg)
	out.flags(cmd)
	f := cmd.Flags()
	f.StringVar(&cfg.Profile, "profile", "", "adapt to the server with a built-in profile or a file, by `NAME`")
	f.StringVar(&cfg.Golden, "golden", "", "the `DIR` of goldens (default: "+config.DefaultGolden+", or the embedded ones for built-in suites)")
	f.BoolVar(&cfg.Update, "update", false, "write goldens instead of comparing with them")
	f.StringVar(&cfg.Baseline, "baseline", "", "excuse the known failures in `FILE`")
	f.BoolVar(&cfg.UpdateBaseline, "update-baseline", false, "write that file from this run, keeping the reasons that it has")
	f.BoolVar(&cfg.RequireCoverage, "require-coverage", false, "fail if a listed tool is called by no scenario")
	f.StringSliceVar(&cfg.Clients, "client", nil, "fail on findings about the clients in `LIST`: claude, openai, gemini, cursor, vscode")
	f.IntVar(&cfg.MaxToolTokens, "max-tool-tokens", 0, "fail if the list of tools costs a model more than `N` tokens")
	f.BoolVar(&cfg.Strict, "strict", false, "fail on warnings too, and on a scenario of yours that needs a tool which is not listed")
	f.Var(callFlag{&cfg.Call}, "call", "let the protocol and paging suites call this `TOOL`; TOOL={...} gives its arguments as JSON")
	f.BoolVar(&cfg.CallReadOnly, "call-read-only", false, "let them call every tool that is annotated as read-only")
	f.IntVar(&cfg.Parallel, "parallel", 0, "run `N` scenarios at once (default: only those known to be independent)")
	return cmd
}

func selectionFlags(cmd *cobra.Command, cfg *config.Config) {
	cmd.Flags().StringSliceVar(&cfg.Suites, "suite", nil, "only the suites in `LIST`")
	cmd.Flags().StringVar(&cfg.Run, "run", "", "only the scenarios whose names match `REGEXP`")
	cmd.Flags().StringVar(&cfg.Shard, "shard", "", "only part `I/N` of those, such as 2/3; conformance report merges the parts")
}
