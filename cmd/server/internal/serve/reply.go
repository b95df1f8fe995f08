package serve

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
)

// outgoing is one frame for the client.
type outgoing struct {
	// parts go before data. Only the sink of a conn that gathers gets any.
	parts [][]byte
	data  []byte
	// status is the HTTP status of a frame that ends its exchange, else zero.
	status int
}

// A sink writes frames to a client and is safe for concurrent use. It checks
// ctx once its turn has come, so that nothing overtakes a cancellation.
type sink func(ctx context.Context, out outgoing)

// rpcError is a JSON-RPC error with the HTTP status that goes with it.
type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    any    `json:"data,omitempty"`
	status  int
}

// refuse reports a message that never reaches a handler.
func refuse(code int, format string, args ...any) *rpcError {
	return &rpcError{Code: code, Message: fmt.Sprintf(format, args...), status: http.StatusBadRequest}
}

// fail reports a well-formed request that did not succeed.
func fail(code int, format string, args ...any) *rpcError {
	return refuse(code, format, args...).withStatus(http.StatusOK)
}

func (e *rpcError) withStatus(status int) *rpcError {
	e.status = status
	return e
}

// envelope is any JSON-RPC message that the server writes.
type envelope struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  object          `json:"params,omitempty"`
	Result  object          `json:"result,omitzero"`
	Error   *rpcError       `json:"error,omitempty"`
}

func (e envelope) encode() []byte {
	e.JSONRPC = mcp.JSONRPC_VERSION
	data, err := json.Marshal(e)
	if err != nil {
		// Only a handler's error data can be unencodable; the rest is already JSON.
		return envelope{ID: e.ID, Error: fail(mcp.INTERNAL_ERROR, "encoding the reply: %v", err)}.encode()
	}
	return data
}

// encodeError writes an unknown id as JSON-RPC's null until 2025-11-25, whose
// schema forbids null and lets the id be left out.
func encodeError(id json.RawMessage, revision string, e *rpcError) []byte {
	if id == nil && revision != "" && revision < mcp.ProtocolVersion20251125 {
		id = json.RawMessage("null")
	}
	return envelope{ID: id, Error: e}.encode()
}

// toObject encodes a value of mcp-go's, which may hold anything a handler put there.
func toObject(v any) (object, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	if o := asObject(data); o != nil {
		return o, nil
	}
	return object{}, nil
}

// encode is for values that always have an encoding.
func encode[T string | int64 | object | []object | []json.RawMessage | mcp.SubscriptionFilter](v T) json.RawMessage {
	data, _ := json.Marshal(v)
	return data
}
