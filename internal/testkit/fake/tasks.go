package fake

import (
	"crypto/rand"
	"maps"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// task works until its result is asked for, so that no test depends on a clock.
type task struct {
	id, status, owner string
	result            Object
}

func (t *task) describe() Object {
	const when = "2025-11-25T00:00:00Z"
	return Object{"taskId": t.id, "status": t.status, "createdAt": when, "lastUpdatedAt": when, "ttl": nil}
}

func (r *Request) startTask(tool Tool) (Object, *rpcError) {
	if r.Param("task") == nil {
		return nil, &rpcError{code: codeNoMethod, message: tool.Name + " runs only as a task"}
	}
	s, t := r.conv.server, &task{rand.Text(), "working", r.User, tool.Call(r, jsonval.Map(r.Param("arguments")))}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tasks = append(s.tasks, t)
	return Object{"task": t.describe()}, nil
}

func (r *Request) taskMethod() (Object, *rpcError) {
	s, method := r.conv.server, r.Method()
	s.mu.Lock()
	defer s.mu.Unlock()
	visible := slices.DeleteFunc(slices.Clone(s.tasks), func(t *task) bool { return t.owner != r.User && s.makes(TaskOwner) })
	i := slices.IndexFunc(visible, func(t *task) bool { return t.id == r.Param("taskId") })
	switch {
	case method == "tasks/list":
		var all []Object
		for _, t := range slices.Backward(visible) {
			all = append(all, t.describe())
		}
		return r.page("tasks", all)
	case method != "tasks/get" && method != "tasks/cancel" && method != "tasks/result":
		return nil, r.noMethod()
	case i < 0:
		return nil, invalidParams("unknown task")
	}
	switch t := visible[i]; {
	case method == "tasks/get":
		return t.describe(), nil
	case method == "tasks/cancel" && t.status == "working":
		t.status = "cancelled"
		return t.describe(), nil
	case method == "tasks/result" && t.status != "cancelled":
		t.status = "completed"
		result := maps.Clone(t.result)
		result["_meta"] = Object{metaTask: Object{"taskId": t.id}}
		return result, nil
	}
	return nil, invalidParams("the task has ended")
}
