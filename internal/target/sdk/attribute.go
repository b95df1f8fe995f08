package sdk

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxExchangeEvents is how far after a request its HTTP status and body are looked for.
const maxExchangeEvents = 200

// Conversation is where a finding was made.
type Conversation struct {
	Transport    spec.Transport
	Capabilities jsonval.Object
	Tools        map[string]jsonval.Object
	Events       []*wire.Event // the whole transcript so far
}

// Explain returns the default that a finding shows, or nil if the finding is the server's own. A nil library explains none.
//
// The input of a default's condition has these members, which are null where the finding lacks them:
//
//	message               the finding's
//	sent, received        the frames, as JSON
//	text                  what was received, as text; over HTTP, the body if no message came
//	sentHeaders, headers  of the HTTP request and response, with names in lower case
//	status                of the HTTP response
//	tool                  the definition that the finding is about
//	capabilities          the server's
//	toolCount             how many tools it lists
func (l *Library) Explain(f judge.Finding, in Conversation) *Default {
	d := l.Default(f.Rule.ID, in.Transport)
	if d == nil || !d.When.holds(describe(f, in)) {
		return nil
	}
	return d
}

func describe(f judge.Finding, in Conversation) jsonval.Object {
	status, body := response(f, in.Events)
	if f.Received != nil && f.Received.Kind != wire.Status {
		body = f.Received
	}
	input := jsonval.Object{"message": f.Message, "capabilities": in.Capabilities, "toolCount": len(in.Tools)}
	if tool := in.Tools[f.Tool]; tool != nil {
		input["tool"] = tool
	}
	if f.Sent != nil {
		input["sent"] = f.Sent.Value
		input["sentHeaders"] = lowered(f.Sent.Header)
	}
	if status != nil {
		input["status"] = status.Code
		input["headers"] = lowered(status.Header)
	}
	if body != nil {
		input["received"] = body.Value
		input["text"] = textOf(body)
	}
	return input
}

// response returns the status and the first body that answered a finding's HTTP request. Either may be nil.
func response(f judge.Finding, events []*wire.Event) (status, body *wire.Event) {
	if f.Sent == nil || f.Sent.Verb == "" {
		return nil, nil
	}
	later := events[min(f.Sent.Seq, len(events)):]
	for _, e := range later[:min(len(later), maxExchangeEvents)] {
		switch {
		case e.Exchange != f.Sent.Seq:
		case e.Kind == wire.Status:
			status = e
		case e.Kind == wire.Received || e.Kind == wire.Body:
			body = cmp.Or(body, e)
		}
	}
	return status, body
}

func lowered(header http.Header) jsonval.Object {
	byName := jsonval.Object{}
	for name := range header {
		byName[strings.ToLower(name)] = header.Get(name)
	}
	return byName
}
