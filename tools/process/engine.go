// Package process runs commands, and tells when they wait for input.
package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/conc"

	"github.com/mcpconform/mcpconform/internal/proc"
	"github.com/mcpconform/mcpconform/tools/process/internal/blocklist"
	"github.com/mcpconform/mcpconform/tools/process/internal/kernel"
)

// Limits on sessions.
const (
	maxLive     = 256 // those whose command, or a child of it, can still write
	maxFinished = 100 // that have been read to the end, and can be read again
	maxUnread   = 2000
	// forgetEvery is the number of starts from one forgetting of sessions to the next, since each looks at all processes.
	forgetEvery = 32
)

// engine owns every session.
type engine struct {
	blocked blocklist.List
	probe   func(root int, input []string) kernel.Reading
	kept    atomic.Int64
	waiting atomic.Int64 // calls that look at a process again and again
	tag     proc.Tag     // finds what a forgotten session has left running
	guard   *guard

	mu       sync.Mutex
	sessions []*session // oldest first
	starts   int
	closed   bool
}

func newEngine(blocked blocklist.List) *engine {
	tag := proc.NewTag()
	return &engine{blocked: blocked, probe: kernel.Probe, tag: tag, guard: newGuard(tag)}
}

// blockedError is the error for a command on the block list.
type blockedError string

func (e blockedError) Error() string { return string(e) + " is on the server's block list" }

func (e *engine) check(commands ...string) error {
	for _, command := range commands {
		if runtime.GOOS == "windows" { // where a backslash parts a path, and escapes nothing
			command = strings.ReplaceAll(command, `\`, "/")
		}
		if name := e.blocked.Find(command); name != "" {
			return blockedError(name)
		}
	}
	return nil
}

// start runs a command.
func (e *engine) start(l launch) (*session, error) {
	if err := e.check(l.command, blocklist.BaseName(l.shell)); err != nil {
		return nil, err
	}
	l.shell = cmp.Or(l.shell, defaultShell())
	cmd, err := l.shellCommand()
	if err != nil {
		return nil, err
	}
	s := &session{
		command: l.command, shell: l.shell, terminal: l.terminal, probe: e.probe, waiting: &e.waiting, history: history{inAll: &e.kept},
		exited: make(chan struct{}), closed: make(chan struct{}), writing: make(chan struct{}, 1), turn: make(chan struct{}, 1),
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil, errors.New("the server is shutting down")
	}
	if live := e.pruneFinished(); live >= maxLive {
		return nil, fmt.Errorf("%d sessions are running, which is the limit; end one with force_terminate", live)
	}
	cmd.Env = append(cmd.Env, e.tag.Env())
	streams, started, err := connect(cmd, l.terminal, s.receive)
	if err != nil {
		return nil, err
	}
	s.streams = streams
	s.began = time.Now()
	s.active = time.Now()
	s.group, err = proc.Start(cmd)
	started()
	if err != nil {
		streams.close()
		return nil, err
	}
	s.pid = s.group.Pid()
	e.sessions = append(e.sessions, s)
	e.starts++
	e.guard.add(s.pid)
	ctx, cancel := context.WithCancel(context.Background())
	s.release = cancel
	go s.watchGroup(ctx, e.guard)
	go s.follow() // these two end with the command, which terminate waits for
	go s.awaitExit()
	return s, nil
}

// pruneFinished forgets the oldest finished sessions, and leaves the others at most half
// of the memory for output. It returns the number of live sessions.
func (e *engine) pruneFinished() (live int) {
	var read, unread int
	var old []*session
	room := int64(maxKeptInAll / 2)
	for _, s := range slices.Backward(e.sessions) {
		if !isClosed(s.closed) {
			live++
			continue
		}
		count, limit := &read, maxFinished
		if s.hasUnread() {
			count = &unread
			limit = maxUnread
		}
		s.mu.Lock()
		*count++
		if *count > limit {
			old = append(old, s)
		}
		s.history.shrink(room)
		room -= s.history.size()
		s.mu.Unlock()
	}
	if len(old) > 0 && e.starts%forgetEvery == 0 {
		e.forget(old)
	}
	return live
}

// forget drops finished sessions, apart from those that have left something running.
func (e *engine) forget(old []*session) {
	left := descendantsOf(old)
	e.sessions = slices.DeleteFunc(e.sessions, func(s *session) bool {
		if !slices.Contains(old, s) || len(left[s.group]) > 0 {
			return false
		}
		s.release()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.history.shrink(0)
		return true
	})
}

// find returns the newest session with a pid, or nil. So only our own children can be signalled.
func (e *engine) find(pid int) *session {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, s := range slices.Backward(e.sessions) {
		if s.pid == pid {
			return s
		}
	}
	return nil
}

// all returns the sessions, oldest first.
func (e *engine) all() []*session {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.sessions)
}

// close ends everything that was ever started.
func (e *engine) close() {
	e.mu.Lock()
	sessions, started := e.sessions, e.starts > 0
	e.sessions = nil
	e.closed = true
	e.mu.Unlock()
	var all conc.WaitGroup
	for _, s := range sessions {
		if !isClosed(s.closed) || s.group.LeftAny() {
			all.Go(s.terminate)
		}
	}
	all.Wait()
	if started {
		e.tag.Kill()
	}
	e.guard.dismiss()
	for _, s := range sessions {
		s.release()
	}
}
