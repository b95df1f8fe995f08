package script

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// taskPrelude holds the functions about tasks:
//   - has_ended holds for a task whose status is final.
//   - with_tasks and without_tasks make params declare the extension, or not.
//   - names_tasks holds for a response that refuses a request for want of the extension.
//   - needs_more holds for one that does so for want of another capability.
//   - refers_to_tasks holds for one whose tool reports, in words, an error about tasks.
const taskPrelude = `
def has_ended: .status | IN("completed", "failed", "cancelled");
def names_tasks: [.error.code?, (.error.data?.requiredCapabilities?.extensions? | has("` + spec.ExtensionTasks + `"))?] == [-32021, true];
def needs_more: [.error.code?] == [-32021] and ([.error.data?.requiredCapabilities? | objects | keys[]] - ["extensions"]) != [];
def refers_to_tasks: .result.isError? == true and any(.result.content?[]?.text? | strings; test("\\btask"; "i"));
def without_tasks: ._meta = $meta + (._meta // {});
def with_tasks: without_tasks | ._meta["` + spec.MetaCapabilities + `"].extensions["` + spec.ExtensionTasks + `"] = {};`

// A server that is made to be tested has these tools. The first has a name that any server might
// use, so it is called only if the second is there too.
const (
	slowFixture   = "slow_compute"
	markOfFixture = "protocol_error_job"
	// fixtureSeconds keeps it from being answered at once.
	fixtureSeconds = 1
)

func taskCommand() *command {
	return &command{
		name: "task",
		params: []param{
			optional("-maybe", toggle), optional("-new", toggle), optional("-answer", toggle), optional("-until", program), optional("-timeout", duration), arg("NAME", label),
		},
		doc: "Look at the [task](scenario-recipes.md#test-a-task) that the call with `-bg NAME` has become, also after `cancel`. `.` becomes what `tasks/get` gives. " +
			"It fails if the call got a plain reply, and skips the scenario if the server has no tasks in this revision. " +
			"<br>`-until` polls until a condition holds, as often as the server suggests. It fails after the timeout, or if the task ends first. " +
			"<br>`-answer` first sends the scenario's `answer` to each question that the last look showed. " +
			"<br>`-maybe` gives null if the call has not become a task within its first second. " +
			"<br>`-new` starts NAME itself, with the first tool that [`--call`](running.md#calling-tools) allows and that makes a task, and skips the scenario if none does. `.call` has its name and arguments.",
		lint: func(l *linter, in invocation) error {
			if in.has("-new") {
				l.noteBackground(in.get("NAME"))
				l.scenario.Lists = append(l.scenario.Lists, "tools")
			}
			return l.endBackground(in)
		},
		run: (*state).task,
	}
}

func (s *state) task(in invocation) error {
	if in.has("-new") {
		err := s.startAnyTask(in)
		if err != nil {
			return err
		}
	}
	p := s.background[in.get("NAME")]
	if p == nil {
		return fmt.Errorf("-bg %s is not open", in.get("NAME"))
	}
	task, err := s.taskOf(p, in)
	if task == nil {
		return err
	}
	if in.has("-answer") {
		whyNot, err := task.Answer(s.ctx)
		if err != nil {
			return err
		}
		if whyNot != "" {
			return s.failUnlessJudged(task.Last, "the task %s", whyNot)
		}
	}
	err = s.watchTask(task, in)
	if err == nil && in.has("-new") {
		s.dot = client.With(jsonval.Map(s.dot), "call", p.call.Params)
	}
	return err
}

// taskOf returns nil if there is no task to look at.
func (s *state) taskOf(p *pending, in invocation) (*client.Task, error) {
	c, facts := s.session.Client, s.env.Facts
	task := p.call.Task()
	if task == nil && !p.cancelled {
		task = c.TaskOf(s.ctx, p.call)
	}
	switch {
	case task != nil:
		return task, nil
	case in.has("-maybe"):
		s.setResult(nil)
		return nil, nil
	case !facts.Declares(spec.ExtensionTasks) && jsonval.Get(p.call.Params, "task") == nil:
		return nil, skip("the server does not declare " + spec.ExtensionTasks)
	case p.cancelled:
		return nil, failf("the call was cancelled before it had become a task")
	}
	task, reply, err := c.PeekTask(s.ctx, p.call, in.timeout(s.env.Timeout))
	if err != nil {
		return nil, c.Abandon(p.call, err)
	}
	if task == nil {
		return nil, s.failUnlessJudged(reply, "the call got a plain reply; want a task")
	}
	return task, nil
}

