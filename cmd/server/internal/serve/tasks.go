package serve

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

// taskLimits bounds what the tasks of all clients hold together.
type taskLimits struct {
	running int
	kept    int           // running and ended
	bytes   int           // of results and errors
	life    time.Duration // of one that does not end
	keep    time.Duration // after its end
}

// tasks holds a server's tasks. Its lock is taken before that of a task.
type tasks struct {
	limits  taskLimits
	workers sync.WaitGroup // one for each handler that runs as a task

	mu      sync.Mutex
	byID    map[string]*task
	timers  map[*task]*time.Timer // each forgets its task
	running int
	bytes   int
	closed  bool
}

func newTasks(l taskLimits) *tasks {
	return &tasks{limits: l, byID: map[string]*task{}, timers: map[*task]*time.Timer{}}
}

// add returns a working task, for which the caller must call workers.Done.
func (ts *tasks) add(subject string, stop context.CancelFunc) (*task, error) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	switch {
	case ts.closed:
		return nil, errors.New("the server is shutting down")
	case ts.running >= ts.limits.running:
		return nil, fmt.Errorf("%d tasks are running, which is the limit; cancel one or wait for one to end", ts.running)
	case len(ts.byID) >= ts.limits.kept:
		return nil, fmt.Errorf("%d tasks are kept, which is the limit; each is dropped %v after its end", len(ts.byID), ts.limits.keep)
	case ts.bytes >= ts.limits.bytes/2: // the other half is for the tasks that already run
		return nil, fmt.Errorf("the results of tasks hold %d bytes, which leaves no room; each is dropped %v after its end", ts.bytes, ts.limits.keep)
	}
	now := time.Now()
	t := &task{
		id: rand.Text(), subject: subject, stop: stop,
		created: now, updated: now, expires: now.Add(ts.limits.life),
		state: taskState{status: mcp.TaskStatusWorking}, version: 1,
		listeners: map[chan<- struct{}]bool{},
	}
	ts.byID[t.id] = t
	ts.timers[t] = time.AfterFunc(ts.limits.life, func() { ts.expire(t) })
	ts.running++
	ts.workers.Add(1)
	return t, nil
}

// find returns a task of the subject, or nil.
func (ts *tasks) find(id, subject string) *task {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	t := ts.byID[id]
	if t == nil || t.subject != subject {
		return nil
	}
	return t
}

// end gives a task its last state and stops its handler, unless it has ended already.
func (ts *tasks) end(t *task, state taskState) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.endLocked(t, state)
}

func (ts *tasks) endLocked(t *task, state taskState) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.state.status.IsTerminal() {
		return
	}
	if state.status != mcp.TaskStatusCancelled && ts.bytes+state.size() > ts.limits.bytes {
		state = failedState(fail(mcp.INTERNAL_ERROR,
			"the call finished, but its result of %d bytes was dropped: the results of all tasks may hold %d bytes", state.size(), ts.limits.bytes))
	}
	t.set(state)
	t.stop()
	t.expires = t.updated.Add(ts.limits.keep)
	ts.timers[t].Reset(ts.limits.keep)
	ts.running--
	ts.bytes += state.size()
}

// expire fails a task that still runs, and forgets one that has ended.
func (ts *tasks) expire(t *task) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	t.mu.Lock()
	state := t.state
	early := time.Now().Before(t.expires)
	t.mu.Unlock()
	switch {
	case early, ts.byID[t.id] == nil: // it ended just as the timer fired
	case !state.status.IsTerminal():
		ts.endLocked(t, failedState(fail(mcp.INTERNAL_ERROR, "the task was stopped after %v, which is the limit", ts.limits.life)))
	default:
		delete(ts.byID, t.id)
		delete(ts.timers, t)
		ts.bytes -= state.size()
	}
}

// close cancels the tasks that run, and gives their handlers a moment to end their commands.
func (ts *tasks) close() {
	ts.mu.Lock()
	ts.closed = true
	for t, timer := range ts.timers {
		ts.endLocked(t, taskState{status: mcp.TaskStatusCancelled, message: "The server shut down."})
		timer.Stop()
	}
	ts.mu.Unlock()
	done := make(chan struct{})
	go func() {
		defer close(done)
		ts.workers.Wait()
	}()
	select {
	case <-done:
	case <-time.After(lastWords):
	}
}
