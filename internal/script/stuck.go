package script

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxSamePages is how often new arguments may bring the same reply, whose items have no id but differ among themselves.
const maxSamePages = 100

type fingerprint [sha256.Size]byte

func fingerprintOf(values ...any) fingerprint { return sha256.Sum256(jsonval.Encode(values)) }

// loopFinder notices a collect that goes round in a circle. Equal pages alone do not show one:
// a search may have no new rows yet, and a program may print the same line again and again.
type loopFinder struct {
	in    invocation
	pages int
	seen  map[fingerprint]int // the number of a page, by its arguments and items

	lastArgs, lastResult fingerprint
	same                 int // how many pages in a row have ignored their arguments
}

// add takes the next page, and returns the failure if the cursor has not advanced.
func (f *loopFinder) add(args, result any, items []any) error {
	f.pages++
	argsPrint, resultPrint := fingerprintOf(args), fingerprintOf(result)
	ignored := argsPrint != f.lastArgs && resultPrint == f.lastResult
	f.lastArgs, f.lastResult = argsPrint, resultPrint
	f.same++
	if !ignored {
		f.same = 0
	}
	if len(items) == 0 || usesVariable(f.in.get("-until"), "n") { // a count ends it in any case
		return nil
	}
	tool, page := f.in.get("TOOL"), fingerprintOf(args, items)
	if earlier := f.seen[page]; earlier > 0 && usesVariable(f.in.get("JQ"), "last") {
		return failf("the cursor does not advance: page %d of %s has the same arguments and items as page %d, %s", f.pages, tool, earlier, jsonval.Show(args))
	}
	f.seen[page] = f.pages
	if ignored && slices.ContainsFunc(items, hasID) || f.same >= maxSamePages && !allEqual(items) {
		return failf("the cursor does not advance: page %d of %s is the same as page %d, although the arguments are now %s", f.pages, tool, f.pages-f.same, jsonval.Show(args))
	}
	return nil
}

func hasID(item any) bool { return jsonval.Get(item, "id") != nil }

func allEqual(items []any) bool {
	return !slices.ContainsFunc(items, func(item any) bool { return !jsonval.Equal(item, items[0]) })
}

func usesVariable(src, name string) bool {
	return slices.ContainsFunc(jqVariable.FindAllString(src, -1), func(v string) bool { return strings.TrimPrefix(v, "$") == name })
}
