package script

import (
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// nulls returns the value of -headers that removes these.
func nulls(headers []string) jsonval.Object {
	value := jsonval.Object{}
	for _, name := range headers {
		value[name] = nil
	}
	return value
}

// serverValue returns jq's $server.
func serverValue(f *session.Facts) jsonval.Object {
	anonymous, allowed := nulls(append([]string{"Authorization"}, f.Headers...)), []any{}
	for _, a := range f.Allowed {
		entry := jsonval.Object{"name": a.Tool["name"], "valid": a.Valid, "taskSupport": jsonval.Get(a.Tool, "execution", "taskSupport")}
		entry["asTask"] = f.AsTask(a.Tool)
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
		"listed": listedNames(f), "identities": texts(f.Identities), "origin": f.Origin, "bearer": f.Bearer, "local": f.Local,
	}
}
