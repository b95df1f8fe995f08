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

// ShutdownHistory records which requests to end a server has ignored, so that a
// run does not wait for the same in vain at every start. Its zero value is ready.
type ShutdownHistory struct{ hangUp, terminate shutdownStep }

// shutdownStep counts how often in a row one kind of request to end was ignored.
type shutdownStep struct{ ignored atomic.Int32 }

// await calls ends with the usual grace, or with a short one if the server has
// ignored this step twice in a row. It reports whether the server ended.
func (s *shutdownStep) await(grace time.Duration, ends func(time.Duration) bool) bool {
	if s.ignored.Load() >= 2 {
		grace = shortGrace
	}
	if !ends(grace) {
		s.ignored.Add(1)
		return false
	}
	s.ignored.Store(0)
	return true
}
