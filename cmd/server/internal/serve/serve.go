// Package serve carries an mcp-go dispatcher over stdio, Streamable HTTP and
// HTTP+SSE, in every revision from 2024-11-05 to 2026-07-28.
//
// A transport only moves bytes: it parses them into a frame, hands the frame to
// a conn and writes out what reaches its sink. The conn holds what one client
// has negotiated, and runs each request as a call, which is the session that
// mcp-go's handlers see. So a handler uses mcp-go's ordinary API on any
// transport and in either era:
//
//   - SendNotificationToClient and SendLogMessageToClient arrive in order and
//     before the response.
//   - SendNotificationToAllClients reaches the clients that subscribed.
//   - A result built by InputRequestBuilder is a multi round-trip request in
//     2026-07-28, and becomes sampling, elicitation or roots requests before it.
//   - An error that wraps mcp.ErrInvalidParams is reported as -32602.
//   - A handler that calls its session's BecomeTask goes on as a task.
package serve

import (
	"net/http"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const (
	pageSize         = 100
	maxBatch         = 256
	maxSubscriptions = 1024 // resources per session or listen request
	queueLength      = 256  // notifications waiting for one client or call
	askTimeout       = 10 * time.Minute
	transferTimeout  = 30 * time.Second // one HTTP read or write
	keepAlive        = 15 * time.Second
	lastWords        = time.Second // for writing the errors of aborted calls
)

// limits holds the bounds that tests need to shrink.
type limits struct {
	frameBytes  int
	calls       int
	slotWait    time.Duration
	sessions    int
	sessionIdle time.Duration
	drain       time.Duration
	tasks       taskLimits
	replay      replayLimits
}

func defaultLimits() limits {
	return limits{
		frameBytes:  8 << 20,
		calls:       1024,
		slotWait:    time.Second,
		sessions:    1024,
		sessionIdle: 30 * time.Minute,
		drain:       5 * time.Second,
		tasks:       taskLimits{running: 256, kept: 4096, bytes: 256 << 20, life: 24 * time.Hour, keep: 10 * time.Minute},
		replay:      replayLimits{events: 16384, bytes: 64 << 20, age: 5 * time.Minute},
	}
}

// service is what all clients of one running transport share.
type service struct {
	dispatcher *server.MCPServer
	limits     limits
	tasks      *tasks
	slots      chan struct{} // one token per call in flight
	serial     atomic.Int64  // ids for the dispatcher and for requests to clients
	closing    chan struct{} // closed when no more input will come
	aborted    chan struct{} // closed when calls in flight have had their time
}

func newService(dispatcher *server.MCPServer, l limits) *service {
	return &service{
		dispatcher: dispatcher,
		limits:     l,
		tasks:      newTasks(l.tasks),
		slots:      make(chan struct{}, l.calls),
		closing:    make(chan struct{}),
		aborted:    make(chan struct{}),
	}
}

func (s *service) tooLarge() *rpcError {
	return refuse(mcp.INVALID_REQUEST, "the message is larger than %d bytes", s.limits.frameBytes).
		withStatus(http.StatusRequestEntityTooLarge)
}

// takeSlot waits a little, so that a burst of quick requests is slowed down
// rather than refused, but not so long that cancellations go unread.
func (s *service) takeSlot() bool {
	select {
	case s.slots <- struct{}{}:
		return true
	default:
	}
	select {
	case s.slots <- struct{}{}:
		return true
	case <-time.After(s.limits.slotWait):
		return false
	}
}

// shutDown gives calls in flight time to finish, which done reports, and then
// fails the rest. hurry, which may be nil, cuts that time short. Tasks get no
// time of their own, since nobody could fetch their results.
func (s *service) shutDown(done, hurry <-chan struct{}) {
	defer s.tasks.close()
	close(s.closing)
	select {
	case <-done:
		return
	case <-time.After(s.limits.drain):
	case <-hurry:
	}
	close(s.aborted)
	select {
	case <-done:
	case <-time.After(lastWords):
	}
}
