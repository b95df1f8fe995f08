package stress

import (
	"strings"
	"testing"
)

const (
	// Where a limit decides, the timeout is long, so that a busy machine gives the same verdict.
	patient = " --revision 2025-11-25 --timeout 1m"
	hasty   = " --revision 2025-11-25 --timeout 500ms"
	list    = "run --run protocol/tools/(list|client-limits)$"
	ping    = "run --run protocol/lifecycle/ping$"

	tooLarge   = "a message is larger than 32 MiB, the runner's limit"
	tooHeavy   = "take more than 256 MiB of memory, the runner's limit"
	tooMany    = "more than (200000 frames|256 MiB of memory), the runner's limit"
	tooDeep    = "nested more than 10,000 levels deep, the runner's limit"
	noResponse = "got no (HTTP )?response"
	conforms   = "CONFORMS"
)

func verdicts() []trial {
	return []trial{
		{"run", "stdio", "any", "endless-line", 2, "did not answer as an MCP server: " + tooLarge},
		{"run" + patient, "stdio", "later", "endless-json", 2, "(?s)" + tooLarge + ".*beyond the runner's limits in 4 scenarios"},
		{ping + patient, "sse", "later", "endless-json", 2, tooLarge},
		{"run --run jsonrpc/burst" + patient, "http", "ping", "endless-body", 2, "the runner's limit"},
		{ping + patient, "http", "ping", "endless-header", 2, "headers of a response are larger than 1 MiB"},
		{ping + patient, "stdio", "ping", "notifications", 2, tooMany},
		{ping + patient, "http", "ping", "requests", 1, "(?s)" + tooMany + ".*ping reuses the id"},
		{ping + patient, "stdio", "ping", "garbage", 1, "stdout has a line that is not a message"},
		{ping + patient, "stdio", "ping", "fat-garbage", 1, `is not a message: "x+… \(20971522 bytes\)`},
		{ping + patient, "stdio", "none", "stderr", 0, conforms},

		{list + patient, "stdio", "tools/list", "deep", 0, conforms},
		{list + patient, "http", "tools/list", "too-deep", 2, tooDeep},
		{list + patient, "stdio", "tools/list", "tiny-values", 2, tooHeavy},
		{list + patient, "stdio", "tools/list", "empty-pages", 0, "paging never ends: tools/list has more than 10000 pages"},
		{"lock --update lock.json" + patient, "http", "tools/list", "fat-pages", 2, tooHeavy},
		{"run --run protocol/tools/list$" + hasty, "stdio", "tools/list", "slow-pages", 2, "still has more pages after 2.5s"},

		{list + patient, "stdio", "tools/list", "deep-schema", 0, "nested more than 128 levels deep"},
		{list + patient, "stdio", "tools/list", "ref-bomb", 0, "client.schema-usable"},
		{list + patient, "stdio", "tools/list", "one-anyof-bomb", 0, "holds more than 10000 objects"},
		{"fuzz --call echo" + patient, "stdio", "tools/call", "too-deep", 2, tooDeep},

		{ping + hasty, "sse", "ping", "drip-bytes", 1, noResponse},
		{ping + hasty, "http", "ping", "drip-comments", 1, noResponse},
		{ping + hasty, "http", "ping", "drip-progress", 1, noResponse},
		{list + patient, "http", "tools/list", "never-ends", 0, conforms},
		{ping + hasty, "stdio", "ping", "stubborn-stuck", 1, noResponse},
		{ping + patient, "stdio", "none", "children", 0, conforms},
		{"run --start-timeout 200ms", "stdio", "any", "stuck", 2, "it stayed silent for 200ms"},

		{ping + patient, "stdio", "none", "slow", 0, conforms},
		{list + patient, "stdio", "none", "many-tools", 0, conforms},
	}
}

func interruptions() []trial {
	const says = "conformance: interrupted before the run was complete"
	return []trial{
		{"run --timeout 1h", "stdio", "ping", "stubborn-stuck", 2, "(?s)ERROR interrupted.*" + says},
		{"fuzz --call echo --timeout 1h", "sse", "tools/call", "drip-comments", 2, says},
		{"lock --update lock.json --start-timeout 1h", "http", "any", "drip-bytes", 2, says},
	}
}

func TestUnrulyServers(t *testing.T) {
	p := build(t)
	for _, tr := range verdicts() {
		t.Run(tr.name(), func(t *testing.T) {
			t.Parallel()
			p.try(t, tr, false)
		})
	}
	for _, tr := range interruptions() {
		t.Run("interrupt_"+tr.name(), func(t *testing.T) {
			t.Parallel()
			if out := p.try(t, tr, true); strings.Contains(out, "ERROR handshake") {
				t.Errorf("an interruption reads as a failed handshake:\n%s", out)
			}
		})
	}
}
