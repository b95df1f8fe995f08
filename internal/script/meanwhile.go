package script

import (
	"fmt"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func meanwhileCommand() *command {
	return &command{
		name: "meanwhile", params: []param{optional("-timeout", duration), arg("NAME", label)},
		doc: "Send a harmless request while what was sent with `-bg NAME` may still be open. `.` becomes `{open, answered}`: " +
			"whether NAME had no reply yet or is a task that has not ended, and whether the request got one within the timeout.",
		lint: (*linter).endBackground,
		run: func(s *state, in invocation) error {
			p := s.background[in.get("NAME")]
			if !p.isOpen() {
				return fmt.Errorf("-bg %s is not open", in.get("NAME"))
			}
			c := s.session.Client
			_, err := c.Peek(s.ctx, p.call, time.Millisecond)
			open := client.TimedOut(err)
			probe := c.Start(client.Request{Method: s.env.Facts.Revision.Probe()})
			_, err = c.Peek(s.ctx, probe, in.timeout(s.env.Timeout))
			answered := err == nil
			task := p.call.Task()
			if task != nil && answered {
				pollErr := task.Poll(s.ctx, time.Now())
				if pollErr != nil {
					return pollErr
				}
			}
			s.setResult(jsonval.Object{"open": open || task != nil && !task.Ended(), "answered": answered})
			s.sent, s.received = p.call.Sent, nil
			switch {
			case client.TimedOut(err):
				// Nothing is sent, since a server that is stuck might not take that either.
				c.Withdraw(probe)
			case err != nil:
				return c.Abandon(probe, err)
			}
			return nil
		},
	}
}

func pauseCommand() *command {
	return &command{
		name: "pause", params: []param{arg("DURATION", duration)}, passive: true,
		doc: "Wait for that long. `.` becomes the array of the messages that the server sent meanwhile.",
		run: func(s *state, in invocation) error {
			log := s.session.Client.Conn().Log()
			from := log.Len()
			length, _ := time.ParseDuration(in.get("DURATION")) // checked by the lint
			select {
			case <-time.After(length):
			case <-s.ctx.Done():
				return s.ctx.Err()
			}
			messages := []any{}
			events, _ := log.Since(from)
			for _, e := range events {
				if e.Kind != wire.Received {
					continue
				}
				for _, m := range e.Messages() {
					messages = append(messages, jsonval.Object(m))
					s.received = e
				}
			}
			s.setResult(messages)
			return nil
		},
	}
}
