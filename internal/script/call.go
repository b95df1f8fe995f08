package script

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func callCommand() *command {
	return &command{
		name: "call",
		params: []param{
			optional("-any", toggle), optional("-each", toggle), optional("-unlisted", toggle), optional("-meta", program), optional("-bg", label), optional("-timeout", duration),
			arg("TOOL", plain), optional("JQ", program),
		},
		doc: "Call a tool, with the output of JQ as its arguments. The call must succeed. If the server makes a [task](scenario-recipes.md#test-a-task) of it, that is followed to its result. `.` becomes the result, with two more members. " +
			"`.text` is its text blocks, joined, and is also testscript's `stdout`. `.data` is what the profile extracts, or else `structuredContent`, or else the text as JSON. " +
			"<br>`-any` also accepts a call that fails. " +
			"<br>`-each` makes one call for each output of JQ, in turn. `.` becomes the array of results. " +
			"<br>`-unlisted` says that the server is meant to lack the tool. Without it, `! call` [warns](#lines-that-may-check-nothing) of that. " +
			"<br>`-meta` is the request's `_meta`.",
		negated: "it must fail, and a JSON-RPC error appears as `{isError: true, error, text}`",
		lint: func(l *linter, in invocation) error {
			if in.has("-each") && (in.has("-bg") || !in.has("JQ")) {
				return errors.New("-each needs JQ, and cannot go with -bg")
			}
			if in.has("-unlisted") && !in.negated && !in.has("-bg") {
				return errors.New("-unlisted goes with !, since a call of a tool that the server lacks must fail")
			}
			return l.startBackground(in)
		},
		run: func(s *state, in invocation) error {
			if in.has("-each") {
				return s.callEach(in)
			}
			p, err := s.startCall(in)
			if err != nil {
				return err
			}
			return s.start(in, p)
		},
	}
}

func (s *state) startCall(in invocation) (*pending, error) {
	args, err := s.evalArg(in, "JQ")
	if err != nil {
		return nil, err
	}
	meta, err := s.evalArg(in, "-meta")
	if err != nil {
		return nil, err
	}
	return s.sendCall(in.get("TOOL"), args, meta)
}

func (s *state) sendCall(tool string, args, meta any) (*pending, error) {
	if args == nil {
		args = jsonval.Object{}
	}
	name := s.env.Profile.ToolName(tool)
	renamed := s.env.Profile.Arguments(tool, args)
	if s.env.KeepToSchemas {
		for _, argument := range schema.Unlisted(s.env.Facts.Tools[name]["inputSchema"], jsonval.Map(renamed)) {
			if !s.env.Profile.OughtToTake(tool, argument) {
				return nil, skip(fmt.Sprintf("the schema of %s lacks the argument %s, and the profile does not list it under takes", name, argument))
			}
		}
	}
	req := s.env.Facts.ToolCall(name, renamed, meta)
	// A task sends neither progress nor logs, so it is the last resort for a call that asks for them.
	if jsonval.Has(meta, "progressToken") || jsonval.Has(meta, spec.MetaLogLevel) {
		req.Extensions = nil
	}
	return &pending{tool: tool, args: args, call: s.session.Client.Start(req)}, nil
}

// unreadableReply is the error for a reply that the profile cannot parse.
type unreadableReply struct {
	error
	text string
}

func (s *state) finishCall(p *pending, in invocation) error {
	reply, err := s.session.Client.Complete(s.ctx, p.call, in.timeout(s.env.Timeout))
	if err != nil {
		return err
	}
	s.noteReply(reply)
	if reply.NeedsInput() && !in.has("-any") {
		return failf("%s asks for input that the scenario does not give, or keeps asking; see the answer command", p.tool)
	}
	if reply.Unfinished != "" && !in.has("-any") {
		return s.failUnlessJudged(reply, "the task of %s %s", p.tool, reply.Unfinished)
	}
	result := toolResult(reply)
	failed := result["isError"] == true
	if !failed {
		result["data"], err = s.env.Profile.Data(s.ctx, p.tool, p.args, result)
		if err != nil {
			return &unreadableReply{err, jsonval.String(result, "text")}
		}
	}
	s.dot, s.bare = result, bareResult(result)
	fmt.Fprint(s.ts.Stdout(), result["text"])
	if failed && in.negated {
		s.checkListed(p.tool, in)
	}
	switch {
	case in.has("-any") || failed == in.negated:
		return nil
	case failed:
		return failf("%s failed: %s", p.tool, jsonval.Show(result["text"]))
	}
	return failf("%s succeeded; want it to fail", p.tool)
}

// toolResult returns the result of a call with .text and .data added.
func toolResult(reply *client.Reply) jsonval.Object {
	if e := reply.Message["error"]; e != nil {
		return jsonval.Object{"isError": true, "error": e, "text": jsonval.String(e, "message"), "data": nil}
	}
	var texts []string
	for _, block := range jsonval.Array(reply.Message["result"], "content") {
		if jsonval.String(block, "type") == "text" {
			texts = append(texts, jsonval.String(block, "text"))
		}
	}
	text := strings.Join(texts, "\n")
	result := client.With(jsonval.Map(reply.Message["result"]), "text", text)
	data, structured := result["structuredContent"]
	if !structured {
		var err error
		// Prose may come first, with the JSON in a block of its own.
		data, err = jsonval.Decode([]byte(text))
		if err != nil && len(texts) > 1 {
			data, _ = jsonval.Decode([]byte(texts[len(texts)-1]))
		}
	}
	result["data"] = data
	return result
}
