package main

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// withTasks adds the servers that the scripts about tasks use. The other behaviours go after "tasks".
func withTasks(all fake.Catalogue) fake.Catalogue {
	const working = `if .result.status == "completed" then .result |= (del(.result) | .status = "working") end`
	const refusal = `del(.result) | .error = {code: 429, message: "too many polls"}`
	const news = `{jsonrpc, method: "notifications/tasks", params: {taskId: %s, status: "cancelled",
		createdAt: "2026-07-28T00:00:00Z", lastUpdatedAt: "2026-07-28T00:00:00Z", ttlMs: null}}`
	var polls atomic.Int64
	isFirstPoll := func(r *fake.Reply) bool { return r.Method == "tasks/get" && polls.Add(1) == 1 }

	all["tasks"] = fake.Tasks
	all["only-find"] = func(s *fake.Server) {
		s.Tools = slices.DeleteFunc(s.Tools, func(t fake.Tool) bool { return t.Name != "find" })
	}
	all["notes-cancel"] = fake.On("tasks/cancel", func(*fake.Reply) { touch("cancelled") })
	all["endless-tasks"] = fake.On("tasks/get", fake.Rewrite(working))
	all["refuses-polls"] = fake.On("tasks/get", fake.Rewrite(refusal))
	all["done-at-once"] = fake.All(
		fake.On("tools/call", fake.Rewrite(`.result.status = "completed"`)),
		fake.When(isFirstPoll, fake.Rewrite(refusal)),
	)
	all["tells-of-cancel"] = fake.On("tasks/cancel", fake.Add(fmt.Sprintf(news, ".params.taskId")))
	all["tells-of-another"] = fake.On("tasks/cancel", fake.Add(fmt.Sprintf(news, `"that-of-another-call"`)))
	all["anyone-listens"] = fake.Misread(`if .method == "subscriptions/listen" then .params._meta["io.modelcontextprotocol/clientCapabilities"].extensions["io.modelcontextprotocol/tasks"] = {} end`)
	all["find-once"] = findOnce()
	all["task-output"] = onNegativeLimit(`if .result.result.structuredContent then .result.result.structuredContent.total = null end`)
	all["task-hang"] = onNegativeLimit(working)
	return all
}

// findOnce refuses each call of find but the first, as a tool does that makes something under a name.
func findOnce() fake.Behaviour {
	var calls atomic.Int64
	isRepeat := func(r *fake.Reply) bool { return r.Request.Param("name") == "find" && calls.Add(1) > 1 }
	return fake.When(isRepeat, fake.Rewrite(`del(.result) | .error = {code: -32602, message: "it exists already"}`))
}

// onNegativeLimit rewrites the polls of each task whose call had a negative limit.
func onNegativeLimit(program string) fake.Behaviour {
	var ids sync.Map
	note := func(r *fake.Reply) {
		limit, _ := jsonval.Float(r.Request.Param("arguments", "limit"))
		if limit < 0 {
			ids.Store(jsonval.String(r.Frames[0].Value, "result", "taskId"), true)
		}
	}
	isNoted := func(r *fake.Reply) bool {
		_, noted := ids.Load(fmt.Sprint(r.Request.Param("taskId")))
		return r.Method == "tasks/get" && noted
	}
	return fake.All(fake.On("tools/call", note), fake.When(isNoted, fake.Rewrite(program)))
}
