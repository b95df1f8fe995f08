package judge

import (
	"maps"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// question is what a task has asked under one key.
type question struct {
	request  string // as JSON
	answered bool
	closedAt int // the Seq of the first poll that, after the answer, no longer listed it; else 0
}

func (t *task) noteAnswers(update *request) {
	for key := range jsonval.Map(update.params("inputResponses")) {
		q := t.questions[key]
		if q != nil {
			q.answered = true
		}
	}
}

// checkTaskState looks at the result of tasks/get.
func (j *Judge) checkTaskState(req *request, ev evidence, state jsonval.Object) {
	t := j.taskNamedBy(req)
	if t == nil {
		return // a scenario that names a task of its own making says what the reply means
	}
	j.checkDescription(ev, "tasks/get", "result", state)
	id, named := state["taskId"].(string)
	if named && id != req.params("taskId") {
		j.report("tasks-extension.status", ev, "tasks/get for %s described the task %s", jsonval.Show(req.params("taskId")), jsonval.Show(id))
		return
	}
	status := jsonval.String(state, "status")
	if status == "failed" && jsonval.Has(state, "error") && jsonval.String(state, "statusMessage") == "" {
		j.report("tasks-extension.status-message", ev, "a task has failed without a statusMessage")
	}
	// Only a poll that was sent after the news of the end must know of it.
	if t.ended != nil && t.ended.Seq < req.event.Seq && status != t.status && !t.expired(ev.received) {
		j.report("tasks-extension.status", ev, "a task that had ended as %s later had the status %s", t.status, describe(state, "status"))
	}
	j.checkQuestions(t, req, ev, state)
	j.noteState(t, ev, state)
}

func (j *Judge) checkTaskNotification(ev evidence, state jsonval.Object) {
	if !j.hasTasks() {
		return
	}
	j.checkDescription(ev, taskNotification, "params", state)
	t := j.tasks.byID[jsonval.String(state, "taskId")]
	if t != nil {
		j.noteState(t, ev, state)
	}
}

// checkDescription looks at what a state shows by itself.
func (j *Judge) checkDescription(ev evidence, method, root string, state jsonval.Object) {
	status := state["status"]
	switch {
	case status == "failed" && state["error"] == nil && state["result"] != nil:
		j.report("tasks-extension.failed", ev, "a task has the status failed, but a result and no error; want completed")
	case status == "completed" && state["result"] == nil && state["error"] != nil:
		j.report("tasks-extension.failed", ev, "a task has the status completed, but an error and no result; want failed")
	case status == "working" && len(jsonval.Map(state, "inputRequests")) > 0:
		j.report("tasks-extension.input", ev, "a task has questions, but the status working; want input_required")
	default:
		j.checkTaskShape(ev, method, state, shape.TaskState(j.rev, state, root))
	}
}

func (j *Judge) checkQuestions(t *task, poll *request, ev evidence, state jsonval.Object) {
	open, listed := state["inputRequests"].(jsonval.Object)
	// Right after an answer the status may lag behind the list.
	if listed && len(open) == 0 && len(t.questions) == 0 && state["status"] == "input_required" {
		j.report("tasks-extension.input", ev, "a task has the status input_required, but lists no question")
	}
	for key, q := range t.questions {
		if q.answered && q.closedAt == 0 && open[key] == nil {
			q.closedAt = ev.received.Seq
		}
	}
	fresh := jsonval.Object{}
	for _, key := range slices.Sorted(maps.Keys(open)) {
		asked := jsonval.Key(open[key])
		q := t.questions[key]
		switch {
		case q == nil:
			fresh[key] = open[key]
		case q.request != asked:
			j.report("tasks-extension.input-keys", ev, "the key %s stands for a second question of the same task", jsonval.Show(key))
		case q.closedAt != 0 && q.closedAt < poll.event.Seq:
			j.report("tasks-extension.input-keys", ev, "the key %s is asked again after its answer had been taken", jsonval.Show(key))
		default:
			continue
		}
		t.questions[key] = &question{request: asked}
	}
	declared := maps.Clone(t.call.capabilities())
	maps.Copy(declared, poll.capabilities())
	j.checkInputRequests(ev, declared, jsonval.Object{"inputRequests": fresh})
}

// noteState keeps what a state says, and holds the result of a task to the rules for that of its call.
func (j *Judge) noteState(t *task, ev evidence, state jsonval.Object) {
	t.noteTTL(state)
	status := jsonval.String(state, "status")
	if t.ended == nil && spec.TaskHasEnded(status) {
		t.ended = ev.received
		t.status = status
	}
	result, has := state["result"].(jsonval.Object)
	if t.judged || status != "completed" || !has {
		return
	}
	t.judged = true
	result = maps.Clone(result)
	result["resultType"] = "complete" // the extension's own examples leave it out
	ev.sent = t.call.event
	j.checkShape(t.call, ev, t.call.Method(), result)
	j.checkFeatures(t.call, ev, result)
}
