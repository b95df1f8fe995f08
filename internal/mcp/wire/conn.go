package wire

import (
	"net/http"

	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

// Conn is a connection to a server. Nothing on it blocks: what comes of a Send
// appears in the transcript.
type Conn interface {
	Transport() spec.Transport
	Log() *Transcript
	// Send starts sending f and returns its Sent event.
	Send(f Frame) *Event
	// Abort drops the HTTP response to a Sent event.
	Abort(exchange int)
	// Unfinished returns what has arrived of a line or an event that has not ended.
	Unfinished(exchange int) []byte
	// Close ends the connection and its goroutines.
	Close()
}

// Frame is something to send.
type Frame struct {
	Data     []byte
	HandMade bool
	Split    int // write this many bytes, pause, then write the rest

	// Over HTTP only.
	Verb   string         // POST by default
	URL    string         // another address on the server's origin, possibly relative
	Header http.Header    // replaces the connection's headers of the same name; no values removes one
	As     *auth.Identity // in place of the connection's
}
