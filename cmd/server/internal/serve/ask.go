package serve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/mark3labs/mcp-go/mcp"
)

func (k *call) RequestSampling(ctx context.Context, req mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
	result, err := ask[mcp.CreateMessageResult](ctx, k, mcp.MethodSamplingCreateMessage, req.CreateMessageParams)
	if err != nil {
		return nil, err
	}
	result.Content, err = mcp.ParseSamplingContent(result.Content)
	return result, err
}

func (k *call) RequestElicitation(ctx context.Context, req mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	return ask[mcp.ElicitationResult](ctx, k, mcp.MethodElicitationCreate, req.Params)
}

func (k *call) ListRoots(ctx context.Context, _ mcp.ListRootsRequest) (*mcp.ListRootsResult, error) {
	return ask[mcp.ListRootsResult](ctx, k, mcp.MethodListRoots, object{})
}

// ask sends a request to a client of the handshake era, on the stream of the
// call that needs the answer.
func ask[Result, Params any](ctx context.Context, k *call, method mcp.MCPMethod, p Params) (*Result, error) {
	params, err := toObject(p)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	if k.kind != request {
		return nil, fmt.Errorf("%s can be sent only while serving a request", method)
	}
	if missing := k.missingCapability(method, params); missing != nil {
		return nil, fmt.Errorf("%s needs the client capability %s", method, encode(missing))
	}
	restrict(params, string(method), k.revision)
	reply, err := k.roundTrip(ctx, method, params)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	if reply.has("error") {
		why, _ := asObject(reply["error"]).text("message")
		return nil, fmt.Errorf("the client refused %s: %s", method, why)
	}
	var result Result
	if err := json.Unmarshal(reply["result"], &result); err != nil {
		return nil, fmt.Errorf("the client's answer to %s: %w", method, err)
	}
	return &result, nil
}

func (k *call) roundTrip(ctx context.Context, method mcp.MCPMethod, params object) (object, error) {
	c := k.conn
	id := encode(k.conn.serial.Add(1))
	answer := make(chan object, 1)
	c.mu.Lock()
	c.asked[string(id)] = answer
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.asked, string(id))
	}()
	send := func(e envelope) {
		select {
		case k.asks <- e.encode():
		case <-k.ctx.Done():
		}
	}
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	send(envelope{ID: id, Method: string(method), Params: params})
	select {
	case reply := <-answer:
		return reply, nil
	case <-ctx.Done():
		send(envelope{Method: string(mcp.MethodNotificationCancelled), Params: object{"requestId": id}})
		return nil, ctx.Err()
	case <-c.closing:
	}
	select {
	case reply := <-answer: // it was the client's last line
		return reply, nil
	default:
		return nil, errors.New("the server is shutting down")
	}
}

// deliverResponse hands a response to the call that asked. A stray one is dropped.
func (c *conn) deliverResponse(m message) {
	key, _ := idKey(m.id)
	c.mu.Lock()
	defer c.mu.Unlock()
	if answer := c.asked[key]; answer != nil {
		delete(c.asked, key)
		answer <- m.body
	}
}

// checkInputRequests stops a multi round-trip result from asking for what the
// client did not offer.
func (k *call) checkInputRequests(result object) *rpcError {
	required := object{}
	for _, raw := range asObject(result["inputRequests"]) {
		req := asObject(raw)
		method, _ := req.text("method")
		maps.Copy(required, k.missingCapability(mcp.MCPMethod(method), asObject(req["params"])))
	}
	if len(required) == 0 {
		return nil
	}
	e := refuse(mcp.MISSING_REQUIRED_CLIENT_CAPABILITY, "this request needs client capabilities that were not declared")
	e.Data = object{"requiredCapabilities": encode(required)}
	return e
}

// missingCapability returns what the client would have to declare to be sent
// this request, or nil.
func (k *call) missingCapability(method mcp.MCPMethod, params object) object {
	has := k.GetClientCapabilities()
	need := func(name, settings string) object { return object{name: json.RawMessage(settings)} }
	switch method {
	case mcp.MethodListRoots:
		if has.Roots == nil {
			return need("roots", `{}`)
		}
	case mcp.MethodSamplingCreateMessage:
		if params.has("tools") && (has.Sampling == nil || has.Sampling.Tools == nil) {
			return need("sampling", `{"tools":{}}`)
		}
		if has.Sampling == nil {
			return need("sampling", `{}`)
		}
	case mcp.MethodElicitationCreate:
		e := has.Elicitation
		if mode, _ := params.text("mode"); mode == mcp.ElicitationModeURL {
			if e == nil || e.URL == nil {
				return need("elicitation", `{"url":{}}`)
			}
		} else if e == nil || (e.Form == nil && e.URL != nil) || k.revision < mcp.ProtocolVersion20250618 {
			return need("elicitation", `{}`)
		}
	}
	return nil
}
