package script

import (
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// taskLifetime is how many milliseconds a server is asked to keep a task.
const taskLifetime = 600_000

// asTask returns what the params of a call must have besides if the tool runs only as a task.
func asTask(f *session.Facts, tool jsonval.Object) jsonval.Object {
	required := jsonval.Get(tool, "execution", "taskSupport") == "required"
	if !required || f.Revision != spec.V20251125 || jsonval.Get(f.Capabilities, "tasks", "requests", "tools", "call") == nil {
		return jsonval.Object{}
	}
	return jsonval.Object{"task": jsonval.Object{"ttl": taskLifetime}}
}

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
		entry["asTask"] = asTask(f, a.Tool)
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
