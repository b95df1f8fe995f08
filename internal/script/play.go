package script

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/suggest"
)

func playCommand() *command {
	return &command{
		name: "play",
		params: []param{
			optional("-op", plain), optional("-if", program), optional("-want", count), optional("-until", program), optional("-once", toggle),
			optional("-any", toggle), optional("-setup", toggle), optional("-each", toggle), optional("-together", toggle),
			optional("-meta", program), optional("-bg", label), optional("-timeout", duration), arg("JQ", program),
		},
		doc: "Carry out the operation that the scenario's first `role:` need names, with the object that JQ gives as its variables. " +
			"A search or a command in the background is read to its end. `.` becomes [what was observed](roles/README.md#writing-scenarios-for-a-role). " +
			"<br>`-op` names another operation of the same role. " +
			"<br>`-if` does nothing, and leaves `.` as it is, unless a condition holds. " +
			"<br>`-want` is how many results to wait for, if the server does not say when it has ended. " +
			"<br>`-until` stops reading as soon as a condition holds. A ranking query is repeated until then, or until the timeout. " +
			"<br>`-timeout` is how long to wait for the next result. A reply may take that long, or the run's `--timeout` if that is longer. " +
			"<br>`-once` does not read on. " +
			"<br>`-any` also accepts a call that fails, or that the tool's schema does not allow. " +
			"<br>`-setup` is for a call that only prepares the check. If it fails, the scenario is skipped, and a note says so. " +
			"<br>`-each` plays once for each output of JQ, and `-together` does that all at once. `.` becomes an array.",
		lint: func(l *linter, in invocation) error {
			if err := l.needsRole("play"); err != nil {
				return err
			}
			if in.has("-bg") && (in.has("-each") || in.has("-together")) {
				return errors.New("-bg goes with neither -each nor -together")
			}
			if in.has("-setup") && in.has("-any") {
				return errors.New("-setup does not go with -any")
			}
			if in.has("-op") {
				name, _, _ := strings.Cut(l.scenario.Subjects[len(l.scenario.Subjects)-1], ".")
				if err := role.CheckName(name + "." + in.get("-op")); err != nil {
					return err
				}
			}
			return l.startBackground(in)
		},
		run: (*state).play,
	}
}

// play is an operation whose call has been sent.
type play struct {
	op   *role.Operation
	vars jq.Vars
	call *client.Call // nil if the tool's schema does not allow it
	why  string       // in that case
}

// operation returns a bound operation by its full name, or skips the scenario.
func (s *state) operation(name string) (*role.Operation, error) {
	found, whyNone := s.env.Facts.Roles.Find(name)
	if len(found) == 0 {
		return nil, skip(whyNone)
	}
	return found[0], nil
}

func (s *state) play(in invocation) (err error) {
	if in.has("-if") {
		if holds, err := s.holds(in.get("-if")); !holds {
			return err
		}
	}
	op := s.env.Subject
	if in.has("-op") {
		op, err = s.operation(op.Role() + "." + in.get("-op"))
		if err != nil {
			return err
		}
	}
	if in.has("-each") || in.has("-together") {
		return s.playEach(op, in)
	}
	value, err := s.eval(in.get("JQ"))
	if err != nil {
		return err
	}
	p, err := s.startPlay(op, value, in)
	if err != nil {
		return err
	}
	if p.call == nil {
		return s.finishPlay(p, in)
	}
	return s.start(in, &pending{call: p.call, play: p})
}

func (s *state) playEach(op *role.Operation, in invocation) error {
	all, err := s.evalAll(in.get("JQ"))
	if err != nil {
		return err
	}
	if len(all) == 0 {
		return fmt.Errorf("jq %s has no output, so nothing would be called", in.get("JQ"))
	}
	atOnce := 1
	if in.has("-together") {
		atOnce = maxBurst
	}
	var results []any
	for burst := range slices.Chunk(all, atOnce) {
		plays := make([]*play, len(burst))
		for i, value := range burst {
			plays[i], err = s.startPlay(op, value, in)
			if err != nil {
				return err
			}
		}
		for _, p := range plays {
			if err := s.finishPlay(p, in); err != nil {
				return err
			}
			results = append(results, s.dot)
		}
	}
	s.setResult(results)
	if len(all) > 1 {
		s.sent, s.received = nil, nil
	}
	return nil
}

func (s *state) startPlay(op *role.Operation, value any, in invocation) (*play, error) {
	given, isObject := value.(jsonval.Object)
	if !isObject {
		return nil, fmt.Errorf("jq %s gave %s; want an object of variables", in.get("JQ"), jsonval.Show(value))
	}
	for name := range given {
		if !slices.Contains(role.Variables(), name) {
			return nil, fmt.Errorf("no role has the variable %s%s", name, suggest.Hint(name, role.Variables()))
		}
	}
	meta, err := s.evalArg(in, "-meta")
	if err != nil {
		return nil, err
	}
	p := &play{op: op, vars: s.withFolders(given)}
	args, err := op.Arguments(s.ctx, p.vars)
	switch {
	case role.IsUnfit(err) && in.has("-any") && !in.has("-bg"):
		p.why = err.Error()
	case err != nil:
		return nil, skipIfUnfit(err)
	default:
		p.call = s.session.Client.Start(s.env.Facts.ToolCall(op.Tool, args, meta))
	}
	return p, nil
}

