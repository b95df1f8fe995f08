package fake

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/mcpconform/mcpconform/internal/jsonval"
)

const (
	headerSession = "Mcp-Session-Id"
	headerVersion = "Mcp-Protocol-Version"
	maxBody       = 64 << 20
)

// endpoints serves Streamable HTTP at /mcp and HTTP+SSE at /sse.
type endpoints struct {
	server *Server

	mu       sync.Mutex
	sessions map[string]*conversation
	streams  map[string]chan<- []byte // of HTTP+SSE, by session
}

// Handler serves Streamable HTTP at /mcp and HTTP+SSE at /sse.
func (s *Server) Handler() http.Handler {
	return &endpoints{server: s, sessions: map[string]*conversation{}, streams: map[string]chan<- []byte{}}
}

func (e *endpoints) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	out := &response{w: w}
	r := Request{HTTP: req, ctx: req.Context(), conv: e.server.newConversation(), write: out.write}
	body, err := io.ReadAll(http.MaxBytesReader(w, req.Body, maxBody))
	switch route := req.Method + " " + req.URL.Path; {
	case err != nil:
		r.bare(http.StatusBadRequest)
	case !isLocal("//"+req.Host) || req.Header.Get("Origin") != "" && !isLocal(req.Header.Get("Origin")):
		r.bare(http.StatusForbidden)
	case route == "POST /mcp":
		e.post(r, out, body)
	case route == "DELETE /mcp" && len(e.server.era(false)) > 0:
		e.endSession(r)
	case route == "GET /sse" && len(e.server.era(false)) > 0:
		e.openStream(r, out)
	case route == "POST /messages":
		e.postToStream(r, body)
	case req.URL.Path == "/mcp" || req.URL.Path == "/sse":
		r.bare(http.StatusMethodNotAllowed)
	default:
		r.bare(http.StatusNotFound)
	}
}

// bare replies with a status and no message.
func (r *Request) bare(status int) { r.reply(&Reply{Method: r.HTTP.Method, Status: status}) }

func isLocal(address string) bool {
	u, err := url.Parse(address)
	return err == nil && slices.Contains([]string{"127.0.0.1", "::1", "localhost"}, u.Hostname())
}

func (e *endpoints) post(r Request, out *response, body []byte) {
	value, _ := jsonval.Decode(body) // receive says what is wrong with it
	r.Message = jsonval.Map(value)
	id, version := r.HTTP.Header.Get(headerSession), r.HTTP.Header.Get(headerVersion)
	e.mu.Lock()
	session := e.sessions[id]
	e.mu.Unlock()
	switch {
	case r.modern() || slices.Contains(e.server.era(true), version):
	case r.Method() == "initialize":
		id = rand.Text()
		e.mu.Lock()
		e.sessions[id] = r.conv
		e.mu.Unlock()
		out.w.Header().Set(headerSession, id)
	case id == "" || version != "" && !slices.Contains(e.server.era(false), version):
		r.bare(http.StatusBadRequest)
		return
	case session == nil:
		r.bare(http.StatusNotFound)
		return
	default:
		r.conv = session
	}
	out.stream, out.prime = e.server.Stream, r.conv.revision() == "2025-11-25"
	r.conv.receive(r, body, inline)
}

func (e *endpoints) endSession(r Request) {
	id, status := r.HTTP.Header.Get(headerSession), http.StatusNotFound
	e.mu.Lock()
	if e.sessions[id] != nil {
		status = http.StatusNoContent
	}
	delete(e.sessions, id)
	e.mu.Unlock()
	r.bare(status)
}

func (r *Request) headersMatch() bool {
	mirrored := map[string]any{headerVersion: r.Revision(), "Mcp-Method": r.Method()}
	switch r.Method() {
	case "tools/call", "prompts/get":
		mirrored["Mcp-Name"] = r.Param("name")
	case "resources/read":
		mirrored["Mcp-Name"] = r.Param("uri")
	}
	for name, want := range mirrored {
		got := r.HTTP.Header.Get(name)
		if encoded, ok := strings.CutPrefix(got, "=?base64?"); ok {
			decoded, _ := base64.StdEncoding.DecodeString(strings.TrimSuffix(encoded, "?=")) // what is garbled does not match
			got = string(decoded)
		}
		if got != jsonval.String(want) {
			return false
		}
	}
	return true
}

// response writes replies to one HTTP response. The first decides its status and form.
type response struct {
	w       http.ResponseWriter
	stream  bool
	prime   bool
	started bool
}

func (o *response) write(reply *Reply) {
	if !o.started {
		o.start(reply)
	}
	for _, f := range reply.Frames {
		if o.stream && !f.Unframed {
			fmt.Fprintf(o.w, "data: %s\n\n", strings.ReplaceAll(f.String(), "\n", "\ndata: "))
		} else {
			fmt.Fprint(o.w, f.String())
		}
	}
	if o.stream {
		_ = http.NewResponseController(o.w).Flush() // the client may have left
	}
}

func (o *response) start(reply *Reply) {
	o.started = true
	o.stream = reply.interim || len(reply.Frames) > 1 || o.stream && reply.Status == http.StatusOK
	h := o.w.Header()
	if o.stream {
		h.Set("Content-Type", "text/event-stream")
		h.Set("X-Accel-Buffering", "no")
	} else if len(reply.Frames) > 0 {
		h.Set("Content-Type", "application/json")
	}
	maps.Copy(h, reply.Header)
	o.w.WriteHeader(reply.Status)
	if o.stream && o.prime {
		fmt.Fprintf(o.w, "id: %s\ndata:\n\n", rand.Text())
	}
}
