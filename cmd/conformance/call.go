package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/starter/try"
)

func callCommand() *cobra.Command {
	var cfg config.Config
	var readTarget targetReader
	cmd := &cobra.Command{
		Use:   "call [TOOL [JQ]] [--url URL | --config FILE] [-- COMMAND...]",
		Short: "Call one tool and print its reply; without TOOL, list the tools and their arguments",
		Long: `Call one tool, with the output of JQ as its arguments, and print the reply as JSON.
Findings go to stderr. Without TOOL, list the tools and their arguments.

Exit status: 0 the server kept to the protocol, even if the tool reported an error;
1 it did not; 2 the call could not be made.`,
		Example: `  conformance call -- node server.js
  conformance call greet '{name: "world"}' -- node server.js`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			own, err := readTarget(args)
			if err != nil {
				return err
			}
			if len(own) > 2 {
				return errors.New(`call takes a tool and one argument of jq, in quotes, such as '{name: "world"}'; the server's command goes after --`)
			}
			settings, err := config.Check(mcpconform.Files(), cfg)
			if err != nil {
				return err
			}
			if len(own) == 0 {
				printClientNotes(settings)
				text, err := try.Tools(cmd.Context(), settings)
				fmt.Print(report.PlainLines(text))
				return err
			}
			reply, rep, err := try.Call(cmd.Context(), settings, own[0], own[1:]...)
			if err != nil {
				printClientNotes(settings)
				return err
			}
			_, err = os.Stdout.Write(report.PlainJSON(reply))
			findings := report.Text{Out: os.Stderr, Colour: report.WantsColour(os.Stderr)}
			for _, result := range rep.Results {
				findings.WriteResult(result)
			}
			for _, note := range rep.Notes {
				fmt.Fprintln(os.Stderr, "note:", report.Plain(note))
			}
			if err != nil {
				return err
			}
			return exitStatus(rep.ExitCode())
		},
	}
	readTarget = targetFlags(cmd, &cfg)
	f := cmd.Flags()
	f.Lookup("revision").Usage = "call in this `REVISION` (default: the newest that the server speaks)"
	f.StringVar(&cfg.Profile, "profile", "", "start the server as a built-in profile or a file says, by `NAME`")
	f.BoolVar(&cfg.Strict, "strict", false, "fail on warnings too")
	return cmd
}
