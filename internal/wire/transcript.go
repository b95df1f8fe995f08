package wire

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/jsonval"
)

// Limits on one connection. Reaching one is the runner's trouble, since the
// specification sets none.
const (
	MaxFrame  = 32 << 20
	maxBytes  = 256 << 20
	maxEvents = 200_000
)

// Transcript is the record of one connection. Its zero value is empty, and it
// is safe for concurrent use.
type Transcript struct {
	mu      sync.Mutex
	events  []*Event
	bytes   int
	last    *Event        // the first Closed or Overflow event
	changed chan struct{} // closed by the next Add
}

// Add records e, after parsing its frame, and returns it.
func (t *Transcript) Add(e *Event) *Event {
	if e.Kind == Received || e.Kind == Sent && e.Data != nil {
		e.Value, e.Bad = jsonval.Decode(e.Data)
		if e.Kind == Received && e.Bad != nil && strings.Contains(e.Bad.Error(), "exceeded max depth") {
			e = &Event{Kind: Overflow, Note: "a message is nested more than 10,000 levels deep, the runner's limit"}
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.last != nil && t.last.Kind == Overflow {
		e.Seq = len(t.events)
		return e
	}
	t.append(e)
	if t.bytes += len(e.Data); t.bytes > maxBytes || len(t.events) >= maxEvents {
		t.append(&Event{Kind: Overflow, Note: fmt.Sprintf(
			"one connection carried more than %d frames or %d MiB, the runner's limit", maxEvents, maxBytes>>20)})
	}
	return e
}

func (t *Transcript) append(e *Event) {
	t.events = append(t.events, e)
	e.Seq, e.Time = len(t.events), time.Now()
	if e.Kind == Overflow || e.Kind == Closed && t.last == nil {
		t.last = e
	}
	if t.changed != nil {
		close(t.changed)
		t.changed = nil
	}
}

// Since returns the events after seq, and a channel that is closed when there
// are more.
func (t *Transcript) Since(seq int) ([]*Event, <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.changed == nil {
		t.changed = make(chan struct{})
	}
	return t.events[seq:len(t.events):len(t.events)], t.changed
}

// Len returns the Seq of the newest event.
func (t *Transcript) Len() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.events)
}

// End returns the Closed or Overflow event after which no reply can come, or nil.
func (t *Transcript) End() *Event {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.last
}

func (t *Transcript) frameTooLarge() {
	t.Add(&Event{Kind: Overflow, Note: fmt.Sprintf("a message is larger than %d MiB, the runner's limit", MaxFrame>>20)})
}
