package script

import (
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/schema/sample"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Facts is what is known of a server, in one revision, before any scenario runs.
type Facts struct {
	Revision     spec.Revision
	Transport    spec.Transport
	Name         string
	Version      string
	NewestLegacy spec.Revision // "" if it has no handshake
	Capabilities jsonval.Object
	Lists        map[string][]any // by the list's member, for those that could be read
	Allowed      []Allowed
	Languages    []string // those that it indexes; nil if that is not known

	// Over HTTP only.
	URL      string
	Headers  []string // the names of those that the user adds
	Exposed  *bool    // it listens on every interface; nil if that cannot be seen
	Sessions bool     // its handshake gave a session id
	Locked   bool     // it refuses the runner's credentials, so nothing else is known
}

// Allowed is a tool that the user lets the protocol suite call.
type Allowed struct {
	Tool jsonval.Object
	sample.Arguments
}

// value returns jq's $server.
func (f *Facts) value() jsonval.Object {
	anonymous, allowed := jsonval.Object{"Authorization": nil}, []any{}
	for _, name := range f.Headers {
		anonymous[name] = nil
	}
	for _, a := range f.Allowed {
		entry := jsonval.Object{"name": a.Tool["name"], "valid": a.Valid, "taskSupport": jsonval.Get(a.Tool, "execution", "taskSupport")}
		if a.Invalid != nil {
			entry["invalid"] = a.Invalid
		}
		allowed = append(allowed, entry)
	}
	var exposed any
	if f.Exposed != nil {
		exposed = *f.Exposed
	}
	return jsonval.Object{
		"name": f.Name, "version": f.Version, "revision": string(f.Revision), "transport": string(f.Transport),
		"probe": f.Revision.Probe(), "newestLegacy": string(f.NewestLegacy), "capabilities": f.Capabilities,
		"allowed": allowed, "url": f.URL, "anonymous": anonymous, "locked": f.Locked, "exposed": exposed,
	}
}
