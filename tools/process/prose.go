package process

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// The layouts here are Desktop Commander's, which clients and prompts already know.

func startProse(s *session, r result) string {
	head := fmt.Sprintf("Process started with PID %d (shell: %.*s)\nInitial output:\n%s", s.pid, shownCommand, s.shell, r.Output)
	return paragraphs("\n", head, r.omissions(), r.matchLine(), r.statusLine(s, "⏳ Process is running. The wait timed out; read on with read_process_output."))
}

func interactProse(s *session, r result) string {
	head := fmt.Sprintf("✅ Input executed in process %d:\n\n📤 Output:\n%s", s.pid, r.Output)
	if r.Output == "" {
		head = fmt.Sprintf("✅ Input executed in process %d.\n📭 (No output produced)", s.pid)
	}
	return paragraphs("\n\n", head, r.omissions(), r.matchLine(), r.statusLine(s, "⏱️ Response may be incomplete (timeout reached)"))
}

func sentProse(s *session) string {
	return fmt.Sprintf("✅ Input sent to process %d. Its answer can be had with read_process_output.", s.pid)
}

func readProse(s *session, r result, offset int) string {
	e := r.excerpt
	head := fmt.Sprintf("[Reading %d lines from line %d (total: %d lines, %d remaining)]", e.count, e.first, e.total, e.remaining)
	switch {
	case offset < 0:
		head = fmt.Sprintf("[Reading last %d lines (total: %d lines)]", e.count, e.total)
	case offset == 0 && e.more:
		head = strings.Replace(head, " lines from", " new lines from", 1)
	case offset == 0:
		head = fmt.Sprintf("[Reading %d new lines (total: %d lines)]", e.count, e.total)
	}
	output := r.Output
	if output == "" {
		output = "(No output in requested range)"
	}
	status := ""
	switch r.State {
	case stateWaiting:
		status = r.statusLine(s, "")
	case stateExited:
		status = r.exitLine(s)
	}
	return paragraphs("\n", head, r.droppedLine(), "\n"+output, r.tailLines(), r.matchLine(), status)
}

func (r result) statusLine(s *session, timedOut string) string {
	switch r.State {
	case stateWaiting:
		return fmt.Sprintf("🔄 Process %d is waiting for input (detected: %s)", s.pid, strconv.Quote(strings.TrimSpace(r.Prompt)))
	case stateExited:
		return fmt.Sprintf("✅ Process %d has finished execution\n%s", s.pid, r.exitLine(s))
	}
	if r.TimedOut {
		return timedOut
	}
	return fmt.Sprintf("⏳ Process %d is running", s.pid)
}

func (r result) exitLine(s *session) string {
	code := "null, ended by " + r.Signal
	if r.ExitCode != nil {
		code = strconv.Itoa(*r.ExitCode)
	}
	return fmt.Sprintf("✅ Process completed with exit code %s (runtime: %.2fs)", code, s.ended.Sub(s.began).Seconds())
}

func (r result) droppedLine() string {
	if r.DroppedBytes == 0 {
		return ""
	}
	return fmt.Sprintf("[WARNING: output exceeded the buffer cap; %d earlier bytes were dropped]", r.DroppedBytes)
}

func (r result) omissions() string {
	e, cut := r.excerpt, ""
	if e.more {
		cut = fmt.Sprintf("⚠️ Output truncated: showing %d of %d lines (%d hidden). read_process_output gives the rest.", e.count, e.count+e.remaining, e.remaining)
	}
	return paragraphs("\n", r.droppedLine(), cut, r.tailLines())
}

func (r result) tailLines() string {
	if r.Tail == "" {
		return ""
	}
	return "[The output so far ends as follows. Reading on delivers this too.]\n" + r.Tail
}

func (r result) matchLine() string {
	switch {
	case r.Matched == nil:
		return ""
	case *r.Matched:
		return "🔎 The text of wait_for has come."
	case r.TimedOut:
		return "🔎 The text of wait_for did not come in time."
	}
	return "🔎 The output ended without the text of wait_for."
}

func paragraphs(separator string, parts ...string) string {
	text := ""
	for _, part := range parts {
		if text != "" && part != "" {
			text += separator
		}
		text += part
	}
	return text
}

// timingProse returns what verbose_timing adds, for a reply of limit bytes.
func timingProse(s *session, st status, began time.Time, waited bool, limit int) string {
	const bytesPerEvent = 256 // of which its line takes an eighth
	reason := "no_wait"
	if waited {
		reason = map[state]string{stateExited: "process_exit", stateWaiting: "early_exit_quick_pattern", stateRunning: "timeout"}[st.State]
	}
	if st.Matched != nil && *st.Matched {
		reason = "wait_for"
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n\n📊 Timing Information:\n  Exit Reason: %s\n  Total Duration: %dms", reason, time.Since(began).Milliseconds())
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.events) == 0 {
		return out.String()
	}
	first := s.events[0].at
	fmt.Fprintf(&out, "\n  Time to First Output: %dms\n  Output Window: %dms", first.Sub(began).Milliseconds(), s.active.Sub(first).Milliseconds())
	for i, e := range s.events[:min(len(s.events), limit/bytesPerEvent)] {
		fmt.Fprintf(&out, "\n  [%d] +%dms | stdout | %db", i+1, e.at.Sub(began).Milliseconds(), e.bytes)
	}
	return out.String()
}