// watchTask looks at once, since the scenario has asked, and from then on at the server's pace.
func (s *state) watchTask(task *client.Task, in invocation) error {
	timeout := in.timeout(s.env.Timeout)
	next := time.Now()
	deadline := next.Add(timeout)
	for ; ; next = deadline {
		err := task.Poll(s.ctx, next)
		if err != nil {
			return err
		}
		if task.Lost() {
			return s.failUnlessJudged(task.Last, "the task %s", task.WhyLost())
		}
		if task.Last.Message.Failed() {
			continue
		}
		s.noteReply(task.Last)
		s.dot, s.bare = task.State, bareTask(task.State)
		if !in.has("-until") {
			return nil
		}
		done, err := s.holds(in.get("-until"))
		switch {
		case done || err != nil:
			return err
		case task.Ended():
			return s.failUnlessJudged(task.Last, "the task has ended as %s, and %s is still false", task.Status(), in.get("-until"))
		case time.Now().After(deadline):
			return s.failUnlessJudged(task.Last, "after %v the task has the status %s, and %s is still false", timeout, task.Status(), in.get("-until"))
		}
	}
}

// bareTask leaves out what differs from run to run, so that a golden can hold the rest.
func bareTask(state jsonval.Object) jsonval.Object {
	bare := bareResult(state)
	for _, key := range []string{"taskId", "createdAt", "lastUpdatedAt", "pollIntervalMs", "pollInterval", "ttl"} {
		delete(bare, key)
	}
	result, has := bare["result"].(jsonval.Object)
	if has {
		bare["result"] = bareResult(result)
	}
	return bare
}

// startAnyTask calls tools until one makes a task, and holds that.
func (s *state) startAnyTask(in invocation) error {
	c, facts := s.session.Client, s.env.Facts
	if !facts.Declares(spec.ExtensionTasks) {
		return skip("the server does not declare " + spec.ExtensionTasks)
	}
	candidates := taskCandidates(facts)
	if len(candidates) == 0 {
		return skip("no tool may be called; see --call and --call-read-only")
	}
	for _, candidate := range candidates {
		name := jsonval.String(candidate.Tool, "name")
		req := facts.ToolCall(name, candidate.Valid, nil)
		req.Obliging = true
		call := c.Start(req)
		task, _, err := c.PeekTask(s.ctx, call, in.timeout(s.env.Timeout))
		switch {
		case task != nil:
			return s.hold(in.get("NAME"), invocation{values: map[string][]word{}}, &pending{call: call, tool: name, args: candidate.Valid})
		case client.TimedOut(err):
			c.Drop(s.ctx, call) // a slow tool is not what this is about
		case err != nil:
			return c.Abandon(call, err)
		}
	}
	return skip("none of the tools that may be called made a task; see --call")
}

// taskCandidates puts first the tools that are known to make tasks. Some servers still mark them as 2025-11-25 did.
func taskCandidates(facts *session.Facts) []session.Allowed {
	rank := func(a session.Allowed) int {
		return -slices.Index([]string{"optional", "required"}, jsonval.String(a.Tool, "execution", "taskSupport"))
	}
	candidates := slices.SortedStableFunc(slices.Values(facts.Allowed), func(a, b session.Allowed) int { return cmp.Compare(rank(a), rank(b)) })
	if facts.Tools[slowFixture] == nil || facts.Tools[markOfFixture] == nil {
		return candidates
	}
	fixture := session.Allowed{Tool: facts.Tools[slowFixture]}
	fixture.Valid = jsonval.Object{"seconds": fixtureSeconds}
	return slices.Insert(candidates, 0, fixture)
}

// failUnlessJudged returns a failure over a reply, unless the judge has found the rule that the task breaks.
func (s *state) failUnlessJudged(reply *client.Reply, format string, args ...any) error {
	s.noteReply(reply)
	s.review(false)
	judged := slices.ContainsFunc(s.outcome.Findings, func(f session.Finding) bool {
		aboutTask := f.Rule.Extension == spec.ExtensionTasks || f.Sent != nil && spec.IsTaskMethod(jsonval.String(f.Sent.Value, "method"))
		return f.Rule.Level.Fails() && (f.Received == reply.Received || aboutTask)
	})
	if judged {
		return errJudged
	}
	return failf(format, args...)
}
