package memory

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/tooltest"
)

// anyReply has the members of every tool's reply.
type anyReply struct {
	ID                string
	Results, Memories []hit
	Memory            hit
	shortfall
}

// within makes a call whose encoded result must have at most limit bytes.
func (c client) within(limit int, tool, format string, args ...any) (got anyReply) {
	c.t.Helper()
	result, err := tooltest.Call(c.t.Context(), c.server, tool, fmt.Sprintf(format, args...))
	must(c.t, err)
	encoded, err := json.Marshal(result)
	must(c.t, err)
	if result.IsError || len(encoded) > limit {
		c.t.Fatalf("%s gave %d bytes; want a success of at most %d: %.300s", tool, len(encoded), limit, encoded)
	}
	data, _ := result.StructuredContent.(json.RawMessage)
	must(c.t, json.Unmarshal(data, &got))
	return got
}

func (c client) keep(content string) string {
	c.t.Helper()
	encoded, err := json.Marshal(content)
	must(c.t, err)
	return c.within(1000, "store_memory", `"content":%s`, encoded).ID
}

// whole follows a reply's memory to its end.
func (c client) whole(limit int, memory hit, lacks shortfall) string {
	c.t.Helper()
	content := memory.Content
	for lacks.NextContentOffset > 0 {
		if !lacks.Truncated || !strings.Contains(lacks.Note, fmt.Sprint("contentOffset ", len(content))) {
			c.t.Fatalf("got %+v after %d bytes; want to be told how to go on", lacks, len(content))
		}
		rest := c.within(limit, "list_memories", `"id":%q,"contentOffset":%d,"maxBytes":%d`, memory.ID, lacks.NextContentOffset, limit)
		content += rest.Memories[0].Content
		lacks = rest.shortfall
	}
	return content
}

func TestRepliesFitAndLoseNothing(t *testing.T) {
	for name, test := range map[string]struct {
		limit int
		notes []string
	}{
		"five large":         {tools.DefaultMaxReply, slices.Repeat([]string{"big" + strings.Repeat(".", maxText-3)}, 5)},
		"control characters": {tools.DefaultMaxReply, []string{"big" + strings.Repeat("\x01", maxText-3)}},
		"a small limit":      {4096, []string{"big", "big " + strings.Repeat(`é"猫🚀\`+"\x00\u2028", 500), "big one", "big " + strings.Repeat("x", 1000), "big two"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t, t.TempDir())
			want := map[string]string{}
			for _, note := range test.notes {
				want[c.keep(note)] = note
			}
			for tool, query := range map[string]string{"list_memories": "", "search_memory": `"query":"big",`} {
				seen := map[string]bool{}
				for len(seen) < len(want) {
					got := c.within(test.limit, tool, `%s"offset":%d,"maxBytes":%d`, query, len(seen), test.limit)
					memories := slices.Concat(got.Results, got.Memories)
					for _, memory := range memories {
						if seen[memory.ID] || c.whole(test.limit, memory, got.shortfall) != want[memory.ID] || query != "" && memory.RetrievalCount != 1 {
							t.Fatalf("%s: memory %s came twice, changed, or was counted %d times", tool, memory.ID, memory.RetrievalCount)
						}
						seen[memory.ID] = true
					}
					if len(memories) == 0 || len(seen) < len(want) && !strings.Contains(got.Note, fmt.Sprint("with offset ", len(seen))) {
						t.Fatalf("%s: got %d memories and %+v; want the way to the rest", tool, len(memories), got.shortfall)
					}
				}
			}
		})
	}
}

func TestTheServersLimitHoldsForAnUpdate(t *testing.T) {
	const limit = 8192
	c := client{t, tooltest.Serve(t, Register, tools.Config{Data: t.TempDir(), MaxReply: limit})}
	note := strings.Repeat("long ", 4000)
	got := c.within(limit, "update_memory", `"id":%q,"importance":9`, c.keep(note))
	if got.Memory.Importance != 9 || c.whole(limit, got.Memory, got.shortfall) != note {
		t.Errorf("got %.200v; want the update, and the way to the whole content", got)
	}
}

func TestWhatCannotBeCutIsAnError(t *testing.T) {
	c := newClient(t, t.TempDir())
	id := c.within(1000, "store_memory", `"content":"é","project":%q`, strings.Repeat("p", 4096)).ID
	for args, want := range map[string]string{
		`"maxBytes":4096`:                     "raise maxBytes",
		`"contentOffset":1`:                   "needs the id",
		`"id":"x"`:                            "not found",
		`"id":"` + id + `","contentOffset":1`: "no character starts",
		`"id":"` + id + `","contentOffset":3`: "has 2 bytes",
	} {
		text, isError := c.call("list_memories", args)
		if !isError || !strings.Contains(text, want) {
			t.Errorf("%s: got %.200s; want an error with %q", args, text, want)
		}
	}
}
