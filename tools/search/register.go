package search

import (
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/register"
	"github.com/mcpconform/mcpconform/tools/internal/reply"
	"github.com/mcpconform/mcpconform/tools/internal/roots"
)

const startInput = `{"type": "object", "additionalProperties": false, "required": ["path", "pattern"], "properties": {
	"path": {"type": "string", "minLength": 1, "maxLength": 4096, "description": "Folder or file to search, within the server's roots."},
	"pattern": {"type": "string", "minLength": 1, "maxLength": 4096, "description": "For content, a regular expression (RE2). For files, part of a name, a whole name with its extension, a glob or a regular expression."},
	"searchType": {"type": "string", "enum": ["files", "content"], "default": "files", "description": "Match file names, or lines within files."},
	"filePattern": {"type": "string", "maxLength": 4096, "description": "Globs that files must fit, separated by | or commas. A leading ! excludes."},
	"ignoreCase": {"type": "boolean", "default": true, "description": "Applies to pattern and filePattern."},
	"literalSearch": {"type": "boolean", "default": false, "description": "Take pattern as plain text."},
	"includeHidden": {"type": "boolean", "default": false, "description": "Also search files and folders whose names start with a dot."},
	"includeIgnored": {"type": "boolean"},
	` + reply.LimitProperty + `,
	"contextLines": {"type": "integer", "minimum": -1000, "maximum": 1000, "default": 5, "description": "Lines on each side of a content match. 0 or less: none."},
	"maxResults": {"type": "integer", "minimum": 0, "maximum": 2147483647, "default": 0, "description": "Most matches in all. 0: no limit."},
	"timeout_ms": {"type": "integer", "minimum": 0, "maximum": 2147483647, "description": "Time limit. 0: none. Default: 1500 for a whole file name, else none."},
	"earlyTermination": {"type": "boolean", "default": true, "description": "When pattern is a whole file name, stop at the first such file."}}}`

const (
	sessionProperty = `"sessionId": {"type": "string", "maxLength": 200, "description": "As returned by start_search."}`

	moreInput = `{"type": "object", "additionalProperties": false, "required": ["sessionId"], "properties": {` + sessionProperty + `,
	"offset": {"type": "integer", "minimum": -2147483647, "maximum": 2147483647, "default": 0, "description": "First row, counted from 0. -n: the last n rows, in place of length."},
	"length": {"type": "integer", "minimum": 1, "maximum": 2147483647, "default": 100, "description": "Rows wanted. A page ends early at 2 MiB."},
	` + reply.LimitProperty + `,
	"wait_ms": {"type": "integer", "minimum": 0, "maximum": 60000, "default": 1000, "description": "How long to wait for a full page while the search runs."}}}`

	stopInput = `{"type": "object", "additionalProperties": false, "required": ["sessionId"], "properties": {` + sessionProperty + `}}`
)

const (
	stateProperties = `"sessionId": {"type": "string"},
	"state": {"type": "string", "enum": ["running", "complete", "partial", "failed"]},
	"reason": {"type": "string", "enum": ["timeout", "stopped", "maxResults", "exactMatch", "memory"], "description": "Why the result is partial."}`

	statusProperties = stateProperties + `, "totalMatches": {"type": "integer"}, "totalRows": {"type": "integer"}`
	statusRequired   = `"sessionId", "state", "totalMatches", "totalRows"`

	pageOutput = `{"type": "object", "required": [` + statusRequired + `, "rows"], "properties": {` + statusProperties + `,
	"rows": {"type": "array", "items": {"type": "object", "required": ["file", "kind"], "properties": {
		"file": {"type": "string"}, "part": {"type": "string", "description": "The sheet, or the part of a Word file other than its body."},
		"line": {"type": "integer"}, "text": {"type": "string"},
		"kind": {"type": "string", "enum": ["file", "match", "context"]}}}},
	"nextOffset": {"type": "integer", "description": "Present while rows remain or the search runs."},
	"warnings": {"type": "array", "items": {"type": "string"}, "description": "What could not be searched, and why."}}}`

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
			Description: "Search for files by name, or for lines within files, in the background. Returns a sessionId and the first rows, in path and line order. While nextOffset is present, read on with get_more_search_results.",
			Input:       startInput, Output: pageOutput, Handler: h.start,
		},
		{
			Name: "get_more_search_results", Title: "Read search results", ReadOnly: true, Idempotent: true,
			Description: "Read a page of a search's rows, waiting briefly if it is not yet full. Pass nextOffset as offset until it is absent. Rows can be read again.",
			Input:       moreInput, Output: pageOutput, Handler: h.more,
		},
		{
			Name: "stop_search", Title: "Stop a search", Idempotent: true,
			Description: "Stop a running search. The rows found so far stay readable.",
			Input:       stopInput, Output: stopOutput, Handler: h.stop,
		},
		{
			Name: "list_searches", Title: "List searches", ReadOnly: true, Idempotent: true,
			Description: "List the searches that are running or can still be read, oldest first.",
			Output:      listOutput, Handler: h.list,
		},
	})
	return h.engine.close, nil
}
