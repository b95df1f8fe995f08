package process

import (
	"bytes"
	"context"
	"strings"
	"time"
)

// Nothing announces that a program has begun to wait for input, so a call looks again and again, with
// growing pauses. Only a call that is waiting looks, so an idle session costs nothing.
const (
	firstPause = 100 * time.Microsecond
	// Pauses grow to usualPause, and further if that is needed to keep the looks of
	// all calls to one part in lookShare of a core, but never beyond longestPause.
	usualPause   = 20 * time.Millisecond
	longestPause = 2 * time.Second
	lookShare    = 64
	// eagerTime is how long into a call any output starts the pauses anew. After that only a
	// prompt does, or a build would be looked at a dozen times for each line that it prints.
	eagerTime = 300 * time.Millisecond
)

// await waits until the process wants input, has exited or, if orOutput, has
// output to deliver. Reaching the deadline ends only the wait.
func (s *session) await(ctx context.Context, deadline time.Time, orOutput bool) (status, error) {
	s.waiting.Add(1)
	defer s.waiting.Add(-1)
	called := time.Now()
	isUrgent := func() bool { return orOutput || time.Since(called) < eagerTime || s.showsPrompt() }
	for pause := firstPause; ; {
		news := s.nextOutput()
		began := time.Now()
		st := s.look()
		switch {
		case ctx.Err() != nil:
			return st, ctx.Err()
		case st.State != stateRunning || orOutput && s.hasUnread():
			return st, nil
		case began.After(deadline):
			st.TimedOut = true
			return st, nil
		}
		cost := time.Since(began)
		// A large tree is slow to look at, and must not take a core.
		soonest := began.Add(3 * cost)
		if s.rest(ctx, min(max(pause, 2*cost), time.Until(deadline)), soonest, news, isUrgent) {
			pause = firstPause // a prompt tends to be followed by a read at once
			continue
		}
		affordable := cost * lookShare * time.Duration(s.waiting.Load()-1) // a call that waits alone is not slowed
		pause = min(pause*3/2, max(usualPause, affordable), longestPause)
	}
}

// rest waits for a pause or an exit. Urgent output cuts the pause short, as far as soonest, and is reported.
func (s *session) rest(ctx context.Context, pause time.Duration, soonest time.Time, news <-chan struct{}, isUrgent func() bool) (hurried bool) {
	timer := time.NewTimer(pause)
	defer timer.Stop()
	for {
		select {
		case <-news:
			news = s.nextOutput()
			if isUrgent() {
				hurried = true
				news = nil
				timer.Reset(min(pause, time.Until(soonest)))
			}
			continue
		case <-timer.C:
		case <-s.exited:
		case <-ctx.Done():
		}
		return hurried
	}
}

// textSearch looks for a text in output that is still growing.
type textSearch struct {
	text string
	from int64  // where the next look starts
	echo string // what a terminal may repeat at from, which is not the program's answer
}

// searchUnread looks in the output that has not been delivered, and across its border with what has.
func (s *session) searchUnread(text string) *textSearch {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &textSearch{text: text, from: s.cursor - int64(len(text)) + 1}
}

// searchAnswer looks in the output that comes from now on, in answer to input.
func (s *session) searchAnswer(text, input string) *textSearch {
	s.streams.drain()
	s.mu.Lock()
	defer s.mu.Unlock()
	search := &textSearch{text: text, from: s.history.end}
	if s.terminal && strings.Contains(input, text) {
		search.echo = strings.ReplaceAll(input, "\n", "\r\n")
	}
	return search
}

// A line editor scrolls a line that is wider than the terminal, so only the end of its echo is as it was typed.
const (
	minRedrawn = 64       // bytes of the shortest line that may be scrolled
	intactEnd  = 16       // bytes at its end that are shown as they are
	maxRedrawn = 64 << 10 // bytes that the scrolling may add
)

// echoLength returns how much of the start of output repeats the input. known is false while more of that may follow.
func echoLength(output, input string) (length int, known bool) {
	if strings.HasPrefix(output, input) {
		return len(input), true
	}
	if strings.HasPrefix(input, output) {
		return 0, false
	}
	typed, _, _ := strings.Cut(input, "\r\n")
	shown, _, ended := strings.Cut(output, "\n")
	switch {
	case len(typed) < minRedrawn:
		return 0, true
	case !ended:
		return 0, len(output) >= len(input)+maxRedrawn
	case strings.Contains(shown, typed[len(typed)-intactEnd:]):
		return len(shown) + 1, true
	}
	return 0, true
}

// foundIn looks at what is new since its last call.
func (t *textSearch) foundIn(h *history) bool {
	t.from = max(t.from, h.start)
	if t.echo != "" {
		length, known := echoLength(string(h.slice(t.from, len(t.echo)+maxRedrawn)), t.echo)
		if !known {
			return false
		}
		t.from += int64(length)
		t.echo = ""
	}
	for h.end-t.from >= int64(len(t.text)) {
		piece := h.slice(t.from, blockSize+len(t.text))
		if bytes.Contains(piece, []byte(t.text)) {
			return true
		}
		t.from += int64(len(piece) - len(t.text) + 1)
	}
	return false
}

// awaitText waits until a text has come, or no more output can. Neither a wait for input nor the shell's
// exit ends it: a server may watch its input while it starts up, or be put in the background.
func (s *session) awaitText(ctx context.Context, deadline time.Time, search *textSearch) (status, error) {
	timer := time.NewTimer(time.Until(deadline))
	defer timer.Stop()
	for timedOut := false; ; {
		news := s.nextOutput()
		closed := isClosed(s.closed)
		s.mu.Lock()
		found := search.foundIn(&s.history)
		s.mu.Unlock()
		if found || closed || timedOut || ctx.Err() != nil {
			st := s.look()
			st.Matched = &found
			st.TimedOut = !found && !closed
			return st, ctx.Err()
		}
		select {
		case <-news:
		case <-s.closed:
		case <-ctx.Done():
		case <-timer.C:
			timedOut = true
		}
	}
}
