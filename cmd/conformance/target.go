package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform/internal/config"
)

// A targetReader completes a configuration once the flags are parsed, and returns the arguments before --.
type targetReader func(args []string) (own []string, err error)

// targetFlags adds the flags that say which server to reach, and how.
func targetFlags(cmd *cobra.Command, cfg *config.Config) targetReader {
	f := cmd.Flags()
	f.StringVar(&cfg.URL, "url", "", "the `URL` of a Streamable HTTP or HTTP+SSE server")
	f.StringVar(&cfg.ConfigFile, "config", "", "take the server from the `FILE` of Claude Desktop, Claude Code, Cursor or VS Code")
	f.StringVar(&cfg.Server, "server", "", "the `NAME` of the server in that file, if it has several")
	f.StringArrayVar(&cfg.Header, "header", nil, "add `'Name: value'` to every HTTP request; ${NAME} in the value is taken from the environment")
	f.StringArrayVar(&cfg.Env, "env", nil, "add `NAME=VALUE` to the server's environment")
	f.StringVar(&cfg.Revision, "revision", "", "run this `REVISION`, or all (default: the newest of each era that the server speaks)")
	f.DurationVar(&cfg.Timeout, "timeout", config.DefaultTimeout, "how long a reply may take")
	f.DurationVar(&cfg.StartTimeout, "start-timeout", config.DefaultStartTimeout, "how long the server may take to start")
	return func(args []string) ([]string, error) {
		cfg.Progress = os.Stderr
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, cfg.Command = args[:dash], args[dash:]
		}
		if f.Changed("config") && cfg.ConfigFile == "" {
			return nil, errors.New("--config is empty; is a shell variable unset?")
		}
		if cfg.Timeout <= 0 || cfg.StartTimeout <= 0 {
			return nil, errors.New("a timeout must be more than 0")
		}
		return args, nil
	}
}
