package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/suite"
)

// A targetReader completes a configuration once the flags are parsed, and returns the arguments before --.
type targetReader func(args []string) (own []string, err error)

// targetFlags adds the flags that say which server to reach, and how.
func targetFlags(cmd *cobra.Command, cfg *mcpconform.Config) targetReader {
	f := cmd.Flags()
	f.StringVar(&cfg.URL, "url", "", "the `URL` of a Streamable HTTP or HTTP+SSE server")
	f.StringArrayVar(&cfg.Header, "header", nil, "add `'Name: value'` to every HTTP request")
	f.StringArrayVar(&cfg.Env, "env", nil, "add `NAME=VALUE` to the server's environment")
	f.StringVar(&cfg.Revision, "revision", "", "run this `REVISION`, or all (default: the newest of each era that the server speaks)")
	f.DurationVar(&cfg.Timeout, "timeout", suite.DefaultTimeout, "how long a reply may take")
	f.DurationVar(&cfg.StartTimeout, "start-timeout", suite.DefaultStartTimeout, "how long the server may take to start")
	return func(args []string) ([]string, error) {
		cfg.Progress = os.Stderr
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, cfg.Command = args[:dash], args[dash:]
		}
		if cfg.Timeout <= 0 || cfg.StartTimeout <= 0 {
			return nil, errors.New("a timeout must be more than 0")
		}
		return args, nil
	}
}
