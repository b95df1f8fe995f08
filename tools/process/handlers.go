package process

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/reply"
)

const (
	maxWait      = time.Hour
	minSendTime  = time.Second // for writing input, however short the wait for its answer
	shownCommand = 200         // characters, in a list or an error
	shownCause   = 500         // characters of an error that may quote a path
)

type handlers struct {
	engine *engine
	config tools.Config
}

func deadline(req mcp.CallToolRequest, began time.Time, defaultMillis float64) time.Time {
	millis := min(req.GetFloat("timeout_ms", defaultMillis), float64(maxWait.Milliseconds()))
	return began.Add(time.Duration(millis * float64(time.Millisecond)))
}

func refusal(command string, err error) *mcp.CallToolResult {
	return mcp.NewToolResultErrorf("Error: Command not allowed: %.*s (%v)", shownCommand, command, err)
}

// sendDeadline leaves time to write input even if the wait for its answer is over.
func sendDeadline(until time.Time) time.Time {
	return time.Now().Add(max(time.Until(until), minSendTime))
}

// wait waits for the text of search, or without one as await does.
func wait(ctx context.Context, s *session, until time.Time, search *textSearch, orOutput bool) (status, error) {
	if search.text != "" {
		return s.awaitText(ctx, until, search)
	}
	return s.await(ctx, until, orOutput)
}

func (h handlers) timing(req mcp.CallToolRequest, s *session, st status, began time.Time, waited bool) string {
	if !req.GetBool("verbose_timing", false) {
		return ""
	}
	return timingProse(s, st, began, waited, h.limit(req))
}

func (h handlers) launch(req mcp.CallToolRequest) (*session, error) {
	dir, err := folderFor(req.GetString("cwd", ""), h.config.Roots)
	if err != nil {
		return nil, err
	}
	env := map[string]string{}
	given, _ := req.GetArguments()["env"].(map[string]any)
	for name, value := range given {
		env[name], _ = value.(string) // the schema allows nothing else
	}
	return h.engine.start(launch{
		command: req.GetString("command", ""), shell: req.GetString("shell", ""), dir: dir, env: env, terminal: req.GetBool("pty", false),
	})
}

func (h handlers) start(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	began := time.Now()
	s, err := h.launch(req)
	if _, blocked := errors.AsType[blockedError](err); blocked {
		return refusal(req.GetString("command", ""), err), nil
	}
	if err != nil {
		return mcp.NewToolResultErrorf("Error: Failed to get process ID. The command could not be started: %.*v", shownCause, err), nil
	}
	until := deadline(req, began, 0)
	if req.GetBool("close_stdin", false) {
		_ = s.endInput(ctx, sendDeadline(until)) // it fails only if nothing is there to read
	}
	st, err := wait(ctx, s, until, s.searchUnread(req.GetString("wait_for", "")), false)
	if err != nil {
		s.terminate() // the caller will never learn its pid
		return nil, err
	}
	s.mu.Lock()
	s.timedOut = st.TimedOut
	s.mu.Unlock()
	timing := h.timing(req, s, st, began, true)
	return h.deliver(req, s, st, func(r result) string { return startProse(s, r) + timing })
}

// action is what one call does to a process, in this order.
type action struct {
	input    string // with its newline; empty for none
	endInput bool
	signal   syscall.Signal // 0 for none
}

func actionOf(req mcp.CallToolRequest, s *session) (a action, err error) {
	a.endInput = req.GetBool("close_stdin", false)
	if name := strings.ToUpper(req.GetString("signal", "")); name != "" {
		a.signal, err = signalNamed("SIG" + strings.TrimPrefix(name, "SIG"))
		if err != nil {
			return a, err
		}
	}
	input, given := req.GetArguments()["input"].(string)
	switch {
	case input == "" && (a.endInput || a.signal != 0):
	case !given:
		return a, errors.New("the call has none of input, close_stdin and signal")
	case s.isKey(input) || strings.HasSuffix(input, "\n"):
		a.input = input
	default:
		a.input = input + "\n"
	}
	return a, nil
}

func (a action) apply(ctx context.Context, s *session, deadline time.Time) (err error) {
	if a.input != "" {
		err = s.send(ctx, a.input, deadline)
	} else {
		s.expectAnswer()
	}
	if err == nil && a.endInput {
		err = s.endInput(ctx, deadline)
	}
	if err == nil && a.signal != 0 {
		err = s.signal(a.signal)
	}
	return err
}

func (h handlers) interact(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	began := time.Now()
	pid := req.GetInt("pid", 0)
	failure := func(err error) *mcp.CallToolResult {
		return mcp.NewToolResultErrorf("Error: Failed to send input to process %d. The cause: %v.", pid, err)
	}
	s := h.engine.find(pid)
	if s == nil {
		return failure(errors.New("no session has this PID")), nil
	}
	a, err := actionOf(req, s)
	if err != nil {
		return failure(err), nil
	}
	until := deadline(req, began, 8000)
	text := req.GetString("wait_for", "")
	waits := req.GetBool("wait_for_prompt", true) || text != ""
	if waits && !s.isKey(a.input) && a.signal == 0 { // Ctrl-C must not queue behind what it is to interrupt
		defer s.takeTurn(ctx, until)()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := h.engine.check(a.input); err != nil && s.feedsShell() {
		return refusal(req.GetString("input", ""), err), nil
	}
	search := s.searchAnswer(text, a.input)
	if err := a.apply(ctx, s, sendDeadline(until)); err != nil {
		return failure(err), nil
	}
	if !waits {
		r := result{PID: pid, status: status{State: stateRunning}, TotalLines: s.totalLines()}
		return reply.New(h.config.Text, sentProse(s)+h.timing(req, s, r.status, began, false), r)
	}
	st, err := wait(ctx, s, until, search, false)
	if err != nil {
		return nil, err
	}
	timing := h.timing(req, s, st, began, true)
	return h.deliver(req, s, st, func(r result) string { return interactProse(s, r) + timing })
}

func (h handlers) read(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	began := time.Now()
	pid := req.GetInt("pid", 0)
	s := h.engine.find(pid)
	if s == nil {
		return mcp.NewToolResultErrorf("No session found for PID %d", pid), nil
	}
	offset := req.GetInt("offset", 0)
	search := s.searchUnread(req.GetString("wait_for", ""))
	until := deadline(req, began, 5000)
	var st status
	if offset != 0 && search.text == "" {
		st = s.look()
	} else {
		var err error
		st, err = wait(ctx, s, until, search, true)
		if err != nil {
			return nil, err
		}
	}
	timing := ""
	if req.GetBool("verbose_timing", false) {
		timing = fmt.Sprintf("\n\n📊 Timing: %dms", time.Since(began).Milliseconds())
	}
	return h.deliver(req, s, st, func(r result) string { return readProse(s, r, offset) + timing })
}

func (h handlers) terminate(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	out := struct {
		PID   int  `json:"pid"`
		Found bool `json:"found"`
		*status
	}{PID: req.GetInt("pid", 0)}
	s := h.engine.find(out.PID)
	if s != nil {
		out.Found = !isClosed(s.exited) || s.endLeftovers()
		s.terminate()
		out.status = new(s.look())
	} else {
		out.Found = h.engine.endDescendant(out.PID)
	}
	prose := fmt.Sprintf("No active session found for PID %d", out.PID)
	if out.Found {
		prose = fmt.Sprintf("Successfully initiated termination of session %d", out.PID)
	}
	return reply.New(h.config.Text, prose, out)
}
