package fake

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	metaVersion      = "io.modelcontextprotocol/protocolVersion"
	metaCapabilities = "io.modelcontextprotocol/clientCapabilities"
	metaLogLevel     = "io.modelcontextprotocol/logLevel"
	metaSubscription = "io.modelcontextprotocol/subscriptionId"
	metaTask         = "io.modelcontextprotocol/related-task"
	metaServerInfo   = "io.modelcontextprotocol/serverInfo"
)

const (
	codeParse          = -32700
	codeInvalidRequest = -32600
	codeNoMethod       = -32601
	codeInvalidParams  = -32602
	codeNoResource     = -32002
	codeHeaderMismatch = -32020
	codeNoCapability   = -32021
	codeNoVersion      = -32022
)

type rpcError struct {
	code    int
	message string
	data    any
	status  int // over HTTP, where it is not 200
}

func invalidParams(message string) *rpcError {
	return &rpcError{code: codeInvalidParams, message: message}
}

func (r *Request) respond(result Object, err *rpcError) {
	response := Object{"jsonrpc": "2.0", "id": nil}
	if id := r.Message["id"]; validID(id) {
		response["id"] = id
	}
	reply := &Reply{Method: r.Method(), Frames: []Frame{{Value: response}}, Status: http.StatusOK}
	if err == nil {
		response["result"] = result
		r.reply(reply)
		return
	}
	failure := Object{"code": err.code, "message": err.message}
	response["error"] = failure
	if err.data != nil {
		failure["data"] = err.data
	}
	if err.status != 0 {
		reply.Status = err.status
	} else if err.code == codeParse || err.code == codeInvalidRequest {
		reply.Status = http.StatusBadRequest
	}
	r.reply(reply)
}

func (r *Request) dispatch() (Object, *rpcError) {
	switch {
	case r.modern():
		return r.dispatchModern()
	case r.Method() == "initialize":
		return r.initialize()
	case r.Method() == "ping":
		return Object{}, nil
	}
	return r.feature()
}

func (r *Request) initialize() (Object, *rpcError) {
	c, s := r.conv, r.conv.server
	offered, isString := r.Param("protocolVersion").(string)
	if !isString {
		return nil, invalidParams("protocolVersion is required")
	}
	if spoken := s.era(false); !slices.Contains(spoken, offered) {
		offered = spoken[0]
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.agreed = offered
	c.declared = jsonval.Map(r.Param("capabilities"))
	return Object{"protocolVersion": offered, "capabilities": s.declared(offered), "serverInfo": s.info()}, nil
}

func (r *Request) dispatchModern() (result Object, err *rpcError) {
	if err := r.checkModern(); err != nil {
		err.status = http.StatusBadRequest
		return nil, err
	}
	s := r.conv.server
	if level := r.Param("_meta", metaLogLevel); level != nil && severity(level) < 0 {
		return nil, invalidParams("unknown log level")
	}
	if r.Method() == "server/discover" {
		result = Object{"supportedVersions": array(s.Revisions), "capabilities": s.declared(r.Revision())}
	} else {
		result, err = r.feature()
	}
	if err != nil {
		if err.code == codeNoMethod {
			err.status = http.StatusNotFound
		}
		return nil, err
	}
	if result["resultType"] == nil {
		result["resultType"] = "complete"
	}
	if method := r.Method(); method == "server/discover" || method == "resources/read" || strings.HasSuffix(method, "/list") {
		result["ttlMs"] = 0
		result["cacheScope"] = "private"
	}
	result["_meta"] = Object{metaServerInfo: s.info()}
	return result, nil
}

func (r *Request) checkModern() *rpcError {
	s, version := r.conv.server, r.Revision()
	switch {
	case version == "":
		return invalidParams("_meta lacks " + metaVersion + "; this server speaks " + strings.Join(s.Revisions, ", "))
	case r.HTTP != nil && !r.headersMatch():
		return &rpcError{code: codeHeaderMismatch, message: "the headers do not mirror the body"}
	case !slices.Contains(s.era(true), version):
		return &rpcError{code: codeNoVersion, message: "unsupported version", data: Object{"supported": array(s.Revisions), "requested": version}}
	case jsonval.Map(r.Param("_meta", metaCapabilities)) == nil:
		return invalidParams("_meta lacks " + metaCapabilities)
	}
	return nil
}

func (s *Server) info() Object { return Object{"name": s.Name, "version": "1.0"} }

func capabilities() Object {
	return Object{
		"tools": Object{"listChanged": true}, "prompts": Object{"listChanged": true},
		"resources": Object{"listChanged": true, "subscribe": true},
		"logging":   Object{}, "completions": Object{},
		"tasks": Object{"list": Object{}, "cancel": Object{}, "requests": Object{"tools": Object{"call": Object{}}}},
	}
}

// declared returns the capabilities that a revision has.
func (s *Server) declared(revision string) Object {
	declared := maps.Clone(s.Capabilities)
	if revision != "2025-11-25" {
		delete(declared, "tasks")
	}
	if revision < modernRevision {
		delete(declared, "extensions")
	}
	if revision == "2024-11-05" {
		delete(declared, "completions")
	}
	return declared
}

func (r *Request) serves(capability string) bool {
	return r.conv.server.declared(r.Revision())[capability] != nil
}

// array converts a slice to the only kind that jq takes.
func array[T any](items []T) []any {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item
	}
	return values
}
