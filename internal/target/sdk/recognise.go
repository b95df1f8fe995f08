package sdk

import (
	"bytes"
	"context"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// A question is a request whose answer shows who wrote the code that gives it.
// None changes anything, or reaches a tool, a prompt or a resource.
type question struct {
	ping   bool // it is a ping, which only the legacy era has; else it asks for the server's first list
	params jsonval.Object
}

var questions = map[string]question{
	"madeUpCursor": {params: jsonval.Object{"cursor": "mcpconform: not a cursor"}},
	"numberCursor": {params: jsonval.Object{"cursor": 0}},
	"taskPing":     {ping: true, params: jsonval.Object{"task": jsonval.Object{}}},
}

// Seen is what every run has seen of a server by the end of detection.
type Seen struct {
	Revision     spec.Revision
	Capabilities jsonval.Object
	Greeting     *wire.Event // the reply that opened the conversation
	Tools        []any
	Page         *wire.Event // the last page of those; may be nil
}

// Recognise returns the first library whose signs all hold, or nil. It may ask questions in the conversation.
//
// A sign's input has the members revision, capabilities and tools; greeting and page, which are
// the text of those frames; and, under its name, the text of the answer to each question so far.
func Recognise(ctx context.Context, c *client.Client, seen Seen) *Library {
	input := jsonval.Object{
		"revision": string(seen.Revision), "capabilities": seen.Capabilities, "tools": append([]any{}, seen.Tools...),
		"greeting": textOf(seen.Greeting), "page": textOf(seen.Page),
	}
	fails := func(s sign) bool {
		if s.Ask != "" && !jsonval.Has(input, s.Ask) {
			input[s.Ask] = questions[s.Ask].ask(ctx, c, seen)
		}
		return !s.When.holds(input)
	}
	for _, l := range table() {
		if !slices.ContainsFunc(l.Signs, fails) {
			return l
		}
	}
	return nil
}

// ask returns the text of the answer, or "" if there is none.
func (q question) ask(ctx context.Context, c *client.Client, seen Seen) string {
	method := q.method(seen)
	if method == "" {
		return ""
	}
	reply, err := c.Do(ctx, client.Request{Method: method, Params: q.params, HandMade: true})
	if err != nil {
		return ""
	}
	return textOf(reply.Received)
}

// method returns "" if the question cannot be put to this server.
func (q question) method(seen Seen) string {
	switch {
	case q.ping && seen.Revision.Modern():
		return ""
	case q.ping:
		return "ping"
	}
	for _, list := range spec.Lists() {
		if seen.Capabilities[list.Capability] != nil {
			return list.Method
		}
	}
	return ""
}

func textOf(e *wire.Event) string {
	if e == nil {
		return ""
	}
	return string(bytes.TrimSpace(e.Data))
}
