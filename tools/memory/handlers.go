package memory

import (
	"context"
	"errors"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/reply"
)

type (
	searchReply struct {
		Count   int   `json:"count"`
		Results []hit `json:"results"`
		shortfall
	}
	listReply struct {
		Count    int       `json:"count"`
		Memories []summary `json:"memories"`
		shortfall
	}
	storeReply struct {
		ID      string `json:"id"`
		Message string `json:"message"`
	}
	updateReply struct {
		Success bool     `json:"success"`
		Memory  wholeRow `json:"memory"`
		shortfall
	}
	// wholeRow adds the fields that Rekindle has, with the values that its store_memory gives them.
	wholeRow struct {
		record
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

type handlers struct {
	engine *engine
	config tools.Config
}

// copies is how many times a reply holds its data: as text, and as structured content.
const copies = 2

func (h handlers) replyLimit(r mcp.CallToolRequest) int { return reply.Limit(h.config, r, 0) }

func (h handlers) window(r mcp.CallToolRequest, usualLimit int) window {
	return window{offset: r.GetInt("offset", 0), limit: r.GetInt("limit", usualLimit), bytes: h.replyLimit(r) / copies}
}

func labels(r mcp.CallToolRequest) filter {
	return filter{category: r.GetString("category", ""), project: r.GetString("project", "")}
}

func searchData(records []record, lacks shortfall) any {
	hits := []hit{}
	for _, r := range records {
		hits = append(hits, r.hit)
	}
	return searchReply{len(hits), hits, lacks}
}

func listData(records []record, lacks shortfall) any {
	summaries := []summary{}
	for _, r := range records {
		summaries = append(summaries, r.summary)
	}
	return listReply{len(summaries), summaries, lacks}
}

func updateData(records []record, lacks shortfall) any {
	data := updateReply{Success: true, Memory: wholeRow{Type: "memory", Source: "manual"}, shortfall: lacks}
	if len(records) > 0 {
		data.Memory.record = records[0]
	}
	return data
}

// fit shortens a draft to the call's limit. If it is empty, it says whether the project may be why.
func (h handlers) fit(ctx context.Context, r mcp.CallToolRequest, d draft) ([]record, shortfall, error) {
	if len(d.records) == 0 && d.offset == 0 {
		hint, err := h.engine.projectHint(ctx, labels(r).project)
		return nil, shortfall{Note: hint}, err
	}
	return d.fit(h.replyLimit(r))
}

func (h handlers) search(ctx context.Context, r mcp.CallToolRequest) (any, error) {
	w := h.window(r, 10)
	found, err := h.engine.search(ctx, r.GetString("query", ""), labels(r), w)
	if err != nil {
		return nil, err
	}
	records, lacks, err := h.fit(ctx, r, draft{page: found, offset: w.offset, data: searchData})
	if err != nil {
		return nil, err
	}
	err = h.engine.retrieved(ctx, records)
	return searchData(records, lacks), err
}

func (h handlers) store(ctx context.Context, r mcp.CallToolRequest) (storeReply, error) {
	id, err := h.engine.store(ctx, r.GetString("content", ""), r.GetInt("importance", 5), labels(r))
	return storeReply{id, "Memory stored"}, err
}

func (h handlers) list(ctx context.Context, r mcp.CallToolRequest) (data any, err error) {
	w := h.window(r, 50)
	d := draft{offset: w.offset, contentOffset: r.GetInt("contentOffset", 0), data: listData}
	id := r.GetString("id", "")
	switch {
	case id != "":
		d.page, err = h.engine.get(ctx, id, d.contentOffset)
	case d.contentOffset > 0:
		err = errors.New("contentOffset needs the id of the memory to read")
	default:
		d.page, err = h.engine.list(ctx, labels(r), w)
	}
	if err != nil {
		return nil, err
	}
	records, lacks, err := h.fit(ctx, r, d)
	return listData(records, lacks), err
}

func (h handlers) update(ctx context.Context, r mcp.CallToolRequest) (any, error) {
	c := change{category: r.GetString("category", ""), importance: r.GetInt("importance", 0)}
	if content, err := r.RequireString("content"); err == nil {
		c.content = &content
	}
	saved, err := h.engine.update(ctx, r.GetString("id", ""), c)
	if err != nil {
		return nil, err
	}
	records, lacks, err := h.fit(ctx, r, draft{page: page{records: []record{*saved}}, data: updateData})
	if err != nil {
		return nil, fmt.Errorf("the update was made, but %w", err)
	}
	return updateData(records, lacks), nil
}

func (h handlers) delete(ctx context.Context, r mcp.CallToolRequest) (outcome, error) {
	return outcome{true, "Memory deleted"}, h.engine.delete(ctx, r.GetString("id", ""))
}
