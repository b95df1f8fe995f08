package client

import (
	"context"
	"maps"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxRounds bounds the requests that follow from one, but for those about a task.
const maxRounds = 10

// Complete follows a call to its final reply: it gives the input that the server asks for, and
// waits for the end of a task. Each request on the way has the whole timeout, and a task counts as
// part of its request. If it cannot go on, the last reply is returned, which says why.
func (c *Client) Complete(ctx context.Context, call *Call, timeout time.Duration) (*Reply, error) {
	reply, err := c.PeekFinal(ctx, call, timeout)
	last := call.latest()
	if last.task != nil && (TimedOut(err) || err == nil && !last.task.Ended()) {
		defer c.Drop(ctx, call) // nobody would come back for it
	}
	if last.task == nil && TimedOut(err) {
		c.opts.Pace.noteSilence(last.Request)
	}
	if err != nil {
		return nil, c.Abandon(call, err)
	}
	return reply, nil
}

// PeekFinal is Complete without giving up: after a timeout it may be called again.
func (c *Client) PeekFinal(ctx context.Context, call *Call, timeout time.Duration) (*Reply, error) {
	for {
		last := call.latest()
		began := c.conn.Log().Now()
		reply, err := c.Peek(ctx, last, timeout)
		if err != nil {
			return nil, err
		}
		if last.task != nil && c.opts.Revision.Modern() {
			return last.task.finish(ctx, began, timeout)
		}
		if !c.goOn(last) {
			return reply, nil
		}
	}
}

// NeedsInput reports whether the server wants input before it can finish.
func (r *Reply) NeedsInput() bool {
	result := r.Message["result"]
	return jsonval.String(result, "resultType") == "input_required" || r.Unfinished != "" && jsonval.String(result, "status") == "input_required"
}

// latest returns the last of the requests that have followed from a call.
func (call *Call) latest() *Call {
	for call.next != nil {
		call = call.next
	}
	return call
}

// goOn sends the request that a call's reply calls for. It reports false if the reply is final, or if there is no way to go on.
func (c *Client) goOn(call *Call) bool {
	if call.followed || call.round == maxRounds {
		return false
	}
	call.followed = true
	req := call.Request
	req.ID = nil
	req.Split = 0
	var params jsonval.Object
	switch modern, reply := c.opts.Revision.Modern(), &call.reply; {
	case call.task != nil:
		req.Method = "tasks/result"
		params = jsonval.Object{"taskId": call.task.ID}
	case modern && reply.NeedsInput():
		params = c.withInput(call)
	case modern && reply.Message.Code() == spec.CodeMissingCapability:
		params = withRequired(call)
	}
	if params == nil {
		return false
	}
	req.Params = params
	call.next = c.Start(req)
	call.next.round = call.round + 1
	return true
}

// withInput returns the params that answer an input_required result, or nil.
// Nothing of an earlier round is kept, since each result says all that it needs.
func (c *Client) withInput(call *Call) jsonval.Object {
	result := call.reply.Message["result"]
	responses := c.answerAll(jsonval.Map(result, "inputRequests"), call.Obliging)
	if responses == nil {
		return nil
	}
	next := With(jsonval.Map(call.Params), "inputResponses", responses)
	if len(responses) == 0 {
		delete(next, "inputResponses")
	}
	delete(next, "requestState")
	state := jsonval.Get(result, "requestState")
	if state != nil {
		next["requestState"] = state
	}
	return next
}

// answerAll returns an answer under the key of each request, or nil if one has none.
func (c *Client) answerAll(requests jsonval.Object, obliging bool) jsonval.Object {
	responses := jsonval.Object{}
	for key, request := range requests {
		method := jsonval.String(request, "method")
		response, err := c.answer(method, jsonval.Get(request, "params"))
		if err != nil && obliging {
			response = emptyAnswer(method)
		}
		if err != nil && response == nil {
			return nil
		}
		responses[key] = response
	}
	return responses
}

// emptyAnswer gives nothing away and agrees to nothing. Sampling has no such answer.
func emptyAnswer(method string) any {
	switch spec.ClientFeature(method) {
	case "roots":
		return jsonval.Object{"roots": []any{}}
	case "elicitation":
		return jsonval.Object{"action": "decline"}
	}
	return nil
}

// capabilities returns those that a modern request has declared.
func (call *Call) capabilities() jsonval.Object {
	return jsonval.Map(call.Sent.Value, "params", "_meta", spec.MetaCapabilities)
}

// withRequired returns params that declare what a call was refused for, or nil if that would be untrue or no news.
func withRequired(call *Call) jsonval.Object {
	params := jsonval.Map(call.Params)
	// A scenario that spells out the capabilities means to see what comes of them.
	if !call.Obliging && jsonval.Has(params["_meta"], spec.MetaCapabilities) {
		return nil
	}
	before := call.capabilities()
	declared := jsonval.Object{}
	maps.Copy(declared, before)
	for name, value := range jsonval.Map(call.reply.Message["error"], "data", "requiredCapabilities") {
		switch {
		case name == "extensions" && len(jsonval.Map(value)) == 1 && jsonval.Has(value, spec.ExtensionTasks):
			declared = withExtension(declared, spec.ExtensionTasks)
		case call.Obliging && (name == "roots" || name == "elicitation"):
			declared[name] = value
		default:
			return nil
		}
	}
	if jsonval.Key(declared) == jsonval.Key(before) {
		return nil
	}
	return With(params, "_meta", With(jsonval.Map(params, "_meta"), spec.MetaCapabilities, declared))
}
