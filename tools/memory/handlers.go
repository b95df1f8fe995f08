package memory

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools/internal/reply"
)

type (
	searchReply struct {
		Count     int   `json:"count"`
		Results   []hit `json:"results"`
		Truncated bool  `json:"truncated,omitempty"`
	}
	listReply struct {
		Count     int       `json:"count"`
		Memories  []summary `json:"memories"`
		Truncated bool      `json:"truncated,omitempty"`
	}
	storeReply struct {
		ID      string `json:"id"`
		Message string `json:"message"`
	}
	updateReply struct {
		Success bool     `json:"success"`
		Memory  wholeRow `json:"memory"`
	}
	// wholeRow adds the fields that Rekindle has, with the values that its store_memory gives them.
	wholeRow struct {
		*record
		Type      string  `json:"type"`
		Source    string  `json:"source"`
		SessionID *string `json:"session_id"`
	}
	outcome struct {
		Success bool   `json:"success"`
		Message string `json:"message"`
	}
)

// answer replies in JSON alone, failures included, as clients of these tools expect.
func answer[T any](handle func(context.Context, mcp.CallToolRequest) (T, error)) server.ToolHandlerFunc {
	return func(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		data, failure := handle(ctx, r)
		if failure == nil {
			return reply.JSON(data)
		}
		result, err := reply.JSON(outcome{Message: failure.Error()})
		if err == nil {
			result.IsError = true
			result.StructuredContent = nil
		}
		return result, err
	}
}

type handlers struct{ engine *engine }

func labels(r mcp.CallToolRequest) filter {
	return filter{category: r.GetString("category", ""), project: r.GetString("project", "")}
}

func (h handlers) search(ctx context.Context, r mcp.CallToolRequest) (searchReply, error) {
	hits, truncated, err := h.engine.search(ctx, r.GetString("query", ""), labels(r), r.GetInt("limit", 10))
	return searchReply{len(hits), hits, truncated}, err
}

func (h handlers) store(ctx context.Context, r mcp.CallToolRequest) (storeReply, error) {
	id, err := h.engine.store(ctx, r.GetString("content", ""), r.GetInt("importance", 5), labels(r))
	return storeReply{id, "Memory stored"}, err
}

func (h handlers) list(ctx context.Context, r mcp.CallToolRequest) (listReply, error) {
	page, truncated, err := h.engine.list(ctx, labels(r), r.GetInt("limit", 50), r.GetInt("offset", 0))
	return listReply{len(page), page, truncated}, err
}

func (h handlers) update(ctx context.Context, r mcp.CallToolRequest) (updateReply, error) {
	c := change{category: r.GetString("category", ""), importance: r.GetInt("importance", 0)}
	if content, err := r.RequireString("content"); err == nil {
		c.content = &content
	}
	saved, err := h.engine.update(ctx, r.GetString("id", ""), c)
	return updateReply{true, wholeRow{record: saved, Type: "memory", Source: "manual"}}, err
}

func (h handlers) delete(ctx context.Context, r mcp.CallToolRequest) (outcome, error) {
	return outcome{true, "Memory deleted"}, h.engine.delete(ctx, r.GetString("id", ""))
}
