package client

import (
	"encoding/base64"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxMirrorDepth bounds the search for mirrored arguments in a schema.
const maxMirrorDepth = 32

// Header returns the headers that a conforming client would send with msg.
func (c *Client) Header(verb string, msg any) http.Header {
	if c.conn.Transport() == spec.Stdio {
		return nil
	}
	h := http.Header{"Accept": {wire.MediaJSON + ", " + wire.MediaStream}}
	switch verb {
	case http.MethodGet:
		h.Set("Accept", wire.MediaStream)
	case http.MethodPost:
		h.Set("Content-Type", wire.MediaJSON)
	}
	if c.opts.Revision.Modern() {
		c.mirror(h, msg)
		return h
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session != "" {
		h.Set(spec.HeaderSession, c.session)
	}
	if agreed := spec.Revision(c.agreed); agreed.Known() && agreed >= spec.V20250618 {
		h.Set(spec.HeaderVersion, c.agreed)
	}
	return h
}

// mirror copies into h the parts of a modern request that gateways route on.
func (c *Client) mirror(h http.Header, msg any) {
	params := jsonval.Get(msg, "params")
	h.Set(spec.HeaderVersion, string(c.opts.Revision))
	if version := jsonval.String(params, "_meta", spec.MetaVersion); version != "" {
		h.Set(spec.HeaderVersion, headerValue(version))
	}
	method := jsonval.String(msg, "method")
	if method != "" {
		h.Set(spec.HeaderMethod, headerValue(method))
	}
	name := jsonval.String(params, "name")
	switch method {
	case "resources/read":
		h.Set(spec.HeaderName, headerValue(jsonval.String(params, "uri")))
	case "tasks/get", "tasks/update", "tasks/cancel":
		h.Set(spec.HeaderName, headerValue(jsonval.String(params, "taskId")))
	case "prompts/get":
		h.Set(spec.HeaderName, headerValue(name))
	case "tools/call":
		h.Set(spec.HeaderName, headerValue(name))
		mirrorArguments(h, c.opts.Tools[name]["inputSchema"], jsonval.Get(params, "arguments"), maxMirrorDepth)
	}
}

// mirrorArguments sets a header for each argument that the schema annotates with x-mcp-header.
// The specification allows the annotation only where properties alone lead, so no other keyword is followed.
func mirrorArguments(h http.Header, schema, value any, depth int) {
	if depth == 0 || value == nil {
		return
	}
	if name := jsonval.String(schema, "x-mcp-header"); httpguts.ValidHeaderFieldName(name) {
		text, isString := value.(string)
		if !isString {
			text = jsonval.Key(value)
		}
		h.Set(spec.HeaderParam+name, headerValue(text))
	}
	for key, property := range jsonval.Map(schema, "properties") {
		mirrorArguments(h, property, jsonval.Get(value, key), depth-1)
	}
}

// headerValue wraps in base64 what a header cannot carry as it is. MCP is stricter
// here than HTTP, which would also take bytes outside ASCII.
func headerValue(s string) string {
	const prefix, suffix = "=?base64?", "?="
	unsafe := strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' })
	if unsafe || s != strings.TrimSpace(s) || strings.HasPrefix(s, prefix) && strings.HasSuffix(s, suffix) {
		return prefix + base64.StdEncoding.EncodeToString([]byte(s)) + suffix
	}
	return s
}
