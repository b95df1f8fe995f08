package record

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const metaPrefix = "io.modelcontextprotocol/"

var (
	ignoredMethod = regexp.MustCompile(`^(ping|logging/setLevel|subscriptions/listen|resources/(un)?subscribe)$`)
	openingMethod = regexp.MustCompile(`^(initialize|server/discover)$`)
)

// inputRequest is something that the server asked for, and what the client gave.
type inputRequest struct {
	key            string // in a modern server's inputRequests
	kind           string
	params, result any
	secret         bool // the result holds one
}

func (r *recorder) onClientMessage(m jsonval.Object) {
	method := jsonval.String(m, "method")
	key := jsonval.Key(m["id"])
	params := jsonval.Map(m, "params")
	switch {
	case method == "notifications/cancelled":
		r.cancel(jsonval.Key(params["requestId"]))
	case m["id"] == nil || ignoredMethod.MatchString(method):
	case strings.HasPrefix(method, "tasks/"):
		r.onTaskRequest(key, method, params)
	case method == "":
		r.onClientResponse(r.asked[key], m["result"])
		delete(r.asked, key)
	case openingMethod.MatchString(method):
		r.open[key] = &step{method: method}
	default:
		if revision := jsonval.String(params, "_meta", metaPrefix+"protocolVersion"); revision != "" {
			r.revision = revision
			r.modern = true
		}
		if s := r.takeContinuedStep(method, params); s != nil {
			r.open[key] = s
		} else if s, kept := r.begin(method, params); kept {
			r.open[key] = s
		} else if s != nil {
			r.omitted[key] = s
		}
	}
}

// cancel leaves out the step that is open under a key.
func (r *recorder) cancel(key string) {
	s := r.open[key]
	if s != nil && s.sent != 0 {
		delete(r.open, key)
		r.leaveOut(s, "was cancelled")
		r.doubtQuestions(s.asked)
		r.forgetRoots()
	}
	delete(r.omitted, key)
	delete(r.taskRequests, key)
}

// begin keeps a request's place in the scenario, or returns nil if it is to have none.
// If it is not kept, the place holds only a comment.
func (r *recorder) begin(method string, params jsonval.Object) (s *step, kept bool) {
	_, isList := spec.ListNamed(method)
	if isList && (r.listed[method] || params["cursor"] != nil) {
		return nil, false
	}
	r.steps++
	s = &step{number: r.steps, method: method, params: ownParams(params), sent: r.file.add()}
	s.answered = s.sent
	if method == "tools/call" {
		s.tool = jsonval.String(params, "name")
		s.params = jsonval.Map(params, "arguments")
	}
	name := cmp.Or(s.tool, method)
	switch {
	case r.typesSecret(s) || r.holdsSecret(s.params) || r.redact(name) != name:
		r.leaveOut(s, "was given a secret")
	case oneLine(name) != name || strings.HasPrefix(name, "-") || s.tool != "" && s.params == nil && params["arguments"] != nil:
		r.leaveOut(s, "a scenario cannot spell")
	default:
		s.args = r.expression(s, "", s.params)
		r.leaveOut(s, "got no answer that could be recorded")
		return s, true
	}
	return s, false
}

func ownParams(params jsonval.Object) jsonval.Object {
	own := maps.Clone(params)
	for _, key := range []string{"_meta", "inputResponses", "requestState"} {
		delete(own, key)
	}
	return own
}

// takeContinuedStep returns the step that a request goes on with: a list's next page, or a call with the input it asked for.
func (r *recorder) takeContinuedStep(method string, params jsonval.Object) *step {
	i := slices.IndexFunc(r.awaiting, func(s *step) bool {
		if s.items != nil {
			return s.method == method && params["cursor"] != nil
		}
		return s.method == method && (params["inputResponses"] != nil || params["requestState"] != nil) &&
			s.tool == jsonval.String(params, "name") && jsonval.Key(s.params) == jsonval.Key(jsonval.Map(params, "arguments"))
	})
	if i < 0 {
		return nil
	}
	s := r.awaiting[i]
	r.awaiting = slices.Delete(r.awaiting, i, i+1)
	r.noteAnswers(s, params)
	return s
}

