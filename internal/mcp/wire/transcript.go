package wire

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Transcript is the record of one connection. Its zero value is empty, and it
// is safe for concurrent use.
type Transcript struct {
	mu      sync.Mutex
	events  []*Event
	memory  int           // as reserve counts it
	last    *Event        // the first Closed or Overflow event
	changed chan struct{} // closed by the next Add

	paused      time.Duration // all the waits that have stopped the clock
	pausedUntil time.Time
	holds       int // the waits of unknown length that are going on

	decoding atomic.Int32
	lists    sync.Map // the results that shareList has seen, by their hash
}

// Add records e, after parsing its frame, and returns it. Beyond a limit it
// records an Overflow in its place, and nothing after that.
func (t *Transcript) Add(e *Event) *Event {
	isFrame := e.Kind == Received || e.Kind == Sent && e.Data != nil
	size := e.size()
	if isFrame {
		size += jsonval.DecodedSize(e.Data)
	}
	if t.reserve(size) && isFrame {
		t.decoding.Add(1)
		defer t.decoding.Add(-1)
		e.Value, e.Bad = jsonval.Decode(e.Data)
		if e.Kind == Received && tooDeep(e.Data, e.Bad) {
			t.overflow("a message is nested more than 10,000 levels deep")
		}
		t.shareList(e, size-e.size())
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.append(e)
	if len(t.events) >= maxEvents {
		t.append(overflowEvent("one connection carried more than %d frames", maxEvents))
	}
	return e
}

func (t *Transcript) append(e *Event) {
	if t.overflowed() {
		e.Seq = len(t.events)
		return
	}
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

// Decoding reports whether a frame has come that is not yet recorded.
func (t *Transcript) Decoding() bool { return t.decoding.Load() > 0 }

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
