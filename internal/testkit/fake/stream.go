package fake

import (
	"crypto/rand"
	"net/http"
)

// listen serves a session's GET stream for as long as the client reads it.
func (e *endpoints) listen(r Request) {
	e.mu.Lock()
	c := e.sessions[r.HTTP.Header.Get(headerSession)]
	e.mu.Unlock()
	if c == nil {
		r.bare(http.StatusNotFound)
		return
	}
	// The lock spans the headers, so that a client that has them can count on the stream.
	opening := &Reply{Method: http.MethodGet, Status: http.StatusOK, interim: true}
	c.mu.Lock()
	r.reply(opening)
	open := opening.Status == http.StatusOK
	if open {
		c.stream = &r
	}
	c.mu.Unlock()
	if !open {
		return
	}
	<-r.ctx.Done()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stream == &r {
		c.stream = nil
	}
}

// park serves a request, but ends its stream before any message is on it.
func (e *endpoints) park(r Request, body []byte) {
	var replies []*Reply
	quiet := r
	quiet.write = func(reply *Reply) { replies = append(replies, reply) }
	r.conv.receive(quiet, body, inline)
	id := rand.Text()
	e.mu.Lock()
	e.parked[id] = replies
	e.mu.Unlock()
	r.write(&Reply{Status: http.StatusOK, Frames: []Frame{{Text: "id: " + id + "\nretry: 1\ndata:\n\n", Unframed: true}}, interim: true})
}

func (e *endpoints) resume(r Request) {
	id := r.HTTP.Header.Get("Last-Event-Id")
	e.mu.Lock()
	replies := e.parked[id]
	delete(e.parked, id)
	e.mu.Unlock()
	if replies == nil {
		r.bare(http.StatusNotFound)
	}
	for _, reply := range replies {
		r.write(&Reply{Status: http.StatusOK, Frames: reply.Frames, interim: true})
	}
}
