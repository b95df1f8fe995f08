package roles

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func pagingRole() role {
	legal := slices.Concat(cursorDesigns(), countingDesigns(), restlessDesigns(), boundDesigns())
	return role{name: "paging", legal: legal, mutants: slices.Concat(joinMutants(), endMutants(), otherPagingMutants())}
}

func pagingMutant(law, name, says string, server fake.Behaviour) mutant {
	return mutant{law: law, says: says, design: design{name: name, server: server}}
}

// movingCursor changes where the next page begins.
func movingCursor(count, by int) fake.Behaviour {
	return byCursor(count, func(r pageRequest, page fake.Object) {
		at, _ := r.place("cursor")
		size := r.whole(10, "limit")
		if page["nextCursor"] != nil {
			page["nextCursor"] = opaqueCursor(at + max(size+by, 1))
		}
	})
}

func shuffling(count int) fake.Behaviour {
	return byOffset(func(r pageRequest, at, size int) any {
		all := tickets(count, 0, count)
		rand.New(rand.NewPCG(1, uint64(r.number))).Shuffle(count, func(i, j int) { all[i], all[j] = all[j], all[i] })
		return fake.Object{"rows": stretch(all, at, size), "total": count}
	})
}

func joinMutants() []mutant {
	gap := pagingMutant("joins", "a gap", `pages of 2 leave out id 102; id 105`, movingCursor(23, 1))
	gap.quick = true
	files := pagingMutant("joins", "the first file is passed over", `leave out zqp00qz$`, listTool(takesFolder+takesOffset, func(r pageRequest) fake.Object {
		return fake.Text(strings.Join(stretch(fileNames(jsonval.String(r.args, "path"))[1:], r.whole(0, "offset"), r.whole(10, "limit")), "\n"))
	}))
	files.profile = boundList(`args: '{path: $dir, offset: $offset, limit: $limit}'`)
	return []mutant{
		gap,
		files,
		pagingMutant("joins", "a gap in a long list", `pages of 2 leave out id 102`, movingCursor(5000, 1)),
		pagingMutant("joins", "an overlap", `pages of 2 repeat id 101`, movingCursor(23, -1)),
		pagingMutant("joins", "an overlap in a long list", `pages of 100 repeat id 199`, movingCursor(5000, -1)),
		pagingMutant("joins", "the last partial page is dropped", `end too soon, and leave out id 122$`, byOffset(func(_ pageRequest, at, size int) any {
			return fake.Object{"rows": tickets(23, at, size), "total": 23, "hasMore": at+2*size <= 23}
		})),
		pagingMutant("joins", "the last partial page fails", `after 22 items, the next one failed with "out of range"`, listTool(takesOffset, func(r pageRequest) fake.Object {
			at, size := r.whole(0, "offset"), r.whole(10, "limit")
			if at > 0 && at < 23 && at+size > 23 {
				return fake.Failure("out of range")
			}
			return jsonText(tickets(23, at, size))
		})),
		pagingMutant("joins", "its own cursor is refused", `cannot be followed.*invalid cursor`, byCursor(23, func(_ pageRequest, page fake.Object) {
			if page["nextCursor"] != nil {
				page["nextCursor"] = "undefined"
			}
		})),
		pagingMutant("joins", "a cap that the next offset overlooks", `pages of 100 leave out id 105.*which pages of 2 have`, byOffset(func(_ pageRequest, at, size int) any {
			page := fake.Object{"rows": tickets(23, at, min(size, 5)), "nextOffset": nil}
			if at+size < 23 {
				page["nextOffset"] = at + size
			}
			return page
		})),
		pagingMutant("joins", "a cursor that passes over ties", `pages of 2 leave out id 102`, byCursor(23, func(r pageRequest, page fake.Object) {
			at, _ := r.place("cursor")
			if page["nextCursor"] != nil {
				page["nextCursor"] = opaqueCursor((at + r.whole(10, "limit") + 2) / 3 * 3)
			}
		})),
		pagingMutant("joins", "an unstable order", `order of the items changes`, shuffling(23)),
		pagingMutant("joins", "an unstable order in a long list", `order of the items changes`, shuffling(230)),
	}
}

