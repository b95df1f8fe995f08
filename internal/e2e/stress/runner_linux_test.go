package stress

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

const (
	// Where a limit decides, the timeout is long, so that a busy machine gives the same verdict.
	longTimeout  = " --revision 2025-11-25 --timeout 1m"
	shortTimeout = " --revision 2025-11-25 --timeout 500ms"
	list         = "run --run protocol/tools/(list|client-limits)$"
	ping         = "run --run protocol/lifecycle/ping$"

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
		{"run" + longTimeout, "stdio", "later", "endless-json", 2, "(?s)" + tooLarge + ".*beyond the runner's limits in 4 scenarios"},
		{ping + longTimeout, "sse", "later", "endless-json", 2, tooLarge},
		{"run --run jsonrpc/burst" + longTimeout, "http", "ping", "endless-body", 2, "the runner's limit"},
		{ping + longTimeout, "http", "ping", "endless-header", 2, "headers of a response are larger than 1 MiB"},
		{ping + longTimeout, "stdio", "ping", "notifications", 2, tooMany},
		{ping + longTimeout, "http", "ping", "requests", 1, "(?s)ping reuses the id.*" + tooMany},
		{ping + longTimeout, "stdio", "ping", "garbage", 1, "stdout has a line that is not a message"},
		{ping + longTimeout, "stdio", "ping", "fat-garbage", 1, `is not a message: "x+… \(20971522 bytes\)`},
		{ping + longTimeout, "stdio", "none", "stderr", 0, conforms},

		{list + longTimeout, "stdio", "tools/list", "deep", 0, conforms},
		{list + longTimeout, "http", "tools/list", "too-deep", 2, tooDeep},
		{list + longTimeout, "stdio", "tools/list", "tiny-values", 2, tooHeavy},
		{list + longTimeout, "stdio", "tools/list", "empty-pages", 0, "paging never ends: tools/list has more than 10000 pages"},
		{"lock --update lock.json" + longTimeout, "http", "tools/list", "fat-pages", 2, tooHeavy},
		{"run --run protocol/tools/list$" + shortTimeout, "stdio", "tools/list", "slow-pages", 2, "still has more pages after 2.5s"},

		{list + longTimeout, "stdio", "tools/list", "deep-schema", 0, "nested more than 128 levels deep"},
		{list + longTimeout, "stdio", "tools/list", "ref-bomb", 0, "client.schema-usable"},
		{list + longTimeout, "stdio", "tools/list", "one-anyof-bomb", 0, "holds more than 10000 objects"},
		{"fuzz --call echo" + longTimeout, "stdio", "tools/call", "too-deep", 2, tooDeep},

		{ping + shortTimeout, "sse", "ping", "drip-bytes", 1, noResponse},
		{ping + shortTimeout, "http", "ping", "drip-comments", 1, noResponse},
		{ping + shortTimeout, "http", "ping", "drip-progress", 1, noResponse},
		{list + longTimeout, "http", "tools/list", "never-ends", 0, conforms},
		{ping + shortTimeout, "stdio", "ping", "stubborn-stuck", 1, noResponse},
		{ping + longTimeout, "stdio", "none", "children", 0, conforms},
		{"run --start-timeout 200ms", "stdio", "any", "stuck", 2, "it stayed silent for 200ms"},

		{ping + longTimeout, "stdio", "none", "slow", 0, conforms},
		{list + longTimeout, "stdio", "none", "many-tools", 0, conforms},
	}
}

// quickFaults are tried in every run: some limits and some waits that cost little to reach.
func quickFaults() []string {
	return []string{"endless-line", "endless-header", "too-deep", "deep-schema", "drip-progress", "stuck"}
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
	p := programs{runner: product.Build(t, product.Runner), server: product.Build(t, product.Unruly)}
	for _, tr := range verdicts() {
		t.Run(tr.name(), func(t *testing.T) {
			if !slices.Contains(quickFaults(), tr.fault) {
				testkit.SkipUnlessFull(t)
			}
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
