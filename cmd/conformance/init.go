package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/config/clientfile"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/starter"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

const placeholder = "./your-server"

func initCommand() *cobra.Command {
	var server starter.Server
	cmd := &cobra.Command{
		Use:   "init [DIR] [--url URL | --config FILE] [-- COMMAND...]",
		Short: "Write a project file, a first scenario, a Go test and a CI workflow, overwriting nothing",
		Example: `  conformance init -- node server.js
  conformance init --url http://127.0.0.1:3000/mcp -- npm start
  conformance init --url https://example.com/mcp --header 'Authorization: Bearer ${TOKEN}'
  conformance init --config .mcp.json --server notes`,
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
	f := cmd.Flags()
	f.StringVar(&server.URL, "url", "", "the `URL` of a Streamable HTTP or HTTP+SSE server")
	f.StringVar(&server.Config, "config", "", "take the server from the `FILE` of an MCP client")
	f.StringVar(&server.Name, "server", "", "the `NAME` of the server in that file, if it has several")
	f.StringArrayVar(&server.Header, "header", nil, "add `'Name: value'` to every HTTP request; write a secret as ${NAME}")
	f.StringArrayVar(&server.Env, "env", nil, "add `NAME=VALUE` to the server's environment; write a secret as ${NAME}")
	networkFlags(f, &server.Access)
	accessFlags(f, &server.Access)
	return cmd
}

// checkServer finds the mistakes that every later run would meet. The variables that it refers to need not be set yet.
func checkServer(server starter.Server) error {
	given := func(entries []string) []string {
		return slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return strings.Contains(entry, "$") })
	}
	cfg := config.Config{Command: server.Command, URL: server.URL, ConfigFile: server.Config, Server: server.Name, Header: given(server.Header), Env: given(server.Env)}
	if strings.Contains(cfg.URL, "${") {
		cfg.URL = "http://127.0.0.1/"
	}
	settings, err := config.Check(mcpconform.Files(), cfg)
	if errors.Is(err, clientfile.ErrUnset) {
		return nil
	}
	if err != nil {
		return err
	}
	if len(server.Header) > 0 && settings.URL == "" {
		return errors.New("--header needs --url: stdio has no headers")
	}
	if server.Access != (config.Access{}) && settings.URL == "" {
		return errors.New("certificates, a proxy, a rate, OAuth and a token command need --url")
	}
	printClientNotes(settings)
	_, err = settings.Target()
	return err
}

// seenFrom returns a path of the current folder as it is seen from dir.
func seenFrom(dir, path string) string {
	from, errFrom := filepath.Abs(dir)
	to, errTo := filepath.Abs(path)
	relative, err := filepath.Rel(from, to)
	if path == "" || strings.HasPrefix(path, "~") || errors.Join(errFrom, errTo, err) != nil || filepath.IsAbs(path) && !filepath.IsLocal(relative) {
		return path
	}
	return relative
}

func holdsSecret(server starter.Server) bool {
	isSuspect := func(entry string) bool { return secret.Suspect(entry) }
	return secret.Suspect(server.Command...) || slices.ContainsFunc(slices.Concat(server.Header, server.Env, []string{server.URL, server.Access.Proxy, server.Access.TokenCommand}), isSuspect)
}

func initialise(dir string, server starter.Server) error {
	if holdsSecret(server) {
		return errors.New("the command, URL, a header or a variable seems to hold a secret, and these files are meant to be committed; write ${NAME} in its place, and set that variable")
	}
	unnamed := server.URL == "" && len(server.Command) == 0 && server.Config == ""
	if unnamed {
		server.Command = []string{placeholder}
	}
	if err := checkServer(server); err != nil {
		return err
	}
	for _, path := range []*string{&server.Config, &server.Access.CACert, &server.Access.ClientCert, &server.Access.ClientKey} {
		*path = filepath.ToSlash(seenFrom(dir, *path))
	}
	var backslashed []string
	if runtime.GOOS == "windows" {
		server = server.Portable(dir)
		backslashed = server.Backslashed()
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
		fmt.Printf("\nReplace %s in mcpconform.yaml with the command that starts your server.\n", placeholder)
	}
	for _, word := range backslashed {
		fmt.Printf("\nIf %s is a path, write it with / in mcpconform.yaml, because the workflow runs on Linux.\n", report.Plain(word))
	}
	fmt.Print(`
In the project's folder:

  conformance call     lists the server's tools; with a tool's name, it calls that
  conformance run      checks the protocol and runs your scenarios

go test ./scenarios does what run does, once your module (go mod init makes one) has mcpconform from a clone:

  go mod edit -replace github.com/mcpconform/mcpconform=PATH/TO/CLONE && go mod tidy

The workflow works only if GitHub has the repository mcpconform/mcpconform, and lets yours use it.
If it has not, push a clone there, and put that clone's name in the workflow's last "uses" line.
`)
	return nil
}
