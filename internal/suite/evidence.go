package suite

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/quote"
	"github.com/mcpconform/mcpconform/internal/secret"
	"github.com/mcpconform/mcpconform/internal/wire"
)

// How much of a server's text a report holds.
const (
	maxName    = 200
	maxMessage = 1000
	maxFrame   = 600
	maxDetail  = 6000
)

// showEvent writes an event as it was on the wire, with the headers that MCP gives a meaning.
func showEvent(e *wire.Event) string {
	if e == nil {
		return ""
	}
	var parts []string
	switch {
	case e.Kind == wire.Status:
		parts = append(parts, fmt.Sprintf("HTTP %d", e.Code))
	case e.Verb != "":
		parts = append(parts, e.Verb)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Header)) {
		telling := strings.HasPrefix(name, "Mcp-") || slices.Contains([]string{"Origin", "Host", "Www-Authenticate", "Last-Event-Id"}, name)
		if telling || name == "Content-Type" && e.Kind == wire.Status {
			parts = append(parts, fmt.Sprintf("[%s: %s]", name, e.Header.Get(name)))
		}
	}
	return strings.TrimSpace(strings.Join(append(parts, string(e.Data)), " "))
}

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
	if s.Name != Handshake && !s.single {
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
