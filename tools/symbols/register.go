package symbols

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/progress"
	"github.com/mcpconform/mcpconform/tools/internal/register"
	"github.com/mcpconform/mcpconform/tools/internal/reply"
	"github.com/mcpconform/mcpconform/tools/symbols/internal/parse"
)

const (
	defaultLimit  = 25
	progressPause = 100 * time.Millisecond

	kinds = `"type": "string", "enum": ["function", "class", "interface", "method", "variable", "type"]`

	input = `{"type": "object", "additionalProperties": false, "required": ["pattern"], "properties": {
	"pattern": {"type": "string", "minLength": 1, "maxLength": 1000},
	"mode": {"type": "string", "enum": ["regex", "fts"], "default": "regex"},
	"kind": {` + kinds + `},
	"filePattern": {"type": "string", "maxLength": 4096},
	"limit": {"type": "integer", "minimum": 1, "maximum": 100, "default": 25},
	"offset": {"type": "integer", "minimum": 0, "maximum": 2147483647, "default": 0},
	` + reply.LimitProperty + `}}`

	output = `{"type": "object", "required": ["totalMatches", "results", "searchMetrics", "_meta"], "properties": {
	"totalMatches": {"type": "integer"},
	"results": {"type": "array", "items": {"type": "object", "required": ["symbolId", "name", "kind", "file", "startLine", "endLine"], "properties": {
		"symbolId": {"type": "string"}, "name": {"type": "string"}, "kind": {` + kinds + `}, "file": {"type": "string"},
		"root": {"type": "string"},
		"startLine": {"type": "integer", "minimum": 1}, "endLine": {"type": "integer", "minimum": 1},
		"relevanceScore": {"type": "number", "minimum": 0, "maximum": 1}}}},
	"corrections": {"type": "array", "items": {"type": "object", "required": ["original", "corrected"], "properties": {
		"original": {"type": "string"}, "corrected": {"type": "string"}}}},
	"notes": {"type": "array", "items": {"type": "string"}},
	"searchMetrics": {"type": "object", "required": ["tier", "tookMs", "candidates"], "properties": {
		"tier": {"type": "string", "enum": ["regex", "substring", "bm25", "fuzzy"]}, "tookMs": {"type": "integer"}, "candidates": {"type": "integer"}}},
	"_meta": {"type": "object", "required": ["totalItems", "returnedItems", "truncated"], "properties": {
		"totalItems": {"type": "integer"}, "returnedItems": {"type": "integer"},
		"truncated": {"type": "boolean"}}}}}`
)

// Register adds search_symbols to s, which must validate arguments against
// input schemas. Calling stop ends the watch on the roots.
func Register(s *server.MCPServer, config tools.Config) (stop func(), err error) {
	e, err := newEngine(config)
	if err != nil {
		return nil, err
	}
	register.Tools(s, []register.Tool{{
		Name: "search_symbols", Title: "Search symbols", ReadOnly: true, Idempotent: true,
		Description: "Find declarations by regex, or by words in fts mode. filePattern is text, not a glob. Languages: " + strings.Join(parse.Languages(), ", ") + ".",
		Input:       input, Output: output,
		Handler: func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			a, err := e.search(ctx, query{
				pattern: req.GetString("pattern", ""), filePattern: req.GetString("filePattern", ""),
				kind: parse.Kind(req.GetString("kind", "")), ranked: req.GetString("mode", "") == "fts",
				offset: req.GetInt("offset", 0), limit: req.GetInt("limit", defaultLimit),
			}, notifier(ctx, s, req))
			if err != nil {
				return mcp.NewToolResultError(err.Error()), nil
			}
			return fit(a, reply.Limit(config, req, 0))
		},
	}})
	return e.close, nil
}

// fit returns as many of the results as the limit allows.
func fit(whole *answer, limit int) (*mcp.CallToolResult, error) {
	const maxNote = 200 // bytes, once the notes alone pass the limit
	build := func(count int) (*mcp.CallToolResult, error) {
		a := *whole
		if count < len(a.Results) {
			a.Results = a.Results[:count]
			a.Meta.ReturnedItems = count
			a.Meta.Truncated = true
			note := fmt.Sprintf("The reply was cut to fit %d bytes. Add %d to offset for the rest.", limit, count)
			if count == 0 {
				note = fmt.Sprintf("The next result does not fit %d bytes. Raise maxBytes or --max-reply, or add 1 to offset to pass over it.", limit)
			}
			a.Notes = append([]string{note}, a.Notes...)
		}
		return reply.JSON(a)
	}
	count, result, err := reply.Fit(limit, len(whole.Results), build)
	if err != nil || count > 0 || reply.Size(result) <= limit && len(whole.Results) == 0 {
		return result, err
	}
	// The remarks must not keep out the results.
	notes := strings.Join(whole.Notes, " ")
	if len(notes) > maxNote {
		whole.Notes = []string{strings.ToValidUTF8(notes[:maxNote], "") + "… (cut to fit the reply)"}
	}
	whole.Corrections = nil
	_, result, err = reply.Fit(limit, len(whole.Results), build)
	return result, err
}

// notifier reports progress if the request asks for it. The count goes on from
// one root to the next, since it must rise.
func notifier(ctx context.Context, s *server.MCPServer, req mcp.CallToolRequest) Progress {
	var last time.Time
	parsed := 0
	return func(root string, done, total int) {
		parsed++
		if done == total || time.Since(last) >= progressPause {
			last = time.Now()
			progress.Send(ctx, s, req, progress.Notice{Done: parsed, Total: parsed + total - done, Message: "Indexing " + root})
		}
	}
}
