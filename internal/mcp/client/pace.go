package client

import (
	"sync"
	"time"
)

const (
	fullWaits = 2  // how many replies may fail to come before waits are shortened
	margin    = 10 // a shortened wait is this many times the slowest reply
)

// Pace records how fast a server replies. It keeps a server
// that has failed already from costing the whole timeout over and over. A server
// that has given every reply, however slowly, always gets the whole timeout.
// The zero value is ready, and it is safe for concurrent use.
type Pace struct {
	mu       sync.Mutex
	reply    time.Duration // the slowest so far
	greeting time.Duration // likewise, of those that succeeded
	silences int
}

// Timeout returns how long a reply is worth waiting for, at most limit.
func (p *Pace) Timeout(limit time.Duration) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.silences < fullWaits {
		return limit
	}
	return min(limit, max(time.Second, limit/margin, margin*p.reply).Round(time.Second))
}

// StartTimeout returns how long a greeting is worth waiting for, at most limit.
// Only the first start may have to download or build the server.
func (p *Pace) StartTimeout(limit, timeout time.Duration) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch usual := (margin * p.greeting).Round(time.Second); {
	case p.greeting == 0:
		return limit
	case p.silences < fullWaits:
		return min(limit, max(usual, 2*timeout, limit/3))
	default:
		return min(limit, max(usual, timeout/margin, 2*time.Second))
	}
}

func (p *Pace) noteReply(call *Call) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch took := call.reply.Received.Time.Sub(call.Sent.Time); {
	case !isGreeting(call.Method) && !call.first:
		p.reply = max(p.reply, took)
	case !call.reply.Message.Failed():
		p.greeting = max(p.greeting, took, 1)
	}
}

// noteSilence leaves out the requests that a conforming server may sit on.
func (p *Pace) noteSilence(req Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !req.HandMade && req.Method != "tools/call" {
		p.silences++
	}
}

func isGreeting(method string) bool { return method == "initialize" || method == "server/discover" }
