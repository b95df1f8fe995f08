package script

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/role/paging"
	"github.com/mcpconform/mcpconform/internal/script/mock"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// prelude holds the functions that any jq in a scenario may use.
var prelude = sync.OnceValue(func() *jq.Prelude {
	return jq.NewPrelude(framePrelude + taskPrelude + probePrelude + rolePrelude + filePrelude)
})

// framePrelude makes requests for send and http that are valid in the revision.
const framePrelude = `
def rpc($id; $method; $params): {jsonrpc: "2.0", id: $id, method: $method,
	params: (if $meta == {} then $params else $params | ._meta = $meta + (._meta // {}) end)};
def rpc($id; $method): rpc($id; $method; {});
def greeting: if $meta != {} then rpc("greeting"; "server/discover") else rpc("greeting"; "initialize";
	{protocolVersion: $server.revision, capabilities: {}, clientInfo: {name: "mcpconform", version: "1"}}) end;`

// ruleSlow is the rule for a call that outlasts the timeout.
const ruleSlow = "client.slow"

// presetVars are the jq variables that every scenario has.
func presetVars() jq.Vars {
	return jq.Vars{
		"WORK": nil, "DATA": nil, "n": 0, "last": nil, "server": nil, "meta": jsonval.Object{},
		"http": nil, "notifications": []any{}, "elapsed": nil, filesVariable: nil,
	}
}

// state is a scenario while it runs.
type state struct {
	ctx       context.Context
	scenario  *Scenario
	env       Env
	ts        *testscript.TestScript
	ending    func() // says that no more lines will run
	work      string
	step      step         // the one that is running
	repeating bool         // that is a collect or a poll, and $last belongs to it
	table     *tableRun    // nil outside a table
	exported  []string     // the variables that env has set
	mock      *mock.Server // nil unless the scenario has a use for one

	session    *session.Session
	inbox      inbox
	background map[string]*pending
	user       string                  // whose conversation those three belong to
	parked     map[string]conversation // those of the other users
	guard      guard

	hungUp          bool
	survivorsUnseen bool // hangup could not look for processes that outlived the server

	answers   map[string]client.Answer
	offers    []*offer
	questions questions

	dot            any
	bare           any // dot without the members that belong to the protocol
	sent, received *wire.Event
	repliedAt      time.Time // of the last reply; see client.Reply.At
	vars           jq.Vars
	detail         string        // more about the last result, for a check that fails on it
	missing        string        // what to say of a dot that is null because recv found nothing
	pager          *paging.Pager // nil until the first page is asked for
	isQuality      bool          // a failed check only means that the server lacks a quality
	masks          []golden.Mask
	rule           string // what a failed check is reported as

	prints, replies int // how many there have been

	outcome    Outcome
	reachedEnd bool // its last line has run
	stopped    bool
	finished   bool // it stopped because it had seen enough
}

func newState(ctx context.Context, sc *Scenario, env Env) *state {
	s := &state{ctx: ctx, scenario: sc, env: env, vars: presetVars(), rule: spec.RuleExpect, answers: map[string]client.Answer{}}
	s.vars["server"] = serverValue(env.Facts)
	s.vars[filesVariable] = sc.embeddedTexts()
	return s
}

// failure is the error for a server that did not do what a command requires.
type failure struct {
	rule      string // "" for the scenario's current rule
	message   string
	cause     string // set if other scenarios may meet the same fault
	detail    string
	pictures  []session.Picture
	unrelated bool // the last reply is no evidence for it
	silence   bool // it is that no reply came
	unwritten bool // it is that a golden does not exist
	reworded  bool // the message stands in for a plain comparison
	soft      bool // the lines after it still make sense
}

func (f *failure) Error() string { return f.message }

func failf(format string, args ...any) *failure {
	return &failure{message: fmt.Sprintf(format, args...)}
}

// skip is the error that ends a scenario that does not apply.
type skip string

func (s skip) Error() string { return string(s) }

// errJudged ends a scenario over something that the judge reports.
var errJudged = errors.New("reported by the judge")

