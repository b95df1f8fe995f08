package serve

import (
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// checkModern holds a POST of 2026-07-28 to the headers that mirror its body.
func (s *service) checkModern(h http.Header, f frame) *rpcError {
	m := f.messages[0]
	header := h.Get(mcp.HeaderProtocolVersion)
	body, inBody := m.meta.text(mcp.MetaKeyProtocolVersion)
	switch {
	case f.batch, m.kind == response:
		return refuse(mcp.INVALID_REQUEST, "the body must be one request or notification")
	case m.fault != nil:
		return m.fault
	case !inBody && header != "" && header != modern && !isLegacy(header):
		return unsupportedRevision(header)
	case m.kind == notification:
		return nil // the revision sets no header rules for these
	case inBody && header != body:
		return refuse(mcp.HEADER_MISMATCH, "MCP-Protocol-Version is %q, but _meta says %q", header, body)
	}
	if fault := checkModernMeta(m.meta); fault != nil {
		return fault
	}
	if err := s.checkMirroredHeaders(h, m); err != nil {
		return refuse(mcp.HEADER_MISMATCH, "%v", err)
	}
	return nil
}

func (s *service) checkMirroredHeaders(h http.Header, m message) error {
	method := mcp.MCPMethod(m.method)
	params := m.body["params"]
	mirrors := []string{mcp.HeaderProtocolVersion, mcp.HeaderMethod, mcp.HeaderName}
	var bindings []mcp.ParamHeaderBinding
	if name, _ := m.params.text("name"); method == mcp.MethodToolsCall {
		if tool := s.dispatcher.GetTool(name); tool != nil {
			bindings = mcp.ExtractParamHeaderBindings(&tool.Tool)
		}
	}
	for _, b := range bindings {
		mirrors = append(mirrors, b.HeaderName())
	}
	for _, name := range mirrors {
		// A proxy might route on one copy while we check another.
		if len(h.Values(name)) > 1 {
			return mcp.HeaderMismatchError{Header: name, Reason: "the header is repeated"}
		}
		if strings.ContainsFunc(h.Get(name), func(r rune) bool { return r > '~' || (r < ' ' && r != '\t') }) {
			return mcp.HeaderMismatchError{Header: name, Reason: "a value that is not plain ASCII must be Base64-encoded"}
		}
	}
	if err := mcp.ValidateStandardHeaders(h.Get, modern, method, params); err != nil {
		return err
	}
	if id, ok := m.params.text("taskId"); ok && isTaskMethod(m.method) {
		name, decoded := mcp.DecodeHeaderValue(h.Get(mcp.HeaderName))
		if !decoded || name != id {
			return mcp.HeaderMismatchError{Header: mcp.HeaderName, Reason: "it must be the request's taskId"}
		}
	}
	lookup := func(name string) (string, bool) { return h.Get(name), len(h.Values(name)) > 0 }
	return mcp.ValidateParamHeadersWithBindings(lookup, bindings, params)
}
