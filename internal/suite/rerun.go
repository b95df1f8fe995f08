package suite

import (
	"regexp"
	"strings"

	"github.com/mcpconform/mcpconform/internal/quote"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/secret"
)

// rerun returns the command that runs one attempt again. Secrets are left for the user to fill in.
func (r *run) rerun(a *attempt) string {
	args := []string{"conformance", "run"}
	flag := func(name, value string) {
		if value != "" {
			args = append(args, name, value)
		}
	}
	cfg, s := r.cfg, a.scenario
	if s.path != "" {
		args = append(args, s.path)
	}
	if s.Name != report.Handshake && !s.single {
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
	for _, entry := range cfg.Header {
		name, _, _ := strings.Cut(entry, ":")
		flag("--header", name+": "+secret.Hidden)
	}
	flag("--url", cfg.URL)
	if len(cfg.Command) > 0 {
		args = append(append(args, "--"), cfg.Command...)
	}
	for i, arg := range args {
		args[i] = r.secrets.Redact(arg)
	}
	return quote.Shell(args...)
}