func endMutants() []mutant {
	always := func(next func(at, size int) int) fake.Behaviour {
		return byCursor(23, func(r pageRequest, page fake.Object) {
			at, _ := r.place("cursor")
			page["nextCursor"] = opaqueCursor(next(at, r.whole(10, "limit")))
		})
	}
	return []mutant{
		pagingMutant("ends", "the cursor is ignored", `cursor .* gives the first page again`, listTool(takesCursor, func(r pageRequest) fake.Object {
			return fake.Data(cursorPage(pageRequest{}, 23, r.whole(10, "limit")))
		})),
		pagingMutant("ends", "the offset is ignored", `offset 3 gives the first page again`, byOffset(func(_ pageRequest, _, size int) any { return tickets(23, 0, size) })),
		pagingMutant("ends", "the page number is ignored", `page 2 gives the first page again`, listTool(takesPage, func(r pageRequest) fake.Object {
			return jsonText(fake.Object{"rows": tickets(23, 0, r.whole(10, "per_page")), "total": 23})
		})),
		pagingMutant("ends", "a wrap-around", `starts over`, always(func(at, size int) int { return min(at+size, 23) % 23 })),
		pagingMutant("ends", "an endless cursor", `empty pages in a row`, always(func(at, size int) int { return at + size })),
		pagingMutant("ends", "a cursor that stays at the end", `an empty page leads to`, always(func(at, size int) int { return min(at+size, 23) })),
		pagingMutant("ends", "the last item for ever", `gives id 122 again and again`, always(func(at, size int) int { return min(at+size, 22) })),
		pagingMutant("ends", "hasMore is always true", `empty pages in a row`, byOffset(func(_ pageRequest, at, size int) any {
			return fake.Object{"rows": tickets(23, at, size), "hasMore": true}
		})),
	}
}

// usedUp keeps cursors on the server, and answers one that has been used with what again returns.
func usedUp(again func(r pageRequest, at int) fake.Object) fake.Behaviour {
	return func(s *fake.Server) {
		used := map[string]bool{}
		listTool(takesCursor, func(r pageRequest) fake.Object {
			cursor := jsonval.String(r.args, "cursor")
			at, valid := r.place("cursor")
			switch {
			case !valid:
				return fake.Failure("invalid cursor")
			case used[cursor]:
				return again(r, at)
			}
			used[cursor] = cursor != ""
			size := r.whole(10, "limit")
			page := cursorPage(r, 23, size)
			if page["nextCursor"] != nil {
				page["nextCursor"] = base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "at:%d nonce:%d", at+size, r.number))
			}
			return fake.Data(page)
		})(s)
	}
}

func otherPagingMutants() []mutant {
	return []mutant{
		pagingMutant("again", "a cursor for one use", `second use of .* failed`, usedUp(func(pageRequest, int) fake.Object { return fake.Failure("unknown cursor") })),
		pagingMutant("again", "a cursor that moves on", `second use of .* gave \["id 104"`, usedUp(func(_ pageRequest, at int) fake.Object {
			return fake.Data(fake.Object{"items": tickets(23, at+2, 2)})
		})),
		pagingMutant("bad-place", "a bad cursor starts over", `gave the first page`, listTool(takesCursor, func(r pageRequest) fake.Object {
			if _, valid := r.place("cursor"); !valid {
				delete(r.args, "cursor")
			}
			return fake.Data(cursorPage(r, 23, r.whole(10, "limit")))
		})),
		pagingMutant("bad-place", "an offset beyond the end starts over", `gave the first page`, byOffset(func(_ pageRequest, at, size int) any {
			if at >= 23 {
				at = 0
			}
			return fake.Object{"rows": tickets(23, at, size), "total": 23, "offset": at}
		})),
		pagingMutant("limit", "the limit is ignored", `had 10 items, although its limit was 2`, sizedByCursor(takesCursor, 23, func(int) int { return 10 })),
		pagingMutant("limit", "all on one page", `had 23 items, although its limit was 2`, byOffset(func(_ pageRequest, at, _ int) any { return tickets(23, at, 23) })),
		pagingMutant("limit", "one too many", `had 3 items, although its limit was 2`, sizedByCursor(takesCursor, 23, func(asked int) int { return asked + 1 })),
		pagingMutant("limit", "only the first page is limited", `had 10 items, although its limit was 2`, listTool(takesOffset, func(r pageRequest) fake.Object {
			if at := r.whole(0, "offset"); at > 0 {
				return jsonText(tickets(23, at, 10))
			}
			return jsonText(tickets(23, 0, r.whole(10, "limit")))
		})),
		pagingMutant("total", "the total is the length of the page", `number of items on one page, 2, and not on all, 23`, byOffset(func(_ pageRequest, at, size int) any {
			rows := tickets(23, at, size)
			return fake.Object{"rows": rows, "total": len(rows)}
		})),
		pagingMutant("total", "the total counts deleted items", `given as 25, but the pages hold 23`, byCursor(23, func(_ pageRequest, page fake.Object) {
			page["meta"] = fake.Object{"totalCount": 25}
		})),
	}
}

func TestPagingBlamesNoServerForChangesOrOutages(t *testing.T) {
	runs := newOverlap(t)
	for _, d := range changingDesigns() {
		d.overHTTP = true
		runs.start(d.name, false, func(t *testing.T) {
			for _, res := range run(t, pagingRole().config(t, d)).Results {
				isExcused := regexp.MustCompile(`data changed|limits the rate|stopped giving|no JSON array|no total`).MatchString(res.Reason)
				if res.Outcome != mcpconform.Pass && (res.Outcome != mcpconform.Skip || !isExcused) {
					t.Error(describe(res))
				}
			}
		})
	}
	runs.wait()
}
