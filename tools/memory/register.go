package memory

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/register"
	"github.com/mcpconform/mcpconform/tools/internal/reply"
)

const (
	categories  = `"type": "string", "enum": ["preference", "lesson", "context", "relationship", "general"]`
	importances = `"type": "integer", "minimum": 1, "maximum": 10, "description": "Multiplies the memory's score in searches."`
	idProperty  = `"id": {"type": "string", "description": "As returned by store_memory, search_memory or list_memories."}`
	filters     = `"category": {` + categories + `, "description": "Only this category."},
	"project": {"type": "string", "maxLength": 4096, "description": "Only this project, spelled exactly."}`

	searchInput = `{"type": "object", "additionalProperties": false, "required": ["query"], "properties": {
	"query": {"type": "string", "description": "Words or a question. Any word may match. Also \"a phrase\" and prefix*. There are no other operators."},
	` + filters + `, "limit": {"type": "integer", "minimum": 1, "maximum": 100, "default": 10}}}`

	storeInput = `{"type": "object", "additionalProperties": false, "required": ["content"], "properties": {
	"content": {"type": "string", "description": "What to remember, at most 1 MiB. Only this is searched."},
	"category": {` + categories + `, "default": "general"}, "importance": {` + importances + `, "default": 5},
	"project": {"type": "string", "maxLength": 4096, "description": "The project that it belongs to, if any."}}}`

	listInput = `{"type": "object", "additionalProperties": false, "properties": {` + filters + `,
	"limit": {"type": "integer", "minimum": 1, "maximum": 200, "default": 50},
	"offset": {"type": "integer", "minimum": 0, "maximum": 2147483647, "default": 0, "description": "How many to skip."}}}`

	updateInput = `{"type": "object", "additionalProperties": false, "required": ["id"], "properties": {` + idProperty + `,
	"content": {"type": "string", "description": "Replaces the whole text. At most 1 MiB."},
	"category": {` + categories + `}, "importance": {` + importances + `}}}`

	deleteInput = `{"type": "object", "additionalProperties": false, "required": ["id"], "properties": {` + idProperty + `}}`
)

const (
	summaryNames      = `"id", "content", "category", "importance", "project", "created_at"`
	summaryProperties = `"id": {"type": "string"}, "content": {"type": "string"}, "category": {"type": "string"},
	"importance": {"type": "integer"}, "project": {"type": ["string", "null"]}, "created_at": {"type": "string"}`
	hitProperties  = summaryProperties + `, "retrieval_count": {"type": "integer"}`
	pageProperties = `"count": {"type": "integer"}, "truncated": {"type": "boolean", "description": "The memories' size ended the reply before the limit."}`

	searchOutput = `{"type": "object", "required": ["count", "results"], "properties": {` + pageProperties + `, "results": {"type": "array",
	"items": {"type": "object", "required": [` + summaryNames + `, "retrieval_count"], "properties": {` + hitProperties + `}}}}}`

	listOutput = `{"type": "object", "required": ["count", "memories"], "properties": {` + pageProperties + `, "memories": {"type": "array",
	"items": {"type": "object", "required": [` + summaryNames + `], "properties": {` + summaryProperties + `}}}}}`

	updateOutput = `{"type": "object", "required": ["success", "memory"], "properties": {"success": {"type": "boolean"},
	"memory": {"type": "object", "required": [` + summaryNames + `, "retrieval_count", "updated_at", "last_accessed"], "properties": {` + hitProperties + `,
		"updated_at": {"type": "string"}, "last_accessed": {"type": ["string", "null"]},
		"type": {"type": "string"}, "source": {"type": "string"}, "session_id": {"type": ["string", "null"]}}}}}`

	storeOutput  = `{"type": "object", "required": ["id", "message"], "properties": {"id": {"type": "string"}, "message": {"type": "string"}}}`
	deleteOutput = `{"type": "object", "required": ["success", "message"], "properties": {"success": {"type": "boolean"}, "message": {"type": "string"}}}`
)

// Register adds the memory tools to s, which must validate arguments against
// input schemas. Calling stop closes the database, if a call has opened it.
func Register(s *server.MCPServer, config tools.Config) (stop func(), err error) {
	h := handlers{newEngine(config.Data)}
	register.Tools(s, []register.Tool{
		{
			Name: "search_memory", Title: "Search memories",
			Description: "Find stored memories, the most relevant and important first. Raises the retrieval count of those returned.",
			Input:       searchInput, Output: searchOutput, Handler: answer(h.search),
		},
		{
			Name: "store_memory", Title: "Store a memory",
			Description: "Keep a note for later conversations. Returns its id. Duplicates are kept too, so search first if it may be known.",
			Input:       storeInput, Output: storeOutput, Handler: answer(h.store),
		},
		{
			Name: "list_memories", Title: "List memories", ReadOnly: true, Idempotent: true,
			Description: "List stored memories, newest first.",
			Input:       listInput, Output: listOutput, Handler: answer(h.list),
		},
		{
			Name: "update_memory", Title: "Update a memory", Destructive: true,
			Description: "Change a memory's content, category or importance. What is left out stays as it is.",
			Input:       updateInput, Output: updateOutput, Handler: answer(h.update),
		},
		{
			Name: "delete_memory", Title: "Delete a memory", Destructive: true, Idempotent: true,
			Description: "Delete a memory for good.",
			Input:       deleteInput, Output: deleteOutput, Handler: answer(h.delete),
		},
	})
	return h.engine.file.close, nil
}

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
			return reply.New(tools.TextJSON, "", data)
		}
		result, err := reply.New(tools.TextJSON, "", outcome{Message: failure.Error()})
		if err == nil {
			result.IsError, result.StructuredContent = true, nil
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
