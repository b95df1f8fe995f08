package serve

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/exercise"
)

const (
	withTasks   = `{"elicitation":{},"extensions":{"` + tasksExtension + `":{}}}`
	longCompute = `"name":"slow_compute","arguments":{"seconds":600}`
	confirmed   = `{"action":"accept","content":{"confirm":true}}`
)

func resultOf(frame string) object { return asObject(asObject([]byte(frame))["result"]) }

// startTask returns the taskId member that names the new task.
func (c *client) startTask(params string) string {
	c.t.Helper()
	c.request("1", "tools/call", params)
	frame := c.expect(`"resultType":"task"`, `"status":"working"`, `"ttlMs"`, "serverInfo", "!requestState")
	return `"taskId":` + string(resultOf(frame)["taskId"])
}

// awaitTask polls until the task's description has the first part, and checks the others.
func (c *client) awaitTask(id string, parts ...string) string {
	c.t.Helper()
	var frame string
	for range 10_000 {
		c.request("2", getTask, id)
		frame = c.expect(`"resultType":"complete"`)
		if strings.Contains(frame, parts[0]) {
			break
		}
		time.Sleep(time.Millisecond)
	}
	check(c.t, frame, parts...)
	return frame
}

// taskFixture has the exercise family, and some tools that become tasks after their argument "grace".
func taskFixture(t *testing.T) *fixture {
	f := newFixture(t)
	stop, err := exercise.Register(f.dispatcher, tools.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	asTask := func(name, tool string) {
		handler := f.dispatcher.GetTool(tool).Handler
		f.dispatcher.AddTool(mcp.NewTool(name), func(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			grace := time.Duration(r.GetInt("grace", 0)) * time.Second
			_ = server.ClientSessionFromContext(ctx).(*call).BecomeTask(grace)
			return handler(ctx, r)
		})
	}
	asTask("slow", "block")
	asTask("chatty", "progress")
	asTask("rounds", asking+"multi_round")
	return f
}

// inBubble runs a test over stdio on a clock that costs no time.
func inBubble(t *testing.T, test func(*testing.T, *fixture, *client)) {
	synctest.Test(t, func(t *testing.T) {
		f := taskFixture(t)
		c := f.overStdio(modern)
		c.caps = withTasks
		test(t, f, c)
	})
}

func TestTasksEndAsThePlainCallWould(t *testing.T) {
	exercising(t, []string{modern}, withTasks, func(c *client) {
		c.request("1", "server/discover", "")
		c.expect(`"extensions":{"` + tasksExtension + `":{}}`)
		const compute = `"name":"slow_compute","arguments":{"label":"a"},"task":7`
		viaTask := resultOf(c.awaitTask(c.startTask(compute), `"completed"`))["result"]
		c.awaitTask(c.startTask(`"name":"failing_job"`), `"completed"`, `"isError":true`)
		c.awaitTask(c.startTask(`"name":"protocol_error_job"`), `"failed"`, `"error":{"code":-32603`, "statusMessage")
		c.caps = `{}`
		c.request("1", "tools/call", compute)
		c.expect(`"result":` + string(viaTask))
	})
}

func TestTaskRequestsAreRefusedWithTheirCause(t *testing.T) {
	exercising(t, []string{modern}, withTasks, func(c *client) {
		id := c.startTask(longCompute)
		for _, x := range [][]string{
			{getTask, `"taskId":"other"`, "-32602", "unknown"},
			{cancelTask, `"taskId":"other"`, "-32602", "unknown"},
			{updateTask, `"taskId":"other","inputResponses":{}`, "-32602", "unknown"},
			{getTask, `"taskId":1`, "-32602", "must be a string"},
			{updateTask, id, "-32602", "inputResponses"},
			{"tasks/result", id, "-32601"},
			{"tasks/list", "", "-32601"},
			{"subscriptions/listen", `"notifications":{"taskIds":"a"}`, "-32602", "taskIds"},
		} {
			c.request("1", x[0], x[1])
			c.expect(x[2:]...)
		}
		c.caps = `{"tasks":{}}`
		for method, params := range map[string]string{
			getTask: id, updateTask: id, cancelTask: id,
			"tools/call": `"name":"failing_job"`, "subscriptions/listen": `"notifications":{"taskIds":["a"]}`,
		} {
			c.request("1", method, params)
			c.expect("-32021", `"requiredCapabilities":{"extensions":{"`+tasksExtension+`":{}}}`)
		}
	})
}

func TestEarlierRevisionsHaveNoTasks(t *testing.T) {
	f := taskFixture(t)
	c := f.overStdio(november)
	c.send(initialize(november, withTasks))
	c.expect("!tasks")
	c.call("1", "failing_job")
	c.expect(`"isError":true`, "!taskId")
	c.request("1", getTask, `"taskId":"a"`)
	c.expect("-32601")
}

func TestOnlyASlowCallBecomesATask(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture, c *client) {
		const slow = `"name":"slow","arguments":{"grace":1}`
		c.request("1", "tools/call", slow)
		await(t, f.started)
		c.cancel("1")
		await(t, f.cancelled)

		id := c.startTask(slow)
		c.cancel("1") // which is not how a task is cancelled
		c.awaitTask(id, `"working"`)
		for range 2 {
			c.request("3", cancelTask, id)
			c.expect(`"resultType":"complete"`, "!taskId")
		}
		await(t, f.cancelled)
		c.awaitTask(id, `"cancelled"`, "!released")

		close(f.release)
		c.request("1", "tools/call", slow)
		c.expect("released", "!taskId")
	})
}

