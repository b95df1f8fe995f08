package client

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxRounds bounds the requests that follow from one.
const maxRounds = 10

// Follower makes the requests that lead from a first reply to the final one.
type Follower struct {
	Client *Client
	// Obliging makes it play a client with no roots and a user who declines, where the
	// scenario has no answer, and declare the capabilities that the server says it requires.
	Obliging bool

	rounds int
}

// Await is Client.Await for the final reply. Each request on the way has the whole timeout.
func (f *Follower) Await(ctx context.Context, call *Call, timeout time.Duration) (*Reply, error) {
	for {
		reply, err := f.Client.Await(ctx, call, timeout)
		if err != nil {
			return nil, err
		}
		call = f.Next(call, reply)
		if call == nil {
			return reply, nil
		}
	}
}

// Next sends the request that reply calls for. It returns nil if the reply is
// final, or if there is no way to go on.
func (f *Follower) Next(call *Call, reply *Reply) *Call {
	if f.rounds == maxRounds {
		return nil
	}
	f.rounds++
	req := Request{Method: call.Method, HandMade: call.HandMade}
	params := jsonval.Map(call.Params)
	result := reply.Message["result"]
	task := jsonval.String(result, "task", "taskId")
	switch modern := f.Client.opts.Revision.Modern(); {
	case !modern && params["task"] != nil && task != "":
		req.Method = "tasks/result"
		params = jsonval.Object{"taskId": task}
	case modern && reply.NeedsInput():
		params = f.withInput(params, result)
	case modern && f.Obliging && reply.Message.Code() == spec.CodeMissingCapability:
		params = f.withCapabilities(params, jsonval.Map(reply.Message["error"], "data", "requiredCapabilities"))
	default:
		return nil
	}
	if params == nil {
		return nil
	}
	req.Params = params
	return f.Client.Start(req)
}

// withInput returns the params that answer an input_required result, or nil.
// Nothing of an earlier round is kept, since each result says all that it needs.
func (f *Follower) withInput(params jsonval.Object, result any) jsonval.Object {
	responses := jsonval.Object{}
	for key, request := range jsonval.Map(result, "inputRequests") {
		method := jsonval.String(request, "method")
		response, err := f.Client.answer(method, jsonval.Get(request, "params"))
		if err != nil && f.Obliging {
			response = emptyAnswer(method)
		}
		if err != nil && response == nil {
			return nil
		}
		responses[key] = response
	}
	next := With(params, "inputResponses", responses)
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

// withCapabilities returns params that declare what is required, or nil if that would be untrue or no news.
func (f *Follower) withCapabilities(params, required jsonval.Object) jsonval.Object {
	meta := jsonval.Map(f.Client.withMeta(params), "_meta")
	before := jsonval.Map(meta, spec.MetaCapabilities)
	declared := jsonval.Object{}
	maps.Copy(declared, before)
	for name, value := range required {
		if !slices.Contains([]string{"roots", "elicitation"}, name) {
			return nil
		}
		declared[name] = value
	}
	if jsonval.Key(declared) == jsonval.Key(before) {
		return nil
	}
	return With(params, "_meta", With(meta, spec.MetaCapabilities, declared))
}
