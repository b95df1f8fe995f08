package wire

import (
	"net/http"
	"strconv"
	"time"
)

// MaxPause is how long, in all, a server may ask the client to wait for one
// request without that counting against a timeout.
const MaxPause = 30 * time.Second

// Limits on repeating a request that the server has put off with Retry-After.
const (
	maxRetries    = 10
	minRetryAfter = 100 * time.Millisecond
)

// Pause stops the clock of Now for a wait that the server has asked for. Waits that overlap count once.
func (t *Transcript) Pause(wait time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.countHolds()
	end := time.Now().Add(wait)
	added := min(wait, end.Sub(t.pausedUntil))
	if added > 0 {
		t.paused += added
		t.pausedUntil = end
	}
}

// hold stops the clock of Now until release is called.
func (t *Transcript) hold() (release func()) {
	change := func(by int) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.countHolds()
		t.holds += by
	}
	change(1)
	return func() { change(-1) }
}

// countHolds brings pausedUntil up to the present. The time in between was a pause if the clock is held.
func (t *Transcript) countHolds() {
	now := time.Now()
	if now.Before(t.pausedUntil) {
		return
	}
	if t.holds > 0 {
		t.paused += now.Sub(t.pausedUntil)
	}
	t.pausedUntil = now
}

// Now returns the time on the clock by which timeouts run.
func (t *Transcript) Now() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.countHolds()
	return t.pausedUntil.Add(-t.paused)
}

// RetryAfter returns the wait after which a response asks for its request to be made again.
func RetryAfter(code int, header http.Header) (wait time.Duration, asked bool) {
	if code != http.StatusTooManyRequests && code != http.StatusServiceUnavailable {
		return 0, false
	}
	value := header.Get("Retry-After")
	seconds, err := strconv.ParseUint(value, 10, 31)
	if err == nil {
		return max(time.Duration(seconds)*time.Second, minRetryAfter), true
	}
	date, err := http.ParseTime(value)
	if err != nil {
		return 0, false
	}
	return max(time.Until(date), minRetryAfter), true
}
