package suite

import (
	"regexp"
	"strings"

	"github.com/mcpconform/mcpconform/internal/config/clientfile"
	"github.com/mcpconform/mcpconform/internal/text/quote"
)

// rerun returns a subcommand with the flags that repeat one attempt. Secrets are left for the user to fill in.
func (r *run) rerun(a *attempt, cfg Config, subcommand ...string) string {
	args := append([]string{"conformance"}, subcommand...)
	flag := func(name, value string) {
		if value != "" {
			args = append(args, name, value)
		}
	}
	s := a.scenario
	if s.path != "" {
		args = append(args, s.path)
	}
	if s.File != "" && !s.single { // a result with no file, such as the handshake's, cannot be selected
		flag("--run", regexp.QuoteMeta(s.Name)+"$")
	}
	flag("--revision", string(a.revision))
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
	flag("--call", strings.Join(cfg.Call, ","))
	if cfg.CallReadOnly {
		args = append(args, "--call-read-only")
	}
	for _, entry := range cfg.Env {
		flag("--env", entry)
	}
	args = r.redacted(args)
	for _, entry := range cfg.Header {
		name, value, _ := strings.Cut(entry, ":")
		flag("--header", r.secrets.Redact(name)+": "+clientfile.ShowHeader(value))
	}
	if cfg.ConfigFile != "" {
		flag("--config", cfg.ConfigFile)
		flag("--server", cfg.Server)
		return quote.Shell(args...)
	}
	flag("--url", r.secrets.Redact(cfg.URL))
	if len(cfg.Command) > 0 {
		args = append(append(args, "--"), r.redacted(cfg.Command)...)
	}
	return quote.Shell(args...)
}

func (r *run) redacted(words []string) []string {
	hidden := make([]string, len(words))
	for i, word := range words {
		hidden[i] = r.secrets.Redact(word)
	}
	return hidden
}
