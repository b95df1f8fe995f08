package roles

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// pageRequest is one call of a tool that lists.
type pageRequest struct {
	args   fake.Object
	number int // of calls so far, with this one
}

func (r pageRequest) whole(otherwise int, path ...string) int {
	n, given := jsonval.Float(r.args, path...)
	if !given {
		return otherwise
	}
	return int(n)
}

// place returns what an opaque cursor holds, or 0 without one.
func (r pageRequest) place(path ...string) (at int, valid bool) {
	cursor := jsonval.String(r.args, path...)
	if cursor == "" {
		return 0, true
	}
	plain, _ := base64.StdEncoding.DecodeString(cursor)
	_, err := fmt.Sscanf(string(plain), "at:%d", &at)
	return at, err == nil && at >= 0
}

func opaqueCursor(at int) string {
	return base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "at:%d", at))
}

// listTool makes a server with one read-only tool, whose arguments have these JSON Schemas.
func listTool(properties string, call func(pageRequest) fake.Object) fake.Behaviour {
	return func(s *fake.Server) {
		var schemas fake.Object
		if err := json.Unmarshal([]byte("{"+properties+"}"), &schemas); err != nil {
			panic(err)
		}
		var mu sync.Mutex
		calls := 0
		serving(fake.Tool{
			Name:        "list_tickets",
			Description: "List the tickets.",
			Extra: fake.Object{
				"inputSchema": fake.Object{"type": "object", "properties": schemas},
				"annotations": fake.Object{"readOnlyHint": true},
			},
			Call: func(_ *fake.Request, args fake.Object) fake.Object {
				mu.Lock()
				defer mu.Unlock()
				calls++
				return call(pageRequest{args, calls})
			},
		})(s)
	}
}

const (
	takesLimit  = `"limit": {"type": "integer"}`
	takesCursor = `"cursor": {"type": "string"}, ` + takesLimit
	takesOffset = `"offset": {"type": "integer"}, ` + takesLimit
	takesPage   = `"page": {"type": "integer"}, "per_page": {"type": "integer"}`
	takesFolder = `"path": {"type": "string"}, `
)

// tickets returns those from the place at, of a list of count.
func tickets(count, at, size int) []any {
	items := []any{}
	for i := max(at, 0); i < min(count, at+size); i++ {
		items = append(items, fake.Object{"id": 100 + i, "title": fmt.Sprint("ticket ", i), "tags": []any{"a", "b"}})
	}
	return items
}

func reshaped(items []any, shape func(id int) any) []any {
	for i, item := range items {
		items[i] = shape(jsonval.Map(item)["id"].(int))
	}
	return items
}

func jsonText(v any) fake.Object {
	data, _ := json.MarshalIndent(v, "", " ")
	return fake.Text(string(data))
}

// cursorPage is the plainest design, which others change.
func cursorPage(r pageRequest, count, size int) fake.Object {
	at, valid := r.place("cursor")
	if !valid {
		return nil
	}
	page := fake.Object{"items": tickets(count, at, size)}
	if at+size < count {
		page["nextCursor"] = opaqueCursor(at + size)
	}
	return page
}

// byCursor serves count tickets, and lets edit change each page.
func byCursor(count int, edit func(r pageRequest, page fake.Object)) fake.Behaviour {
	return listTool(takesCursor, func(r pageRequest) fake.Object {
		page := cursorPage(r, count, r.whole(10, "limit"))
		if page == nil {
			return fake.Failure("invalid cursor")
		}
		if edit != nil {
			edit(r, page)
		}
		return fake.Data(page)
	})
}

func sizedByCursor(properties string, count int, size func(asked int) int) fake.Behaviour {
	return listTool(properties, func(r pageRequest) fake.Object {
		page := cursorPage(r, count, size(r.whole(10, "limit")))
		if page == nil {
			return fake.Failure("invalid cursor")
		}
		return fake.Data(page)
	})
}

func byOffset(page func(r pageRequest, at, size int) any) fake.Behaviour {
	return listTool(takesOffset, func(r pageRequest) fake.Object {
		return jsonText(page(r, r.whole(0, "offset"), r.whole(10, "limit")))
	})
}

func fileNames(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, filepath.Join(dir, entry.Name()))
	}
	return names
}

func stretch[T any](all []T, at, size int) []T {
	return all[min(max(at, 0), len(all)):min(max(at+size, 0), len(all))]
}