func (s *state) execute(c *command, negated bool, args []string) {
	words := make([]word, len(args))
	for i, a := range args {
		words[i].text = a
	}
	in, err := c.bind(negated, words)
	if err == nil {
		in, _, err = s.step.row.fill(c, in)
	}
	switch {
	case err != nil:
	case s.session == nil && !c.offline:
		err = fmt.Errorf("%s needs a server, but no connect has run", c.name)
	case s.hungUp && !c.offline && !c.passive:
		err = fmt.Errorf("%s cannot reach a server after hangup; connect again first", c.name)
	case s.survivorsUnseen && strings.Contains(strings.Join(args, " "), "survivors"):
		err = skip("the lines before this one were checked, but processes that outlive a server are seen only on Linux and Windows, and only if it is a program of its own")
	default:
		received, replies := s.received, s.replies
		err = c.run(s, in)
		if s.received != nil && s.received != received && s.replies == replies && !c.offline {
			s.showValue(c.name, s.dot) // what came was no reply to a request of the client's own
		}
	}
	s.review(false)
	if f, ok := errors.AsType[*failure](err); ok && f.silence && slices.ContainsFunc(s.outcome.Findings, isGarbledReply) {
		err = errJudged // the reply came, and what is wrong with it is not the current rule
	}
	// A request that the mock could not answer is the cause of whatever the server made of that.
	if fault := s.mockFault(); fault != nil {
		if _, failed := errors.AsType[*failure](err); err == nil || failed {
			err = fault
		} else {
			s.record(fault)
		}
	}
	if err != nil {
		s.record(err)
	}
}

func (s *state) review(final bool) {
	if s.session == nil {
		return
	}
	for _, f := range s.session.Review(final) {
		s.add(f)
	}
}

func (s *state) add(f session.Finding) {
	f.Line = s.step.at.line
	if !f.Standing { // a faulty definition has nothing to do with the line that happened to read it
		f.Message = s.step.context() + f.Message
	}
	if s.session != nil && !s.inbox.released && (s.session.Died() || logMayExplain(f)) {
		f.Stderr = s.session.Server.Stderr()
	}
	s.outcome.Findings = append(s.outcome.Findings, f)
}

// logMayExplain reports whether a finding is about a hang or a failed call, whose cause a server tends to log.
func logMayExplain(f session.Finding) bool {
	_, unanswered := errors.AsType[*client.NoReply](f.Err)
	if unanswered || f.Rule.ID == ruleSlow {
		return true
	}
	if f.Received == nil {
		return false
	}
	isCall := f.Sent != nil && jsonval.String(f.Sent.Value, "method") == "tools/call"
	return f.Received.Code >= http.StatusInternalServerError || slices.ContainsFunc(f.Received.Messages(), func(m wire.Message) bool {
		failedTask := jsonval.Get(m["result"], "status") == "failed" || jsonval.Get(m["result"], "result", "isError") == true
		return m.Code() == spec.CodeInternal || isCall && (m.Failed() || failedTask || jsonval.Get(m["result"], "isError") == true)
	})
}

// record notes why a command did not succeed, and whether the scenario goes on.
func (s *state) record(err error) {
	s.stopped = true
	s.finished = errors.Is(err, errFinished)
	if s.finished || errors.Is(err, errCasesFailed) {
		return
	}
	if reason, ok := errors.AsType[skip](err); ok {
		s.outcome.Skip = string(reason)
		return
	}
	if f, ok := errors.AsType[*failure](err); ok && s.ctx.Err() == nil {
		s.recordFailure(f)
		s.leaveCase(f)
		return
	}
	_, unanswered := errors.AsType[*client.NoReply](err)
	s.outcome.Stalled = unanswered
	reported := slices.ContainsFunc(s.outcome.Findings, func(f session.Finding) bool {
		return f.Rule.Level.Fails() && (unanswered || errors.Is(err, errJudged)) || f.Err != nil && errors.Is(err, f.Err)
	})
	if !reported {
		if s.ctx.Err() != nil {
			err = context.Cause(s.ctx)
		}
		f := session.Trouble(s.scenario.library.Rules, err)
		f.Cause = f.Message
		if unreadable, ok := errors.AsType[*unreadableReply](err); ok {
			f.Sent, f.Detail = s.sent, unreadable.text
		}
		s.add(f)
	}
}

