package session

import (
	"cmp"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/schema/sample"
	"github.com/mcpconform/mcpconform/internal/target/sdk"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Facts is what is known of a server, in one revision, before any scenario runs.
type Facts struct {
	Revision     spec.Revision
	Transport    spec.Transport
	Name         string
	Version      string
	Library      *sdk.Library  // the SDK that it is built on; nil if that is not recognised
	NewestLegacy spec.Revision // "" if it has no handshake
	Capabilities jsonval.Object
	Lists        map[string][]any          // by the list's member, for those that could be read
	Unread       []string                  // the members of the declared lists that were asked for in vain
	Refusal      error                     // why, if that was for want of credentials or the like
	Unending     map[string]error          // by the list's method, why it has no last page
	Tools        map[string]jsonval.Object // the listed tools by name
	Findings     []Finding                 // what the judge saw while these facts were read
	Allowed      []Allowed
	Roles        *role.Set // nil until a run has bound them
	Languages    []string  // those that it indexes; nil if that is not known

	// Over HTTP only.
	URL        string
	Headers    []string // the names of those that the user adds
	Origin     string   // the value of that header, if it is one of them
	Identities []string // the names of the other users that the project has
	Exposed    *bool    // it listens on every interface; nil if that cannot be seen
	Sessions   bool     // its handshake gave a session id
	Locked     bool     // it refuses the runner's credentials, so nothing else is known
	Bearer     bool     // the runner sends an Authorization header
	Local      bool     // its URL leads to this machine, and through no proxy

	// Unguarded is set once a scenario has found no request for which it wants credentials.
	Unguarded *atomic.Bool
}

// Allowed is a tool that the user lets the protocol suite call.
type Allowed struct {
	Tool jsonval.Object
	sample.Arguments
}

// SetList records the items of one of the server's lists.
func (f *Facts) SetList(member string, items []any) {
	f.Lists[member] = items
	if member != "tools" {
		return
	}
	f.Tools = map[string]jsonval.Object{}
	for _, tool := range items {
		f.Tools[jsonval.String(tool, "name")] = jsonval.Map(tool)
	}
}

// WhyNoTools is the error for a command that needs tools, when none are known.
func (f *Facts) WhyNoTools() error {
	return cmp.Or(f.Refusal, errors.New("the server lists no tools; if it should, conformance run says what is wrong"))
}

// HasAllTools reports whether every tool of the server is known. A server that declares none has none.
func (f *Facts) HasAllTools() bool {
	return !f.Locked && !slices.Contains(f.Unread, "tools") && f.Unending["tools/list"] == nil
}

// Declares reports whether the server declares an extension.
func (f *Facts) Declares(extension string) bool {
	return f.Revision.Modern() && jsonval.Get(f.Capabilities, "extensions", extension) != nil
}

// taskLifetime is how many milliseconds a server of 2025-11-25 is asked to keep a task.
const taskLifetime = 600_000

// AsTask returns what the params of a call must have besides if, in 2025-11-25, the tool runs only as a task.
func (f *Facts) AsTask(tool jsonval.Object) jsonval.Object {
	required := jsonval.Get(tool, "execution", "taskSupport") == "required"
	if !required || f.Revision != spec.V20251125 || jsonval.Get(f.Capabilities, "tasks", "requests", "tools", "call") == nil {
		return jsonval.Object{}
	}
	return jsonval.Object{"task": jsonval.Object{"ttl": taskLifetime}}
}

// ToolCall returns the request that calls a tool, and lets the server run it as a task. meta may be nil.
func (f *Facts) ToolCall(name string, args, meta any) client.Request {
	params := f.AsTask(f.Tools[name])
	params["name"] = name
	params["arguments"] = args
	if meta != nil {
		params["_meta"] = meta
	}
	req := client.Request{Method: "tools/call", Params: params}
	if f.Declares(spec.ExtensionTasks) {
		req.Extensions = []string{spec.ExtensionTasks}
	}
	return req
}
