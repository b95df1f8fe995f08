package process

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/internal/text/quote"
	"github.com/mcpconform/mcpconform/tools/internal/reply"
)

const (
	defaultLines = 1000
	tailLines    = 50
	// usualReply is the encoded size that a reply may have unless the call asks for another.
	usualReply = 256 << 10
	// replyCopies is the most room that a text takes in a reply, as a multiple of its
	// size in JSON. It is there three times, and one of those is escaped twice.
	replyCopies = 4
)

// result is the reply of the three tools that deliver output.
type result struct {
	PID int `json:"pid"`
	status
	Output         string `json:"output"`
	Tail           string `json:"tail,omitempty"` // a preview of the end, which later reads still deliver
	Truncated      bool   `json:"truncated,omitempty"`
	RemainingLines int    `json:"remainingLines,omitempty"`
	DroppedBytes   int64  `json:"droppedBytes,omitempty"`
	TotalLines     int    `json:"totalLines"`

	excerpt excerpt
}

func (h handlers) limit(req mcp.CallToolRequest) int { return reply.Limit(h.config, req, usualReply) }

// deliver replies with as much of the output that req asks for as fits. Only that much counts as delivered.
func (h handlers) deliver(req mcp.CallToolRequest, s *session, st status, prose func(result) string) (*mcp.CallToolResult, error) {
	limit := h.limit(req)
	offset := req.GetInt("offset", 0)
	length := req.GetInt("length", 0)
	var whole excerpt
	if offset == 0 {
		s.delivering.Lock()
		defer s.delivering.Unlock()
		whole = s.unread(cmp.Or(length, defaultLines))
	} else {
		whole = s.lookUp(offset, cmp.Or(length, defaultLines))
	}
	st.Prompt = lastPart(st.Prompt, limit/8)
	size, out, err := reply.Fit(limit, min(len(whole.text), limit), func(size int) (*mcp.CallToolResult, error) {
		e := whole.shortened(size)
		r := result{
			PID: s.pid, status: st, Output: e.text, Truncated: e.more || e.dropped > 0,
			RemainingLines: e.remaining, DroppedBytes: e.dropped, TotalLines: e.total, excerpt: e,
		}
		// A call that got just the lines that it asked for was not cut.
		if e.more && (length == 0 || strings.Count(e.text, "\n") < length) {
			r.Tail = lastPart(e.tail(), limit/4)
		}
		return reply.New(h.config.Text, prose(r), r)
	})
	if err == nil && offset == 0 {
		s.markDelivered(whole.shortened(size))
	}
	return out, err
}

// tail returns the last lines of the output that follows the excerpt.
func (e excerpt) tail() string {
	text := e.ending
	if following := e.end - e.next; following <= int64(len(text)) {
		text = text[len(text)-int(following):]
	} else {
		text = cleanStart(text)
	}
	lines := slices.Collect(strings.Lines(text))
	return strings.Join(lines[max(0, len(lines)-tailLines):], "")
}

// lastPart returns an end of text that takes at most room bytes of a reply.
func lastPart(text string, room int) string {
	for text != "" && replyCopies*len(quote.Append(nil, text)) > room {
		text = cleanStart(text[len(text)/8+1:])
	}
	return text
}

// cleanStart drops the broken line at the start of text, if that is the smaller part, and otherwise the broken character.
func cleanStart(text string) string {
	broken, rest, _ := strings.Cut(text, "\n")
	if len(rest) > len(broken) {
		return rest
	}
	for i := 1; i < utf8.UTFMax && text != "" && !utf8.RuneStart(text[0]); i++ {
		text = text[1:]
	}
	return text
}
