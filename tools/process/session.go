package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpconform/mcpconform/internal/proc"
	"github.com/mcpconform/mcpconform/tools/process/internal/blocklist"
	"github.com/mcpconform/mcpconform/tools/process/internal/kernel"
)

const (
	// termGrace is how long a program has to end by itself before it is killed.
	termGrace = time.Second
	// maxEvents is how many arrivals of output are remembered, for verbose_timing.
	maxEvents = 50
	// groupPause is the time between looks at whether what a command left in its process group has ended.
	groupPause = time.Second
)

// session is one command and its output.
type session struct {
	pid      int
	command  string
	shell    string
	terminal bool
	began    time.Time
	group    *proc.Group
	streams  *streams
	probe    func(root int, input []string) kernel.Reading
	waiting  *atomic.Int64 // the engine's count of calls that wait
	release  func()        // ends watchGroup

	exited  chan struct{} // closed once the shell has ended and its output is in
	closed  chan struct{} // closed once nothing can write any more
	writing chan struct{} // held by whoever writes input
	turn    chan struct{} // held from an input until its answer has been taken

	delivering sync.Mutex // held from reading at the cursor until moving it

	mu         sync.Mutex
	news       chan struct{} // closed at the next output, if a call waits for that
	inputEnded bool          // its pipe has been closed from our side
	cleaner    cleaner
	history    history
	cursor     int64     // what has been delivered
	inputAt    int64     // how much output there was at the last input
	inputs     int       // how many there have been
	active     time.Time // of the last input or output
	events     []event
	prompt     string    // of the last wait
	reader     []string  // the command line of the program that was waiting then
	listened   bool      // the kernel has shown it listening since the last input
	busy       time.Time // when it was last seen before that
	ended      time.Time
	timedOut   bool // the call that started it stopped waiting
}

type event struct {
	at    time.Time
	bytes int
}

// receive takes output. It may change chunk.
func (s *session) receive(chunk []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.active = time.Now()
	if len(s.events) < maxEvents {
		s.events = append(s.events, event{s.active, len(chunk)})
	}
	s.history.append(s.cleaner.clean(chunk))
	if s.news != nil {
		close(s.news)
		s.news = nil
	}
}

// nextOutput returns a channel that is closed when more output has come.
func (s *session) nextOutput() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.news == nil {
		s.news = make(chan struct{})
	}
	return s.news
}

// follow reads output until there can be no more, which may be long after the
// exit if the command has left a child behind.
func (s *session) follow() {
	s.streams.pump()
	<-s.exited
	s.flush()
	s.streams.close()
	close(s.closed)
}

func (s *session) awaitExit() {
	<-s.group.Done()
	s.streams.finish()
	s.flush()
	s.mu.Lock()
	s.ended = time.Now()
	s.mu.Unlock()
	close(s.exited)
}

// watchGroup tells the guard when the process group is empty, since its id may then go to a stranger.
func (s *session) watchGroup(ctx context.Context, g *guard) {
	defer g.drop(s.pid)
	select {
	case <-s.exited:
	case <-ctx.Done():
	}
	for ctx.Err() == nil && s.group.LeftAny() {
		select {
		case <-time.After(groupPause):
		case <-ctx.Done():
		}
	}
}

func (s *session) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history.append(s.cleaner.flush())
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

var errExited = errors.New("it has exited")

// takeTurn waits for the calls before it to be answered, so that each gets its
// own output. At the deadline it goes ahead, as if the input had been typed early.
func (s *session) takeTurn(ctx context.Context, deadline time.Time) (done func()) {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	select {
	case s.turn <- struct{}{}:
		return func() { <-s.turn }
	case <-ctx.Done():
		return func() {}
	}
}

// isKey reports whether input ends in a key that a terminal acts on without
// Enter: Ctrl-C, Ctrl-D, Ctrl-Z or Ctrl-\.
func (s *session) isKey(input string) bool {
	return s.terminal && input != "" && strings.ContainsAny(input[len(input)-1:], "\x03\x04\x1a\x1c")
}

// feedsShell reports whether input would be run as shell commands.
func (s *session) feedsShell() bool {
	s.look() // the reader may have changed since a call last waited
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reader == nil {
		return blocklist.RunsInput(strings.Fields(s.command))
	}
	return blocklist.RunsInput(s.reader)
}

// send writes input, waiting until the deadline for a program that is slow to read it.
func (s *session) send(ctx context.Context, input string, deadline time.Time) error {
	if s.group.State() != nil {
		return errExited // a terminal would still take it
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
	case <-ctx.Done():
		return errors.New("it has not yet read an earlier input")
	}
	if err := s.streams.checkInputFits(input); err != nil {
		return err
	}
	if s.hasNoInput() {
		return errors.New("close_stdin has ended its input")
	}
	s.expectAnswer()
	n, err := s.streams.write(ctx, input)
	switch {
	case err == nil:
		return nil
	case s.group.State() != nil:
		return errExited
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Errorf("it took only %d of the %d bytes in time", n, len(input))
	}
	return errors.New("it has closed its input")
}

// expectAnswer is called before the program is given something to act on, so that nothing older is taken for its answer.
func (s *session) expectAnswer() {
	s.streams.drain()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inputs++
	s.listened = false
	s.inputAt = s.history.end
	s.active = time.Now()
	s.events = nil
}

// endInput closes the pipe of the input. A terminal cannot be closed halfway, and gets Ctrl-D.
// A command that has exited needs neither, which is no error.
func (s *session) endInput(ctx context.Context, deadline time.Time) error {
	if s.terminal {
		err := s.send(ctx, "\x04", deadline)
		if errors.Is(err, errExited) {
			return nil
		}
		return err
	}
	s.mu.Lock()
	s.inputEnded = true
	s.mu.Unlock()
	s.streams.in.Close()
	return nil
}

func (s *session) hasNoInput() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.inputEnded
}

// terminate ends the command and all that it started, and waits until its output is in.
func (s *session) terminate() {
	s.group.Stop(termGrace)
	select {
	case <-s.exited:
		s.streams.close() // in case something that could not be found holds the other end
		<-s.closed
	case <-time.After(termGrace): // it is stuck in the kernel, and will be noticed when it comes out
	}
}

// unread returns the output after the cursor.
func (s *session) unread(maxLines int) excerpt {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.history.read(s.cursor, maxLines)
}

// markDelivered moves the cursor past an excerpt from unread.
func (s *session) markDelivered(e excerpt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cursor = e.next
}

// lookUp reads from a line, counted from the end if negative, and moves nothing.
func (s *session) lookUp(line, maxLines int) excerpt {
	s.mu.Lock()
	defer s.mu.Unlock()
	if line < 0 {
		line = max(0, s.history.lines()+line)
	}
	e := s.history.read(s.history.seek(line), maxLines)
	if line <= s.history.droppedLines {
		e.dropped += s.history.start
	}
	return e
}

func (s *session) totalLines() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.history.lines()
}

func (s *session) hasUnread() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cursor < s.history.end
}
