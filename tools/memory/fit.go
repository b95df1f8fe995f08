package memory

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/tools/internal/reply"
)

// maxPiece is the most bytes of content that are kept of a memory that must be cut.
const maxPiece = 256 << 10

// shortfall is the members by which a reply says what it lacks.
type shortfall struct {
	Truncated bool `json:"truncated,omitempty"`
	// NextContentOffset is where the content of the reply's only memory goes on, if it was cut.
	NextContentOffset int    `json:"nextContentOffset,omitempty"`
	Note              string `json:"note,omitempty"`
}

// A draft is a reply that may be too large.
type draft struct {
	page
	offset        int // how many memories come before the page
	contentOffset int // how many bytes come before the first one's content
	// data returns the reply's value for some of the page's memories.
	data func([]record, shortfall) any
}

// fit returns the memories that a reply of limit bytes has room for, and what it then lacks.
// Only a memory that does not fit by itself is cut, so a client that knows nothing of cuts seldom meets one.
func (d draft) fit(limit int) ([]record, shortfall, error) {
	count, _, err := reply.Fit(limit, len(d.records), func(count int) (*mcp.CallToolResult, error) { return reply.JSON(d.data(d.first(count))) })
	if err != nil || count > 0 || len(d.records) == 0 {
		records, lacks := d.first(count)
		return records, lacks, err
	}
	most := min(len(d.records[0].Content)-1, limit/copies, maxPiece)
	size, _, err := reply.Fit(limit, max(most, 0), func(size int) (*mcp.CallToolResult, error) { return reply.JSON(d.data(d.cut(size))) })
	records, lacks := d.cut(size)
	if err == nil && records[0].Content == "" {
		err = fmt.Errorf("memory %s does not fit in a reply of %d bytes even without its content, as its project's name is so long; raise maxBytes or the server's --max-reply",
			shownName(records[0].ID), limit)
	}
	return records, lacks, err
}

// first keeps so many whole memories.
func (d draft) first(count int) ([]record, shortfall) {
	if count == len(d.records) && !d.more {
		return d.records, shortfall{}
	}
	return d.records[:count], shortfall{Truncated: true, Note: fmt.Sprintf("The reply is full. For the next memories, call again with offset %d.", d.offset+count)}
}

// cut keeps at most size bytes of the first memory.
func (d draft) cut(size int) ([]record, shortfall) {
	records := slices.Clone(d.records[:1])
	size = characterStart(records[0].Content, size)
	records[0].Content = records[0].Content[:size]
	next := d.contentOffset + size
	note := fmt.Sprintf("The content is cut. For the rest, call list_memories with this id and contentOffset %d.", next)
	if len(d.records) > 1 || d.more {
		note += fmt.Sprintf(" For the next memories, call again with offset %d.", d.offset+1)
	}
	return records, shortfall{true, next, note}
}

// characterStart returns where the character that holds the byte at i begins.
func characterStart(text string, i int) int {
	for start := i; start >= 0 && start < len(text) && start > i-utf8.UTFMax; start-- {
		if utf8.RuneStart(text[start]) {
			return start
		}
	}
	return i
}
