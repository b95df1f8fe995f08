package websearch

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/progress"
	"github.com/mcpconform/mcpconform/tools/internal/register"
	"github.com/mcpconform/mcpconform/tools/internal/reply"
	"github.com/mcpconform/mcpconform/tools/internal/task"
)

const (
	defaultTimeoutMs = 120_000
	maxTimeoutMs     = 600_000

	searchInput = `{"type": "object", "additionalProperties": false, "required": ["query"], "properties": {
	"query": {"type": "string", "maxLength": 1000000},
	"model": {"type": "string", "maxLength": 2048},
	"sessionId": {"type": "string", "maxLength": 2048},
	"noSessionPersistence": {"type": "boolean"},
	"workingDirectory": {"type": "string", "maxLength": 4096},
	"timeout": {"type": "number", "default": 120000},
	"maxResponseLength": {"type": "integer", "minimum": 1, "maximum": 2147483647},
	"maxBudgetUsd": {"type": "number", "exclusiveMinimum": 0},
	"effort": {"type": "string", "maxLength": 2048}}}`

	listOutput = `{"type": "object", "required": ["sessions"], "properties": {"sessions": {"type": "array", "items": {
	"type": "object", "required": ["sessionId", "model", "createdAt", "lastUsedAt", "turnCount", "totalCostUsd"], "properties": {
		"sessionId": {"type": "string"}, "model": {"type": "string"},
		"createdAt": {"type": "integer"},
		"lastUsedAt": {"type": "integer"},
		"turnCount": {"type": "integer"}, "totalCostUsd": {"type": "number"}}}}}}`
)

// Register adds search and listSessions to s, which must validate arguments
// against input schemas. Calling stop ends the searches in flight.
func Register(s *server.MCPServer, config tools.Config) (stop func(), err error) {
	e := newEngine(config.Data)
	register.Tools(s, []register.Tool{{
		Name: "search", Title: "Search the web", OpenWorld: true, Input: searchInput,
		Description: "Answer from the web, with sources, through Claude Code. Costs money and may take minutes. sessionId asks a follow-up.",
		Handler: task.IfSlow(func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			start := time.Now()
			defer progress.Heartbeat(ctx, s, req, e.heartbeat, "Searching")()
			a, err := e.search(ctx, requestOf(req))
			return fitted(a, err, start, reply.Limit(config, req, 0))
		}),
	}, {
		Name: "listSessions", Title: "List search conversations", ReadOnly: true, Idempotent: true, Output: listOutput,
		Description: "List the last day's web searches, with costs.",
		Handler: func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			start := time.Now()
			list, err := e.sessions.list(start)
			var text []byte
			if err == nil {
				text, err = json.MarshalIndent(list, "", "  ")
			}
			result := resultOf(answer{text: string(text)}, err, start)
			if err == nil {
				result.StructuredContent = map[string][]session{"sessions": list}
			}
			return result, nil
		},
	}})
	return e.close, nil
}

func requestOf(req mcp.CallToolRequest) request {
	word := func(name string) string { return strings.TrimSpace(req.GetString(name, "")) }
	return request{
		query: req.GetString("query", ""), directory: req.GetString("workingDirectory", ""),
		model: word("model"), effort: word("effort"), sessionID: word("sessionId"),
		forget: req.GetBool("noSessionPersistence", false),
		words:  req.GetInt("maxResponseLength", 0), budget: req.GetFloat("maxBudgetUsd", 0),
		timeout: time.Duration(min(max(req.GetFloat("timeout", defaultTimeoutMs), 0), maxTimeoutMs) * float64(time.Millisecond)),
	}
}

// fitted cuts an answer that is too long for a reply. The CLI keeps the whole of it in the conversation.
func fitted(a answer, failure error, start time.Time, limit int) (*mcp.CallToolResult, error) {
	whole := a.text
	_, result, err := reply.Fit(limit-reply.Envelope, len(whole), func(length int) (*mcp.CallToolResult, error) {
		a.text = whole
		if length < len(whole) {
			a.text = strings.ToValidUTF8(whole[:length], "") + fmt.Sprintf("\n\n---\n(cut after %d of %d bytes; ask a follow-up for the rest)", length, len(whole))
		}
		return resultOf(a, failure, start), nil
	})
	return result, err
}

func resultOf(a answer, err error, start time.Time) *mcp.CallToolResult {
	result := mcp.NewToolResultText(a.text)
	if err != nil {
		result = mcp.NewToolResultError("Error: " + err.Error())
	}
	meta := map[string]any{"durationMs": time.Since(start).Milliseconds()}
	for name, text := range map[string]string{"model": a.model, "sessionId": a.sessionID} {
		if text != "" {
			meta[name] = text
		}
	}
	for name, count := range map[string]*int64{"inputTokens": a.usage.Input, "outputTokens": a.usage.Output, "cacheReadTokens": a.usage.CacheRead} {
		if count != nil {
			meta[name] = *count
		}
	}
	if a.cost != nil {
		meta["totalCostUsd"] = *a.cost
	}
	if a.timedOut {
		meta["timedOut"] = true
	}
	if a.unrecorded != nil {
		meta["sessionNotRecorded"] = a.unrecorded.Error()
	}
	result.Meta = &mcp.Meta{AdditionalFields: meta}
	return result
}
