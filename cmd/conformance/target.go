package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/report"
)

// A targetReader completes a configuration once the flags are parsed, and returns the arguments before --.
type targetReader func(args []string) (own []string, err error)

func projectFlag(cmd *cobra.Command, cfg *config.Config) {
	cmd.Flags().StringVar(&cfg.Project, "project", "", "the project `FILE` (default: "+config.ProjectFile+", if no server is given)")
}

// addressFlags adds the flags that say where a server is, and the way there.
func addressFlags(cmd *cobra.Command, cfg *config.Config) {
	projectFlag(cmd, cfg)
	f := cmd.Flags()
	f.StringVar(&cfg.URL, "url", "", "the `URL` of a Streamable HTTP or HTTP+SSE server")
	f.StringVar(&cfg.ConfigFile, "config", "", "take the server from the `FILE` of Claude Desktop, Claude Code, Codex, Cursor, Gemini CLI, opencode, VS Code, Windsurf or Zed")
	f.StringVar(&cfg.Server, "server", "", "the `NAME` of the server in that file, if it has several")
	f.StringArrayVar(&cfg.Header, "header", nil, "add `'Name: value'` to every HTTP request; ${NAME} in the value is taken from the environment")
	networkFlags(f, &cfg.Access)
}

func networkFlags(f *pflag.FlagSet, access *config.Access) {
	f.StringVar(&access.CACert, "ca-cert", "", "also trust the certificate authorities in this PEM `FILE`")
	f.StringVar(&access.ClientCert, "client-cert", "", "show the server the certificate in this PEM `FILE`")
	f.StringVar(&access.ClientKey, "client-key", "", "the PEM `FILE` of that certificate's key (default: the same file)")
	f.StringVar(&access.Proxy, "proxy", "", "send all requests through the HTTP or SOCKS5 proxy at `URL`")
	f.StringVar(&access.OAuthIssuer, "oauth-issuer", "", "the `URL` of the authorization server that may be contacted, if it is not on the server's origin")
}

// accessFlags adds the flags that say how a run gets in, and how fast it goes.
func accessFlags(f *pflag.FlagSet, access *config.Access) {
	f.StringVar(&access.OAuthClientID, "oauth-client-id", "", "get tokens as the OAuth client `ID`, whose secret is in "+auth.SecretVariable)
	f.StringVar(&access.OAuthScope, "oauth-scope", "", "the `SCOPES` to ask for (default: those that the server names)")
	f.StringVar(&access.TokenCommand, "token-command", "", "a shell `COMMAND` that prints a token; it is run again when that has expired")
	f.Float64Var(&access.Rate, "rate", 0, "make at most `N` HTTP requests a second")
}

// targetFlags adds the flags that say which server to reach, and how.
func targetFlags(cmd *cobra.Command, cfg *config.Config) targetReader {
	addressFlags(cmd, cfg)
	f := cmd.Flags()
	accessFlags(f, &cfg.Access)
	f.StringArrayVar(&cfg.Env, "env", nil, "add `NAME=VALUE` to the server's environment; $WORK and $DATA in the value are the scenario's folders")
	f.BoolVar(&cfg.ClientEnv, "client-env", false, "let the server inherit only the variables that its client would pass on")
	f.StringVar(&cfg.Revision, "revision", "", "run this `REVISION`, or all (default: the newest of each era that the server speaks)")
	f.DurationVar(&cfg.Timeout, "timeout", config.DefaultTimeout, "how long a reply may take")
	f.DurationVar(&cfg.StartTimeout, "start-timeout", config.DefaultStartTimeout, "how long the server may take to start")
	return func(args []string) ([]string, error) {
		cfg.Progress = os.Stderr
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, cfg.Command = args[:dash], args[dash:]
		}
		if err := refuseEmpty(cmd, cfg); err != nil {
			return nil, err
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

// printClientNotes is for the commands that make no report, which would hold these notes.
func printClientNotes(settings *config.Settings) {
	for _, note := range settings.ClientNotes() {
		fmt.Fprintln(os.Stderr, "note:", report.Plain(note))
	}
}

// refuseEmpty keeps an unset variable from choosing the project's server in place of the one that was meant.
func refuseEmpty(cmd *cobra.Command, cfg *config.Config) error {
	for name, value := range map[string]string{"config": cfg.ConfigFile, "project": cfg.Project, "url": cfg.URL} {
		if cmd.Flags().Changed(name) && value == "" && (name != "url" || len(cfg.Command) == 0) {
			return fmt.Errorf("--%s is empty; is a shell variable unset?", name)
		}
	}
	return nil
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
	options := []string{"revision", "profile", "baseline", "call", "call-read-only", "client-env", "strict", "require-coverage", "parallel", "rate", "client", "max-tool-tokens"}
	for _, name := range slices.AppendSeq(options, maps.Keys(cfg.Options())) {
		if flag := f.Lookup(name); flag != nil && flag.Changed && flag.Value.String() == flag.DefValue {
			cfg.Off[name] = strings.Trim(flag.DefValue, "[]")
		}
	}
}
