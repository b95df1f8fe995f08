package search

import (
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/register"
	"github.com/mcpconform/mcpconform/tools/internal/reply"
	"github.com/mcpconform/mcpconform/tools/internal/roots"
)

const startInput = `{"type": "object", "additionalProperties": false, "required": ["path", "pattern"], "properties": {
	"path": {"type": "string", "minLength": 1, "maxLength": 4096},
	"pattern": {"type": "string", "minLength": 1, "maxLength": 4096},
	"searchType": {"type": "string", "enum": ["files", "content"], "default": "files"},
	"filePattern": {"type": "string", "maxLength": 4096},
	"ignoreCase": {"type": "boolean", "default": true},
	"literalSearch": {"type": "boolean", "default": false},
	"includeHidden": {"type": "boolean", "default": false},
	"includeIgnored": {"type": "boolean"},
	` + reply.LimitProperty + `,
	"contextLines": {"type": "integer", "minimum": -1000, "maximum": 1000, "default": 5},
	"maxResults": {"type": "integer", "minimum": 0, "maximum": 2147483647, "default": 0},
	"timeout_ms": {"type": "integer", "minimum": 0, "maximum": 2147483647},
	"earlyTermination": {"type": "boolean", "default": true}}}`

const (
	sessionProperty = `"sessionId": {"type": "string", "maxLength": 200}`

	moreInput = `{"type": "object", "additionalProperties": false, "required": ["sessionId"], "properties": {` + sessionProperty + `,
	"offset": {"type": "integer", "minimum": -2147483647, "maximum": 2147483647, "default": 0},
	"length": {"type": "integer", "minimum": 1, "maximum": 2147483647, "default": 100},
	` + reply.LimitProperty + `,
	"wait_ms": {"type": "integer", "minimum": 0, "maximum": 60000, "default": 1000}}}`

	stopInput = `{"type": "object", "additionalProperties": false, "required": ["sessionId"], "properties": {` + sessionProperty + `}}`
)

const (
	stateProperties = `"sessionId": {"type": "string"},
	"state": {"type": "string", "enum": ["running", "complete", "partial", "failed"]},
	"reason": {"type": "string", "enum": ["timeout", "stopped", "maxResults", "exactMatch", "memory"]}`

	statusProperties = stateProperties + `, "totalMatches": {"type": "integer"}, "totalRows": {"type": "integer"}`
	statusRequired   = `"sessionId", "state", "totalMatches", "totalRows"`

	pageOutput = `{"type": "object", "required": [` + statusRequired + `, "rows"], "properties": {` + statusProperties + `,
	"rows": {"type": "array", "items": {"type": "object", "required": ["file", "kind"], "properties": {
		"file": {"type": "string"}, "part": {"type": "string"},
		"line": {"type": "integer"}, "text": {"type": "string"},
		"kind": {"type": "string", "enum": ["file", "match", "context"]}}}},
	"nextOffset": {"type": "integer"},
	"warnings": {"type": "array", "items": {"type": "string"}}}}`

	stopOutput = `{"type": "object", "required": ["sessionId", "found"], "properties": {` + stateProperties + `, "found": {"type": "boolean"}}}`

	listOutput = `{"type": "object", "required": ["searches"], "properties": {"searches": {"type": "array", "items": {
	"type": "object", "required": [` + statusRequired + `, "searchType", "pattern"], "properties": {` + statusProperties + `,
		"searchType": {"type": "string", "enum": ["files", "content"]}, "pattern": {"type": "string"}}}}}}`
)

// Register adds the search tools to s, which must validate arguments against
// input schemas. Calling stop ends every search.
func Register(s *server.MCPServer, config tools.Config) (stop func(), err error) {
	allowed, err := roots.New(config.Roots)
	if err != nil {
		return nil, err
	}
	h := handlers{engine: newEngine(allowed), config: config}
	register.Tools(s, []register.Tool{
		{
			Name: "start_search", Title: "Start a search", ReadOnly: true,
			Description: "Find files by name (a part, glob or regex), or lines by regex with searchType content. filePattern takes globs; ! excludes. Read on while there is a nextOffset.",
			Input:       startInput, Output: pageOutput, Handler: h.start,
		},
		{
			Name: "get_more_search_results", Title: "Read search results", ReadOnly: true, Idempotent: true,
			Description: "Read a search's rows from offset; -n gives the last n.",
			Input:       moreInput, Output: pageOutput, Handler: h.more,
		},
		{
			Name: "stop_search", Title: "Stop a search", Idempotent: true,
			Description: "Stop a search. Its rows stay readable.",
			Input:       stopInput, Output: stopOutput, Handler: h.stop,
		},
		{
			Name: "list_searches", Title: "List searches", ReadOnly: true, Idempotent: true,
			Description: "List the readable searches.",
			Output:      listOutput, Handler: h.list,
		},
	})
	return h.engine.close, nil
}
