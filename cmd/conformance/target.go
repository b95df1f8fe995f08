package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcpconform/mcpconform/internal/config"
)

// A targetReader completes a configuration once the flags are parsed, and returns the arguments before --.
type targetReader func(args []string) (own []string, err error)

func projectFlag(cmd *cobra.Command, cfg *config.Config) {
	cmd.Flags().StringVar(&cfg.Project, "project", "", "the project `FILE` (default: "+config.ProjectFile+", if no server is given)")
}

// targetFlags adds the flags that say which server to reach, and how.
func targetFlags(cmd *cobra.Command, cfg *config.Config) targetReader {
	projectFlag(cmd, cfg)
	f := cmd.Flags()
	f.StringVar(&cfg.URL, "url", "", "the `URL` of a Streamable HTTP or HTTP+SSE server")
	f.StringVar(&cfg.ConfigFile, "config", "", "take the server from the `FILE` of Claude Desktop, Claude Code, Cursor or VS Code")
	f.StringVar(&cfg.Server, "server", "", "the `NAME` of the server in that file, if it has several")
	f.StringArrayVar(&cfg.Header, "header", nil, "add `'Name: value'` to every HTTP request; ${NAME} in the value is taken from the environment")
	f.StringArrayVar(&cfg.Env, "env", nil, "add `NAME=VALUE` to the server's environment; $WORK and $DATA in the value are the scenario's folders")
	f.StringVar(&cfg.Revision, "revision", "", "run this `REVISION`, or all (default: the newest of each era that the server speaks)")
	f.DurationVar(&cfg.Timeout, "timeout", config.DefaultTimeout, "how long a reply may take")
	f.DurationVar(&cfg.StartTimeout, "start-timeout", config.DefaultStartTimeout, "how long the server may take to start")
	return func(args []string) ([]string, error) {
		cfg.Progress = os.Stderr
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, cfg.Command = args[:dash], args[dash:]
		}
		for name, value := range map[string]string{"config": cfg.ConfigFile, "project": cfg.Project, "url": cfg.URL} {
			if f.Changed(name) && value == "" && (name != "url" || len(cfg.Command) == 0) {
				return nil, fmt.Errorf("--%s is empty; is a shell variable unset?", name)
			}
		}
		if cmd.ArgsLenAtDash() >= 0 && len(cfg.Command) == 0 && cfg.URL == "" && cfg.ConfigFile == "" {
			return nil, errors.New("no server to test: nothing follows --; is a shell variable unset?")
		}
		if cfg.Timeout <= 0 || cfg.StartTimeout <= 0 {
			return nil, errors.New("a timeout must be more than 0")
		}
		leaveOpen(f, cfg)
		return args, nil
	}
}

// leaveOpen lets the project file decide what no flag has, and nothing that one has.
func leaveOpen(f *pflag.FlagSet, cfg *config.Config) {
	if !f.Changed("timeout") {
		cfg.Timeout = 0
	}
	if !f.Changed("start-timeout") {
		cfg.StartTimeout = 0
	}
	cfg.Off = map[string]string{}
	for _, name := range []string{"revision", "profile", "baseline", "call", "call-read-only", "strict", "require-coverage", "parallel"} {
		if flag := f.Lookup(name); flag != nil && flag.Changed && flag.Value.String() == flag.DefValue {
			cfg.Off[name] = strings.Trim(flag.DefValue, "[]")
		}
	}
}