// noteAnswers takes from a modern client's params its answers to what a step has asked.
func (r *recorder) noteAnswers(s *step, params jsonval.Object) {
	for i, e := range s.asked {
		if e.result == nil {
			s.asked[i].result = jsonval.Get(params, "inputResponses", e.key)
			s.asked[i].secret = r.answersWithSecret(s.asked[i])
		}
	}
}

// noteInputRequests adds a modern server's questions to those of a step.
func (s *step) noteInputRequests(requests jsonval.Object) {
	for _, key := range slices.Sorted(maps.Keys(requests)) {
		kind := spec.ClientFeature(jsonval.String(requests[key], "method"))
		s.asked = append(s.asked, inputRequest{key: key, kind: kind, params: jsonval.Get(requests[key], "params")})
	}
}

// onClientResponse notes the client's answer to a legacy server's request.
func (r *recorder) onClientResponse(request jsonval.Object, result any) {
	e := inputRequest{kind: spec.ClientFeature(jsonval.String(request, "method")), params: request["params"], result: result}
	if e.kind == "" || e.kind == "roots" && result == nil {
		return
	}
	// Servers ask for roots as soon as the conversation opens.
	if e.kind == "roots" && r.roots == "" {
		r.roots = "answer roots " + script.Word(r.redact(script.Literal(result))) + "\n"
		r.questions.roots = len(r.omitted) == 0
		return
	}
	e.secret = r.answersWithSecret(e)
	if len(r.open) == 0 || len(r.omitted) > 0 {
		r.doubtQuestions([]inputRequest{e})
	}
	for _, s := range r.open { // nothing says which of them caused it
		s.asked = append(s.asked, e)
	}
}

// answerLines returns the lines that serve a step's server as the client did, or why none can.
func (r *recorder) answerLines(s *step) (lines, whyNot string) {
	programs := map[string]string{}
	for _, e := range slices.Backward(s.asked) {
		if e.kind == "" {
			continue
		}
		if e.result == nil {
			return "", "asked for input that the client refused"
		}
		field := "messages"
		if e.kind == "elicitation" {
			field = "message"
		}
		if e.secret {
			return "", "was given a secret as input"
		}
		program := r.expression(s, "", e.result)
		if later, asked := programs[e.kind], jsonval.Get(e.params, field); later != "" && later != program && !r.holdsSecret(asked) {
			program = "if ." + field + " == " + r.expression(s, "", asked) + " then " + program + " else " + later + " end"
		}
		programs[e.kind] = program
	}
	for _, kind := range slices.Sorted(maps.Keys(programs)) {
		lines += "answer " + kind + " " + script.Word(programs[kind]) + "\n"
	}
	return lines, ""
}

func (r *recorder) onServerMessage(m jsonval.Object) {
	key := jsonval.Key(m["id"])
	switch method := jsonval.String(m, "method"); {
	case method == "notifications/tasks":
		r.onTaskState(jsonval.Map(m, "params"))
	case spec.ClientFeature(method) != "":
		r.asked[key] = m
	case method != "":
	case r.taskRequests[key].method != "":
		r.onTaskResponse(key, m)
	case !r.holdAsTask(key, jsonval.Map(m, "result")):
		r.onResponse(key, m)
	}
}

// onResponse takes the response to the step that is open under a key.
func (r *recorder) onResponse(key string, m jsonval.Object) {
	result := jsonval.Map(m, "result")
	if s := cmp.Or(r.open[key], r.omitted[key]); s != nil && s.tool != "" {
		r.notePrompt(s, result)
	}
	if r.omitted[key] != nil {
		r.hideSecretsIn("", result)
		delete(r.omitted, key)
	}
	s := r.open[key]
	if s == nil || result == nil && m["error"] == nil {
		return
	}
	delete(r.open, key)
	r.server = cmp.Or(r.server, jsonval.String(result, "serverInfo", "name"), jsonval.String(result, "_meta", metaPrefix+"serverInfo", "name"))
	list, isList := spec.ListNamed(s.method)
	switch {
	case openingMethod.MatchString(s.method):
		if revision := jsonval.String(result, "protocolVersion"); revision != "" {
			r.revision = revision
			r.modern = false
		}
	case isList:
		r.listPage(s, list, result)
	case result["resultType"] == "input_required":
		s.noteInputRequests(jsonval.Map(result, "inputRequests"))
		r.leaveOut(s, "asked for input")
		if s.tool != "" {
			r.awaiting = append(r.awaiting, s)
		}
	default:
		r.finish(s, m)
	}
}
