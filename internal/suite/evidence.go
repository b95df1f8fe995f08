package suite

import (
	"fmt"
	"maps"
	"slices"
	"strings"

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
