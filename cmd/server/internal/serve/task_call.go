package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

// maxTaskRounds is how often the handler of one task may ask for input.
const maxTaskRounds = 16

var errTasksUndeclared = errors.New("the request does not declare the tasks extension")

// taskOffer is a handler's consent that its call become a task.
type taskOffer struct {
	grace   time.Duration
	outcome chan error
}

// BecomeTask has the request answered with a task if its handler is still running
// after grace. The handler goes on as before, and its result becomes the task's.
// Without grace, an error says why there is no task. With it, a call for which
// there is no room stays a plain call.
func (k *call) BecomeTask(grace time.Duration) error {
	if k.offers == nil {
		return errTasksUndeclared
	}
	offer := taskOffer{grace: grace, outcome: make(chan error, 1)}
	select {
	case k.offers <- offer:
		return <-offer.outcome
	case <-k.work.Done():
		return k.work.Err()
	}
}

// prepareForTask gives the handler a context that can be cut loose from the request's.
func (k *call) prepareForTask() {
	k.offers = make(chan taskOffer)
	k.work, k.stopWork = context.WithCancel(context.WithoutCancel(k.ctx))
	k.detach = context.AfterFunc(k.ctx, k.stopWork)
}

// startTask hands the running handler over to a new task, and returns the CreateTaskResult.
func (k *call) startTask(done <-chan outcome) (object, error) {
	t, err := k.conn.tasks.add(k.conn.subject, k.stopWork)
	if err != nil {
		return nil, fmt.Errorf("no task can be started: %w", err)
	}
	if !k.detach() {
		k.conn.tasks.end(t, taskState{status: mcp.TaskStatusCancelled}) // the request was, a moment ago
	}
	created, _ := t.describe()
	go func() {
		defer k.conn.tasks.workers.Done()
		k.conn.tasks.end(t, k.runTask(t, done))
	}()
	return k.sign(created, "task"), nil
}

// runTask returns the task's last state. When the handler asks for input, it plays
// the client's part in a multi round-trip request, so a handler asks in one way only.
func (k *call) runTask(t *task, done <-chan outcome) taskState {
	for round := 1; ; round++ {
		o := k.awaitHandler(t, done)
		kind, _ := o.result.text("resultType")
		switch {
		case o.fault != nil:
			return failedState(o.fault)
		case kind != string(mcp.ResultTypeInputRequired):
			return completedState(o.result)
		case round > maxTaskRounds:
			return failedState(fail(mcp.INTERNAL_ERROR, "the tool asked for input more than %d times", maxTaskRounds))
		}
		answers, fault := t.ask(k.work, round, asObject(o.result["inputRequests"]))
		if fault != nil {
			return failedState(fault)
		}
		k.params["inputResponses"] = encode(answers)
		delete(k.params, "requestState")
		if o.result.has("requestState") {
			k.params["requestState"] = o.result["requestState"]
		}
		k.plain = false
		done = k.startHandler(func() {})
	}
}

// awaitHandler takes the place of pump. A task has no stream, so of the
// handler's notifications only the text of its progress is kept.
func (k *call) awaitHandler(t *task, done <-chan outcome) outcome {
	for {
		select {
		case k.roomIfAny() <- struct{}{}:
		case note := <-k.notes:
			message, ok := note.Params.AdditionalFields["message"].(string)
			if ok && note.Method == string(mcp.MethodNotificationProgress) {
				t.report(message)
			}
		case offer := <-k.offers:
			offer.outcome <- nil
		case o := <-done:
			return o
		}
	}
}

// completedState adds no escapes to the result, which a tool may have fitted to a size.
func completedState(result object) taskState {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(result)
	if err != nil {
		return failedState(fail(mcp.INTERNAL_ERROR, "encoding the result: %v", err))
	}
	return taskState{status: mcp.TaskStatusCompleted, result: bytes.TrimSpace(encoded.Bytes())}
}
