package client

import (
	"context"
	"fmt"
	"maps"
	"net/http"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxAnswers bounds what a server may ask of the client in a legacy conversation.
const maxAnswers = 1000

// Answer makes the result for a sampling, elicitation or roots request from its params.
type Answer func(params any) (any, error)

// Declare sets the client capabilities: sampling, elicitation, roots. A legacy
// server hears of them only in the handshake.
func (c *Client) Declare(features []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.features = features
}

// SetAnswers replaces the answers, which are keyed by capability.
func (c *Client) SetAnswers(answers map[string]Answer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answers = maps.Clone(answers)
}

func (c *Client) capabilities() jsonval.Object {
	c.mu.Lock()
	defer c.mu.Unlock()
	declared := jsonval.Object{}
	for _, feature := range c.features {
		if feature != "elicitation" || c.opts.Revision >= spec.V20250618 {
			declared[feature] = jsonval.Object{}
		}
	}
	return declared
}

func (c *Client) answer(method string, params any) (any, error) {
	if method == "ping" {
		return jsonval.Object{}, nil
	}
	c.mu.Lock()
	answer := c.answers[spec.ClientFeature(method)]
	c.mu.Unlock()
	if answer == nil {
		return nil, fmt.Errorf("the scenario has no answer for %s", method)
	}
	return answer(params)
}

// serve replies to a legacy server's own requests until ctx ends.
func (c *Client) serve(ctx context.Context) {
	answered := 0
	_, _, _ = c.Next(ctx, 0, forever, func(_ *wire.Event, m wire.Message) bool { // it ends with the conversation
		if !m.IsRequest() || m["id"] == nil {
			return false
		}
		// An answer to the echo of our own request would come back too, and pass for the server's.
		if c.Issued(m["id"]) && isGreeting(m.Method()) {
			return false
		}
		response := jsonval.Object{"jsonrpc": "2.0", "id": m["id"]}
		if result, err := c.answer(m.Method(), m["params"]); err != nil {
			response["error"] = jsonval.Object{"code": spec.CodeMethodNotFound, "message": err.Error()}
		} else {
			response["result"] = result
		}
		c.conn.Send(wire.Frame{Data: jsonval.Encode(response), Header: c.Header(http.MethodPost, response)})
		answered++
		return answered == maxAnswers
	})
}