func (s *state) recordFailure(f *failure) {
	id := f.rule
	if id == "" {
		id = s.rule
	}
	rule := s.scenario.library.Rules.Rule(id)
	if id == spec.RuleExpect && s.env.Subject != nil {
		s.recordRoleFailure(f)
		return
	}
	if !rule.BindsServer(s.env.Facts.Revision, s.env.Facts.Transport, s.env.Facts.Capabilities) {
		s.stopped = !f.soft
		if s.stopped {
			s.outcome.Skip = fmt.Sprintf("cannot go on, although %s does not hold here: %s", id, f.message)
		}
		return
	}
	s.stopped = !f.soft || rule.Level.Fails()
	finding := session.Finding{Finding: judge.Finding{Rule: rule, Message: f.message, Cause: s.scenario.Name}, Detail: f.detail, Pictures: f.pictures, Reworded: f.reworded, Unwritten: f.unwritten}
	if f.cause != "" {
		finding.Cause = f.cause
	} else if s.step.row != nil {
		finding.Cause += " " + s.step.row.String() // so that each case is reported, with its own request and reply
	}
	if !f.unrelated {
		finding.Sent, finding.Received = s.sent, s.received
	}
	seen := slices.ContainsFunc(s.outcome.Findings, func(other session.Finding) bool {
		return other.Rule.ID == id && other.Received != nil && other.Received == finding.Received
	})
	if seen && (s.step.row == nil || rule.Level != spec.Expect) {
		return
	}
	if id == spec.RuleGolden {
		finding.Source = s.received
	}
	if s.session != nil {
		finding = s.session.Attribute(finding)
		finding.Events = s.session.Around(finding.Finding)
		if f.silence {
			finding.Stderr = s.session.Server.Stderr()
		}
	}
	s.add(finding)
}

// blame turns a missing reply that the judge excuses, because the request was
// hand-made, into a failure of the current rule.
func blame(err error, what string) error {
	if nr, ok := errors.AsType[*client.NoReply](err); ok {
		return &failure{message: what + ": " + nr.Reason, silence: true}
	}
	return err
}

func (s *state) compile(src string) (*jq.Program, error) { return prelude().Compile(src, s.vars) }

// eval returns the one output of src for the current result. A program that
// fails at run time has met data of a shape that it does not expect, so that is
// the server's failure.
func (s *state) eval(src string) (any, error) { return s.evalOn(src, s.dot) }

func (s *state) evalOn(src string, input any) (any, error) {
	p, err := s.compile(src)
	if err != nil {
		return nil, err
	}
	v, err := p.One(s.ctx, input, s.vars)
	if err != nil {
		return nil, failf("jq %s: %v", oneLine(src), err)
	}
	return v, nil
}

func (s *state) evalAll(src string) ([]any, error) {
	p, err := s.compile(src)
	if err != nil {
		return nil, err
	}
	outputs, err := p.All(s.ctx, s.dot, s.vars)
	if err != nil {
		return nil, failf("jq %s: %v", oneLine(src), err)
	}
	return outputs, nil
}

// evalArg evaluates an optional argument, which is null when absent.
func (s *state) evalArg(in invocation, name string) (any, error) {
	if !in.has(name) {
		return nil, nil
	}
	return s.eval(in.get(name))
}

func (s *state) setResult(v any) {
	s.dot, s.bare = v, v
	s.detail = ""
	s.missing = ""
}

// noteReply makes a reply the evidence for the next checks.
func (s *state) noteReply(r *client.Reply) {
	s.sent, s.received = r.Sent, r.Received
	s.showReply(r)
	notifications := make([]any, len(r.Notifications))
	for i, m := range r.Notifications {
		notifications[i] = jsonval.Object(m)
	}
	s.vars["notifications"], s.vars["http"] = notifications, statusValue(r.Status)
	s.repliedAt = r.At
	s.vars["elapsed"] = int(r.At.Sub(r.Sent.Time).Milliseconds())
}

func statusValue(status *wire.Event) any {
	if status == nil {
		return nil
	}
	return jsonval.Object{"status": status.Code, "headers": headerValue(status.Header)}
}

func headerValue(h http.Header) jsonval.Object {
	obj := jsonval.Object{}
	for name, values := range h {
		obj[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return obj
}
