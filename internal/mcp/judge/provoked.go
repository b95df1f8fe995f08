package judge

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// provocation follows the frames that no conforming client sends. A fault that shows only after one harms no such client.
type provocation struct {
	frame      *wire.Event     // the newest, until a valid request after it has been answered
	unprovoked map[string]bool // the rules that the server has broken without one
}

// isMalformed reports whether a frame holds anything but valid requests and notifications.
func (j *Judge) isMalformed(sent *wire.Event) bool {
	if !sent.HandMade || len(sent.Data) == 0 {
		return false
	}
	if _, batch := sent.Value.([]any); batch && j.rev != spec.V20250326 {
		return true
	}
	messages := j.messagesIn(sent)
	return len(messages) == 0 || slices.ContainsFunc(messages, func(m wire.Message) bool {
		switch {
		case m.IsResponse():
			return !j.peers.serverIDs[jsonval.Key(m["id"])]
		case m.Has("id"):
			return !(&request{Message: m}).wellFormed()
		}
		return m["jsonrpc"] != "2.0" || m.Method() == ""
	})
}

// endProvocation notes that the server has gone on to a later, valid request.
func (j *Judge) endProvocation(m wire.Message) {
	frame := j.provocation.frame
	if frame == nil || !m.IsResponse() {
		return
	}
	if req := j.byID[jsonval.Key(m["id"])]; req != nil && req.event.Seq > frame.Seq {
		j.provocation.frame = nil
	}
}

// provoker returns the malformed frame that drew a finding, or nil.
func (j *Judge) provoker(f Finding) *wire.Event {
	sent := f.Sent
	if sent == nil && f.Received != nil && j.over == spec.HTTP {
		sent = j.sent[f.Received.Exchange]
	}
	if sent != nil && sent.Verb != http.MethodGet {
		if j.isMalformed(sent) {
			return sent
		}
		return nil
	}
	if frame := j.provocation.frame; frame != nil && f.Received != nil && f.Received.Seq > frame.Seq {
		return frame
	}
	return nil
}

// allowForProvocation turns a failure into a warning if only a malformed frame has drawn it.
func (j *Judge) allowForProvocation(f Finding) Finding {
	// A leaked secret does its harm whoever provokes it.
	if f.Rule.Level != spec.Must || f.Rule.ID == "logging.sensitive" || j.provocation.unprovoked[f.Rule.ID] {
		return f
	}
	frame := j.provoker(f)
	if frame == nil {
		j.provocation.unprovoked[f.Rule.ID] = true
		return f
	}
	f.Message = fmt.Sprintf("after a frame that no client need send, %s (%s)", f.Message, f.Rule.ID)
	f.Cause = f.Rule.ID
	f.Rule = j.rules.Rule("robust.provoked")
	f.Outage = false
	f.Sent = frame
	return f
}
