package roles

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const slowProfile = `roles: {timeouts: {slow: {tool: sleep, args: '{seconds: $seconds}'}}}`

func timeoutsRole() role {
	return role{name: "timeouts", legal: legalSlowServers(), mutants: timeoutsMutants()}
}

// sleeper has a tool that takes as long as it is told to.
type sleeper struct {
	reports, takesTurns bool

	// These are faults.
	ignoresCancel, keepsTurn, givesUp bool

	turn sync.Mutex
}

func (s *sleeper) server() fake.Behaviour {
	// A call that is cancelled before it has sent anything ends as an empty stream.
	emptyStream := fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		w.Header().Set("Content-Type", "text/event-stream")
		next.ServeHTTP(w, req)
	})
	return fake.All(serving(declare("sleep seconds:integer", "Wait for some seconds.", s.sleep)), emptyStream)
}

func (s *sleeper) sleep(r *fake.Request, a callArgs) fake.Object {
	const step = 250 * time.Millisecond
	ctx := r.Context()
	if s.ignoresCancel {
		ctx = context.WithoutCancel(ctx)
	}
	if s.takesTurns && !waitUntil(ctx, time.Minute, s.turn.TryLock) {
		return fake.Failure("Busy.")
	}
	defer func() {
		if s.takesTurns && (ctx.Err() == nil || !s.keepsTurn) {
			s.turn.Unlock()
		}
	}()
	for i := range a.number("seconds", 0) * int(time.Second/step) {
		select {
		case <-ctx.Done():
			return fake.Failure("Cancelled.")
		case <-time.After(step):
		}
		if s.givesUp && i > 4 {
			return fake.Failure("deadline exceeded")
		}
		if token := r.Param("_meta", "progressToken"); token != nil && s.reports {
			r.Send(fake.Object{"method": "notifications/progress", "params": fake.Object{"progressToken": token, "progress": i + 1}})
		}
	}
	return fake.Text("Done.")
}

// blocking sleeps before it reads on, as a server with one thread does.
func blocking() fake.Behaviour {
	tool := declare("sleep seconds:integer", "Wait for some seconds.", func(*fake.Request, callArgs) fake.Object { return fake.Text("Done.") })
	return fake.All(serving(tool), fake.Before(func(r *fake.Request) {
		seconds, _ := jsonval.Int(r.Param("arguments", "seconds"))
		time.Sleep(time.Duration(seconds) * time.Second)
	}))
}

// sleepsAsTask has the tasks extension, and runs its slow tool as a task.
func sleepsAsTask() fake.Behaviour {
	tool := declare("sleep seconds:integer", "Wait for some seconds.", func(*fake.Request, callArgs) fake.Object { return fake.Text("Done.") })
	fewerPolls := fake.On("tasks/get", fake.Rewrite(`if .result then .result.pollIntervalMs = 100 end`))
	return fake.All(serving(fake.AsSlowTask(tool)), fake.Tasks, fewerPolls)
}

func legalSlowServers() []design {
	const modern = spec.V20260728
	reporting := func() fake.Behaviour { return (&sleeper{reports: true}).server() }
	silent := func() fake.Behaviour { return (&sleeper{takesTurns: true}).server() }
	both := []string{"progress", "side-by-side"}
	unseen := map[string]string{"cancel": "reports no progress"}
	noStream := map[string]string{"cancel": "no stream"}
	notOpen := map[string]string{"cancel": "not stay open", "after-cancel": "not stay open", "meanwhile": "not stay open"}
	return []design{
		{name: "progress", server: reporting(), profile: slowProfile, has: both},
		{name: "modern progress", server: reporting(), profile: slowProfile, revision: modern, has: both},
		{name: "progress over HTTP", server: reporting(), profile: slowProfile, overHTTP: true, has: both},
		{name: "modern progress over HTTP", server: reporting(), profile: slowProfile, overHTTP: true, revision: modern, has: both, skips: noStream},
		{name: "silence", server: silent(), profile: slowProfile, lacks: both, skips: unseen},
		{name: "modern silence", server: silent(), profile: slowProfile, revision: modern, lacks: both, skips: unseen},
		{name: "silence over HTTP", server: silent(), profile: slowProfile, overHTTP: true, lacks: both, skips: unseen},
		{name: "modern silence over HTTP", server: silent(), profile: slowProfile, overHTTP: true, revision: modern, lacks: both, skips: noStream},
		{name: "tasks", server: sleepsAsTask(), profile: slowProfile, revision: modern, has: both},
		{name: "tasks over HTTP", server: sleepsAsTask(), profile: slowProfile, overHTTP: true, revision: modern, has: both},
		{name: "commands in prose", server: proseRunner(&launcher{}), profile: proseProfile},
		{name: "commands in JSON", server: jsonRunner(&launcher{noShell: true}), profile: jsonProfile, revision: modern},
		{name: "commands in Spanish", server: clippingRunner(&launcher{}), profile: clipProfile},
		{name: "sessions that reply at once", server: instantTerminal(&launcher{}), profile: instantProfile, skips: notOpen},
		{name: "sessions that wait for quiet", server: quietTerminal(&launcher{}), profile: quietProfile, skips: notOpen},
		{name: "sessions that wait for a prompt", server: anyPrompt(&launcher{}), profile: promptProfile},
	}
}

func timeoutsMutants() []mutant {
	slow := func(name string, s *sleeper) design {
		return design{name: name, server: s.server(), profile: slowProfile}
	}
	prose := withFault(proseRunner, proseProfile)
	json := withFault(jsonRunner, jsonProfile)
	// An update without answers is acknowledged, and changes nothing.
	deafTask := fake.All(sleepsAsTask(), fake.Misread(`if .method == "tasks/cancel" then .method = "tasks/update" end`))
	return []mutant{
		{"after-cancel", "no reply", slow("keeps its lock", &sleeper{takesTurns: true, keepsTurn: true})},
		{"cancel", "progress", slow("works on", &sleeper{reports: true, ignoresCancel: true})},
		{"cancel", "child of the command", prose("lets the command run on", ignoresCancel)},
		{"cancel", "the task has the status", design{name: "ignores tasks/cancel", server: deafTask, profile: slowProfile, revision: spec.V20260728}},
		{"long-call", "deadline exceeded", slow("gives up after a second", &sleeper{givesUp: true})},
		{"meanwhile", "another request got no reply", design{name: "has one thread", server: blocking(), profile: slowProfile}},
		{"outlives", "after the server ended", withFault(instantTerminal, instantProfile)("leaves its commands", leavesCommandsBehind)},
		{"timeout", "no reply", json("ignores the timeout", ignoresTimeout)},
		{"timeout", "same reply", json("hides the timeout", hidesTimeout)},
		{"timeout", "before the timeout", json("drops the output", dropsOutputAtTimeout)},
		{"timeout-tree", "child of the command", json("kills only the shell", killsOnlyLeader)},
		{"timeout-tree", "child of the command", withFault(clippingRunner, clipProfile)("kills only the shell, in prose", killsOnlyLeader)},
	}
}
