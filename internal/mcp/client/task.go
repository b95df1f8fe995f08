package client

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on following a task.
const (
	// taskGrace is how long after a call its task may still be on the way. Cancelling the request then would leave the task running.
	taskGrace     = time.Second
	usualInterval = 100 * time.Millisecond // between polls, if the server suggests none
	minInterval   = 10 * time.Millisecond
	maxInterval   = time.Hour
	maxRefusals   = 3   // polls in a row that fail for a reason that may pass, such as a limit on their rate
	maxUpdates    = 100 // rounds of answers
)

// Task is the work with which a server has answered a call.
type Task struct {
	ID    string
	State jsonval.Object // as it was last described
	Last  *Reply         // the reply to the latest poll, or else the one that made it

	client    *Client
	call      *Call
	working   time.Time         // when the latest poll that found it unfinished was sent
	answered  map[string]string // by key, the questions that have had their answer and are still listed
	described bool              // State has come from a poll, and so has all that goes with its status
	refusals  int
	updates   int
}

// taskIn returns the task that a call's reply has made, or nil.
func (c *Client) taskIn(call *Call) *Task {
	state := jsonval.Map(call.reply.Message["result"])
	switch {
	case call.Method != "tools/call":
		return nil
	case !c.opts.Revision.Modern() && jsonval.Get(call.Params, "task") != nil:
		state = jsonval.Map(state, "task")
	case !c.opts.Revision.Modern() || state["resultType"] != "task" || !call.allowsTask():
		return nil
	}
	id := jsonval.String(state, "taskId")
	if id == "" {
		return nil
	}
	return &Task{ID: id, State: state, Last: &call.reply, client: c, call: call, working: call.Sent.Time, answered: map[string]string{}}
}

func (call *Call) allowsTask() bool {
	asks := jsonval.Has(call.capabilities()["extensions"], spec.ExtensionTasks) || jsonval.Get(call.Params, "task") != nil
	return call.Method == "tools/call" && asks
}

// Task returns the one that a call is known to have become, or nil.
func (call *Call) Task() *Task {
	for ; call != nil; call = call.next {
		if call.task != nil {
			return call.task
		}
	}
	return nil
}

// TaskOf is Call.Task, but waits for the reply to a call that has only just been sent and may become a task.
func (c *Client) TaskOf(ctx context.Context, call *Call) *Task {
	last := call.latest()
	if call.Task() == nil && last.allowsTask() {
		_, _ = c.Peek(ctx, last, max(0, time.Until(last.Sent.Time.Add(taskGrace)))) // without a reply it is no task
	}
	return call.Task()
}

// PeekTask follows a call until it has become a task. If it ends in another way, its final reply is returned instead.
func (c *Client) PeekTask(ctx context.Context, call *Call, timeout time.Duration) (*Task, *Reply, error) {
	for call.Task() == nil {
		last := call.latest()
		reply, err := c.Peek(ctx, last, timeout)
		if err != nil || last.task == nil && !c.goOn(last) {
			return nil, reply, err
		}
	}
	return call.Task(), nil, nil
}

// Status returns the one that the task was last seen to have.
func (t *Task) Status() string { return jsonval.String(t.State, "status") }

// Ended reports whether the task was last seen to have ended.
func (t *Task) Ended() bool { return spec.TaskHasEnded(t.Status()) && !t.isMistaken() }

// Lost reports whether the server has failed to describe the task, so that Last is an error, has no status or is about another task.
func (t *Task) Lost() bool {
	if !t.Last.Message.Failed() {
		return t.isMistaken() || !t.Ended() && t.Status() != "working" && t.Status() != "input_required"
	}
	lasting := []int64{spec.CodeInvalidParams, spec.CodeMethodNotFound, spec.CodeMissingCapability, spec.CodeHeaderMismatch}
	return t.refusals >= maxRefusals || slices.Contains(lasting, t.Last.Message.Code())
}

func (t *Task) isMistaken() bool { return jsonval.Has(t.State, "taskId") && t.State["taskId"] != t.ID }

func (t *Task) polled() bool { return t.Last != &t.call.reply }

// request makes one about the task. It declares what the call did, since the task may ask for that.
func (t *Task) request(method string, params jsonval.Object) Request {
	params = With(params, "taskId", t.ID)
	if t.client.opts.Revision.Modern() {
		params["_meta"] = jsonval.Object{spec.MetaCapabilities: t.call.capabilities()}
	}
	return Request{Method: method, Params: params}
}

func (t *Task) do(ctx context.Context, method string, params jsonval.Object) (*Reply, error) {
	reply, err := t.client.Do(ctx, t.request(method, params))
	nr, silent := errors.AsType[*NoReply](err)
	if silent && nr.TimedOut {
		// TimedOut is kept for a task that is merely slow.
		return nil, &NoReply{Reason: nr.Reason, Status: nr.Status}
	}
	return reply, err
}

