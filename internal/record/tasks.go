package record

import (
	"maps"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// A call that becomes a task stays open, under the task's id, until the client has seen how it
// ended. It is then recorded as the plain call that a scenario makes of it.

// taskPrefix starts no key of a request, since those are JSON.
const taskPrefix = "task "

// taskRequest is one that the client has made about a task.
type taskRequest struct{ method, key string }

func taskKey(task any) string { return taskPrefix + jsonval.String(task, "taskId") }

// holdAsTask moves a call to its task's key, and reports whether the result is a task.
func (r *recorder) holdAsTask(key string, result jsonval.Object) bool {
	var task jsonval.Object
	switch {
	case result["resultType"] == "task":
		task = result
	case !jsonval.Has(result, "content"):
		task = jsonval.Map(result, "task")
	}
	for _, steps := range []map[string]*step{r.open, r.omitted} {
		s := steps[key]
		if s != nil && s.tool != "" && jsonval.String(task, "taskId") != "" {
			delete(steps, key)
			steps[taskKey(task)] = s
			s.taskKeys = map[string]bool{}
			return true
		}
	}
	return false
}

func (r *recorder) onTaskRequest(key, method string, params jsonval.Object) {
	r.taskRequests[key] = taskRequest{method, taskKey(params)}
	s := r.open[taskKey(params)]
	switch {
	case method == "tasks/cancel":
		r.cancel(taskKey(params))
	case method == "tasks/update" && s != nil:
		r.noteAnswers(s, params)
	}
}

func (r *recorder) onTaskResponse(key string, response jsonval.Object) {
	req := r.taskRequests[key]
	delete(r.taskRequests, key)
	switch {
	case req.method == "tasks/result" && !r.modern:
		r.onResponse(req.key, response)
	case req.method == "tasks/get" && r.modern:
		r.onTaskState(jsonval.Map(response, "result"))
	}
}

// onTaskState takes what tasks/get or a notification says of a task of the extension.
func (r *recorder) onTaskState(state jsonval.Object) {
	key := taskKey(state)
	switch state["status"] {
	case "completed":
		r.onResponse(key, jsonval.Object{"result": state["result"]})
	case "failed":
		r.onResponse(key, jsonval.Object{"error": state["error"]})
	case "cancelled":
		r.cancel(key)
	case "input_required":
		s := r.open[key]
		if s == nil {
			return
		}
		// Each poll lists the questions again.
		fresh := maps.Clone(jsonval.Map(state, "inputRequests"))
		maps.DeleteFunc(fresh, func(key string, _ any) bool { return s.taskKeys[key] })
		for key := range fresh {
			s.taskKeys[key] = true
		}
		s.noteInputRequests(fresh)
	}
}
