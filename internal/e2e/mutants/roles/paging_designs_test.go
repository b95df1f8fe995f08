package roles

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func noTotal() map[string]string { return map[string]string{"total": "no total"} }

// unpaged is for a tool about which nothing can be said.
func unpaged(reason string) map[string]string {
	return map[string]string{"again": reason, "bad-place": reason, "ends": reason, "joins": reason, "limit": reason, "total": reason}
}

func boundList(keys string) string {
	return "roles:\n  paging:\n    tickets: {tool: list_tickets, " + keys + "}\n"
}

func cursorDesigns() []design {
	return []design{
		{name: "opaque cursor", quick: true, skips: noTotal(), server: byCursor(23, nil)},
		{name: "keyset cursor", skips: noTotal(), server: listTool(`"starting_after": {"type": "string"}, `+takesLimit, func(r pageRequest) fake.Object {
			var later []any
			for _, item := range reshaped(tickets(23, 0, 23), func(id int) any { return fake.Object{"id": fmt.Sprint("tk_", id)} }) {
				if jsonval.String(item, "id") > jsonval.String(r.args, "starting_after") {
					later = append(later, item)
				}
			}
			size := r.whole(10, "limit")
			return jsonText(fake.Object{"object": "list", "data": append([]any{}, stretch(later, 0, size)...), "has_more": len(later) > size})
		})},
		{name: "page token", server: listTool(`"pageToken": {"type": "string"}, "pageSize": {"type": "integer"}`, func(r pageRequest) fake.Object {
			at, valid := r.place("pageToken")
			if !valid {
				return fake.Failure("INVALID_ARGUMENT")
			}
			size := r.whole(10, "pageSize")
			page := fake.Object{"tickets": tickets(23, at, size), "nextPageToken": "", "totalSize": 23, "unreachable": []any{}}
			if at+size < 23 {
				page["nextPageToken"] = opaqueCursor(at + size)
			}
			return jsonText(page)
		})},
		{name: "connection with edges", server: listTool(`"after": {"type": "string"}, "first": {"type": "integer"}`, func(r pageRequest) fake.Object {
			at, valid := r.place("after")
			if !valid {
				return jsonText(fake.Object{"data": nil, "errors": []any{fake.Object{"message": "bad cursor"}}})
			}
			edges := reshaped(tickets(23, at, r.whole(10, "first")), func(id int) any {
				return fake.Object{"cursor": opaqueCursor(id - 99), "node": fake.Object{"id": id}}
			})
			info := fake.Object{"startCursor": opaqueCursor(at + 1), "endCursor": opaqueCursor(at + len(edges)), "hasNextPage": at+len(edges) < 23}
			return jsonText(fake.Object{"data": fake.Object{"tickets": fake.Object{"edges": edges, "pageInfo": info, "totalCount": 23}}})
		})},
		{name: "several arrays", skips: noTotal(), server: byCursor(23, func(_ pageRequest, page fake.Object) {
			page["columns"] = []any{"id", "title", "tags", "a", "b", "c", "d", "e", "f", "g", "h", "i"}
			page["facets"] = tickets(40, 10, 30)
			page["warnings"] = []any{}
		})},
		{name: "related items beside the page", skips: noTotal(), server: byCursor(23, func(_ pageRequest, page fake.Object) {
			var authors []any
			for _, item := range jsonval.Array(page["items"]) {
				id := jsonval.Map(item)["id"].(int)
				authors = append(authors, fake.Object{"id": id % 5}, fake.Object{"id": 5 + id%3})
			}
			page["authors"] = authors
		})},
		{name: "no limit argument", skips: noTotal(), server: sizedByCursor(`"cursor": {"type": "string"}`, 23, func(int) int { return 5 })},
		{name: "own cap", skips: noTotal(), server: sizedByCursor(takesCursor, 23, func(asked int) int { return min(asked, 4) })},
		{name: "a least size that is not stated", skips: noTotal(), server: sizedByCursor(takesCursor, 47, func(asked int) int { return max(asked, 10) })},
		{name: "a long log of equal lines", skips: map[string]string{"ends": "not reached", "total": "no total"}, server: byCursor(5000, func(_ pageRequest, page fake.Object) {
			reshaped(jsonval.Array(page["items"]), func(id int) any { return fmt.Sprint("step ", min(id, 130)) })
		})},
		{name: "a size that is no page size", skips: unpaged("size does not seem"), server: sizedByCursor(`"cursor": {"type": "string"}, "size": {"type": "integer"}`, 23, func(int) int { return 5 })},
		{name: "declared least size", skips: noTotal(), server: sizedByCursor(
			`"cursor": {"type": "string"}, "limit": {"type": "integer", "minimum": 10, "maximum": 20}`, 47, func(asked int) int { return max(asked, 10) })},
		{name: "undeclared bounds on the size", skips: noTotal(), server: listTool(takesCursor, func(r pageRequest) fake.Object {
			size := r.whole(10, "limit")
			page := cursorPage(r, 47, size)
			if page == nil || size < 5 || size > 20 {
				return fake.Failure("the cursor is invalid, or the limit is not from 5 to 20")
			}
			return fake.Data(page)
		})},
		{name: "equal items", skips: map[string]string{"total": "no total", "bad-place": "same as the first"}, server: byCursor(23, func(_ pageRequest, page fake.Object) {
			reshaped(jsonval.Array(page["items"]), func(id int) any { return []string{"up", "up", "up", "up", "down"}[id%5] })
		})},
		{name: "items that are all equal", skips: map[string]string{"total": "no total", "bad-place": "same as the first"}, server: byCursor(23, func(_ pageRequest, page fake.Object) {
			reshaped(jsonval.Array(page["items"]), func(int) any { return "heartbeat" })
		})},
		{name: "an id that items share", skips: noTotal(), server: byCursor(23, func(_ pageRequest, page fake.Object) {
			reshaped(jsonval.Array(page["items"]), func(id int) any { return fake.Object{"id": id / 50, "revision": id} })
		})},
		{name: "empty last page", skips: noTotal(), server: byCursor(24, func(r pageRequest, page fake.Object) {
			at, _ := r.place("cursor")
			if n := len(jsonval.Array(page["items"])); n > 0 {
				page["nextCursor"] = opaqueCursor(at + n)
			}
		})},
		{name: "empty pages in the middle", skips: noTotal(), server: byCursor(60, func(_ pageRequest, page fake.Object) {
			page["items"] = slices.DeleteFunc(jsonval.Array(page["items"]), func(item any) bool {
				id := jsonval.Map(item)["id"].(int)
				return id >= 108 && id < 150
			})
		})},
		{name: "a new cursor for each reply", skips: noTotal(), server: byCursor(23, func(r pageRequest, page fake.Object) {
			at, _ := r.place("cursor")
			if page["nextCursor"] != nil {
				page["nextCursor"] = base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "at:%d nonce:%d", at+r.whole(10, "limit"), r.number))
			}
		})},
		{name: "the cursor is echoed", skips: noTotal(), server: byCursor(23, func(r pageRequest, page fake.Object) {
			page["cursor"] = r.args["cursor"]
		})},
		{name: "thousands of items", skips: map[string]string{"ends": "not reached", "total": "not reached"}, server: byCursor(5000, func(_ pageRequest, page fake.Object) { page["total"] = 5000 })},
		{name: "too little data", skips: unpaged("2 items, which is too few"), server: byCursor(2, nil)},
		{name: "no data", skips: unpaged("0 items, which is too few"), server: byCursor(0, nil)},
	}
}

