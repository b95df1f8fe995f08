package symbols

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/tools/internal/reply"
)

func TestAnEmptyAnswerSaysWhy(t *testing.T) {
	p := newProject(t, map[string]string{"web/a.go": "func F() {}", "b.go": "func G() {}", "a.swift": "", "b.swift": "", "c.lua": "", "d.txt": ""})
	for q, want := range map[query]string{
		{pattern: "cart"}:                          "cannot read: Swift (2), Lua (1).",
		{pattern: "F", filePattern: "web/**/*.go"}: `not a glob or a regex. Try "web/".`,
		{pattern: "F", filePattern: "*.go"}:        `Try ".go".`,
		{pattern: "F", filePattern: "api/"}:        "No file that is searched",
		{pattern: "F", kind: "class"}:              "the number of matches is 1",
		{pattern: "p::F"}:                          `use mode "fts"`,
		{pattern: "web.F"}:                         `use mode "fts"`,
	} {
		if a := p.ask(q); a.TotalMatches != 0 || !strings.Contains(strings.Join(a.Notes, " "), want) {
			t.Errorf("%+v: got %+v, want %s", q, a, want)
		}
	}
}

func TestRepliesFitTheirLimitAndLoseNothing(t *testing.T) {
	const limit, count = 4096, 30
	var source strings.Builder
	for i := range count {
		fmt.Fprintf(&source, "const C%d = \"%s\"\n", i, strings.Repeat("\x01", 60))
	}
	p := newProject(t, map[string]string{"a.go": source.String() + "func " + strings.Repeat("x", limit) + "() {}"})
	page := func(q query) (a answer) {
		result, err := fit(p.ask(q), limit)
		p.must(err)
		p.must(json.Unmarshal([]byte(mcp.GetTextFromContent(result.Content[0])), &a))
		if reply.Size(result) > limit {
			t.Fatalf("the reply has %d bytes", reply.Size(result))
		}
		return a
	}
	for offset := 0; offset < count; {
		a := page(query{pattern: ".", offset: offset})
		if len(a.Results) == 0 || a.Results[0].Name != fmt.Sprint("C", offset) || !a.Meta.Truncated || !strings.Contains(a.Notes[0], "offset") {
			t.Fatalf("at %d: got %+v", offset, a)
		}
		offset += a.Meta.ReturnedItems
	}
	if a := page(query{pattern: "xxx"}); len(a.Notes) != 1 || !strings.Contains(a.Notes[0], "maxBytes") {
		t.Errorf("for a name that is too long: got %+v", a)
	}
	if a := page(query{pattern: "(" + strings.Repeat("\x01", 999)}); !strings.Contains(a.Notes[0], "not a valid regex") {
		t.Errorf("for a note that is too long: got %+v", a)
	}
}
