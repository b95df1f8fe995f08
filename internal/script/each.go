package script

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxBurst bounds the requests that request -each has open at once.
const maxBurst = 16

func (s *state) requestEach(in invocation) error {
	all, err := s.evalAll(in.get("JQ"))
	if err != nil {
		return err
	}
	size := maxBurst
	if in.has("-slow") {
		size = 1
	}
	responses, bare := []any{}, []any{}
	for burst := range slices.Chunk(all, size) {
		calls := make([]*client.Call, len(burst))
		for i, params := range burst {
			calls[i] = s.session.Client.Start(client.Request{Method: in.get("METHOD"), Params: params, Obliging: true})
		}
		for _, call := range calls {
			response, err := s.awaitFinal(call, in)
			if err != nil {
				return err
			}
			responses = append(responses, client.With(response, "params", call.Params))
			bare = append(bare, client.With(bareResponse(response), "params", call.Params))
		}
	}
	s.dot, s.bare = responses, bare
	if len(all) != 1 {
		s.sent, s.received = nil, nil
	}
	return nil
}

func (s *state) callEach(in invocation) error {
	all, err := s.evalAll(in.get("JQ"))
	if err != nil {
		return err
	}
	if len(all) == 0 {
		return failf("jq %s has no output, so nothing would be called", in.get("JQ"))
	}
	meta, err := s.evalArg(in, "-meta")
	if err != nil {
		return err
	}
	var results, bare []any
	for _, args := range all {
		p, err := s.sendCall(in.get("TOOL"), args, meta)
		if err != nil {
			return err
		}
		if err := s.finishCall(p, in); err != nil {
			return err
		}
		results, bare = append(results, s.dot), append(bare, s.bare)
	}
	s.dot, s.bare = results, bare
	if len(all) > 1 {
		s.sent, s.received = nil, nil
	}
	return nil
}

// awaitFinal returns the response to one request of request -each.
func (s *state) awaitFinal(call *client.Call, in invocation) (jsonval.Object, error) {
	reply, err := s.awaitOne(call, in)
	switch {
	case err != nil:
		return nil, err
	case reply == nil && call.Task() != nil:
		return jsonval.Object{"timedOut": true, "task": true}, nil
	case reply == nil:
		return jsonval.Object{"timedOut": true}, nil
	}
	s.noteReply(reply)
	if reply.Unfinished != "" {
		s.session.Client.Drop(s.ctx, call)
	}
	if in.has("-slow") {
		return reply.Message, s.checkStillReads(call)
	}
	return reply.Message, nil
}

// stolenInput is the usual reason why a stdio server falls silent over a tool call.
const stolenInput = "a program that the tool starts may be reading the server's stdin"

// minRecovery is the least time that a server gets to finish a slow request and answer the next.
const minRecovery = 10 * time.Second

// awaitOne waits for a response. The specification sets no deadline, so under -slow, silence
// from a server that still answers other requests is no fault of its own, and gives nil.
func (s *state) awaitOne(call *client.Call, in invocation) (*client.Reply, error) {
	c := s.session.Client
	timeout := in.timeout(s.env.Timeout)
	peek := c.Peek
	if in.has("-follow") {
		peek = c.PeekFinal
	}
	reply, err := peek(s.ctx, call, timeout)
	if err == nil {
		return reply, nil
	}
	if !client.TimedOut(err) || !in.has("-slow") || len(c.Conn().Unfinished(call.Sent.Seq)) > 0 {
		return nil, c.Abandon(call, err)
	}
	err = c.Cancel(s.ctx, call)
	if err != nil {
		return nil, err
	}
	s.sent, s.received = call.Sent, nil
	// A server that works on one request at a time has to finish this one first.
	recovery := min(max(timeout, minRecovery), s.session.Server.StartTimeout())
	err = s.probeQuietly(recovery)
	nr, silent := errors.AsType[*client.NoReply](err)
	if !silent {
		return nil, err
	}
	reason := fmt.Sprintf("nothing came within %v, and the next request got no reply either (%s)", timeout, nr.Reason)
	if nr.TimedOut && s.mayStealInput(call) {
		reason += "; " + stolenInput + ", or else it needs a longer --timeout"
	}
	return nil, c.Abandon(call, &client.NoReply{Reason: reason, TimedOut: nr.TimedOut})
}

// probeQuietly makes a harmless request, for whose silence the judge blames nobody.
func (s *state) probeQuietly(timeout time.Duration) error {
	c := s.session.Client
	_, err := c.Await(s.ctx, c.Start(client.Request{Method: s.env.Facts.Revision.Probe(), HandMade: true}), timeout)
	return err
}

func (s *state) mayStealInput(call *client.Call) bool {
	return call.Method == "tools/call" && s.env.Facts.Transport == spec.Stdio
}

// checkStillReads blames a tool call that has had its reply for a silence that
// follows it, which would otherwise be laid on the next request.
func (s *state) checkStillReads(call *client.Call) error {
	if !s.mayStealInput(call) {
		return nil
	}
	err := s.probeQuietly(s.env.Timeout)
	nr, silent := errors.AsType[*client.NoReply](err)
	if !silent {
		return err
	}
	tool := jsonval.String(call.Params, "name")
	message := fmt.Sprintf("after the call of %s, the next request got no response: %s", tool, nr.Reason)
	if nr.TimedOut {
		message += "; " + stolenInput
	}
	s.outcome.Stalled = true
	return &failure{rule: spec.RuleResponse, message: message, cause: "after " + tool, silence: true}
}
