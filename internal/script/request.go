package script

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func requestCommand() *command {
	return &command{
		name: "request",
		params: []param{
			optional("-any", toggle), optional("-each", toggle), optional("-slow", toggle), optional("-follow", toggle), optional("-id", program), optional("-split", count),
			optional("-bg", label), optional("-timeout", duration), arg("METHOD", plain), optional("JQ", program),
		},
		doc: "Send any request, with the output of JQ as its params. `.` becomes the response, which must be a result. " +
			"<br>`-any` also accepts an error. " +
			"<br>`-each` sends one request for each output of JQ, several at once. `.` becomes the array of responses, errors too, each with its `params`. " +
			"<br>`-slow` sends those one at a time. One that outlasts the timeout is cancelled, and appears as `{timedOut: true}`, with `task: true` if it had become one. " +
			"<br>`-follow` goes on to the final response. It follows a task to its result, and repeats a request that gets `input_required`. " +
			"Where the scenario has no `answer`, it has no roots and declines to give input; it declares those two capabilities, and the tasks extension, if the server requires them. " +
			"<br>`-id` sets the request's id, and `-split` pauses after N bytes of the frame.",
		negated: "the response must be an error",
		lint: func(l *linter, in invocation) error {
			if in.has("-each") && (in.negated || in.has("-bg") || in.has("-id") || !in.has("JQ")) {
				return errors.New("-each needs JQ, and goes with none of !, -bg and -id")
			}
			if in.has("-slow") && !in.has("-each") {
				return errors.New("-slow goes with -each; -timeout gives one request more time")
			}
			return l.startBackground(in)
		},
		run: (*state).request,
	}
}

func (s *state) request(in invocation) (err error) {
	if in.has("-each") {
		return s.requestEach(in)
	}
	req := client.Request{Method: in.get("METHOD"), Obliging: true}
	req.Split, _ = strconv.Atoi(in.get("-split")) // absent, or checked by the lint
	req.Params, err = s.evalArg(in, "JQ")
	if err != nil {
		return err
	}
	req.ID, err = s.evalArg(in, "-id")
	if err != nil {
		return err
	}
	return s.start(in, &pending{call: s.session.Client.Start(req)})
}

func (s *state) finishRequest(p *pending, in invocation) error {
	await := s.session.Client.Await
	if in.has("-follow") {
		await = s.session.Client.Complete
	}
	reply, err := await(s.ctx, p.call, in.timeout(s.replyTimeout()))
	if err != nil {
		return err
	}
	s.setResponse(reply)
	switch failed := reply.Message.Failed(); {
	case in.has("-any") || failed == in.negated:
		return nil
	case failed:
		return failf("%s failed with %s", p.call.Method, jsonval.Show(reply.Message["error"]))
	}
	return failf("%s got a result; want a JSON-RPC error", p.call.Method)
}

func (s *state) setResponse(reply *client.Reply) {
	s.noteReply(reply)
	s.dot, s.bare = jsonval.Object(reply.Message), bareResponse(reply.Message)
}

// bareResponse leaves out what differs between revisions and runs, so that one golden serves all.
func bareResponse(response jsonval.Object) jsonval.Object {
	bare := maps.Clone(response)
	delete(bare, "jsonrpc")
	delete(bare, "id")
	if result, ok := bare["result"].(jsonval.Object); ok {
		bare["result"] = bareResult(result)
	}
	return bare
}

func bareResult(result jsonval.Object) jsonval.Object {
	bare := maps.Clone(result)
	for _, key := range []string{"resultType", "ttlMs", "cacheScope", "_meta"} {
		delete(bare, key)
	}
	meta := maps.Clone(jsonval.Map(result, "_meta"))
	maps.DeleteFunc(meta, func(key string, _ any) bool { return strings.HasPrefix(key, "io.modelcontextprotocol/") })
	if len(meta) > 0 {
		bare["_meta"] = meta
	}
	return bare
}

func notifyCommand() *command {
	return &command{
		name: "notify", params: []param{optional("-bare", toggle), arg("METHOD", plain), optional("JQ", program)},
		doc:     "Send a notification with JQ as its params. From 2026-07-28 it gets the same `_meta` as a request, unless it is `-bare`.",
		negated: "an HTTP server must refuse it",
		run: func(s *state, in invocation) error {
			params, err := s.evalArg(in, "JQ")
			if err != nil {
				return err
			}
			notify := s.session.Client.Notify
			if in.has("-bare") {
				notify = s.session.Client.NotifyBare
			}
			status, err := notify(s.ctx, in.get("METHOD"), params)
			if err != nil {
				return err
			}
			s.sent, s.received, s.vars["http"] = nil, status, statusValue(status)
			if in.negated && (status == nil || status.Code < 400) {
				return failf("%s was not refused", in.get("METHOD"))
			}
			return nil
		},
	}
}

func listCommand() *command {
	var members []string
	for _, list := range spec.Lists() {
		members = append(members, list.Member)
	}
	return &command{
		name: "list", params: []param{oneOf("KIND", members...)},
		doc: "Read every page of `tools`, `prompts`, `resources` or `resourceTemplates`; `.` becomes the array of items.",
		run: func(s *state, in invocation) error {
			list, _ := spec.ListNamed(in.get("KIND"))
			items, last, err := s.session.Client.List(s.ctx, list)
			if last != nil {
				s.noteReply(last)
			}
			s.setResult(items)
			switch {
			case errors.Is(err, client.ErrEndless):
				return &failure{rule: "pagination.ends", message: err.Error(), cause: list.Method, soft: true}
			case err == nil && last.Message.Failed():
				return s.listFailure(list, last)
			}
			return err
		},
	}
}

// listFailure returns the error for a list that ended in an error response.
func (s *state) listFailure(list spec.List, last *client.Reply) error {
	s.review(false)
	judged := slices.ContainsFunc(s.outcome.Findings, func(f session.Finding) bool { return f.Received == last.Received && f.Cause == list.Method })
	message := fmt.Sprintf("%s failed with %s", list.Method, jsonval.Show(last.Message["error"]))
	switch {
	case s.rule == spec.RuleExpect && len(s.scenario.Rules) == 0: // The scenario's author expects a list.
	case judged:
		return errFinished
	case last.Message.Code() == spec.CodeInternal:
		return errors.New(message)
	}
	return &failure{message: message}
}
