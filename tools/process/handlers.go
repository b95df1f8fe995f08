package process

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/reply"
)

const (
	defaultLines = 1000
	maxWait      = time.Hour
	minSendTime  = time.Second // for writing input, however short the wait for its answer
	shownCommand = 200         // characters, in a list or an error
)

type handlers struct {
	engine *engine
	text   tools.Text
}

// result is the reply of the three tools that deliver output.
type result struct {
	PID int `json:"pid"`
	status
	Output         string `json:"output"`
	Truncated      bool   `json:"truncated,omitempty"`
	RemainingLines int    `json:"remainingLines,omitempty"`
	DroppedBytes   int64  `json:"droppedBytes,omitempty"`
	TotalLines     int    `json:"totalLines"`

	excerpt excerpt
}

func newResult(s *session, st status, e excerpt) result {
	return result{
		PID: s.pid, status: st, Output: e.text, Truncated: e.more || e.dropped > 0,
		RemainingLines: e.remaining, DroppedBytes: e.dropped, TotalLines: e.total, excerpt: e,
	}
}

func deadline(req mcp.CallToolRequest, began time.Time, defaultMillis float64) time.Time {
	millis := min(req.GetFloat("timeout_ms", defaultMillis), float64(maxWait.Milliseconds()))
	return began.Add(time.Duration(millis * float64(time.Millisecond)))
}

func refusal(command string, err error) *mcp.CallToolResult {
	return mcp.NewToolResultErrorf("Error: Command not allowed: %.*s (%v)", shownCommand, command, err)
}

func (h handlers) start(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	began := time.Now()
	command := req.GetString("command", "")
	s, err := h.engine.start(command, req.GetString("shell", ""), req.GetBool("pty", false))
	if _, blocked := errors.AsType[blockedError](err); blocked {
		return refusal(command, err), nil
	}
	if err != nil {
		return mcp.NewToolResultErrorf("Error: Failed to get process ID. The command could not be started: %v", err), nil
	}
	st, err := s.await(ctx, deadline(req, began, 0), false)
	if err != nil {
		s.terminate() // the caller will never learn its pid
		return nil, err
	}
	s.mu.Lock()
	s.timedOut = st.TimedOut
	s.mu.Unlock()
	r := newResult(s, st, s.take(defaultLines))
	prose := startProse(s, r)
	if req.GetBool("verbose_timing", false) {
		prose += timingProse(s, r, began, true)
	}
	return reply.New(h.text, prose, r)
}

func (h handlers) interact(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	began := time.Now()
	pid := req.GetInt("pid", 0)
	input := req.GetString("input", "")
	failure := func(err error) *mcp.CallToolResult {
		return mcp.NewToolResultErrorf("Error: Failed to send input to process %d. The cause: %v.", pid, err)
	}
	s := h.engine.find(pid)
	if s == nil {
		return failure(errors.New("no session has this PID")), nil
	}
	until := deadline(req, began, 8000)
	waits := req.GetBool("wait_for_prompt", true)
	isKey := s.isKey(input)
	if waits && !isKey { // Ctrl-C must not queue behind what it is to interrupt
		defer s.takeTurn(ctx, until)()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := h.engine.check(input); err != nil && s.feedsShell() {
		return refusal(input, err), nil
	}
	if !isKey && !strings.HasSuffix(input, "\n") {
		input += "\n"
	}
	if err := s.send(ctx, input, time.Now().Add(max(time.Until(until), minSendTime))); err != nil {
		return failure(err), nil
	}
	r := result{PID: pid, status: status{State: stateRunning}, TotalLines: s.totalLines()}
	prose := sentProse(s)
	if waits {
		st, err := s.await(ctx, until, false)
		if err != nil {
			return nil, err
		}
		r = newResult(s, st, s.take(defaultLines))
		prose = interactProse(s, r)
	}
	if req.GetBool("verbose_timing", false) {
		prose += timingProse(s, r, began, waits)
	}
	return reply.New(h.text, prose, r)
}

func (h handlers) read(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	began := time.Now()
	pid := req.GetInt("pid", 0)
	s := h.engine.find(pid)
	if s == nil {
		return mcp.NewToolResultErrorf("No session found for PID %d", pid), nil
	}
	var r result
	offset := req.GetInt("offset", 0)
	length := req.GetInt("length", defaultLines)
	if offset != 0 {
		r = newResult(s, s.look(), s.lookUp(offset, length))
	} else {
		st, err := s.await(ctx, deadline(req, began, 5000), true)
		if err != nil {
			return nil, err
		}
		r = newResult(s, st, s.take(length))
	}
	prose := readProse(s, r, offset)
	if req.GetBool("verbose_timing", false) {
		prose += fmt.Sprintf("\n\n📊 Timing: %dms", time.Since(began).Milliseconds())
	}
	return reply.New(h.text, prose, r)
}

func (h handlers) terminate(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	out := struct {
		PID   int  `json:"pid"`
		Found bool `json:"found"`
		*status
	}{PID: req.GetInt("pid", 0)}
	prose := fmt.Sprintf("No active session found for PID %d", out.PID)
	if s := h.engine.find(out.PID); s != nil {
		// Even after an exit, children may be left to end.
		survivors, _ := s.group.Survivors() // they are ended whether or not they can be seen
		out.Found = !isClosed(s.exited) || len(survivors) > 0
		if out.Found {
			prose = fmt.Sprintf("Successfully initiated termination of session %d", out.PID)
		}
		s.terminate()
		out.status = new(s.look())
	}
	return reply.New(h.text, prose, out)
}

// summary is a session in a list.
type summary struct {
	PID int `json:"pid"`
	status
	Command   string `json:"command"`
	RuntimeMs int64  `json:"runtimeMs"`

	outlasted bool // its start timed out
}

func (h handlers) list(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	sessions := []summary{}
	for _, s := range h.engine.running() {
		st := s.look()
		s.mu.Lock()
		sessions = append(sessions, summary{s.pid, st, fmt.Sprintf("%.*s", shownCommand, s.command), time.Since(s.began).Milliseconds(), s.timedOut})
		s.mu.Unlock()
	}
	return reply.New(h.text, listProse(sessions), struct {
		Sessions []summary `json:"sessions"`
	}{sessions})
}
