// Package spec holds what the MCP specification says, as data: its revisions,
// its names and the rules that bind a server.
package spec

import "slices"

// Revision is a protocol version. Revisions are dates, so they order as strings.
type Revision string

// The published revisions.
const (
	V20241105 Revision = "2024-11-05"
	V20250326 Revision = "2025-03-26"
	V20250618 Revision = "2025-06-18"
	V20251125 Revision = "2025-11-25"
	V20260728 Revision = "2026-07-28"
)

// The newest revision of each era.
const (
	NewestLegacy = V20251125
	NewestModern = V20260728
)

// Revisions lists the published revisions, oldest first.
func Revisions() []Revision {
	return []Revision{V20241105, V20250326, V20250618, V20251125, V20260728}
}

// Known reports whether r is a published revision.
func (r Revision) Known() bool { return slices.Contains(Revisions(), r) }

// Modern reports whether r puts the version in every request instead of
// agreeing on it in an initialize handshake.
func (r Revision) Modern() bool { return r >= V20260728 }

// Probe returns the method of a request that every server answers and that changes nothing.
func (r Revision) Probe() string {
	if r.Modern() {
		return "server/discover"
	}
	return "ping"
}
