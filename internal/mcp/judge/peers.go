package judge

import (
	"cmp"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// peers holds what the two sides have told each other about themselves.
type peers struct {
	alias       string
	name        string         // the server's
	started     bool           // the server has answered a request
	server      jsonval.Object // its capabilities; nil until known
	client      jsonval.Object
	initialized bool
	serverIDs   map[string]bool // of its own requests
}

func (j *Judge) notePeer(m wire.Message) {
	switch m.Method() {
	case "initialize":
		j.peers.client = jsonval.Map(m["params"], "capabilities")
	case "notifications/initialized":
		j.peers.initialized = true
	}
}

func (j *Judge) noteName(serverInfo any) {
	j.peers.name = cmp.Or(jsonval.String(serverInfo, "name"), j.peers.name)
}

// declares reports whether the server has declared a capability.
func (j *Judge) declares(path ...string) bool {
	v := jsonval.Get(j.peers.server, path...)
	return v != nil && v != false
}

// lacks is not the opposite of declares: both are false while the capabilities are unknown.
func (j *Judge) lacks(path ...string) bool { return j.peers.server != nil && !j.declares(path...) }

func (j *Judge) checkServerRequest(e *wire.Event, m wire.Message) {
	ev, method := evidence{received: e}, m.Method()
	if j.rev.Modern() {
		j.checkModernRequest(ev, method)
		return
	}
	_, isString := m["id"].(string)
	_, isInteger := jsonval.Int(m["id"])
	switch key := jsonval.Key(m["id"]); {
	case !isString && !isInteger:
		j.report("jsonrpc.request-id", ev, "%s has the id %s", method, jsonval.Show(m["id"]))
	case j.peers.serverIDs[key] && (j.over != spec.HTTP || j.sent[e.Exchange].Header.Get(spec.HeaderSession) != ""): // else there is no session
		j.report("jsonrpc.request-id", ev, "%s reuses the id %s", method, jsonval.Show(m["id"]))
	default:
		j.peers.serverIDs[key] = true
	}
	if !j.peers.initialized && method != "ping" {
		j.report("lifecycle.early-request", ev, "%s came before notifications/initialized", method)
	}
	problems, _ := shape.Request(j.rev, method, m["params"], m.Has("params"))
	j.reportShape("message.request", ev, method, problems)
	j.checkClientFeature(ev, j.peers.client, method, m["params"])
}

func (j *Judge) reportShape(rule string, ev evidence, method string, problems []shape.Problem) {
	for _, p := range problems {
		j.report(rule, ev.because(method+arrayIndex.ReplaceAllString(p.Path, "[]")), "%s: %s", method, p.Message)
	}
}
