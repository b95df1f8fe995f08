package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform/internal/record"
)

func recordCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "record DIR -- COMMAND...",
		Short: "Stand in for a stdio server, and write a client's conversation with it as a scenario",
		Long: `Stand in for a stdio server, and write a client's conversation with it as a scenario.

Put this command where the client's configuration has the server's. Each conversation
becomes a new file in DIR, with goldens in DIR/golden. The exit status is the server's.`,
		Example: `  conformance record recordings -- node server.js
  conformance run recordings -- node server.js`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.ArgsLenAtDash() != 1 || len(args) < 2 || args[0] == "" {
				return errors.New("record needs one folder, then -- and the server's command")
			}
			status, err := record.Proxy(args[0], args[1:], func(note string) { complain(errors.New(note)) })
			if err != nil || status == 0 {
				return err
			}
			return exitStatus(status)
		},
	}
}
