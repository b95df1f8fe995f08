package config

import (
	"regexp"
	"strings"

	"github.com/mcpconform/mcpconform/internal/config/clientfile"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/quote"
)

// Repeat says what a rerun line repeats.
type Repeat struct {
	Command   []string // the subcommand and its own arguments
	Scenarios []string // those to select, unless Command has done that
	Revision  spec.Revision
	Tool      string // the only one to allow, in place of those of the run
}

// Rerun returns the command line that repeats one result. Secrets are left for the user to fill in.
func (s *Settings) Rerun(what Repeat) string {
	args := append([]string{"conformance"}, what.Command...)
	flag := func(name, value string) {
		if value != "" {
			args = append(args, name, value)
		}
	}
	cfg := s.Config
	if what.Tool != "" {
		cfg.Call = []string{what.Tool}
		cfg.CallReadOnly = false
	}
	flag("--run", selecting(what.Scenarios))
	flag("--revision", string(what.Revision))
	flag("--profile", cfg.Profile)
	flag("--golden", cfg.Golden)
	if cfg.Timeout != DefaultTimeout {
		flag("--timeout", cfg.Timeout.String())
	}
	if cfg.StartTimeout != DefaultStartTimeout {
		flag("--start-timeout", cfg.StartTimeout.String())
	}
	if cfg.Strict {
		args = append(args, "--strict")
	}
	for _, value := range callFlags(cfg.Call) {
		flag("--call", value)
	}
	if cfg.CallReadOnly {
		args = append(args, "--call-read-only")
	}
	for _, entry := range cfg.Env {
		flag("--env", entry)
	}
	args = s.redacted(args)
	for _, entry := range cfg.Header {
		name, value, _ := strings.Cut(entry, ":")
		flag("--header", s.Secrets.Redact(name)+": "+clientfile.ShowHeader(value))
	}
	if cfg.ConfigFile != "" {
		flag("--config", cfg.ConfigFile)
		flag("--server", cfg.Server)
		return quote.Shell(args...)
	}
	flag("--url", s.Secrets.Redact(cfg.URL))
	if len(cfg.Command) > 0 {
		args = append(append(args, "--"), s.redacted(cfg.Command)...)
	}
	return quote.Shell(args...)
}

func (s *Settings) redacted(words []string) []string {
	hidden := make([]string, len(words))
	for i, word := range words {
		hidden[i] = s.Secrets.Redact(word)
	}
	return hidden
}

// selecting returns the regexp for --run that selects scenarios, or "" for none.
func selecting(scenarios []string) string {
	quoted := make([]string, len(scenarios))
	for i, name := range scenarios {
		quoted[i] = regexp.QuoteMeta(name)
	}
	switch len(quoted) {
	case 0:
		return ""
	case 1:
		return quoted[0] + "$"
	}
	return "(" + strings.Join(quoted, "|") + ")$"
}
