package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/suite"
	"github.com/mcpconform/mcpconform/internal/textfile"
)

func runCommand() *cobra.Command {
	var cfg mcpconform.Config
	var out output
	cmd := &cobra.Command{
		Use:   "run [flags] [PATH...] [--url URL] [-- COMMAND...]",
		Short: "Run the built-in suites, or the scenarios in PATH, against a server",
		Example: `  conformance run -- node server.js
  conformance run --url http://127.0.0.1:3000/mcp
  conformance run --url http://127.0.0.1:3000/mcp -- ./server --port 3000
  conformance run --update scenarios -- ./server`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg.Paths, cfg.Progress = args, os.Stderr
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				cfg.Paths, cfg.Command = args[:dash], args[dash:]
			}
			if cfg.Timeout <= 0 || cfg.StartTimeout <= 0 {
				return errors.New("a timeout must be more than 0")
			}
			rep, err := mcpconform.Run(cmd.Context(), cfg)
			if rep == nil {
				return err
			}
			return out.write(rep, err)
		},
	}
	selectionFlags(cmd, &cfg)
	f := cmd.Flags()
	f.StringVar(&cfg.URL, "url", "", "the `URL` of a Streamable HTTP or HTTP+SSE server")
	f.StringArrayVar(&cfg.Header, "header", nil, "add `'Name: value'` to every HTTP request")
	f.StringArrayVar(&cfg.Env, "env", nil, "add `NAME=VALUE` to the server's environment")
	f.StringVar(&cfg.Revision, "revision", "", "run this `REVISION`, or all (default: the newest of each era that the server speaks)")
	f.StringVar(&cfg.Profile, "profile", "", "adapt to the server with a built-in profile or a file, by `NAME`")
	f.StringVar(&cfg.Golden, "golden", "", "the `DIR` of goldens (default: "+suite.DefaultGolden+", or the embedded ones for built-in suites)")
	f.BoolVar(&cfg.Update, "update", false, "write goldens instead of comparing with them")
	f.StringVar(&cfg.Baseline, "baseline", "", "excuse the known failures in `FILE`")
	f.BoolVar(&cfg.Strict, "strict", false, "fail on warnings too")
	f.StringSliceVar(&cfg.Call, "call", nil, "let the protocol suite call this `TOOL`, with arguments made from its schema")
	f.BoolVar(&cfg.CallReadOnly, "call-read-only", false, "let it call every tool that is annotated as read-only")
	f.DurationVar(&cfg.Timeout, "timeout", suite.DefaultTimeout, "how long a reply may take")
	f.DurationVar(&cfg.StartTimeout, "start-timeout", suite.DefaultStartTimeout, "how long the server may take to start")
	f.IntVar(&cfg.Parallel, "parallel", 0, "run `N` scenarios at once (default: 1, unless a profile isolates them)")
	f.StringVar(&out.json, "json", "", "also write the report as JSON to `FILE`; - is stdout")
	f.BoolVarP(&out.verbose, "verbose", "v", false, "list every result")
	return cmd
}

func selectionFlags(cmd *cobra.Command, cfg *mcpconform.Config) {
	cmd.Flags().StringSliceVar(&cfg.Suites, "suite", nil, "only the suites in `LIST`")
	cmd.Flags().StringVar(&cfg.Run, "run", "", "only the scenarios whose names match `REGEXP`")
}

// output is where a report goes.
type output struct {
	json    string
	verbose bool
}

// write writes a report, and returns the exit status as an error. runErr is why
// the run ended early, if it did.
func (o output) write(rep *mcpconform.Report, runErr error) error {
	text := os.Stdout
	if o.json == "-" {
		text = os.Stderr
	}
	// Without a server there is nothing to say but the error.
	if runErr == nil || len(rep.Server.Revisions) > 0 {
		report.Text{Out: text, Colour: report.WantsColour(text), Verbose: o.verbose}.Write(rep)
	}
	var err error
	switch o.json {
	case "":
	case "-":
		_, err = os.Stdout.Write(report.JSON(rep))
	default:
		err = textfile.Write(o.json, report.JSON(rep))
	}
	status := rep.ExitCode()
	if err = errors.Join(runErr, err); err != nil {
		if complain(err); status == 0 {
			status = 2
		}
	}
	return exitStatus(status)
}