// Poll asks for the task's state. It first waits for as long as the server has suggested, but not beyond the deadline.
func (t *Task) Poll(ctx context.Context, deadline time.Time) error {
	wait := min(time.Until(t.Last.Received.Time.Add(t.interval())), deadline.Sub(t.client.conn.Log().Now()))
	// Watching the transcript ends the wait if the server goes away, and the request then says so.
	_ = t.client.watch(ctx, t.client.conn.Log().Len(), max(0, wait), func(*wire.Event) bool { return false })
	reply, err := t.do(ctx, "tasks/get", nil)
	if err != nil {
		return err
	}
	t.Last = reply
	if reply.Message.Failed() {
		t.refusals++
		return nil
	}
	t.refusals = 0
	t.described = true
	t.State = jsonval.Map(reply.Message["result"])
	if !t.Ended() {
		t.working = reply.Sent.Time
	}
	open := jsonval.Map(t.State, "inputRequests")
	maps.DeleteFunc(t.answered, func(key, question string) bool { return jsonval.Key(open[key]) != question })
	return nil
}

func (t *Task) interval() time.Duration {
	if !t.polled() && t.Status() != "working" {
		return 0 // its result or its questions are waiting
	}
	for _, member := range []string{"pollIntervalMs", "pollInterval"} {
		ms, given := jsonval.Float(t.State, member)
		if given {
			return max(minInterval, time.Duration(min(ms, float64(maxInterval.Milliseconds())))*time.Millisecond)
		}
	}
	return usualInterval
}

// Answer answers the open questions that have had no answer yet. If it cannot, it says why.
func (t *Task) Answer(ctx context.Context) (whyNot string, err error) {
	questions := maps.Clone(jsonval.Map(t.State, "inputRequests"))
	maps.DeleteFunc(questions, func(key string, _ any) bool { return t.answered[key] != "" })
	if t.Status() != "input_required" || len(questions) == 0 {
		return "", nil
	}
	responses := t.client.answerAll(questions, t.call.Obliging)
	if responses == nil || t.updates == maxUpdates {
		return "asks for input that the scenario does not give, or keeps asking; see the answer command", nil
	}
	t.updates++
	reply, err := t.do(ctx, "tasks/update", jsonval.Object{"inputResponses": responses})
	if err != nil {
		return "", err
	}
	if reply.Message.Failed() {
		t.Last = reply
		return "could not be answered: tasks/update failed with " + jsonval.Show(reply.Message["error"]), nil
	}
	for key, question := range questions {
		t.answered[key] = jsonval.Key(question)
	}
	return "", nil
}

// WhyLost says what is wrong with the last description of a task that is Lost.
func (t *Task) WhyLost() string {
	if t.Last.Message.Failed() {
		return "could not be followed: tasks/get failed with " + jsonval.Show(t.Last.Message["error"])
	}
	if t.isMistaken() {
		return "could not be followed: tasks/get described the task " + jsonval.Show(t.State["taskId"])
	}
	return "could not be followed: its status is " + jsonval.Show(t.State["status"])
}

// finish follows a task of the modern era to its end, and returns the reply that the call would have had without it.
func (t *Task) finish(ctx context.Context, began time.Time, timeout time.Duration) (*Reply, error) {
	deadline := began.Add(timeout)
	// The reply that makes a task need not hold its result, even if it has ended already.
	for looked := false; !t.described || !t.Ended(); looked = true {
		if t.polled() && t.Lost() {
			return t.unfinished(t.WhyLost()), nil
		}
		if looked && !t.client.conn.Log().Now().Before(deadline) {
			return nil, &NoReply{Reason: fmt.Sprintf("after %v its task still had the status %s", timeout, t.Status()), TimedOut: true}
		}
		whyNot, err := t.Answer(ctx)
		if whyNot != "" {
			return t.unfinished(whyNot), nil
		}
		if err == nil {
			err = t.Poll(ctx, deadline)
		}
		if err != nil {
			return nil, err
		}
	}
	return t.outcome(), nil
}

func (t *Task) unfinished(why string) *Reply {
	reply := *t.Last
	reply.Unfinished = why
	return &reply
}

func (t *Task) outcome() *Reply {
	message := wire.Message{"jsonrpc": "2.0", "id": t.call.ID}
	switch status := t.Status(); {
	case status == "completed" && jsonval.Map(t.State, "result") != nil:
		message["result"] = With(jsonval.Map(t.State, "result"), "resultType", "complete")
	case status == "failed" && jsonval.Map(t.State, "error") != nil:
		message["error"] = t.State["error"]
	case status == "cancelled":
		return t.unfinished("was cancelled")
	default:
		return t.unfinished("ended as " + status + ", but without what goes with that status")
	}
	reply := t.call.reply
	reply.Message = message
	reply.Received = t.Last.Received
	reply.At = t.endedAt()
	return &reply
}

// endedAt keeps a long interval between polls from counting as the tool's own time. The server's
// times are believed as far as the polls allow.
func (t *Task) endedAt() time.Time {
	seen := t.Last.Received.Time
	created, errCreated := time.Parse(time.RFC3339, jsonval.String(t.State, "createdAt"))
	updated, errUpdated := time.Parse(time.RFC3339, jsonval.String(t.State, "lastUpdatedAt"))
	claimed := t.call.reply.Received.Time.Add(updated.Sub(created))
	if errCreated != nil || errUpdated != nil || !updated.After(created) || claimed.Before(t.working) || claimed.After(seen) {
		return seen
	}
	return claimed
}
