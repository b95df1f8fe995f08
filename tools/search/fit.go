package search

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/tools/internal/reply"
)

const (
	// longestText is more than any warning, note or pattern needs.
	longestText = 32 << 10
	// widestEscape is how many bytes of a reply one byte can take, in all three copies.
	widestEscape = 20

	shortenedNote = "Texts that end in ... were shortened to fit the reply. A larger maxBytes shows them whole."
)

// pageWithin returns as much of a page as limit allows: fewer rows, or if one is too many, shorter texts.
func (h handlers) pageWithin(limit int, s *session, p page, write func(page) string) (*mcp.CallToolResult, error) {
	h.engine.collect(p.weight)
	if p.weight > limit {
		p.fit(p.count, limit) // which saves encoding rows that cannot fit
	}
	result, err := h.encode(p, write)
	if err != nil {
		return nil, err
	}
	if !fits(result, limit) {
		p, result, err = h.shrink(limit, p, write)
	}
	if p.NextOffset != nil {
		s.delivered.Store(false)
	}
	return result, err
}

func (h handlers) shrink(limit int, p page, write func(page) string) (page, *mcp.CallToolResult, error) {
	first := func(count int) page {
		fewer := p
		fewer.fit(count, maxPageBytes)
		return fewer
	}
	count, result, err := reply.Fit(limit, p.count, func(count int) (*mcp.CallToolResult, error) { return h.encode(first(count), write) })
	if err != nil || (count > 0 && fits(result, limit)) {
		return first(count), result, err
	}
	least := first(min(p.count, 1))
	_, result, err = reply.Fit(limit, longestText, func(n int) (*mcp.CallToolResult, error) { return h.encode(least.shortened(n), write) })
	if err == nil && !fits(result, limit) {
		result = mcp.NewToolResultErrorf("Row %d of the search %s does not fit in %d bytes. Raise maxBytes or the server's --max-reply, or read on from offset %d.",
			p.first, p.SessionID, limit, p.first+1)
	}
	return least, result, err
}

// fits spares most pages the cost of being escaped just to be measured. Escaping
// at most doubles JSON, and prose too, as its only control characters are tabs and line ends.
func fits(result *mcp.CallToolResult, limit int) bool {
	structured, _ := result.StructuredContent.(json.RawMessage)
	most := reply.Envelope + len(structured)
	for _, block := range result.Content {
		text, _ := block.(mcp.TextContent)
		most += 2*len(text.Text) + 2
	}
	return most <= limit || reply.Size(result) <= limit
}

// shortened returns a page of at most one row with no text longer than n bytes, paths of rows aside.
func (p page) shortened(n int) page {
	var row packer
	for r := range p.rows() {
		row.moveTo(place{string(r.file), string(r.part), r.sheet})
		row.add(r.kind, r.line, []byte(shorten(string(r.text), n)))
	}
	p.blocks = []stored{{block: row.take(), first: p.first}}
	p.pattern = shorten(p.pattern, n)
	p.path = shorten(p.path, n)
	p.Warnings = shortenEach(p.Warnings, n)
	p.Notes = append(shortenEach(p.Notes, n), shortenedNote)
	return p
}

// listWithin shortens the patterns as far as limit requires, and then leaves out the oldest searches.
func (h handlers) listWithin(limit int, searches []summary) (*mcp.CallToolResult, error) {
	const leastPattern = 40
	build := func(count, patternBytes int) (*mcp.CallToolResult, error) {
		list := struct {
			Searches []summary `json:"searches"`
			Notes    []string  `json:"notes,omitempty"`
		}{Searches: slices.Clone(searches[len(searches)-count:])}
		for i := range list.Searches {
			list.Searches[i].Pattern = shorten(list.Searches[i].Pattern, patternBytes)
		}
		prose := listProse(list.Searches)
		if !slices.Equal(list.Searches, searches) {
			list.Notes = []string{fmt.Sprintf("To fit the server's --max-reply, these are the newest %d of %d searches, with long patterns shortened.", count, len(searches))}
			prose += "\n\n" + list.Notes[0]
		}
		return reply.New(h.config.Text, prose, list)
	}
	count, result, err := reply.Fit(limit, len(searches), func(count int) (*mcp.CallToolResult, error) { return build(count, leastPattern) })
	if err != nil || count < len(searches) {
		return result, err
	}
	_, result, err = reply.Fit(limit, longestText, func(n int) (*mcp.CallToolResult, error) { return build(count, leastPattern+n) })
	return result, err
}

// errorWithin keeps the two ends of a message that quotes too long an argument, as the cause may be at either.
func errorWithin(limit int, message string) *mcp.CallToolResult {
	result := mcp.NewToolResultError(message)
	if reply.Size(result) <= limit {
		return result
	}
	keep := min(limit/widestEscape, len(message))
	return mcp.NewToolResultError(shorten(message, keep) + strings.ToValidUTF8(message[len(message)-keep:], ""))
}

func shorten(text string, n int) string {
	if len(text) <= n+len("...") {
		return text
	}
	return strings.ToValidUTF8(text[:n], "") + "..."
}

func shortenEach(texts []string, n int) (short []string) {
	for _, text := range texts {
		short = append(short, shorten(text, n))
	}
	return short
}