func countingDesigns() []design {
	numbered := func(first int, beyond func(page int) int) fake.Behaviour {
		return listTool(takesPage, func(r pageRequest) fake.Object {
			size := r.whole(10, "per_page")
			page := max(r.whole(first, "page")-first, 0)
			pages := (23 + size - 1) / size
			if page >= pages {
				page = beyond(pages)
			}
			if page < 0 {
				return fake.Failure("no such page")
			}
			return jsonText(fake.Object{"results": tickets(23, page*size, size), "page": page + first, "total_pages": pages, "total_count": 23})
		})
	}
	return []design{
		{name: "offset and a bare array", skips: noTotal(), server: byOffset(func(_ pageRequest, at, size int) any { return tickets(23, at, size) })},
		{name: "offset and nextOffset", skips: noTotal(), server: byOffset(func(_ pageRequest, at, size int) any {
			page := fake.Object{"rows": tickets(23, at, size), "nextOffset": nil}
			if at+size < 23 {
				page["nextOffset"] = at + size
			}
			return page
		})},
		{name: "offset and total", server: byOffset(func(_ pageRequest, at, size int) any {
			rows := tickets(23, at, min(size, 6))
			return fake.Object{"rows": rows, "count": len(rows), "total": 23, "offset": at, "limit": size}
		})},
		{name: "offset and hasMore", skips: noTotal(), server: byOffset(func(_ pageRequest, at, size int) any {
			rows := tickets(23, at, size)
			return fake.Object{"rows": rows, "count": len(rows), "hasMore": at+size < 23}
		})},
		{name: "offset from 1", skips: noTotal(), server: listTool(`"offset": {"type": "integer", "minimum": 1}, `+takesLimit, func(r pageRequest) fake.Object {
			return jsonText(tickets(23, r.whole(1, "offset")-1, r.whole(10, "limit")))
		})},
		{name: "offset from 1 that is not stated", skips: noTotal(), server: byOffset(func(_ pageRequest, at, size int) any { return tickets(23, max(at-1, 0), size) })},
		{name: "an offset that stops at the last item", skips: noTotal(), server: byOffset(func(_ pageRequest, at, size int) any { return tickets(23, min(at, 22), size) })},
		{name: "a filter after the offset", skips: noTotal(), server: byOffset(func(_ pageRequest, at, size int) any {
			rows := slices.DeleteFunc(tickets(40, at, size), func(item any) bool { return jsonval.Map(item)["id"].(int)%9 > 5 })
			return fake.Object{"rows": rows, "hasMore": at+size < 40}
		})},
		{name: "a bare last page again", skips: noTotal(), server: listTool(takesPage, func(r pageRequest) fake.Object {
			size := r.whole(10, "per_page")
			return jsonText(tickets(24, min(max(r.whole(1, "page")-1, 0), 23/size)*size, size))
		})},
		{name: "a total of something else", skips: noTotal(), server: byOffset(func(_ pageRequest, at, size int) any {
			return fake.Object{"rows": tickets(23, at, size), "usage": fake.Object{"total": 4096}, "totalBytes": 900}
		})},
		{name: "pages from 0", server: numbered(0, func(pages int) int { return pages })},
		{name: "pages from 1", server: numbered(1, func(int) int { return -1 })},
		{name: "the last page again beyond the end", server: numbered(1, func(pages int) int { return pages - 1 })},
		{name: "pages with a cap and a bare array", skips: noTotal(), server: listTool(takesPage, func(r pageRequest) fake.Object {
			size := min(r.whole(5, "per_page"), 5)
			return jsonText(tickets(23, (max(r.whole(1, "page"), 1)-1)*size, size))
		})},
		{name: "nested arguments", server: listTool(`"paging": {"type": "object", "properties": {"skip": {"type": "integer"}, "take": {"type": "integer"}}}`,
			func(r pageRequest) fake.Object {
				rows := tickets(23, r.whole(0, "paging", "skip"), r.whole(10, "paging", "take"))
				return fake.Data(fake.Object{"result": fake.Object{"rows": rows}, "meta": fake.Object{"total": 23}})
			})},
		{name: "an offset in hours", skips: unpaged("offset does not seem to count"), server: listTool(`"offset": {"type": "integer"}, `+takesLimit,
			func(r pageRequest) fake.Object {
				return jsonText(reshaped(tickets(23, 0, r.whole(10, "limit")), func(id int) any {
					return fake.Object{"id": id, "hour": id + r.whole(0, "offset")}
				}))
			})},
		{name: "an offset in bytes", skips: unpaged("offset does not seem to count"), server: byOffset(func(_ pageRequest, at, size int) any {
			text := []byte(strings.Repeat("one line\nand another\na third\nthe fourth\n", 4))
			return fake.Object{"lines": strings.Split(string(stretch(text, at, size*9)), "\n")}
		})},
		{name: "a page of a document", skips: noTotal(), server: listTool(`"page": {"type": "integer"}`, func(r pageRequest) fake.Object {
			page := r.whole(1, "page")
			if page < 1 || page > 6 {
				return fake.Failure("no such page")
			}
			return jsonText(fake.Object{"lines": []any{"The Annual Report", fmt.Sprint("Chapter ", page), fmt.Sprint("Text ", page), "Confidential"}, "total": 6})
		})},
		{name: "a page by its name", skips: unpaged("no tool .* seems to page"), server: listTool(`"page": {"type": "string"}`, func(pageRequest) fake.Object {
			return jsonText(fake.Object{"links": tickets(9, 0, 9)})
		})},
	}
}

