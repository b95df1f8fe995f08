package client

import (
	"context"
	"net/http"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/wire"
)

// maxResumes bounds how often one response stream is reopened.
const maxResumes = 100

// stream is where a response is expected over HTTP, and how to get back there.
type stream struct {
	exchange int
	lastID   string
	retry    time.Duration
	resumes  int
}

func (s *stream) note(e *wire.Event) {
	if e.SSE != nil && e.SSE.HasID {
		s.lastID = e.SSE.ID
	}
	if e.SSE != nil && e.SSE.HasRetry {
		s.retry = e.SSE.Retry
	}
}

// resume reopens a stream that ended before its response, as a legacy server
// may ask its client to. It reports whether it could.
func (c *Client) resume(ctx context.Context, s *stream, deadline time.Time) bool {
	if s.lastID == "" || c.opts.Revision.Modern() || s.resumes == maxResumes {
		return false
	}
	select {
	case <-time.After(min(max(s.retry, time.Duration(s.resumes)*10*time.Millisecond), time.Until(deadline))):
	case <-ctx.Done():
		return false
	}
	header := c.Header(http.MethodGet, nil)
	header.Set("Last-Event-Id", s.lastID)
	s.resumes++
	s.exchange = c.conn.Send(wire.Frame{Verb: http.MethodGet, Header: header}).Seq
	return true
}
