package shape

import "github.com/mcpconform/mcpconform/internal/mcp/spec"

// The definitions of the tasks extension, which no revision's schema.ts has.
var (
	newTask = object{
		req("taskId", str),
		req("status", taskStatus),
		opt("statusMessage", str),
		req("createdAt", str),
		req("lastUpdatedAt", str),
		req("ttlMs", scalar{"an integer, 0 or more, or null", func(v any) bool { return v == nil || milliseconds.accepts(v) }}),
		opt("pollIntervalMs", milliseconds),
	}
	taskState = unionBy("status",
		when("working", newTask),
		when("input_required", newTask.with(req("inputRequests", mapOf(inputRequest)))),
		when("completed", newTask.with(req("result", anyObject))),
		when("failed", newTask.with(req("error", object{req("code", scalar{"an integer", isInteger}), req("message", str)}))),
		when("cancelled", newTask),
	)
)

// NewTask checks the result with which a server of the tasks extension answers a call.
func NewTask(rev spec.Revision, result any) []Problem {
	return checkRoot(rev, newTask, result, true, "result")
}

// TaskState checks a task as tasks/get and notifications/tasks give it. root names its place in the
// message. The result of a completed task is left to the caller, who knows which call it belongs to.
func TaskState(rev spec.Revision, task any, root string) []Problem {
	return checkRoot(rev, taskState, task, true, root)
}