func restlessDesigns() []design {
	return []design{
		{name: "a time in every reply", skips: noTotal(), server: byCursor(23, func(r pageRequest, page fake.Object) {
			page["requestId"] = fmt.Sprint("req-", r.number)
			page["generatedAt"] = time.Now().Format(time.RFC3339Nano)
		})},
		{name: "a time in every item", skips: noTotal(), server: byCursor(23, func(r pageRequest, page fake.Object) {
			reshaped(jsonval.Array(page["items"]), func(id int) any {
				return fake.Object{"title": fmt.Sprint("ticket ", id), "link": fmt.Sprint("/t?signature=", r.number), "age": r.number / 7}
			})
		})},
		{name: "a position in every item", skips: noTotal(), server: byCursor(23, func(_ pageRequest, page fake.Object) {
			n := 0
			reshaped(jsonval.Array(page["items"]), func(id int) any {
				n++
				return fake.Object{"title": fmt.Sprint("ticket ", id), "n": n}
			})
		})},
		{name: "a window on deep pages", skips: map[string]string{"ends": "not reached", "total": "not reached", "bad-place": "not reached"}, server: listTool(takesOffset, func(r pageRequest) fake.Object {
			at, size := r.whole(0, "offset"), r.whole(10, "limit")
			if at+size > 100 {
				return fake.Failure("only the first 100 results are available")
			}
			return jsonText(fake.Object{"rows": tickets(900, at, size), "total": 900})
		})},
	}
}

