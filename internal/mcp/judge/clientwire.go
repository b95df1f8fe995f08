package judge

import (
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// What clients put up with over stdio.
const (
	maxStartTime = 30 * time.Second
	maxLine      = 10 << 20 // bytes, with the newline
)

// checkStartTime times the greeting, which over stdio is sent as soon as the process exists.
func (j *Judge) checkStartTime(req *request, response *wire.Event) {
	isFirst := !j.peers.started
	j.peers.started = true
	isGreeting := req.Method() == "initialize" || req.Method() == "server/discover"
	took := response.Time.Sub(req.event.Time)
	if isFirst && isGreeting && took > maxStartTime {
		j.report("client.start-time", evidence{sent: req.event, received: response},
			"the server took %s to start and answer %s, and Claude Code and Codex wait %s", took.Round(100*time.Millisecond), req.Method(), maxStartTime)
	}
}

func (j *Judge) checkMessageSize(e *wire.Event) {
	size := len(e.Data) + len("\n")
	if size > maxLine {
		j.report("client.message-size", j.inReplyForModel(e), "a message has %d bytes, and the TypeScript SDK reads %d", size, maxLine)
	}
}

// inReplyForModel returns a frame as evidence, with the tool whose result it is. Its rule's
// clients count only if the frame is one that they pass to a model: a result or a list of tools.
func (j *Judge) inReplyForModel(e *wire.Event) evidence {
	ev := evidence{received: e}
	req := j.byID[jsonval.Key(jsonval.Get(e.Value, "id"))]
	if req == nil || !jsonval.Has(e.Value, "result") {
		return ev.in()
	}
	switch req.Method() {
	case "tools/call":
		ev.tool = jsonval.String(req.params("name"))
		return ev
	case "tools/list":
		return ev
	}
	return ev.in()
}
