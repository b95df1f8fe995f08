package client

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
)

const (
	// maxResumes bounds how often one stream is reopened.
	maxResumes = 100
	// backoffStep is added to the least wait each time that a stream is reopened.
	backoffStep = 10 * time.Millisecond
)

// stream is where messages are expected over HTTP, and how to get back there.
type stream struct {
	exchange int
	session  string
	status   *wire.Event // of the newest exchange
	ended    *wire.Event // likewise
	lastID   string
	retry    time.Duration
	resumes  int
	paused   time.Duration // how long its waits have stopped the clock
	due      time.Time     // when it may be reopened; zero until that is wanted
}

func newStream(sent *wire.Event) stream {
	return stream{exchange: sent.Seq, session: sent.Header.Get(spec.HeaderSession)}
}

// note takes an event of the stream's newest exchange.
func (s *stream) note(e *wire.Event) {
	if e.Kind == wire.Status {
		s.status = e
		s.session = cmp.Or(s.session, e.Header.Get(spec.HeaderSession)) // the stream of initialize brings its own
	}
	if e.Kind == wire.Ended {
		s.ended = e
	}
	if e.SSE != nil && e.SSE.HasID {
		s.lastID = e.SSE.ID
	}
	if e.SSE != nil && e.SSE.HasRetry {
		s.retry = e.SSE.Retry
	}
}

// wait is how long to leave the server alone before reopening the stream.
func (s *stream) wait() time.Duration { return max(s.retry, time.Duration(s.resumes)*backoffStep) }

// canResume reports whether a response stream that has ended may be picked up
// again, as a legacy server may ask of its client.
func (c *Client) canResume(s *stream) bool {
	refused := s.status != nil && s.status.Code/100 == 4
	return s.lastID != "" && !c.opts.Revision.Modern() && s.resumes < maxResumes && !refused
}

// resume reopens a response stream once its retry time has passed. If the
// deadline comes first, it returns a timeout and may be called again.
func (c *Client) resume(ctx context.Context, s *stream, deadline time.Time) error {
	if s.retry > wire.MaxPause {
		return wire.Limit("the server asks the client to reconnect after %v, which is more than %v", s.retry, wire.MaxPause)
	}
	log := c.conn.Log()
	if s.due.IsZero() {
		s.due = s.ended.Time.Add(s.wait())
		pause := max(0, min(time.Until(s.due), s.retry, wire.MaxPause-s.paused))
		s.paused += pause
		log.Pause(pause)
	}
	for time.Now().Before(s.due) {
		left := deadline.Sub(log.Now())
		if left <= 0 {
			return &NoReply{Reason: "the stream was not yet to be reopened", TimedOut: true}
		}
		err := sleep(ctx, min(time.Until(s.due), max(left, backoffStep)))
		if err != nil {
			return err
		}
	}
	c.reopen(s)
	return nil
}

func (c *Client) reopen(s *stream) {
	header := c.Header(http.MethodGet, nil)
	if s.session != "" {
		header.Set(spec.HeaderSession, s.session)
	}
	if s.lastID != "" {
		header.Set("Last-Event-Id", s.lastID)
	}
	s.resumes++
	s.status = nil
	s.ended = nil
	s.due = time.Time{}
	s.exchange = c.conn.Send(wire.Frame{Verb: http.MethodGet, Header: header}).Seq
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Listen opens the stream on which a legacy Streamable HTTP server sends
// messages that belong to no request, and reopens it whenever the server closes
// it. Other connections have no need of it.
func (c *Client) Listen(ctx context.Context) {
	if c.conn.Transport() != spec.HTTP || c.opts.Revision.Modern() {
		return
	}
	c.listens.Store(true)
	s := newStream(c.conn.Send(wire.Frame{Verb: http.MethodGet, Header: c.Header(http.MethodGet, nil)}))
	refused := false
	// Some servers hold back the headers until they have an event, so silence is no fault.
	_ = c.watch(ctx, s.exchange, time.Second, func(e *wire.Event) bool {
		refused = e.Exchange == s.exchange && !opensStream(e)
		return e.Exchange == s.exchange
	})
	if refused {
		return
	}
	c.listeners.Add(1)
	c.wg.Go(func() {
		defer c.listeners.Add(-1)
		c.keepOpen(c.lifetime, &s)
	})
}

// opensStream reports whether e, which may be nil, is the status of an event stream.
func opensStream(e *wire.Event) bool {
	return e != nil && e.Code == http.StatusOK && wire.MediaType(e.Header) == wire.MediaStream
}

// keepOpen reopens the GET stream until the server refuses that, or its session is over.
func (c *Client) keepOpen(ctx context.Context, s *stream) {
	for s.resumes < maxResumes {
		err := c.watch(ctx, s.exchange, forever, func(e *wire.Event) bool {
			if e.Exchange == s.exchange {
				s.note(e)
			}
			return s.ended != nil
		})
		if err != nil || s.ended.ByClient || !opensStream(s.status) {
			return
		}
		c.listenRetry.Store(int64(min(s.retry, wire.MaxPause)))
		if sleep(ctx, s.wait()) != nil || s.session != c.Session() || c.hasEnded(s.session) {
			return
		}
		c.reopen(s)
	}
}