func TestTasksAskAndTakeAnswersOneByOne(t *testing.T) {
	inBubble(t, func(_ *testing.T, _ *fixture, c *client) {
		update := func(id, responses string) {
			c.request("3", updateTask, id+`,"inputResponses":{`+responses+`}`)
			c.expect(`"resultType":"complete"`, "!taskId")
		}
		id := c.startTask(`"name":"multi_input"`)
		c.awaitTask(id, `"input_required"`, `"user_name-1"`, `"confirm-1"`, "!requestState")
		update(id, `"user_name-1":`+nameAnswer+`,"other":1`)
		update(id, `"user_name-1":7`)
		c.awaitTask(id, `"input_required"`, `!"user_name-1"`, `"confirm-1"`)
		update(id, `"confirm-1":`+confirmed)
		c.awaitTask(id, `"completed"`, "Ada", "!inputRequests")

		id = c.startTask(`"name":"rounds"`)
		c.awaitTask(id, `"step1-1"`)
		update(id, `"step1-1":`+nameAnswer)
		c.awaitTask(id, `"step2-2"`)
		time.Sleep(askTimeout)
		c.awaitTask(id, `"failed"`, "not answered")

		c.call("1", "test_tool_with_task")
		c.expect(`"input_required"`, "!taskId")
		c.awaitTask(c.startTask(`"name":"test_tool_with_task","inputResponses":{"user_name":`+nameAnswer+`}`), `"completed"`, "Ada")
	})
}

func TestListenersHearOfTasksButNotOfTheirProgress(t *testing.T) {
	inBubble(t, func(_ *testing.T, _ *fixture, c *client) {
		c.awaitTask(c.startTask(`"name":"chatty"`), `"completed"`)
		id := c.startTask(`"name":"slow_compute","arguments":{"seconds":30}`)
		c.awaitTask(id, `"statusMessage":"Computing"`, `"pollIntervalMs":50,`)
		quoted := strings.TrimPrefix(id, `"taskId":`)
		c.request("9", "subscriptions/listen", `"notifications":{"taskIds":["other",`+quoted+`,`+quoted+`]}`)
		c.expect("acknowledged", `"taskIds":[`+quoted+`]`)
		c.expect(taskNotification, `subscriptionId":9`, `"working"`)
		c.expect(taskNotification, `"completed"`, "Computed", `"pollIntervalMs":2000,`)
		c.expectNothingElse()
	})
}

func TestTasksAreLimitedInNumberAndLife(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture, c *client) {
		f.tasks.limits.running = 1
		f.tasks.limits.kept = 2
		id := c.startTask(`"name":"slow"`)
		c.call("1", "failing_job")
		c.expect("-32603", "1 tasks are running")
		c.call("1", "slow_compute")
		c.expect("Computed", "!taskId")

		time.Sleep(f.limits.tasks.life)
		await(t, f.cancelled)
		c.awaitTask(id, `"failed"`, "stopped after 24h")
		c.awaitTask(c.startTask(`"name":"slow_compute"`), `"completed"`, `"ttlMs":600000`)
		c.call("1", "failing_job")
		c.expect("-32603", "2 tasks are kept")

		time.Sleep(f.limits.tasks.keep + time.Second)
		c.request("1", getTask, id)
		c.expect("-32602")
		c.startTask(`"name":"failing_job"`)
	})
}

func TestTheResultsOfTasksAreLimitedInSize(t *testing.T) {
	inBubble(t, func(_ *testing.T, f *fixture, c *client) {
		f.tasks.limits.bytes = 2000
		labelled := func(size int) string {
			return `"name":"slow_compute","arguments":{"label":"` + strings.Repeat("a", size) + `"}`
		}
		c.awaitTask(c.startTask(labelled(2000)), `"failed"`, "was dropped")
		c.awaitTask(c.startTask(labelled(1000)), `"completed"`)
		c.call("1", "failing_job")
		c.expect("-32603", "leaves no room")
		time.Sleep(f.limits.tasks.keep + time.Second)
		c.awaitTask(c.startTask(labelled(1500)), `"completed"`)
	})
}

func TestTasksEndWithTheServer(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture, c *client) {
		c.startTask(`"name":"slow"`)
		c.hangUp()
		err := await(t, c.exited)
		if err != nil || len(f.cancelled) != 1 {
			t.Errorf("the server stopped with %v and %d cancelled handlers; want 1", err, len(f.cancelled))
		}
	})
}

func TestATaskIsUnknownToOtherSubjects(t *testing.T) {
	f := taskFixture(t)
	defer f.tasks.close()
	as := func(subject, method, params string) (reply string) {
		c := f.newConn(context.WithValue(t.Context(), subjectKey{}, subject))
		defer c.close()
		request := parseFrame([]byte(frameOf("1", method, params, modernMeta(modern, withTasks))))
		c.accept(request).run(func(_ context.Context, out outgoing) {
			reply = string(out.data)
		})
		return reply
	}
	quoted := string(resultOf(as("ada", "tools/call", longCompute))["taskId"])
	for _, method := range []string{getTask, updateTask, cancelTask} {
		check(t, as("bob", method, `"taskId":`+quoted), "-32602", as("bob", method, `"taskId":"other"`))
	}
	check(t, as("ada", getTask, `"taskId":`+quoted), `"working"`)
}

func TestMcpNameMustBeTheTaskID(t *testing.T) {
	s := newFixture(t).listen(Access{})
	for _, method := range []string{getTask, updateTask, cancelTask} {
		body := frameOf("1", method, `"taskId":"a"`, modernMeta(modern, withTasks))
		for name, want := range map[string]string{"": "-32020", "b": "-32020", "a": "-32602", "=?base64?YQ==?=": "-32602"} {
			check(t, s.post(body, "Mcp-Protocol-Version: "+modern, "Mcp-Method: "+method, "Mcp-Name:"+name).text(), want)
		}
	}
}