func boundDesigns() []design {
	return []design{
		{
			name: "a list that is filled, and lags", server: noteStore{lag: 150 * time.Millisecond}.server(),
			profile: notesBinding + "  paging:\n    notes: {tool: list_notes, args: '{offset: $offset, limit: $limit}', fill: true}\n",
		},
		{
			name: "names of its own", profile: boundList(`args: '{von: $cursor, anzahl: $limit}', items: .data.treffer, next: .data.weiter, total: .data.gesamt`),
			server: listTool(`"von": {"type": "string"}, "anzahl": {"type": "integer"}`, func(r pageRequest) fake.Object {
				at, valid := r.place("von")
				if !valid {
					return fake.Failure("unbekannt")
				}
				size := r.whole(10, "anzahl")
				page := fake.Object{"treffer": tickets(23, at, size), "gesamt": 23}
				if at+size < 23 {
					page["weiter"] = opaqueCursor(at + size)
				}
				return fake.Data(page)
			}),
		},
		{
			name: "files in prose by offset", skips: noTotal(), profile: boundList(`args: '{path: $dir, offset: $offset, limit: $limit}'`),
			server: listTool(takesFolder+takesOffset, func(r pageRequest) fake.Object {
				names := stretch(fileNames(jsonval.String(r.args, "path")), r.whole(0, "offset"), r.whole(10, "limit"))
				return fake.Text("Files:\n" + strings.Join(names, "\n"))
			}),
		},
		{
			name: "files in prose by cursor", skips: noTotal(), profile: boundList(`args: '{path: $dir, cursor: $cursor, limit: $limit}'`),
			server: listTool(takesFolder+takesCursor, func(r pageRequest) fake.Object {
				at, valid := r.place("cursor")
				if !valid {
					return fake.Failure("invalid cursor")
				}
				all, size := fileNames(jsonval.String(r.args, "path")), r.whole(10, "limit")
				text := strings.Join(stretch(all, at, size), "\n")
				if at+size < len(all) {
					text += "\nNext cursor: " + opaqueCursor(at+size)
				}
				return fake.Text(text)
			}),
		},
		{
			name: "files by their names as cursors", skips: noTotal(), profile: boundList(`args: '{path: $dir, cursor: $cursor, limit: $limit}'`),
			server: listTool(takesFolder+takesCursor, func(r pageRequest) fake.Object {
				after := jsonval.String(r.args, "cursor")
				later := slices.DeleteFunc(fileNames(jsonval.String(r.args, "path")), func(name string) bool { return name <= after })
				names := stretch(later, 0, r.whole(10, "limit"))
				page := fake.Object{"after": after, "files": names}
				if len(names) < len(later) {
					page["nextCursor"] = names[len(names)-1]
				}
				return jsonText(page)
			}),
		},
		{
			name: "files in prose by page", profile: boundList(`args: '{path: $dir, page: $page}', total: '.text | capture("of (?<n>\\d+)").n | tonumber'`),
			server: listTool(takesFolder+`"page": {"type": "integer"}`, func(r pageRequest) fake.Object {
				all := fileNames(jsonval.String(r.args, "path"))
				names := stretch(all, (r.whole(1, "page")-1)*5, 5)
				return fake.Text(strconv.Itoa(len(names)) + " of " + strconv.Itoa(len(all)) + "\n" + strings.Join(names, "\n"))
			}),
		},
	}
}

