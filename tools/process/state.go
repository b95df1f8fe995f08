package process

import (
	"context"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/tools/process/internal/kernel"
)

// The pauses between looks at a process grow from the first to the longest. Only
// a call that is waiting looks, so an idle session costs nothing.
const (
	firstPause   = 100 * time.Microsecond
	longestPause = 20 * time.Millisecond
)

type state string

const (
	stateWaiting state = "waiting"
	stateRunning state = "running"
	stateExited  state = "exited"
)

// status is what a process is doing.
type status struct {
	State      state  `json:"state"`
	ExitCode   *int   `json:"exitCode,omitempty"`
	Signal     string `json:"signal,omitempty"`
	Prompt     string `json:"prompt,omitempty"`
	DetectedBy string `json:"detectedBy,omitempty"`
	TimedOut   bool   `json:"timedOut,omitempty"`
}

// look finds the status. Its order matters: once the input has all been read,
// a program that is blocked on it has also written its whole answer.
func (s *session) look() status {
	if s.group.State() != nil {
		<-s.exited
		st := status{State: stateExited, Signal: signalName(s.group.State())}
		if st.Signal == "" {
			st.ExitCode = new(s.group.State().ExitCode())
		}
		return st
	}
	s.mu.Lock()
	inputs := s.inputs
	s.mu.Unlock()
	var reading kernel.Reading
	if len(s.writing) == 0 && !s.streams.inputPending() {
		reading = s.probe(s.pid, s.streams.inputLinks)
	}
	s.streams.drain()

	s.mu.Lock()
	defer s.mu.Unlock()
	h := &s.history
	prompt := lastLine(h.slice(max(s.inputAt, h.start, h.end-maxPrompt), maxPrompt))
	by := waitEvidence{reading.Verdict, s.quietFor(reading.Verdict, prompt), prompt, s.prompt}.detect()
	if by == "" || inputs != s.inputs {
		return status{State: stateRunning}
	}
	// Output without a newline may have run into the prompt, so the shorter one is looked for next time.
	if s.prompt == "" || !strings.HasSuffix(prompt, s.prompt) {
		s.prompt = prompt
	}
	if reading.Reader != nil {
		s.reader = reading.Reader
	}
	return status{State: stateWaiting, Prompt: prompt, DetectedBy: by}
}

// quietFor measures the silence. Without a prompt, the time that a program took
// to start listening is left out, or a slow start would pass for a wait.
func (s *session) quietFor(verdict kernel.Verdict, prompt string) time.Duration {
	s.listened = s.listened || verdict >= kernel.Listening
	if !s.listened {
		s.busy = time.Now()
	}
	if prompt == "" {
		return min(time.Since(s.active), time.Since(s.busy))
	}
	return time.Since(s.active)
}

// await waits until the process wants input, has exited or, if orOutput, has
// output to deliver. Reaching the deadline ends only the wait.
func (s *session) await(ctx context.Context, deadline time.Time, orOutput bool) (status, error) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	var seen time.Time
	for pause := firstPause; ; pause = min(pause*3/2, longestPause) {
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
		s.mu.Lock()
		if s.active != seen {
			seen = s.active
			pause = firstPause // a prompt tends to be followed by a read at once
		}
		s.mu.Unlock()
		// A large tree is slow to look at, and must not take a core.
		timer.Reset(min(max(pause, 2*time.Since(began)), time.Until(deadline)))
		select {
		case <-timer.C:
		case <-s.exited:
		case <-ctx.Done():
		}
	}
}
