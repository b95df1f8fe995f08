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
	config tools.Config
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
		ignored:      req.GetBool("includeIgnored", false),
		contextLines: req.GetInt("contextLines", 5),
		maxResults:   req.GetInt("maxResults", 0),
		stopAtExact:  req.GetBool("earlyTermination", true),
	}
	if ms := req.GetInt("timeout_ms", -1); ms >= 0 {
		q.timeout = new(time.Duration(ms) * time.Millisecond)
	}
	limit := reply.Limit(h.config, req, 0)
	s, err := h.engine.start(q)
	if err != nil {
		return errorWithin(limit, "Error starting search session: "+err.Error()), nil
	}
	p := s.read(ctx, 0, firstRows, firstWait)
	if ctx.Err() != nil {
		// The caller will never learn its id, so nobody waits for its rows.
		s.finish(cutShort(reasonStopped))
		s.delivered.Store(true)
		return nil, ctx.Err()
	}
	return h.pageWithin(limit, s, p, func(p page) string { return startProse(p, q.content) })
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
	return h.pageWithin(reply.Limit(h.config, req, 0), s, p, func(p page) string { return pageProse(p, offset < 0) })
}

func (h handlers) encode(p page, write func(page) string) (*mcp.CallToolResult, error) {
	data, err := p.encode()
	if err != nil {
		return nil, err
	}
	var prose string
	if h.config.Text != tools.TextJSON {
		prose = write(p)
	}
	result := reply.Encoded(h.config.Text, prose, data)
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
	return reply.New(h.config.Text, fmt.Sprintf("Search session %s %s.", oneLine(out.SessionID), outcome), out)
}

func (h handlers) list(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	searches := []summary{}
	for _, s := range h.engine.list() {
		entry := summary{status: s.status(), SearchType: "files", Pattern: s.query.pattern}
		if s.query.content {
			entry.SearchType = "content"
		}
		searches = append(searches, entry)
	}
	return h.listWithin(reply.Limit(h.config, req, 0), searches)
}
