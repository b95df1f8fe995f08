package serve

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"
)

// object is a JSON object whose members keep their exact bytes and case.
type object map[string]json.RawMessage

// asObject returns nil unless raw is a JSON object.
func asObject(raw json.RawMessage) object {
	var o object
	if json.Unmarshal(raw, &o) != nil {
		return nil
	}
	return o
}

// text returns a member that is a string.
func (o object) text(name string) (string, bool) {
	var s string
	raw := o[name]
	if len(raw) == 0 || raw[0] != '"' || json.Unmarshal(raw, &s) != nil {
		return "", false
	}
	return s, true
}

// has treats null as absent, since many clients write it for "not set".
func (o object) has(name string) bool {
	return o[name] != nil && string(o[name]) != "null"
}

// frame is one line or one HTTP body.
type frame struct {
	batch    bool
	messages []message // exactly one unless batch
}

type messageKind int

const (
	request messageKind = iota
	notification
	response
	malformed
)

type message struct {
	kind   messageKind
	id     json.RawMessage // as sent; nil when absent or unusable
	method string
	params object
	meta   object
	body   object    // the whole message
	fault  *rpcError // why it cannot be served
}

func faultyFrame(fault *rpcError) frame {
	return frame{messages: []message{{kind: malformed, fault: fault}}}
}

func parseFrame(data []byte) frame {
	if !utf8.Valid(data) {
		return faultyFrame(refuse(mcp.PARSE_ERROR, "the message is not UTF-8"))
	}
	var raw json.RawMessage
	if err := json.Unmarshal(data, &raw); err != nil {
		return faultyFrame(refuse(mcp.PARSE_ERROR, "the message is not JSON: %v", err))
	}
	if raw[0] != '[' {
		return frame{messages: []message{parseMessage(raw)}}
	}
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) != nil || len(items) == 0 || len(items) > maxBatch {
		return faultyFrame(refuse(mcp.INVALID_REQUEST, "a batch must hold 1 to %d messages", maxBatch))
	}
	f := frame{batch: true}
	for _, item := range items {
		f.messages = append(f.messages, parseMessage(item))
	}
	return f
}

func parseMessage(raw json.RawMessage) message {
	body := asObject(raw)
	m := message{body: body, params: asObject(body["params"])}
	m.meta = asObject(m.params["_meta"])
	if _, ok := idKey(body["id"]); ok {
		m.id = body["id"]
	}
	var named bool
	m.method, named = body.text("method")
	version, _ := body.text("jsonrpc")
	invalid := func(why string) {
		m.kind = malformed
		m.fault = refuse(mcp.INVALID_REQUEST, "%s", why)
	}
	switch {
	case body == nil:
		invalid("a message must be a JSON object")
	case body["method"] == nil && (body["result"] != nil || body["error"] != nil):
		// Even a broken response goes unanswered, or two peers could trade errors for ever.
		m.kind = response
	case version != mcp.JSONRPC_VERSION:
		invalid(`jsonrpc must be "2.0"`)
	case !named:
		invalid("method must be a string")
	case body["id"] == nil:
		m.kind = notification
	case m.id == nil:
		invalid("id must be a string or an integer")
	case body.has("params") && body["params"][0] == '[':
		m.fault = refuse(mcp.INVALID_PARAMS, "params must be an object")
	case body.has("params") && m.params == nil:
		invalid("params must be an object")
	case m.params.has("_meta") && m.meta == nil:
		m.fault = refuse(mcp.INVALID_PARAMS, "_meta must be an object")
	}
	return m
}

// idKey returns a key under which equal ids meet however they are spelled,
// and reports whether raw is a string or an integer.
func idKey(raw json.RawMessage) (string, bool) {
	switch {
	case len(raw) == 0:
		return "", false
	case raw[0] == '"':
		var s string
		err := json.Unmarshal(raw, &s)
		return `"` + s, err == nil
	case len(bytes.Trim(raw, "-0123456789")) == 0:
		return string(raw), true
	}
	f, err := strconv.ParseFloat(string(raw), 64)
	return strconv.FormatFloat(f, 'f', 0, 64), err == nil && f == math.Trunc(f)
}
