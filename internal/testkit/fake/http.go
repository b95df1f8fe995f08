package fake

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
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
	owners   map[string]string        // the users of the sessions
	streams  map[string]chan<- []byte // of HTTP+SSE, by session
	parked   map[string][]*Reply      // what a resumed stream will get, by the last event's id
}

// Handler serves Streamable HTTP at /mcp and HTTP+SSE at /sse.
func (s *Server) Handler() http.Handler {
	var handler http.Handler = &endpoints{
		server: s, sessions: map[string]*conversation{}, streams: map[string]chan<- []byte{}, parked: map[string][]*Reply{},
		owners: map[string]string{},
	}
	for _, intercept := range s.intercepts {
		next := handler
		handler = http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { intercept(w, req, next) })
	}
	return handler
}

func (e *endpoints) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	out := &response{server: e.server, w: w}
	defer out.end()
	r := Request{HTTP: req, ctx: req.Context(), conv: e.server.newConversation(), write: out.write}
	body, err := io.ReadAll(http.MaxBytesReader(w, req.Body, maxBody))
	switch route := req.Method + " " + req.URL.Path; {
	case err != nil:
		r.bare(http.StatusBadRequest)
	case !isLocal("//"+req.Host) || req.Header.Get("Origin") != "" && !isLocal(req.Header.Get("Origin")):
		r.bare(http.StatusForbidden)
	case e.server.isGuarded() && (r.serveDiscovery(body) || !r.admit()):
	case e.isAnothers(r):
		r.bare(http.StatusNotFound)
	case route == "GET /mcp" && req.Header.Get("Last-Event-Id") != "" && len(e.server.era(false)) > 0:
		e.resume(r)
	case route == "GET /mcp" && e.hasSessions():
		e.listen(r)
	case route == "POST /mcp":
		e.post(r, out, body)
	case route == "DELETE /mcp" && e.hasSessions():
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

func (e *endpoints) isAnothers(r Request) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	id := r.HTTP.Header.Get(headerSession)
	owner, isKnown := e.owners[id]
	return id != "" && isKnown && owner != r.User && e.server.makes(SessionOwner)
}

func (e *endpoints) hasSessions() bool { return !e.server.Stateless && len(e.server.era(false)) > 0 }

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
	case r.modern():
	case r.Method() == "initialize":
		// Without sessions, the newest handshake stands for every client.
		id = ""
		if !e.server.Stateless {
			id = e.server.SessionID()
			out.w.Header().Set(headerSession, id)
		}
		e.mu.Lock()
		e.sessions[id] = r.conv
		e.owners[id] = r.User
		e.mu.Unlock()
	case id == "" && !e.server.Stateless || version != "" && !slices.Contains(e.server.era(false), version):
		r.bare(http.StatusBadRequest)
		return
	case session == nil:
		r.bare(http.StatusNotFound)
		return
	default:
		r.conv = session
	}
	if r.conv.revision() == "2025-11-25" && jsonval.Has(r.Message, "id") && r.Method() != "" && e.server.Resumes(&r) {
		e.park(r, body)
		return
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
	case "tasks/get", "tasks/update", "tasks/cancel":
		mirrored["Mcp-Name"] = r.Param("taskId")
	case "resources/read":
		mirrored["Mcp-Name"] = r.Param("uri")
	}
	if r.Param("name") == mirroringTool {
		mirrored["Mcp-Param-Region"] = r.Param("arguments", "region")
	}
	for name, want := range mirrored {
		got := r.HTTP.Header.Get(name)
		if strings.ContainsFunc(got, func(c rune) bool { return c > '~' }) {
			return false
		}
		encoded, hasPrefix := strings.CutPrefix(got, "=?base64?")
		encoded, hasSuffix := strings.CutSuffix(encoded, "?=")
		if hasPrefix && hasSuffix {
			decoded, _ := base64.StdEncoding.DecodeString(encoded) // what is garbled does not match
			got = string(decoded)
		}
		if got != jsonval.String(want) {
			return false
		}
	}
	return true
}