func skipIfUnfit(err error) error {
	if role.IsUnfit(err) {
		return skip(err.Error())
	}
	return err
}

func (s *state) withFolders(given map[string]any) jq.Vars {
	vars := jq.Vars{"WORK": s.work, "DATA": session.DataDir(s.work)}
	maps.Copy(vars, given)
	return vars
}

func (s *state) finishPlay(p *play, in invocation) error {
	for w := s.newWaiter(in); ; {
		observed, err := s.observe(p, in)
		if err != nil {
			return skipIfUnfit(err)
		}
		s.setResult(observed.Value())
		// A store may take a moment to make a new document findable.
		if !in.has("-until") || p.op.Name() != "ranking.query" || p.call == nil {
			return nil
		}
		if done, err := s.holds(in.get("-until")); done || err != nil || !w.pause() {
			return err
		}
		p.call, err = s.startOperation(p.op, p.vars)
		if err != nil {
			return err
		}
	}
}

func (s *state) observe(p *play, in invocation) (*role.Observation, error) {
	if p.call == nil {
		refusal := reply.New(jsonval.Object{"isError": true, "text": p.why})
		return p.op.Observe(s.ctx, p.vars, refusal, time.Now(), 0)
	}
	s.setResult(nil) // a failure from here on has nothing to do with an earlier reply
	timeout := in.timeout(s.env.Timeout)
	// A short -timeout only ends the wait for more results; it does not hurry the server's replies.
	forReply := max(timeout, s.env.Timeout)
	first, err := s.awaitOperation(p.op, p.call, forReply+p.op.Wait(p.vars))
	if err != nil {
		return nil, err
	}
	if first.Failed && in.has("-setup") {
		s.env.Note(p.op.Tool + " refused what some scenarios need to begin, so they were skipped; --verbose shows its replies")
		return nil, skip(fmt.Sprintf("%s refused what the scenario needs to begin: %s", p.op.Tool, jsonval.Show(first.Text)))
	}
	if first.Failed && !in.has("-any") {
		return nil, failf("%s failed: %s", p.op.Tool, jsonval.Show(first.Text))
	}
	began := p.call.Sent.Time
	observed, err := p.op.Observe(s.ctx, p.vars, first, began, s.repliedAt.Sub(began))
	if err != nil || in.has("-once") {
		return observed, err
	}
	goal := role.Goal{Timeout: timeout}
	goal.Want, _ = strconv.Atoi(in.get("-want")) // absent, or checked by the lint
	if in.has("-until") {
		goal.Until = func() (bool, error) {
			s.setResult(observed.Value())
			return s.holds(in.get("-until"))
		}
	}
	readOn := func(op *role.Operation, vars jq.Vars) (*reply.Reply, error) {
		return s.callOperationWithin(op, vars, forReply)
	}
	err = observed.Follow(s.ctx, readOn, goal)
	s.sent = p.call.Sent // beside the last reply, it shows best what was asked
	return observed, err
}

func (s *state) startOperation(op *role.Operation, vars jq.Vars) (*client.Call, error) {
	args, err := op.Arguments(s.ctx, s.withFolders(vars))
	if err != nil {
		return nil, err
	}
	return s.session.Client.Start(s.env.Facts.ToolCall(op.Tool, args, nil)), nil
}

func (s *state) callOperation(op *role.Operation, vars jq.Vars) (*reply.Reply, error) {
	return s.callOperationWithin(op, vars, s.env.Timeout)
}

func (s *state) callOperationWithin(op *role.Operation, vars jq.Vars, timeout time.Duration) (*reply.Reply, error) {
	call, err := s.startOperation(op, vars)
	if err != nil {
		return nil, err
	}
	return s.awaitOperation(op, call, timeout+op.Wait(vars))
}

// awaitOperation cancels a call that takes too long. The protocol sets no deadline,
// so that silence is the tool's fault, and the judge must not report it as well.
func (s *state) awaitOperation(op *role.Operation, call *client.Call, timeout time.Duration) (*reply.Reply, error) {
	c := s.session.Client
	response, err := c.PeekFinal(s.ctx, call, timeout)
	if client.TimedOut(err) {
		s.sent, s.received = call.Sent, nil
		c.Drop(s.ctx, call)
		return nil, &failure{message: fmt.Sprintf("%s gave no reply within %v", op.Tool, timeout), silence: true}
	}
	if err != nil {
		return nil, c.Abandon(call, err)
	}
	s.noteReply(response)
	if response.NeedsInput() {
		c.Drop(s.ctx, call)
		return nil, skip(op.Tool + " asks the user for input, which the scenario cannot give")
	}
	if response.Unfinished != "" {
		return nil, s.failUnlessJudged(response, "the task of %s %s", op.Tool, response.Unfinished)
	}
	return reply.New(toolResult(response)), nil
}