// changingDesigns are legal too, but which laws can be judged depends on when the changes come.
func changingDesigns() []design {
	return []design{
		{name: "new items at the front", server: byOffset(func(r pageRequest, at, size int) any {
			count := 23 + r.number/4
			return fake.Object{"total": count, "rows": reshaped(tickets(count, at, size), func(id int) any { return fake.Object{"id": 1000 + count - id} })}
		})},
		{name: "new items at the end", server: byOffset(func(r pageRequest, at, size int) any {
			count := 23 + r.number/9
			return fake.Object{"total": count, "rows": tickets(count, at, size)}
		})},
		{name: "a queue that drains", server: byOffset(func(r pageRequest, at, size int) any {
			return fake.Object{"total": max(60-r.number/5, 0), "rows": tickets(60, at+r.number/5, size)}
		})},
		{name: "one change", server: byOffset(func(r pageRequest, at, size int) any {
			gone := min(r.number/30, 1)
			return fake.Object{"total": 23 - gone, "rows": tickets(23, at+gone, size)}
		})},
		{name: "a rate limit now and then", server: listTool(takesCursor, func(r pageRequest) fake.Object {
			page := cursorPage(r, 23, r.whole(10, "limit"))
			if page == nil || r.number%10 == 0 {
				return fake.Failure("429 Too Many Requests")
			}
			return fake.Data(page)
		})},
		{name: "a quota", server: listTool(takesOffset, func(r pageRequest) fake.Object {
			if r.number > 25 {
				return jsonText(fake.Object{"ok": false, "error": "quota used up"})
			}
			return jsonText(fake.Object{"rows": tickets(23, r.whole(0, "offset"), r.whole(10, "limit")), "total": 23})
		})},
		{name: "a failure now and then", server: listTool(takesOffset, func(r pageRequest) fake.Object {
			if r.number%7 == 0 {
				return fake.Failure("502")
			}
			return jsonText(fake.Object{"rows": tickets(23, r.whole(0, "offset"), r.whole(10, "limit")), "total": 23})
		})},
		{name: "an outage that is no error", server: listTool(takesOffset, func(r pageRequest) fake.Object {
			if r.number > 20 {
				return fake.Text("Bitte warten")
			}
			return jsonText(fake.Object{"rows": tickets(23, r.whole(0, "offset"), r.whole(10, "limit")), "total": 23})
		})},
		{name: "an order by live scores", server: byOffset(func(r pageRequest, at, size int) any {
			return reshaped(tickets(23, at, size), func(id int) any { return fake.Object{"id": (id + r.number) % 23, "load": 200 - id} })
		})},
	}
}
