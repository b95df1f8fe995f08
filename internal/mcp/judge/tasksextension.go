package judge

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	taskNotification = "notifications/tasks"
	// maxCounter is the most characters in which two ids may differ and still be taken for the steps of a counter.
	maxCounter = 4
)

// taskLedger holds the tasks of the extension that this conversation has made.
type taskLedger struct {
	byID   map[string]*task
	lastID string
}

type task struct {
	call      *request
	ttl       float64 // in milliseconds; negative for no limit
	cancelled *request
	ended     *wire.Event // the first message that said so
	status    string      // the one that it gave
	judged    bool        // its result or error has been looked at
	questions map[string]*question
}

// expired reports whether the server may have dropped the task by the time of an event. The
// task cannot be older than its call.
func (t *task) expired(at *wire.Event) bool {
	return t.ttl >= 0 && float64(at.Time.Sub(t.call.event.Time)/time.Millisecond) >= t.ttl
}

func (t *task) noteTTL(state jsonval.Object) {
	ttl, limited := jsonval.Float(state, "ttlMs")
	t.ttl = ttl
	if !limited {
		t.ttl = -1
	}
}

func (j *Judge) hasTasks() bool {
	return j.rev.Modern() && j.declares("extensions", spec.ExtensionTasks)
}

func (r *request) declaresTasks() bool {
	return jsonval.Has(r.capabilities()["extensions"], spec.ExtensionTasks)
}

func (j *Judge) taskNamedBy(req *request) *task {
	return j.tasks.byID[jsonval.String(req.params("taskId"))]
}

// concernsTask reports whether a request names a task, has made it, or may be about to.
func (j *Judge) concernsTask(req *request, id string) bool {
	t := j.tasks.byID[id]
	switch {
	case !req.declaresTasks():
		return false
	case req.Method() == "tools/call":
		return t == nil || t.call == req
	}
	return spec.IsTaskMethod(req.Method()) && req.params("taskId") == id
}

func (j *Judge) noteTaskRequest(req *request) {
	t := j.taskNamedBy(req)
	if t == nil || !req.declaresTasks() {
		return
	}
	switch req.Method() {
	case "tasks/cancel":
		if t.cancelled == nil {
			t.cancelled = req
		}
	case "tasks/update":
		t.noteAnswers(req)
	}
}

// isAboutTask reports whether a result is one that the extension defines, or is meant as one.
func (j *Judge) isAboutTask(req *request, result any) bool {
	members, isObject := result.(jsonval.Object)
	switch {
	case !isObject:
		return false
	case req.Method() != "tools/call":
		return j.hasTasks() && spec.IsTaskMethod(req.Method())
	case !j.rev.Modern():
		return members["resultType"] == "task" && jsonval.Has(j.peers.client["extensions"], spec.ExtensionTasks)
	}
	namesTask := jsonval.Has(members, "taskId") || jsonval.Has(members["task"], "taskId")
	return j.hasTasks() && (members["resultType"] == "task" || namesTask && !jsonval.Has(members, "content"))
}

func (j *Judge) checkTaskResult(req *request, ev evidence, result jsonval.Object) {
	method := req.Method()
	if !j.rev.Modern() {
		j.report("tasks-extension.old-revision", ev, "%s got a task of the extension, which %s does not have", method, j.rev)
		return
	}
	j.checkMetaKeys(ev, result)
	j.checkServerInfo(ev, method, result)
	if method == "tools/call" {
		j.checkNewTask(req, ev, result)
		return
	}
	if result["resultType"] != "complete" {
		j.report("tasks-extension.result-type", ev.because(method), "%s: resultType is %s; want \"complete\"", method, describe(result, "resultType"))
	}
	if method == "tasks/get" {
		j.checkTaskState(req, ev, result)
		return
	}
	extra := slices.DeleteFunc(slices.Sorted(maps.Keys(result)), func(key string) bool { return key == "resultType" || key == "_meta" })
	// For an unknown task the fault is that there is a result at all, which a scenario reports.
	if len(extra) > 0 && j.taskNamedBy(req) != nil {
		j.report("tasks-extension.ack", ev.because(method), "the result of %s has the member %s; want an empty one", method, jsonval.Show(extra[0]))
	}
}

