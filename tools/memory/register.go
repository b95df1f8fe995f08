package memory

import (
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/register"
	"github.com/mcpconform/mcpconform/tools/internal/reply"
)

const (
	categories  = `"type": "string", "enum": ["preference", "lesson", "context", "relationship", "general"]`
	importances = `"type": "integer", "minimum": 1, "maximum": 10`
	idProperty  = `"id": {"type": "string"}`
	filters     = `"category": {` + categories + `},
	"project": {"type": "string", "maxLength": 4096}`
	paging = `"offset": {"type": "integer", "minimum": 0, "maximum": 2147483647, "default": 0}, ` + reply.LimitProperty

	searchInput = `{"type": "object", "additionalProperties": false, "required": ["query"], "properties": {
	"query": {"type": "string"},
	` + filters + `, "limit": {"type": "integer", "minimum": 1, "maximum": 100, "default": 10},
	` + paging + `}}`

	storeInput = `{"type": "object", "additionalProperties": false, "required": ["content"], "properties": {
	"content": {"type": "string"},
	"category": {` + categories + `, "default": "general"}, "importance": {` + importances + `, "default": 5},
	"project": {"type": "string", "maxLength": 4096}}}`

	listInput = `{"type": "object", "additionalProperties": false, "properties": {` + filters + `,
	"limit": {"type": "integer", "minimum": 1, "maximum": 200, "default": 50},
	` + paging + `, "id": {"type": "string"},
	"contentOffset": {"type": "integer", "minimum": 0, "maximum": 2147483647}}}`

	updateInput = `{"type": "object", "additionalProperties": false, "required": ["id"], "properties": {` + idProperty + `,
	"content": {"type": "string"},
	"category": {` + categories + `}, "importance": {` + importances + `}}}`

	deleteInput = `{"type": "object", "additionalProperties": false, "required": ["id"], "properties": {` + idProperty + `}}`
)

const (
	summaryNames      = `"id", "content", "category", "importance", "project", "created_at"`
	summaryProperties = `"id": {"type": "string"}, "content": {"type": "string"}, "category": {"type": "string"},
	"importance": {"type": "integer"}, "project": {"type": ["string", "null"]}, "created_at": {"type": "string"}`
	hitProperties  = summaryProperties + `, "retrieval_count": {"type": "integer"}`
	pageProperties = `"count": {"type": "integer"}, "truncated": {"type": "boolean"}`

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
	h := handlers{newEngine(config.Data), config}
	register.Tools(s, []register.Tool{
		{
			Name: "search_memory", Title: "Search memories",
			Description: "Find memories by words, \"a phrase\" or prefix*, best first.",
			Input:       searchInput, Output: searchOutput, Handler: answer(h.search),
		},
		{
			Name: "store_memory", Title: "Store a memory",
			Description: "Keep a note for later. Search first: duplicates are kept.",
			Input:       storeInput, Output: storeOutput, Handler: answer(h.store),
		},
		{
			Name: "list_memories", Title: "List memories", ReadOnly: true, Idempotent: true,
			Description: "List memories, newest first.",
			Input:       listInput, Output: listOutput, Handler: answer(h.list),
		},
		{
			Name: "update_memory", Title: "Update a memory", Destructive: true,
			Description: "Replace the given fields of a memory.",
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
