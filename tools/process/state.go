package process

import (
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/tools/process/internal/kernel"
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
	Matched    *bool  `json:"matched,omitempty"` // whether the text of wait_for came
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
	if s.hasNoInput() {
		s.streams.drain()
		return status{State: stateRunning}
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
	prompt := s.unfinishedLine()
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

// unfinishedLine returns the last line, as far as it came after the last input. The caller holds mu.
func (s *session) unfinishedLine() string {
	h := &s.history
	return lastLine(h.slice(max(s.inputAt, h.start, h.end-maxPrompt), maxPrompt))
}

// showsPrompt reports whether the output ends in what may be a prompt.
func (s *session) showsPrompt() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	line := s.unfinishedLine()
	return line != "" && (looksLikePrompt(line) || s.prompt != "" && strings.HasSuffix(line, s.prompt))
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
