package mutants

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const declaresTasks = clientHas + `.extensions["io.modelcontextprotocol/tasks"] = {}`

// newTask rewrites the result that makes a task.
func newTask(program string) fake.Behaviour {
	return results("tools/call", `if .resultType == "task" then `+program+` end`)
}

// taskIn rewrites what tasks/get says of a task in a status.
func taskIn(status, program string) fake.Behaviour {
	return results("tasks/get", fmt.Sprintf("if .status == %q then %s end", status, program))
}

// from applies an edit to the replies to a method from the nth for each task on.
func from(n int, method string, holds func(result any) bool, edit fake.Edit) fake.Behaviour {
	var mu sync.Mutex
	seen := map[string]int{}
	return fake.When(func(r *fake.Reply) bool {
		if r.Method != method || len(r.Frames) == 0 || !holds(jsonval.Get(r.Frames[0].Value, "result")) {
			return false
		}
		mu.Lock()
		defer mu.Unlock()
		id := jsonval.String(r.Request.Param("taskId"))
		seen[id]++
		return seen[id] >= n
	}, edit)
}

func hasStatus(status string) func(any) bool {
	return func(result any) bool { return jsonval.Get(result, "status") == status }
}

// forgetful deletes a task once its result has been read.
func forgetful() fake.Behaviour {
	return from(2, "tasks/get", hasStatus("completed"), fake.Rewrite(failing(-32602)))
}

// throttled refuses every third poll of a task that is working.
func throttled() fake.Behaviour {
	var n atomic.Int64
	return fake.When(func(r *fake.Reply) bool {
		return r.Method == "tasks/get" && hasStatus("working")(jsonval.Get(r.Frames[0].Value, "result")) && n.Add(1)%3 == 0
	}, fake.Rewrite(failing(http.StatusTooManyRequests)))
}

// lagging shows, after each tasks/update, the state from before it once more.
func lagging() fake.Behaviour {
	var mu sync.Mutex
	last, stale := map[string]any{}, map[string]bool{}
	return fake.Always(func(r *fake.Reply) {
		mu.Lock()
		defer mu.Unlock()
		id := jsonval.String(r.Request.Param("taskId"))
		switch {
		case r.Method == "tasks/update":
			stale[id] = hasStatus("input_required")(last[id])
		case r.Method != "tasks/get" || !jsonval.Has(r.Frames[0].Value, "result"):
		case stale[id]:
			jsonval.Map(r.Frames[0].Value)["result"] = last[id]
			stale[id] = false
		default:
			last[id] = jsonval.Get(r.Frames[0].Value, "result")
		}
	})
}

// renamed shows the client other task ids than the server has.
func renamed(next func(n int) string) fake.Behaviour {
	var mu sync.Mutex
	shown, own := map[string]string{}, map[string]string{}
	return fake.All(
		fake.Before(func(r *fake.Request) {
			mu.Lock()
			defer mu.Unlock()
			id := own[jsonval.String(r.Param("taskId"))]
			if id != "" {
				jsonval.Map(r.Message, "params")["taskId"] = id
			}
			if id != "" && r.HTTP != nil {
				r.HTTP.Header.Set(spec.HeaderName, id)
			}
		}),
		fake.Always(func(r *fake.Reply) {
			mu.Lock()
			defer mu.Unlock()
			for _, f := range r.Frames {
				state := jsonval.Map(f.Value, "result")
				id := jsonval.String(state, "taskId")
				if id != "" && shown[id] == "" {
					shown[id] = next(len(shown))
					own[shown[id]] = id
				}
				if id != "" {
					state["taskId"] = shown[id]
				}
			}
		}))
}

