package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/starter"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

const placeholder = "./your-server"

func initCommand() *cobra.Command {
	var server starter.Server
	cmd := &cobra.Command{
		Use:   "init [DIR] [--url URL] [-- COMMAND...]",
		Short: "Write a first scenario, a Go test and a CI workflow, overwriting nothing",
		Example: `  conformance init -- node server.js
  conformance init --url http://127.0.0.1:3000/mcp -- npm start`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, server.Command = args[:dash], args[dash:]
			}
			switch len(args) {
			case 0:
				return initialise(".", server)
			case 1:
				return initialise(args[0], server)
			}
			return errors.New("init takes one folder; a server's command goes after --")
		},
	}
	cmd.Flags().StringVar(&server.URL, "url", "", "the `URL` of a Streamable HTTP or HTTP+SSE server")
	return cmd
}

func holdsSecret(server starter.Server) bool {
	return secret.Suspect(server.URL) || secret.Suspect(server.Command...)
}

func initialise(dir string, server starter.Server) error {
	if holdsSecret(server) {
		return errors.New("the command or URL seems to hold a secret, and these files are meant to be committed; leave it out, and pass it in the environment")
	}
	unnamed := server.URL == "" && len(server.Command) == 0
	if unnamed {
		server.Command = []string{placeholder}
	}
	files, err := starter.Write(dir, server)
	for _, f := range files {
		if f.Kept {
			fmt.Printf("kept %s, which was there already\n", report.Plain(f.Path))
		} else {
			fmt.Println("wrote", report.Plain(f.Path))
		}
	}
	if err != nil {
		return err
	}
	if unnamed {
		fmt.Printf("\nReplace %s in the test and the workflow with the command that starts your server.\n", placeholder)
	}
	fmt.Printf(`
From the project's folder, check the protocol and then your scenario:

  conformance run %[1]s
  conformance run scenarios %[1]s

go test ./scenarios does both, once your module (go mod init makes one) has mcpconform from a clone:

  go mod edit -replace github.com/mcpconform/mcpconform=PATH/TO/CLONE && go mod tidy
`, server.Target())
	return nil
}
