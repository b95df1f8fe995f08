package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/config/clientfile"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/quote"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// Repeat says what a rerun line repeats.
type Repeat struct {
	Command      []string // the subcommand and its own arguments
	Scenarios    []string // those to select, unless Command has done that
	Exactly      bool     // their names are also the ends of others
	Revision     spec.Revision
	AllRevisions bool   // it is about all that the run had, and not Revision alone
	Tool         string // the only one to allow, in place of those of the run
}

// Rerun returns the command line that repeats one result. Secrets are left for the user to fill in.
// There is none for a server inside the caller's own process.
func (s *Settings) Rerun(what Repeat) string {
	if s.inProcess() {
		return ""
	}
	args := append([]string{"conformance"}, what.Command...)
	flag := func(name, value string) {
		if value != "" {
			args = append(args, name, value)
		}
	}
	cfg := s.Given // the project file will say the rest again
	if what.Tool != "" {
		cfg.Call = []string{what.Tool}
		cfg.CallReadOnly = false
	}
	flag("--run", what.pattern())
	flag("--project", cfg.Project)
	if !what.AllRevisions {
		cfg.Revision = string(what.Revision)
	}
	flag("--revision", cfg.Revision)
	flag("--profile", cfg.Profile)
	flag("--golden", cfg.Golden)
	if s.worthGiving(cfg.Timeout, DefaultTimeout) {
		flag("--timeout", cfg.Timeout.String())
	}
	if s.worthGiving(cfg.StartTimeout, DefaultStartTimeout) {
		flag("--start-timeout", cfg.StartTimeout.String())
	}
	if cfg.Strict {
		args = append(args, "--strict")
	}
	flag("--client", strings.Join(cfg.Clients, ","))
	for _, value := range callFlags(cfg.Call) {
		flag("--call", value)
	}
	if cfg.CallReadOnly {
		args = append(args, "--call-read-only")
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Off)) {
		if s.Project.File != "" && name != "revision" {
			args = append(args, "--"+name+"="+cfg.Off[name])
		}
	}
	if cfg.ClientEnv {
		args = append(args, "--client-env")
	}
	for _, entry := range cfg.Env {
		flag("--env", entry)
	}
	flag("--oauth-client-id", cfg.OAuthClientID)
	flag("--oauth-scope", cfg.OAuthScope)
	flag("--token-command", secret.RedactShapes(cfg.TokenCommand))
	if cfg.Rate > 0 {
		flag("--rate", fmt.Sprint(cfg.Rate))
	}
	args = append(s.redacted(args), s.serverFlags()...)
	if len(cfg.Command) > 0 {
		args = append(append(args, "--"), s.redacted(cfg.Command)...)
	}
	return quote.Command(args...)
}

// serverFlags returns those that the user gave to say where the server is, and the way there.
func (s *Settings) serverFlags() (args []string) {
	flag := func(name, value string) {
		if value != "" {
			args = append(args, name, value)
		}
	}
	cfg := s.Given
	if strings.Contains(cfg.Proxy, "@") { // Secrets leaves short passwords alone
		cfg.Proxy = secret.RedactShapes(withScheme(cfg.Proxy))
	}
	for _, name := range []string{"ca-cert", "client-cert", "client-key", "proxy", "oauth-issuer"} {
		flag("--"+name, s.Secrets.Redact(*cfg.Options()[name]))
	}
	for _, entry := range cfg.Header {
		name, value, _ := strings.Cut(entry, ":")
		flag("--header", s.Secrets.Redact(name)+": "+clientfile.ShowHeader(value))
	}
	flag("--config", cfg.ConfigFile)
	flag("--server", cfg.Server)
	flag("--url", s.Secrets.Redact(cfg.URL))
	return args
}

// loginCommand returns the words of the command that signs in to the server.
func (s *Settings) loginCommand() []string {
	words := []string{"conformance", "login"}
	if s.Given.Project != "" {
		words = append(words, "--project", s.Given.Project)
	}
	return append(words, s.serverFlags()...)
}

func (s *Settings) redacted(words []string) []string {
	hidden := make([]string, len(words))
	for i, word := range words {
		hidden[i] = s.Secrets.RedactCommand(word)
	}
	return hidden
}

func (s *Settings) worthGiving(given, usual time.Duration) bool {
	return given != 0 && (given != usual || s.Project.File != "")
}

// pattern returns the regexp for --run that selects the scenarios, or "" for none.
func (r Repeat) pattern() string {
	if len(r.Scenarios) == 0 {
		return ""
	}
	quoted := make([]string, len(r.Scenarios))
	for i, name := range r.Scenarios {
		quoted[i] = regexp.QuoteMeta(name)
	}
	pattern := strings.Join(quoted, "|")
	if len(quoted) > 1 {
		pattern = "(" + pattern + ")"
	}
	if r.Exactly {
		pattern = "^" + pattern
	}
	return pattern + "$"
}
