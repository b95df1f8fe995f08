package script

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func connectCommand() *command {
	return &command{
		name: "connect", params: []param{optional("-raw", toggle), optional("-alone", toggle), optional("-wipe", toggle), optional("-env", program), optional("-as", plain)}, offline: true,
		doc: "Start or reach the server, and open a conversation. `.` becomes the server's first response. A second `connect` starts afresh. " +
			"<br>`-env` is an object of variables to start the server with, beside [those of `env`](#a-fresh-server). The scenario is then skipped unless the runner starts the server. " +
			"<br>`-as` names one of the project's [identities](authorization.md#several-users). The server and the other users' conversations stay as they are, and `-as default` goes back to the run's own. " +
			"<br>`-raw` sends nothing, so that the scenario can write its own greeting. " +
			"<br>`-alone` gives a built-in scenario a server process of its own. Protocol scenarios that ask for one share it until something fails. " +
			"<br>`-wipe` empties `$WORK` and `$DATA` before the server starts. Like `-env`, it skips the scenario unless the runner starts the server.",
		lint: func(l *linter, in invocation) error {
			if l.connects > 0 && switchesUser(in) {
				return nil
			}
			l.connects++
			if l.table != nil {
				l.connects++ // it runs for each case
			}
			needsNew := in.has("-raw") || in.has("-env") || in.has("-wipe") || l.connects > 1
			l.scenario.Alone = l.scenario.Alone || needsNew || in.has("-alone")
			l.scenario.MayHarm = in.has("-alone") && !needsNew
			return nil
		},
		run: (*state).connect,
	}
}

// switchesUser reports whether a connect asks for nothing but another user.
func switchesUser(in invocation) bool { return in.has("-as") && !in.has("-env") && !in.has("-wipe") }

func (s *state) connect(in invocation) error {
	if s.session == nil || !switchesUser(in) {
		if err := s.reconnect(in); err != nil {
			return err
		}
	}
	if in.has("-as") {
		if err := s.become(in.get("-as")); err != nil {
			return err
		}
	}
	c := s.session.Client
	s.vars["meta"] = c.Meta()
	s.setResult(nil)
	c.SetAnswers(s.answers)
	if in.has("-raw") {
		return nil
	}
	isNew := s.session.Greeting == nil
	if isNew {
		greeting, err := s.greet()
		s.session.Greeting = greeting
		s.outcome.Unopened = err != nil && s.user == ""
		if err != nil {
			return err
		}
	}
	if s.scenario.listens && (isNew || !in.has("-as")) {
		c.Listen(s.ctx)
	}
	s.setResponse(s.session.Greeting)
	return nil
}

// reconnect ends all conversations, and gets one for the run's own user.
func (s *state) reconnect(in invocation) error {
	s.disconnect()
	env, err := s.serverEnv(in)
	if err != nil {
		return err
	}
	if in.has("-wipe") {
		if err := s.wipe(); err != nil {
			return err
		}
		env = append([]string{}, env...) // not nil, so that the server is a new one
	}
	s.session, err = s.env.Connect(s.ctx, s.work, s.scenario.Features, env)
	s.outcome.Unopened = err != nil
	if err != nil {
		return err
	}
	s.resume("", newConversation(s.session))
	s.hungUp = false
	s.survivorsUnseen = false
	return nil
}

func (s *state) wipe() error {
	if !s.env.Starts {
		return skip("the scenario needs a server with new folders, which takes -- COMMAND")
	}
	session.RemoveDir(session.DataDir(s.work))
	entries, err := os.ReadDir(s.work)
	for _, entry := range entries {
		session.RemoveDir(filepath.Join(s.work, entry.Name()))
	}
	return err
}

func (s *state) greet() (*client.Reply, error) {
	reply, err := s.session.Client.Open(s.ctx, s.session.Server.StartTimeout())
	rev := s.env.Facts.Revision
	if err != nil || rev.Modern() {
		return reply, err
	}
	if reply.Message.Failed() {
		return nil, errJudged
	}
	if agreed := spec.Revision(jsonval.String(reply.Message["result"], "protocolVersion")); agreed != rev && agreed.Known() {
		return nil, fmt.Errorf("the server agreed to %s before, but now chooses %s", rev, agreed)
	}
	return reply, nil
}

