package serve

import (
	"context"
	"net/http"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
)

// streamable is the Streamable HTTP endpoint, for both eras at once.
type streamable struct {
	*service
	sessions *sessions
	replay   *replayBuffer
}

func (t *streamable) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	version := r.Header.Get(mcp.HeaderProtocolVersion)
	sessionless := version == modern || (version == "" && r.Header.Get(mcp.HeaderSessionID) == "")
	switch {
	case r.Method == http.MethodPost:
		t.post(w, r)
	case sessionless:
		w.Header().Set("Allow", "POST")
		http.Error(w, "outside a session this endpoint takes only POST", http.StatusMethodNotAllowed)
	case r.Method == http.MethodGet, r.Method == http.MethodDelete:
		t.getOrDelete(w, r)
	default:
		w.Header().Set("Allow", "GET, POST, DELETE")
		http.Error(w, "this endpoint takes GET, POST and DELETE", http.StatusMethodNotAllowed)
	}
}

func (t *streamable) post(w http.ResponseWriter, r *http.Request) {
	if !accepts(r, jsonType) || !accepts(r, eventsType) {
		http.Error(w, "Accept must list "+jsonType+" and "+eventsType, http.StatusNotAcceptable)
		return
	}
	f := t.readFrame(w, r)
	m := f.messages[0]
	version := r.Header.Get(mcp.HeaderProtocolVersion)
	hasSession := r.Header.Get(mcp.HeaderSessionID) != ""
	switch {
	case !f.batch && m.claimsModern():
		t.postModern(w, r, f)
	case !f.batch && !hasSession && m.kind == malformed:
		rejectFrame(w, f, version, m.fault)
	case !f.batch && !hasSession && m.kind == request && m.method == string(mcp.MethodInitialize):
		t.initialize(w, r, f)
	case version == modern, !hasSession && version != "" && !isLegacy(version):
		t.postModern(w, r, f)
	default:
		s, fault := t.enter(r)
		if fault != nil {
			rejectFrame(w, f, version, fault)
			return
		}
		defer t.sessions.leave(s)
		t.respondInSession(w, s, f)
	}
}

// postModern gives the request a connection of its own, which ends, and so
// cancels it, when the client hangs up.
func (t *streamable) postModern(w http.ResponseWriter, r *http.Request, f frame) {
	if fault := t.checkModern(r.Header, f); fault != nil {
		rejectFrame(w, f, modern, fault)
		return
	}
	c := t.newConn(r.Context())
	defer c.close()
	respond(w, c, f)
}

func (t *streamable) initialize(w http.ResponseWriter, r *http.Request, f frame) {
	if fault := checkVersionHeader(r); fault != nil {
		rejectFrame(w, f, "", fault)
		return
	}
	c := t.newConn(context.WithoutCancel(r.Context()))
	c.watchChanges()
	var reply outgoing
	c.accept(f).run(func(_ context.Context, out outgoing) { reply = out })
	switch {
	case c.revision() == "":
		c.close()
		writeJSON(w, reply)
	case !t.sessions.add(c):
		c.close()
		w.Header().Set("Retry-After", "5")
		rejectFrame(w, f, "", fail(mcp.INTERNAL_ERROR, "all %d sessions are in use", t.limits.sessions).
			withStatus(http.StatusServiceUnavailable))
	default:
		w.Header().Set(mcp.HeaderSessionID, c.id)
		writeJSON(w, reply)
	}
}

func (t *streamable) getOrDelete(w http.ResponseWriter, r *http.Request) {
	s, fault := t.enter(r)
	if fault != nil {
		http.Error(w, fault.Message, fault.status)
		return
	}
	defer t.sessions.leave(s)
	switch {
	case r.Method == http.MethodDelete:
		t.sessions.end(s)
		w.WriteHeader(http.StatusNoContent)
	case !accepts(r, eventsType):
		http.Error(w, "Accept must list "+eventsType, http.StatusNotAcceptable)
	default:
		t.serveGet(w, r, s)
	}
}

// enter finds the request's session, which the caller must leave.
func (t *streamable) enter(r *http.Request) (*session, *rpcError) {
	if fault := checkVersionHeader(r); fault != nil {
		return nil, fault
	}
	id := r.Header.Get(mcp.HeaderSessionID)
	if id == "" {
		return nil, httpFault(http.StatusBadRequest,
			"Mcp-Session-Id is missing: open a session with initialize, or send the metadata of "+modern)
	}
	s := t.sessions.enter(id, Subject(r.Context()))
	if s == nil {
		return nil, httpFault(http.StatusNotFound, "the session is unknown or has ended: send initialize without Mcp-Session-Id")
	}
	return s, nil
}

func checkVersionHeader(r *http.Request) *rpcError {
	for _, version := range r.Header.Values(mcp.HeaderProtocolVersion) {
		if !slices.Contains(revisions(), version) {
			return refuse(mcp.INVALID_REQUEST, "MCP-Protocol-Version %q is not one of %v", version, revisions())
		}
	}
	return nil
}

// respond answers a POST with JSON, or with an event stream as soon as there
// is more to send than the response.
func respond(w http.ResponseWriter, c *conn, f frame) {
	e := c.accept(f)
	if len(e.calls) == 0 {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	stream := newEventStream(w, "")
	defer stream.close()
	e.run(stream.sendOrAnswer)
}
