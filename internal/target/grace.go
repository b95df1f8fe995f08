package target

import (
	"sync/atomic"
	"time"
)

// How long each step of ending a server may take.
const (
	exitGrace  = time.Second // after stdin closes, before SIGTERM
	termGrace  = 2 * time.Second
	drainGrace = 500 * time.Millisecond // for output still in a pipe
	shortGrace = 200 * time.Millisecond // for a step that the server is known to ignore
)

// Habits records which requests to end a server has ignored, so that a run does
// not wait for the same in vain at every start. Its zero value is ready.
type Habits struct{ hangUp, terminate habit }

// habit counts how often in a row a request to end was ignored.
type habit struct{ ignored atomic.Int32 }

// await gives ends the usual grace, unless that went unused twice in a row.
func (h *habit) await(grace time.Duration, ends func(time.Duration) bool) bool {
	if h.ignored.Load() >= 2 {
		grace = shortGrace
	}
	if !ends(grace) {
		h.ignored.Add(1)
		return false
	}
	h.ignored.Store(0)
	return true
}
