package script

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/text/suggest"
)

// pending is a request or a tool call that has been sent.
type pending struct {
	call *client.Call
	tool string // "" for a plain request
	args any
	play *play      // set if it is an operation of a role
	in   invocation // of the command that sent it

	cancelled bool // it is kept only so that its task can be watched
}

func (l *linter) startBackground(in invocation) error {
	if in.has("-bg") {
		l.noteBackground(in.get("-bg"))
	}
	return nil
}

func (l *linter) noteBackground(name string) {
	if !slices.Contains(l.background, name) {
		l.background = append(l.background, name)
	}
}

func (l *linter) endBackground(in invocation) error {
	if name := in.get("NAME"); !slices.Contains(l.background, name) {
		return fmt.Errorf("no earlier request or call has -bg %s%s", name, suggest.Hint(name, l.background))
	}
	return nil
}

// start waits for p, unless it was sent with -bg.
func (s *state) start(in invocation, p *pending) error {
	if !in.has("-bg") {
		return s.finish(p, in)
	}
	return s.hold(in.get("-bg"), in, p)
}

func (s *state) hold(name string, in invocation, p *pending) error {
	if s.background[name].isOpen() {
		return fmt.Errorf("-bg %s is still open; await or cancel it first", name)
	}
	p.in, s.background[name] = in, p
	return nil
}

func (p *pending) isOpen() bool { return p != nil && !p.cancelled }

func (s *state) finish(p *pending, in invocation) error {
	if p.play != nil {
		return s.finishPlay(p.play, in)
	}
	if p.tool != "" {
		return s.finishCall(p, in)
	}
	return s.finishRequest(p, in)
}

func (s *state) takeBackground(in invocation) (*pending, error) {
	name := in.get("NAME")
	p := s.background[name]
	if !p.isOpen() {
		return nil, fmt.Errorf("-bg %s is not open", name)
	}
	delete(s.background, name)
	return p, nil
}

func awaitCommand() *command {
	return &command{
		name: "await", params: []param{optional("-any", toggle), optional("-slow", toggle), optional("-timeout", duration), arg("NAME", label)},
		doc: "Wait for the request or call that was sent with `-bg NAME`, and set `.` as that command would have. " +
			"<br>`-slow` skips the scenario if a `call` has become a task that outlasts the timeout. " +
			"<br>For a `play`, `-timeout` is how long to wait for the next result.",
		negated: "it must fail", passive: true,
		lint: (*linter).endBackground,
		run: func(s *state, in invocation) error {
			p, err := s.takeBackground(in)
			if err != nil {
				return err
			}
			maps.Copy(p.in.values, in.values)
			p.in.negated = p.in.negated || in.negated
			if in.has("-slow") && p.tool != "" {
				err = s.skipIfTaskIsSlow(p.call, p.in.timeout(s.env.Timeout))
				if err != nil {
					return err
				}
			}
			return s.finish(p, p.in)
		},
	}
}

// skipIfTaskIsSlow waits for a call to end. Tasks are made for long work, so the protocol sets them no deadline.
func (s *state) skipIfTaskIsSlow(call *client.Call, timeout time.Duration) error {
	c := s.session.Client
	_, err := c.PeekFinal(s.ctx, call, timeout)
	switch {
	case err == nil:
		return nil
	case client.TimedOut(err) && call.Task() != nil:
		c.Drop(s.ctx, call)
		return skip(fmt.Sprintf("the task takes longer than %v; --timeout gives it more time", timeout))
	}
	return c.Abandon(call, err)
}

func cancelCommand() *command {
	return &command{
		name: "cancel", params: []param{arg("NAME", label)},
		doc: "Cancel what was sent with `-bg NAME`, as the transport and revision prescribe. `recv` sees a reply that comes all the same. " +
			"A call that has become a task is cancelled with `tasks/cancel`, and one that may yet become one gets its first second to do so.",
		lint: (*linter).endBackground,
		run: func(s *state, in invocation) error {
			p, err := s.takeBackground(in)
			if err != nil {
				return err
			}
			s.sent, s.received = p.call.Sent, nil
			err = s.session.Client.Cancel(s.ctx, p.call)
			if p.call.Task() == nil {
				s.inbox.expect(p.call.Sent)
			}
			p.cancelled = true
			s.background[in.get("NAME")] = p
			return err
		},
	}
}

func answerCommand() *command {
	return &command{
		name: "answer", params: []param{optional("-maybe", toggle), oneOf("KIND", "sampling", "elicitation", "roots"), arg("JQ", program)}, offline: true,
		doc: "From here on, answer the server's `sampling`, `elicitation` or `roots` requests with the output of JQ, whose input is the request's params. " +
			"The runner declares that capability. It works in both eras. " +
			"<br>`-maybe` says that the server need not ask. Without it, an answer that is never used draws a [warning](#lines-that-may-check-nothing).",
		lint: func(l *linter, in invocation) error {
			sc := l.scenario
			sc.Features = slices.Compact(slices.Sorted(slices.Values(append(sc.Features, in.get("KIND")))))
			sc.listens = true
			return nil
		},
		run: func(s *state, in invocation) error {
			program, err := s.compile(in.get("JQ"))
			if err != nil {
				return err
			}
			ctx, vars := s.ctx, maps.Clone(s.vars) // the answer runs beside the scenario
			offer := s.offer(in)
			s.answers[in.get("KIND")] = func(params any) (any, error) {
				offer.used.Store(true)
				s.questions.note(in.get("KIND"), params)
				result, err := program.One(ctx, params, vars)
				if err == nil && result == nil {
					err = errors.New("the scenario's answer is null")
				}
				return result, err
			}
			if s.session != nil {
				s.session.Client.SetAnswers(s.answers)
			}
			return nil
		},
	}
}