func tasksExtensionMutants() []mutant {
	const (
		noSuchTask = `.error.message == "unknown task"`
		aResult    = `{jsonrpc, id, result: {resultType: "complete", _meta: {"io.modelcontextprotocol/serverInfo": {name: "fake", version: "1"}}}}`
		aTask      = `{resultType: "task", taskId: "0123456789abcdef", status: "working"}`
		noticed    = "notifications/tasks"
	)
	local, remote := stdio(jul26), streamable(jul26)
	misread := func(condition, program string) fake.Behaviour {
		return fake.Misread("if " + condition + " then " + program + " end")
	}
	method := func(name string) string { return fmt.Sprintf(".method == %q", name) }
	refusal := func(name, program string) fake.Behaviour { return on(name, "if "+noSuchTask+" then "+program+" end") }
	accepted := func(name, program string) fake.Behaviour { return on(name, "if .result then "+program+" end") }
	hides := func(status string) fake.Behaviour {
		return on("tasks/get", fmt.Sprintf("if .result.status == %q then %s end", status, failing(-32602)))
	}
	all := []mutant{
		{"declared", "every client gets tasks", local, "undeclared", misread(method("tools/call")+` and .params.name == "slow_compute"`, declaresTasks)},
		{"declared", "the old parameter makes a task", local, "undeclared", misread(`.params.task != null`, declaresTasks)},
		{"required", "another code", local, "undeclared", onTool("slow_compute", `if .result.content then `+failing(-32603)+` end`)},
		{"required", "said in words", local, "undeclared", onTool("slow_compute", `if .result.content then .result += {isError: true, content: [{type: "text", text: "Needs tasks."}]} end`)},
		{"required", "the extension is not named", local, "undeclared", onTool("slow_compute", `if .result.content then `+failing(-32021)+` | .error.data.requiredCapabilities = {} end`)},
		{"old-parameter", "it is refused", local, "undeclared", on("tools/call", `if $request.params.task then `+failing(-32602)+` end`)},
		{"old-capability", "both are declared", local, "discovery", results(discover, `.capabilities.tasks = {list: {}}`)},
		{"old-revision", "the handshake turns tasks on", stdio(nov25), "old-revision", turnsTasksOn(aTask)},
		{"capability", "anyone may subscribe", local, "listen-undeclared", misread(method("subscriptions/listen"), declaresTasks)},
		{"capability", "anyone may subscribe over HTTP", remote, "listen-undeclared", misread(method("subscriptions/listen"), declaresTasks)},
		{"result-type", "a new task is complete", local, "lifecycle", newTask(`.resultType = "complete"`)},
		{"result-type", "a poll is a task", local, "lifecycle", results("tasks/get", `.resultType = "task"`)},
		{"result-type", "a plain result is a task", local, "allowed", onTool("count", `if .result.taskId then .result |= {resultType, _meta, content: []} end`)},
		{"result-type", "an acknowledgement has none", local, "cancel", results("tasks/cancel", `del(.resultType)`)},
		{"shape", "ttl as in 2025-11-25", local, "lifecycle", fake.All(newTask(`del(.ttlMs) | .ttl = 1`), results("tasks/get", `del(.ttlMs) | .ttl = 1`))},
		{"shape", "nested as in 2025-11-25", local, "lifecycle", newTask(`{resultType, _meta, task: del(.resultType, ._meta)}`)},
		{"shape", "seconds since 1970", local, "lifecycle", results("tasks/get", `.createdAt = "1785196800"`)},
		{"shape", "a fraction of a millisecond", local, "lifecycle", newTask(`.pollIntervalMs = 0.5`)},
		{"shape", "an invented status", local, "lifecycle", taskIn("working", `.status = "running"`)},
		{"shape", "completed without a result", local, "lifecycle", taskIn("completed", `del(.result)`)},
		{"shape", "an error in words", local, "failure", taskIn("failed", `.error = "it broke"`)},
		{"shape", "a notification with only the status", local, "notifications", on(noticed, `.params |= del(.createdAt)`)},
		{"durable", "stored too late", local, "lifecycle", hides("working")},
		{"durable", "dropped while it runs", local, "allowed", hides("completed")},
		{"status", "another task is described", local, "lifecycle", results("tasks/get", `.taskId = "0123456789abcdef"`)},
		{"status", "cancelled after it has completed", local, "lifecycle", from(3, "tasks/get", hasStatus("completed"), fake.Rewrite(`.result |= (del(.result) | .status = "cancelled")`))},
		{"status", "one id for all", local, "allowed", renamed(func(int) string { return "0123456789abcdef" })},
		{"failed", "an error of the tool fails the task", local, "failure", taskIn("completed", `if .result.isError then .status = "failed" end`)},
		{"failed", "and becomes a JSON-RPC error", local, "failure", taskIn("completed", `if .result.isError then del(.result) + {status: "failed", statusMessage: "no", error: {code: -32603, message: "no"}} end`)},
		{"failed", "a JSON-RPC error becomes a result", local, "failure", taskIn("failed", `del(.error) + {status: "completed", result: {content: [], isError: true}}`)},
		{"status-message", "a silent failure", local, "failure", taskIn("failed", `del(.statusMessage)`)},
		{"input", "no question is listed", local, "input", taskIn("input_required", `.inputRequests = {}`)},
		{"input", "questions while working", local.silently(), "input", taskIn("input_required", `.status = "working"`)},
		{"input", "one answer does for two", local, "partial-input", misread(method("tasks/update")+` and .params.inputResponses.first != null`, `.params.inputResponses.second = {}`)},
		{"input-keys", "the next question takes the key", local, "partial-input", taskIn("input_required", `if (.inputRequests | keys) == ["second"] then .inputRequests.first = (.inputRequests.second | .params.message = "And?") end`)},
		{"stale-input", "an unknown key is refused", local, "input", accepted("tasks/update", `if $request.params.inputResponses["mcpconform-never-asked"] then `+failing(-32602)+` end`)},
		{"stale-input", "any key will do", local, "input", misread(method("tasks/update"), `.params.inputResponses.confirm = {}`)},
		{"ack", "the task comes back", local, "cancel", results("tasks/cancel", `. + {taskId: $request.params.taskId, status: "cancelled"}`)},
		{"ack", "a running task cannot be cancelled", local, "cancel", accepted("tasks/cancel", failing(-32603))},
		{"ack", "an ended task cannot be cancelled", local, "lifecycle", accepted("tasks/cancel", failing(-32602))},
		{"ack", "an update reports the status", local, "input", results("tasks/update", `.status = "working"`)},
		{"unknown", "it throws", local, "unknown", refusal("tasks/get", failing(-32603))},
		{"unknown-change", "any update is taken", local, "unknown", refusal("tasks/update", aResult)},
		{"unknown-change", "any cancellation is taken", local, "unknown", refusal("tasks/cancel", aResult)},
		{"quiet", "progress on the subscription", remote, "notifications", on(noticed, `., {jsonrpc, method: "`+progressed+`", params: {progressToken: 1, progress: 1, _meta: .params._meta}}`)},
		{"quiet", "a log on the subscription", local, "notifications", on(noticed, `., {jsonrpc, method: "`+logged+`", params: {level: "info", data: "x", _meta: .params._meta}}`)},
		{"routing-header", "not compared", remote, "routing", rehead(func(req *http.Request) {
			if strings.HasPrefix(req.Header.Get(spec.HeaderName), "mcpconform-another") {
				req.Header.Set(spec.HeaderName, "mcpconform-no-such-task")
			}
		})},
		{"removed", "tasks/result is still served", local, "removed", on("tasks/result", failing(-32602))},
		{"no-list", "tasks/list is still served", local, "removed", on("tasks/list", aResult+` | .result.tasks = []`)},
		{"id-entropy", "a counter", remote, "cancel", renamed(func(n int) string { return fmt.Sprint(n) })},
		{"id-entropy", "a counter behind a long name", remote, "cancel", renamed(func(n int) string { return fmt.Sprintf("task-%012d", n) })},
	}
	for _, name := range []string{"tasks/get", "tasks/update", "tasks/cancel"} {
		asOwner := fake.Before(func(r *fake.Request) {
			if r.Method() == name {
				r.User = firstUser
			}
		})
		all = append(all,
			mutant{"capability", "anyone may send " + name, local, "capability", misread(method(name), declaresTasks)},
			mutant{"isolation", "not checked on " + name, remote.withUsers(), "isolation", issuing(0, asOwner)})
	}
	for i := range all {
		all[i].rule = "tasks-extension." + all[i].rule
	}
	all = append(all,
		mutant{"message.result", "a task ends with a string as content", local, "lifecycle", taskIn("completed", `.result.content = "done"`)},
		mutant{"tools.structured-output", "a task of the extension gives only text", local, "allowed", taskIn("completed", `del(.result.structuredContent)`)},
		mutant{"input.declared", "a task asks for roots", local, "input", taskIn("input_required", `.inputRequests.more = {method: "roots/list"}`)},
		mutant{"subscriptions.filter", "news of another task", local, "notifications", on(noticed, `.params.taskId = "0123456789abcdef"`)},
	)
	for i := range all {
		all[i].scenarios = "tasks-extension/" + all[i].scenarios
		all[i].behaviour = fake.All(fake.Tasks, all[i].behaviour)
	}
	return all
}

// turnsTasksOn makes a legacy server answer with a task once a handshake has declared the extension.
func turnsTasksOn(task string) fake.Behaviour {
	var declared atomic.Bool
	return fake.All(
		fake.Before(func(r *fake.Request) {
			if r.Method() == "initialize" {
				declared.Store(r.Param("capabilities", "extensions", spec.ExtensionTasks) != nil)
			}
		}),
		fake.When(func(r *fake.Reply) bool { return r.Method == "tools/call" && declared.Load() }, fake.Rewrite(".result = "+task)))
}
