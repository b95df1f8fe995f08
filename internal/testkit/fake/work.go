package fake

import (
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	tasksExtension = "io.modelcontextprotocol/tasks"
	// endless is the number of seconds from which slow_compute runs until it is cancelled.
	endless = 10
)

// work is a task of the extension. It moves on only when it is polled, so that few tests depend on a clock.
type work struct {
	id, owner, status string

	polls   int       // how many more find it working; negative for all
	until   time.Time // it is working at least until then
	asks    Object    // the open questions
	result  Object
	failure Object // in place of the result
}

// Tasks makes a server with the tasks extension and its fixtures. Its read-only tools run as tasks where they may.
func Tasks(s *Server) {
	s.Capabilities["extensions"] = Object{tasksExtension: Object{}}
	s.works = map[string]*work{}
	for i, tool := range s.Tools {
		if jsonval.Get(tool.Extra, "annotations", "readOnlyHint") == true {
			s.Tools[i] = AsTask(tool)
		}
		if tool.task {
			s.Tools[i].refuse = (*Request).requireTasks
		}
	}
	late := asking("test_tool_with_task", []string{"elicitation"})
	late.plan = func(r *Request, args Object) *work {
		result := late.Call(r, args)
		if result["resultType"] != nil {
			return nil
		}
		return &work{polls: 1, result: result}
	}
	s.Tools = append(s.Tools, late,
		planned("slow_compute", compute),
		planned("failing_job", func(Object) *work { return &work{result: Failure("failed, as it should")} }),
		planned("protocol_error_job", func(Object) *work { return &work{failure: Object{"code": -32603, "message": "it broke"}} }),
		planned("confirm_delete", func(Object) *work { return waitingFor("confirm") }),
		planned("multi_input", func(Object) *work { return waitingFor("first", "second") }),
	)
}

// AsTask returns a tool that runs as a task for a client that declares the extension.
func AsTask(tool Tool) Tool {
	tool.plan = func(r *Request, args Object) *work { return &work{polls: 1, result: tool.Call(r, args)} }
	return tool
}

// AsSlowTask is AsTask for a task that lasts as long as the argument seconds says.
func AsSlowTask(tool Tool) Tool {
	tool.plan = func(r *Request, args Object) *work {
		seconds, _ := jsonval.Int(args, "seconds")
		return &work{until: time.Now().Add(time.Duration(seconds) * time.Second), result: tool.Call(r, args)}
	}
	return tool
}

func planned(name string, plan func(args Object) *work) Tool {
	tool := fixture(name, says("done"))
	tool.plan = func(_ *Request, args Object) *work { return plan(args) }
	return tool
}

func compute(args Object) *work {
	seconds, _ := jsonval.Float(args, "seconds")
	if seconds >= endless {
		return &work{polls: -1}
	}
	return &work{polls: 2, result: Text("done")}
}

func waitingFor(keys ...string) *work {
	w := &work{asks: Object{}, result: Text("done")}
	for _, key := range keys {
		method, params := inputRequest("elicitation")
		w.asks[key] = Object{"method": method, "params": params}
	}
	return w
}

func (r *Request) servesTasks() bool { return r.modern() && r.conv.server.works != nil }

func (r *Request) declaresTasks() bool {
	return r.Param("_meta", metaCapabilities, "extensions", tasksExtension) != nil
}

func (r *Request) requireTasks() *rpcError {
	if !r.servesTasks() || r.declaresTasks() {
		return nil
	}
	required := Object{"requiredCapabilities": Object{"extensions": Object{tasksExtension: Object{}}}}
	return &rpcError{code: codeNoCapability, message: "the client lacks the tasks extension", data: required, status: http.StatusBadRequest}
}

func (r *Request) startWork(w *work) Object {
	s := r.conv.server
	w.id = rand.Text()
	w.owner = r.User
	w.status = "working"
	s.mu.Lock()
	defer s.mu.Unlock()
	s.works[w.id] = w
	result := w.describe()
	result["resultType"] = "task"
	return result
}

// visibleWork returns nil for a task that the user may not know of. The server's lock is held.
func (r *Request) visibleWork(id any) *work {
	s := r.conv.server
	w := s.works[jsonval.String(id)]
	if w == nil || w.owner != r.User && s.makes(TaskOwner) {
		return nil
	}
	return w
}

func (r *Request) workMethod() (Object, *rpcError) {
	if !slices.Contains([]string{"tasks/get", "tasks/update", "tasks/cancel"}, r.Method()) {
		return nil, r.noMethod()
	}
	err := r.requireTasks()
	if err != nil {
		return nil, err
	}
	s := r.conv.server
	s.mu.Lock()
	defer s.mu.Unlock()
	w := r.visibleWork(r.Param("taskId"))
	switch {
	case w == nil:
		return nil, invalidParams("unknown task")
	case r.Method() == "tasks/get":
		w.advance()
		return w.describe(), nil
	case r.Method() == "tasks/update":
		maps.DeleteFunc(w.asks, func(key string, _ any) bool { return r.Param("inputResponses", key) != nil })
	case !w.hasEnded():
		w.status = "cancelled"
	}
	return Object{}, nil
}

func (w *work) hasEnded() bool { return w.status != "working" && w.status != "input_required" }

func (w *work) advance() {
	switch {
	case w.hasEnded():
	case len(w.asks) > 0:
		w.status = "input_required"
	case time.Now().Before(w.until):
	case w.polls != 0:
		w.polls--
	case w.failure != nil:
		w.status = "failed"
	default:
		w.status = "completed"
	}
}

func (w *work) describe() Object {
	const when = "2026-07-28T00:00:00Z"
	state := Object{"taskId": w.id, "status": w.status, "createdAt": when, "lastUpdatedAt": when, "ttlMs": 600_000, "pollIntervalMs": 1}
	switch w.status {
	case "input_required":
		state["inputRequests"] = maps.Clone(w.asks)
	case "completed":
		state["result"] = w.result
	case "failed":
		state["error"] = w.failure
		state["statusMessage"] = w.failure["message"]
	}
	return state
}
