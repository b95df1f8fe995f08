package search

import (
	"context"
	"fmt"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/reply"
)

const (
	firstRows = 10
	firstWait = 50 * time.Millisecond
)

type handlers struct {
	engine *engine
	text   tools.Text
}

func (h handlers) start(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	q := query{
		path:         req.GetString("path", ""),
		pattern:      req.GetString("pattern", ""),
		content:      req.GetString("searchType", "files") == "content",
		literal:      req.GetBool("literalSearch", false),
		ignoreCase:   req.GetBool("ignoreCase", true),
		filePattern:  req.GetString("filePattern", ""),
		hidden:       req.GetBool("includeHidden", false),
		contextLines: req.GetInt("contextLines", 5),
		maxResults:   req.GetInt("maxResults", 0),
		stopAtExact:  req.GetBool("earlyTermination", true),
	}
	if ms := req.GetInt("timeout_ms", -1); ms >= 0 {
		q.timeout = new(time.Duration(ms) * time.Millisecond)
	}
	s, err := h.engine.start(q)
	if err != nil {
		return mcp.NewToolResultErrorf("Error starting search session: %v", err), nil
	}
	p := s.read(ctx, 0, firstRows, firstWait)
	if ctx.Err() != nil {
		// The caller will never learn its id, so nobody waits for its rows.
		s.finish(cutShort(reasonStopped))
		s.delivered.Store(true)
	}
	return h.page(p, func() string { return startProse(q, p) })
}

func (h handlers) more(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	id := req.GetString("sessionId", "")
	s := h.engine.find(id)
	if s == nil {
		return mcp.NewToolResultErrorf("Error reading search results: Search session %s not found", oneLine(id)), nil
	}
	offset := req.GetInt("offset", 0)
	wait := time.Duration(req.GetInt("wait_ms", 1000)) * time.Millisecond
	p := s.read(ctx, offset, req.GetInt("length", 100), wait)
	return h.page(p, func() string { return pageProse(p, offset < 0) })
}

func (h handlers) page(p page, write func() string) (*mcp.CallToolResult, error) {
	h.engine.collect(p.weight)
	data, err := p.encode()
	if err != nil {
		return nil, err
	}
	var prose string
	if h.text != tools.TextJSON {
		prose = write()
	}
	result := reply.Encoded(h.text, prose, data)
	result.IsError = p.State == stateFailed
	return result, nil
}

func (h handlers) stop(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	out := struct {
		SessionID string `json:"sessionId"`
		Found     bool   `json:"found"`
		State     state  `json:"state,omitempty"`
		Reason    reason `json:"reason,omitempty"`
	}{SessionID: req.GetString("sessionId", "")}
	outcome := "not found or already completed"
	if s := h.engine.find(out.SessionID); s != nil {
		s.finish(cutShort(reasonStopped))
		now := s.status()
		out.Found = true
		out.State = now.State
		out.Reason = now.Reason
		outcome = "terminated successfully"
	}
	return reply.New(h.text, fmt.Sprintf("Search session %s %s.", oneLine(out.SessionID), outcome), out)
}

func (h handlers) list(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	searches := []summary{}
	for _, s := range h.engine.list() {
		entry := summary{status: s.status(), SearchType: "files", Pattern: s.query.pattern}
		if s.query.content {
			entry.SearchType = "content"
		}
		searches = append(searches, entry)
	}
	return reply.New(h.text, listProse(searches), struct {
		Searches []summary `json:"searches"`
	}{searches})
}
