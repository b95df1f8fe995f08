package search

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/reply"
	"github.com/mcpconform/mcpconform/tools/internal/tooltest"
)

// within calls a tool, and fails unless the reply keeps to limit.
func (tr tree) within(limit int, tool, format string, args ...any) (p decoded) {
	tr.t.Helper()
	result, err := tooltest.Call(tr.t.Context(), tr.server, tool, fmt.Sprintf(format, args...))
	if err != nil {
		tr.t.Fatal(err)
	}
	if size := reply.Size(result); size > limit {
		tr.t.Fatalf("%s: the reply has %d bytes; want at most %d", tool, size, limit)
	}
	data, ok := result.StructuredContent.(json.RawMessage)
	if ok && json.Unmarshal(data, &p) != nil {
		tr.t.Fatalf("%s: got %s", tool, data)
	}
	return p
}

func TestPagesFitAndLoseNoRow(t *testing.T) {
	for _, c := range []struct {
		fill        string
		rows, limit int
		shortened   bool
	}{
		{"a", 50, 4096, false}, {`"`, 50, 20000, false}, {"\u2028", 9, 5000, false},
		{"\x01", 5, 4096, true}, {"\x01", 1200, tools.DefaultMaxReply, false},
	} {
		line := "x" + strings.Repeat(c.fill, 498/len(c.fill))
		tr := newTree(t, map[string]string{"f": strings.Repeat(line+"\n", c.rows)})
		p := tr.within(c.limit, "start_search", `"path":".","pattern":"x","searchType":"content","maxBytes":%d`, c.limit)
		seen := 0
		for {
			for _, r := range p.Rows {
				seen++
				if r.Line != seen || (*r.Text != line) != c.shortened || (len(p.Notes) > 0) != c.shortened {
					t.Fatalf("%+v: row %d is line %d, %q, with the notes %q", c, seen, r.Line, *r.Text, p.Notes)
				}
			}
			if p.NextOffset == nil {
				break
			}
			p = tr.within(c.limit, "get_more_search_results", `"sessionId":%q,"offset":%d,"length":9999,"maxBytes":%d`, p.SessionID, *p.NextOffset, c.limit)
		}
		if seen != c.rows {
			t.Errorf("%+v: got %d rows", c, seen)
		}
	}
}

func TestRepliesThatQuoteLongArgumentsFit(t *testing.T) {
	tr := newTree(t, nil)
	tr.server = tooltest.Serve(t, Register, tools.Config{Roots: []string{tr.root}, MaxReply: tools.MinReply})
	long := strings.Repeat(`\u0001`, 4000)
	tr.within(tools.MinReply, "start_search", `"path":".","pattern":"[%s"`, long)
	for range 12 {
		if tr.within(tools.MinReply, "start_search", `"path":".","pattern":"%s"`, long).SessionID == "" {
			t.Fatal("the search did not start")
		}
	}
	if notes := tr.within(tools.MinReply, "list_searches", "").Notes; len(notes) != 1 || !strings.Contains(notes[0], "of 12 searches") {
		t.Errorf("the list has the notes %q", notes)
	}
}