// replyTimeout is how long a reply may take. After connect -raw, the server may still be starting.
func (s *state) replyTimeout() time.Duration {
	if s.session.Greeting == nil && s.dot == nil {
		return max(s.env.Timeout, s.session.Server.StartTimeout())
	}
	return s.env.Timeout
}

// disconnect ends every user's conversation, and takes what the judge finds in the last frames.
func (s *state) disconnect() {
	if s.session == nil {
		return
	}
	s.park()
	// The run's own user, whose name is empty, comes last: giving that session back may stop the server.
	for _, user := range slices.Backward(slices.Sorted(maps.Keys(s.parked))) {
		s.resume(user, s.parked[user])
		for _, p := range s.background {
			if !p.cancelled {
				s.session.Client.Drop(s.ctx, p.call)
			}
		}
		s.inbox.released = true
		if user == "" {
			s.env.Release(s.ctx, s.session)
		} else {
			s.session.Client.Close(s.ctx)
		}
		s.review(true)
	}
	s.parked = nil
	s.session = nil
}

func aliveCommand() *command {
	return &command{
		name: "alive",
		doc:  "Require a result, not an error, for a harmless request. This shows that the server has survived, and has read all that was sent before.",
		run:  func(s *state, _ invocation) error { return s.alive() },
	}
}

func (s *state) alive() error {
	method := s.env.Facts.Revision.Probe()
	reply, err := s.probe(method)
	// Before the handshake a server may refuse everything, and one that refused the greeting has another fault.
	if err != nil || !reply.Message.Failed() || s.session.Greeting == nil || s.session.Greeting.Message.Failed() {
		return err
	}
	// A server that never serves the probe has another fault, so a list that it has served decides.
	lists := spec.Lists()
	i := slices.IndexFunc(lists, func(list spec.List) bool { return s.env.Facts.Lists[list.Member] != nil })
	if i < 0 && reply.Message.Code() == spec.CodeMethodNotFound {
		return nil
	}
	if i >= 0 {
		second, err := s.probe(lists[i].Method)
		if err != nil || !second.Message.Failed() {
			return err
		}
	}
	s.sent, s.received = reply.Sent, reply.Received
	return failf("the server no longer serves requests: %s got the error %s", method, jsonval.Show(reply.Message["error"]))
}

// probe makes a harmless request. Under a rule of the scenario's choosing, silence is that rule's failure.
func (s *state) probe(method string) (*client.Reply, error) {
	req := client.Request{Method: method, HandMade: s.rule != spec.RuleExpect}
	reply, err := s.session.Client.Do(s.ctx, req)
	if !req.HandMade {
		return reply, err
	}
	s.received = nil
	if nr, ok := errors.AsType[*client.NoReply](err); ok {
		s.received = nr.Status
	}
	return reply, blame(err, "the next request got no response")
}

func hangupCommand() *command {
	return &command{
		name: "hangup", params: []param{optional("-term", toggle), optional("-timeout", duration)},
		doc: "Close a stdio server's stdin and wait for it to end. `.` becomes `{exited, status, survivors}`; " +
			"the last names the processes that outlived it. On macOS, and for a server in the runner's own process, " +
			"those cannot be seen, so a later line that mentions `survivors` skips the scenario. " +
			"<br>`-term` sends SIGTERM to a server that has not ended in time, as clients do, and waits once more.",
		lint: func(l *linter, _ invocation) error {
			l.scenario.HangsUp = true
			return nil
		},
		run: func(s *state, in invocation) error {
			if s.env.Facts.Transport != spec.Stdio {
				return skip("hangup needs stdio")
			}
			exit := s.session.Server.HangUp(s.ctx, in.timeout(s.env.Timeout))
			if !exit.Exited && in.has("-term") {
				s.session.Server.Terminate()
				exit = s.session.Server.HangUp(s.ctx, in.timeout(s.env.Timeout))
			}
			survivors := []any{}
			for _, name := range slices.Sorted(slices.Values(exit.Survivors)) {
				survivors = append(survivors, name)
			}
			s.hungUp = true
			s.survivorsUnseen = exit.Unseen
			s.session.Greeting = nil
			s.sent, s.received = nil, nil
			s.setResult(jsonval.Object{"exited": exit.Exited, "status": exit.Status, "survivors": survivors})
			return s.ctx.Err()
		},
	}
}
