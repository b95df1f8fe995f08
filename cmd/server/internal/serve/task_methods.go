package serve

import (
	"encoding/json"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
)

// The tasks extension of 2026-07-28. mcp-go knows only the older design, which is not served.
const (
	tasksExtension   = "io.modelcontextprotocol/tasks"
	getTask          = "tasks/get"
	updateTask       = "tasks/update"
	cancelTask       = "tasks/cancel"
	taskNotification = "notifications/tasks"
)

func isTaskMethod(method string) bool {
	return method == getTask || method == updateTask || method == cancelTask
}

func (k *call) declaresTasks() bool {
	extensions := asObject(asObject(k.meta[mcp.MetaKeyClientCapabilities])["extensions"])
	return k.revision == modern && asObject(extensions[tasksExtension]) != nil
}

func tasksUndeclared() *rpcError {
	e := refuse(mcp.MISSING_REQUIRED_CLIENT_CAPABILITY, "this request needs the extension %s among its client capabilities", tasksExtension)
	e.Data = object{"requiredCapabilities": encode(object{"extensions": encode(object{tasksExtension: encode(object{})})})}
	return e
}

func (k *call) serveTaskMethod() (object, *rpcError) {
	if !k.declaresTasks() {
		return nil, tasksUndeclared()
	}
	id, ok := k.params.text("taskId")
	if !ok {
		return nil, fail(mcp.INVALID_PARAMS, "taskId must be a string")
	}
	t := k.conn.tasks.find(id, k.conn.subject)
	if t == nil {
		return nil, fail(mcp.INVALID_PARAMS, "the task is unknown or has expired")
	}
	result := object{}
	switch k.method {
	case getTask:
		result, _ = t.describe()
	case updateTask:
		responses := asObject(k.params["inputResponses"])
		if responses == nil {
			return nil, fail(mcp.INVALID_PARAMS, "inputResponses must be an object")
		}
		t.answer(responses)
	case cancelTask:
		k.conn.tasks.end(t, taskState{status: mcp.TaskStatusCancelled})
	}
	return k.sign(result, string(mcp.ResultTypeComplete)), nil
}

// sign adds what the dispatcher adds to the results that it makes itself.
func (k *call) sign(result object, resultType string) object {
	// A call of its own, since k may be in the dispatcher right now.
	probe := newCall(k.conn, message{params: object{"_meta": encode(k.meta)}})
	defer probe.cancel()
	probe.revision = modern
	discovery, _ := probe.query(string(mcp.MethodServerDiscover))
	if discovery.has("_meta") {
		result["_meta"] = discovery["_meta"]
	}
	result["resultType"] = encode(resultType)
	return result
}

// taskWatch is the part of a subscriptions/listen request that follows tasks.
type taskWatch struct {
	wake chan struct{}
	ids  []json.RawMessage // of the tasks that the server has agreed to report
	live []watchedTask     // those whose end is yet to be reported
}

type watchedTask struct {
	*task
	reported int // the last version sent
}

// watchTasks leaves out the ids that tasks/get would not know. The caller must close the watch.
func (k *call) watchTasks() (*taskWatch, *rpcError) {
	w := &taskWatch{wake: make(chan struct{}, 1)}
	filter := asObject(k.params["notifications"])
	if !filter.has("taskIds") {
		return w, nil
	}
	if !k.declaresTasks() {
		return nil, tasksUndeclared()
	}
	var ids []string
	if json.Unmarshal(filter["taskIds"], &ids) != nil || len(ids) > maxSubscriptions {
		return nil, fail(mcp.INVALID_PARAMS, "taskIds must be a list of at most %d strings", maxSubscriptions)
	}
	for i, id := range ids {
		t := k.conn.tasks.find(id, k.conn.subject)
		if t != nil && !slices.Contains(ids[:i], id) {
			t.subscribe(w.wake)
			w.ids = append(w.ids, encode(id))
			w.live = append(w.live, watchedTask{task: t})
		}
	}
	return w, nil
}

// sendChanges sends each task that has changed. The first time that is all of
// them, or a client would never hear of an end that came before it listened.
func (w *taskWatch) sendChanges(send func(method string, params object)) {
	var live []watchedTask
	for _, t := range w.live {
		state, version := t.describe()
		status, _ := state.text("status")
		if version != t.reported {
			send(taskNotification, state)
		}
		if !mcp.TaskStatus(status).IsTerminal() {
			live = append(live, watchedTask{task: t.task, reported: version})
			continue
		}
		t.unsubscribe(w.wake)
	}
	w.live = live
}

func (w *taskWatch) close() {
	for _, t := range w.live {
		t.unsubscribe(w.wake)
	}
}
