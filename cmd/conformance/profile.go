package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/role/draft"
)

func profileCommand() *cobra.Command {
	var cfg config.Config
	var readTarget targetReader
	cmd := &cobra.Command{
		Use:   "profile [--url URL | --config FILE] [-- COMMAND...]",
		Short: "Print a draft profile that binds the server's tools to roles; it calls no tool",
		Example: `  conformance profile -- node server.js > profile.yaml
  conformance run --profile profile.yaml -- node server.js`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			own, err := readTarget(args)
			if err != nil {
				return err
			}
			if len(own) > 0 {
				return fmt.Errorf("unexpected argument %q; the server's command goes after --", own[0])
			}
			settings, err := config.Check(mcpconform.Files(), cfg)
			if err != nil {
				return err
			}
			printClientNotes(settings)
			text, err := draft.From(cmd.Context(), settings)
			if err != nil {
				return err
			}
			_, err = fmt.Print(text)
			return err
		},
	}
	readTarget = targetFlags(cmd, &cfg)
	cmd.Flags().Lookup("revision").Usage = "list the tools in this `REVISION` (default: the newest that the server speaks)"
	return cmd
}
