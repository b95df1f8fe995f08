package serve

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

// A client is asked to wait a tenth of the task's age between polls, within these bounds.
const (
	minPollInterval = 50 * time.Millisecond
	maxPollInterval = 2 * time.Second
)

// task is the state of a tool call that has outlived its request.
type task struct {
	id      string
	subject string // who made the call. To anyone else the task does not exist
	created time.Time
	stop    context.CancelFunc // ends the handler's context

	mu        sync.Mutex
	state     taskState
	updated   time.Time
	expires   time.Time
	version   int           // counts the changes of state
	answers   object        // to the questions of this round
	answered  chan struct{} // closed by the last of those answers
	listeners map[chan<- struct{}]bool
}

// taskState is a status with the members that go with it.
type taskState struct {
	status    mcp.TaskStatus
	message   string
	questions object // those that are still open
	result    json.RawMessage
	fault     json.RawMessage
}

func failedState(fault *rpcError) taskState {
	encoded := asObject(envelope{Error: fault}.encode())["error"]
	return taskState{status: mcp.TaskStatusFailed, message: fault.Message, fault: encoded}
}

func (s taskState) size() int { return len(s.message) + len(s.result) + len(s.fault) }

// set needs t.mu. It leaves a task that has ended as it is.
func (t *task) set(state taskState) {
	if t.state.status.IsTerminal() {
		return
	}
	t.state = state
	t.updated = time.Now()
	t.version++
	for wake := range t.listeners {
		select {
		case wake <- struct{}{}:
		default: // it has yet to look at an earlier change, and will see this one too
		}
	}
}

// describe returns the task as tasks/get shows it, and the version of that state.
func (t *task) describe() (object, int) {
	const layout = "2006-01-02T15:04:05.000Z"
	t.mu.Lock()
	defer t.mu.Unlock()
	age := time.Since(t.created)
	if t.state.status.IsTerminal() {
		age = t.updated.Sub(t.created)
	}
	o := object{
		"taskId":         encode(t.id),
		"status":         encode(string(t.state.status)),
		"createdAt":      encode(t.created.UTC().Format(layout)),
		"lastUpdatedAt":  encode(t.updated.UTC().Format(layout)),
		"ttlMs":          encode(t.expires.Sub(t.created).Milliseconds()),
		"pollIntervalMs": encode(min(max(age/10, minPollInterval), maxPollInterval).Milliseconds()),
	}
	if t.state.message != "" {
		o["statusMessage"] = encode(t.state.message)
	}
	switch t.state.status {
	case mcp.TaskStatusInputRequired:
		o["inputRequests"] = encode(t.state.questions)
	case mcp.TaskStatusCompleted:
		o["result"] = t.state.result
	case mcp.TaskStatusFailed:
		o["error"] = t.state.fault
	default:
	}
	return o, t.version
}

// report makes the text of a progress notification the status message.
func (t *task) report(message string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.state.status == mcp.TaskStatusWorking && message != t.state.message {
		t.set(taskState{status: mcp.TaskStatusWorking, message: message})
	}
}

// ask shows a handler's questions and waits for all the answers. The client
// sees each key with the round's number, since a handler may use a key again.
func (t *task) ask(ctx context.Context, round int, questions object) (object, *rpcError) {
	if len(questions) == 0 {
		return object{}, nil
	}
	shownKey := func(key string) string { return fmt.Sprintf("%s-%d", key, round) }
	shown := object{}
	for key, question := range questions {
		shown[shownKey(key)] = question
	}
	answered := make(chan struct{})
	t.mu.Lock()
	t.answers = object{}
	t.answered = answered
	t.set(taskState{status: mcp.TaskStatusInputRequired, questions: shown})
	t.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	var fault *rpcError
	select {
	case <-answered:
	case <-ctx.Done():
		fault = fail(mcp.INTERNAL_ERROR, "the task's questions were not answered within %v", askTimeout)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	answers := object{}
	for key := range questions {
		answers[key] = t.answers[shownKey(key)]
	}
	t.answers = object{}
	return answers, fault
}

// answer takes the responses to open questions, and ignores the others.
func (t *task) answer(responses object) {
	t.mu.Lock()
	defer t.mu.Unlock()
	open := maps.Clone(t.state.questions)
	for key, response := range responses {
		if open[key] != nil {
			t.answers[key] = response
			delete(open, key)
		}
	}
	switch len(open) {
	case len(t.state.questions):
	case 0:
		t.set(taskState{status: mcp.TaskStatusWorking})
		close(t.answered)
	default:
		t.set(taskState{status: mcp.TaskStatusInputRequired, questions: open})
	}
}

// subscribe signals each change on wake, which needs a buffer, until unsubscribe.
func (t *task) subscribe(wake chan<- struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.listeners[wake] = true
}

func (t *task) unsubscribe(wake chan<- struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.listeners, wake)
}