func (j *Judge) checkNewTask(req *request, ev evidence, result jsonval.Object) {
	tool := jsonval.String(req.params("name"))
	switch {
	case !req.declaresTasks():
		j.report("tasks-extension.declared", ev, "%s answered with a task, although the request did not declare the extension", tool)
		return
	case result["resultType"] != "task":
		j.report("tasks-extension.result-type", ev, "%s answered with a task whose resultType is %s; want \"task\"", tool, describe(result, "resultType"))
		return
	case !jsonval.Has(result, "taskId") && jsonval.Has(result, "content"):
		j.report("tasks-extension.result-type", ev, "%s answered with its result, but its resultType is \"task\"", tool)
		return
	case !jsonval.Has(result, "taskId") && jsonval.Has(result, "task"):
		j.report("tasks-extension.shape", ev, "%s answered with a task under result.task; want its members in the result itself", tool)
		return
	}
	j.checkTaskShape(ev, "tools/call", result, shape.NewTask(j.rev, result))
	id := jsonval.String(result, "taskId")
	if id == "" {
		return
	}
	j.checkTaskID(req, ev, id)
	req.madeTask = true
	t := &task{call: req, questions: map[string]*question{}}
	t.noteTTL(result)
	j.tasks.byID[id] = t
	j.tasks.lastID = id
}

// checkTaskShape reports a fault once, whichever messages describe the task.
func (j *Judge) checkTaskShape(ev evidence, method string, state jsonval.Object, problems []shape.Problem) {
	for _, p := range problems {
		_, member, _ := strings.Cut(p.Path, ".")
		j.report("tasks-extension.shape", ev.because(member), "%s: %s", method, p.Message)
	}
	j.checkTaskTimes("tasks-extension.shape", ev.because("times"), state)
}

func (j *Judge) checkTaskID(req *request, ev evidence, id string) {
	earlier := j.tasks.byID[id]
	switch {
	// A server may hand a running task to a second call that asks for the same.
	case earlier != nil && !sameCall(earlier.call, req):
		j.report("tasks-extension.status", ev, "two different calls got the same task id, %s", jsonval.Show(id))
	case len(id) < minTaskID:
		j.report("tasks-extension.id-entropy", ev, "the task id %s is short enough to guess", jsonval.Show(id))
	case earlier == nil && differsLittle(id, j.tasks.lastID):
		j.report("tasks-extension.id-entropy", ev, "the task id %s can be guessed from the one before it, %s", jsonval.Show(id), jsonval.Show(j.tasks.lastID))
	}
}

func sameCall(a, b *request) bool {
	return jsonval.Equal(a.params("name"), b.params("name")) && jsonval.Equal(a.params("arguments"), b.params("arguments"))
}

func differsLittle(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	differences := 0
	for i := range len(a) {
		if a[i] != b[i] {
			differences++
		}
	}
	return differences <= maxCounter
}

// checkTaskError looks at the refusal of a proper request about a task that the server must know.
func (j *Judge) checkTaskError(req *request, ev evidence, m wire.Message) {
	t := j.taskNamedBy(req)
	if t == nil || !spec.IsTaskMethod(req.Method()) || req.event.HandMade || !req.declaresTasks() {
		return
	}
	mayBeGone := t.ended != nil || t.expired(ev.received) || t.cancelled != nil && t.cancelled != req
	failure := jsonval.Show(m["error"])
	switch code := m.Code(); {
	case mayBeGone:
	// Any other code may be that of a limit on the rate of polls.
	case req.Method() == "tasks/get" && (code == spec.CodeInvalidParams || code == spec.CodeMethodNotFound):
		j.report("tasks-extension.durable", ev, "tasks/get failed with %s for a task that had neither ended nor expired", failure)
	case req.Method() == "tasks/cancel", req.Method() == "tasks/update" && code == spec.CodeMethodNotFound:
		j.report("tasks-extension.ack", ev.because(req.Method()), "%s failed with %s for a task that the server had handed out", req.Method(), failure)
	}
}

// disturbsTasks reports a message that does not belong on a subscription to tasks, and whether it is one.
func (j *Judge) disturbsTasks(ev evidence, method string, params any) bool {
	if !j.hasTasks() || method != "notifications/progress" && method != "notifications/message" {
		return false
	}
	req := j.byID[jsonval.Key(jsonval.Get(params, "_meta", spec.MetaSubscription))]
	carried := j.carried[ev.received.Exchange]
	if j.over == spec.HTTP && len(carried) == 1 {
		req = carried[0]
	}
	if req == nil || req.Method() != listenMethod || !asksFor(req.params("notifications"), "taskIds") {
		return false
	}
	ev.sent = req.event
	j.report("tasks-extension.quiet", ev.because(method), "%s came on a subscription to tasks", method)
	return true
}
