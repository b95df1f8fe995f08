// Package wire moves bytes over stdio, Streamable HTTP and HTTP+SSE, and
// records them in a transcript. It sends whatever it is given and accepts
// whatever comes: deciding what is right is the judge's job.
package wire

import (
	"bytes"
	"net/http"
	"time"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Kind says what an event records.
type Kind int

// The kinds of event.
const (
	Sent      Kind = iota // a frame or HTTP request from the client
	Received              // a line, a JSON body or the data of an SSE event
	Status                // the status and headers of an HTTP response
	Body                  // an HTTP body or SSE event that does not claim to be a message
	Ended                 // the end of one HTTP response; Data is an unfinished SSE event
	Closed                // the end of the connection; Data is an unfinished line or event
	Abandoned             // the client gave up on the request in Exchange; Data is unfinished input
	Overflow              // one of the runner's limits was reached, and nothing more is recorded
)

// Event is one entry of a transcript. It does not change once recorded.
type Event struct {
	Seq      int // the position in the transcript, from 1
	Time     time.Time
	Kind     Kind
	Exchange int // the Seq of the Sent event that this belongs to, where the transport tells

	Data  []byte
	Value any   // Data as JSON, for Sent and Received
	Bad   error // why Data is not JSON
	Cut   int   // how many bytes an excerpt lacks

	HandMade bool   // Sent: a scenario wrote it, so it may break the client's own duties
	ByClient bool   // Ended, Closed, Abandoned: the client chose this, and the server is not at fault
	Note     string // Ended, Closed, Abandoned, Overflow: the cause, if it was not an orderly end
	Err      error  // Abandoned, Overflow: the same cause, for code that must tell its kind; Ended: why the runner would not send it

	Verb    string   // the HTTP method
	Path    string   // of the HTTP request, without its query
	Code    int      // the HTTP status
	Detours []Detour // Status: the responses that came before it
	Refusal string   // Status: what a 401 or 403 says of the credentials, and what the user can do
	Header  http.Header
	SSE     *StreamEvent // set when Data came in an event stream
}

// Excerpt returns a copy to keep as evidence, with at most n bytes of data. Only
// what the client sent keeps its value.
func (e *Event) Excerpt(n int) *Event {
	short := *e
	n = min(n, len(e.Data))
	short.Data, short.Cut = bytes.Clone(e.Data[:n]), e.Cut+len(e.Data)-n
	if e.Kind != Sent {
		short.Value = nil
	}
	return &short
}

// Messages returns the objects in the event's frame: one, or those of a batch.
func (e *Event) Messages() []Message {
	items, batch := e.Value.([]any)
	if !batch {
		items = []any{e.Value}
	}
	var messages []Message
	for _, item := range items {
		if obj, ok := item.(jsonval.Object); ok {
			messages = append(messages, obj)
		}
	}
	return messages
}

// Message is a JSON object that may or may not be valid JSON-RPC.
type Message jsonval.Object

// Has reports whether the member is present, even as null.
func (m Message) Has(key string) bool { return jsonval.Has(jsonval.Object(m), key) }

// Method returns the method, or "" for a response.
func (m Message) Method() string { return jsonval.String(m["method"]) }

// IsRequest reports whether m asks for a response.
func (m Message) IsRequest() bool { return m.Has("method") && m.Has("id") && !m.IsResponse() }

// IsResponse reports whether m is meant as a response, however malformed.
func (m Message) IsResponse() bool {
	if m.Has("method") {
		return m.Has("id") && (m.Has("result") || m.Has("error"))
	}
	// A structured log line may have an "error" or an "id", but hardly both.
	outcome := m.Has("result") || m.Has("error")
	return m.Has("jsonrpc") && (outcome || m.Has("id")) || outcome && m.Has("id")
}

// IsRPC reports whether m is meant as a JSON-RPC message.
func (m Message) IsRPC() bool {
	return m.Has("jsonrpc") || m.IsResponse() || m.Has("method") && m.Has("params")
}

// Failed reports whether m is an error response.
func (m Message) Failed() bool { return m["error"] != nil }

// Code returns the code of an error response, or 0.
func (m Message) Code() int64 {
	code, _ := jsonval.Int(m["error"], "code")
	return code
}

// SameID reports whether two ids are equal apart from their type, as 7 and "7" are.
func SameID(a, b any) bool { return a != nil && b != nil && idText(a) == idText(b) }

func idText(id any) string {
	if s, ok := id.(string); ok {
		return s
	}
	return jsonval.Key(id)
}
