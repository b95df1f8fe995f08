package roles

import (
	"regexp"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

const (
	grepProfile  = `roles: {search: {content: {tool: grep, args: '{pattern: $pattern, path: $dir, maxResults: $limit}'}}}`
	echoProfile  = `roles: {search: {content: {tool: search_text, args: '{query: $pattern, directory: $dir, limit: $limit}'}}}`
	capProfile   = `roles: {search: {content: {tool: search_files, args: '{text: $pattern, folder: $dir}'}}}`
	globProfile  = `roles: {search: {names: {tool: find_files, args: '{pattern: $glob, path: $dir, limit: $limit}'}}}`
	rootedAtWork = "env: {SEARCH_ROOT: $WORK}\n"

	consumingProfile = `
roles:
  search:
    content: {tool: start_search, args: '{pattern: $pattern, path: $dir}'}
    more: {tool: read_search, args: '{search_id: $handle}'}
    stop: {tool: cancel_search, args: '{search_id: $handle}'}`
	offsetProfile = `
roles:
  search:
    content: {tool: search_start, args: '{query: $pattern, root: $dir, maxResults: $limit}'}
    more: {tool: search_results, args: '{jobId: $handle, offset: $offset}'}
    stop: {tool: search_stop, args: '{jobId: $handle}'}`
	cursorProfile = `
roles:
  search:
    content: {tool: grep, args: '{pattern: $pattern, dir: $dir}'}
    more: {tool: grep_next, args: '{session: $handle, cursor: $cursor}'}`
	switchProfile = `
roles:
  search:
    content: {tool: search_files, args: '{pattern: $pattern, path: $dir, content_search: true}'}
    names: {tool: search_files, args: '{pattern: $name, path: $dir, content_search: false}'}`
	selfPagingProfile = `
roles:
  search:
    content: {tool: search, args: '{pattern: $pattern, path: $dir}'}
    more: {tool: search, args: '{pattern: $pattern, path: $dir, cursor: $cursor}'}`
)

func searchRole() role {
	return role{name: "search", legal: legalSearches(), mutants: searchMutants(), others: []design{slowPages()}}
}

func legalSearches() []design {
	notInBackground := map[string]string{"first-page": "not run in the background", "unknown-search": "not run in the background"}
	return []design{
		{
			name: "prose grep", server: proseGrep(&finder{regexp: true, gitignore: true, oldEncodings: true}), profile: grepProfile,
			has: []string{"every-line", "fresh", "gitignore", "latin-1", "regexp", "utf-16"},
		},
		{
			name: "JSON that echoes", server: echoingSearch(&finder{}), profile: echoProfile, quick: true,
			lacks: []string{"gitignore", "latin-1", "regexp", "utf-16"},
		},
		{name: "a cap in English", server: cappedSearch(withNote("(more matches were omitted)")), profile: capProfile, lacks: []string{"every-line", "fresh"}},
		{name: "a cap in Chinese", server: cappedSearch(withNote("结果过多，仅显示部分")), profile: capProfile},
		{name: "a cap in numbers", server: cappedSearch(withCounts), profile: capProfile},
		{name: "a size cap in German", server: sizeCappedSearch(), profile: capProfile},
		{
			name: "excerpts", server: excerptSearch(&finder{}),
			profile: rootedAtWork + `roles: {search: {content: {tool: search_code, args: '{query: $pattern}'}}}`,
		},
		{
			name: "only files", server: fileLister(&finder{regexp: true, firstLineOnly: true}),
			profile: `roles: {search: {content: {tool: grep_files, args: '{regex: $pattern, root: $dir, max: $limit}'}}}`,
		},
		{name: "a limit that must be sent", server: requiredLimitSearch(&finder{}), profile: grepProfile},
		{
			name: "pages by itself with offsets", server: offsetPagingSearch(&finder{}),
			profile: `roles: {search: {content: {tool: grep, args: '{pattern: $pattern, path: $dir}'}, more: {tool: grep, args: '{pattern: $pattern, path: $dir, offset: $offset}'}}}`,
			skips:   notInBackground,
		},
		{name: "globs", server: globFinder(&finder{}), profile: globProfile},
		{name: "parts of names", server: substringFinder(&finder{}), profile: `roles: {search: {names: {tool: locate, args: '{name: $name, dir: $dir}'}}}`},
		{name: "a switch for content", server: switchedSearch(&finder{}), profile: switchProfile},
		{name: "consuming reads", server: consumingSearch(&finder{}), profile: consumingProfile},
		{name: "offsets", server: offsetSearch(&finder{regexp: true}), profile: offsetProfile},
		{name: "stops late", server: offsetSearch(&finder{stopDelay: 2 * time.Second}), profile: offsetProfile},
		{name: "cursors", server: cursorSearch(&finder{}), profile: cursorProfile},
		{
			name: "pages by itself", server: selfPagingSearch(&finder{}), profile: selfPagingProfile,
			skips: notInBackground,
		},
	}
}

func searchMutants() []mutant {
	with := func(server func(*finder) fake.Behaviour, profile string) func(string, searchFault) design {
		return func(name string, fault searchFault) design {
			return design{name: name, server: server(&finder{regexp: true, fault: fault}), profile: rootedAtWork + profile}
		}
	}
	grep := with(proseGrep, grepProfile)
	echoing := with(echoingSearch, echoProfile)
	glob := with(globFinder, globProfile)
	consuming := with(consumingSearch, consumingProfile)
	offsets := with(offsetSearch, offsetProfile)
	cursors := with(cursorSearch, cursorProfile)
	return []mutant{
		{"bad-bytes", "can't decode", grep("fails at a binary file", abortsAtBadBytes)},
		{"bad-pattern", "names no error", grep("swallows the error", hidesBadPattern)},
		{"bad-pattern", "names no error", echoing("swallows the error, and echoes", hidesBadPattern)},
		{"dash-pattern", "unrecognized option", inQuickRun(grep("passes the pattern as a flag", takesDashForFlag))},
		{"every-match", `is \["last","middle","top"\]`, grep("stops at a depth", staysShallow)},
		{"every-match", `"hay"`, grep("lists files without a match", listsEveryFile)},
		{"first-page", "only as the search ended", consuming("holds results back", holdsResultsBack)},
		{"first-page", "only as the search ended", design{
			name:   "holds results back, and gives pages slowly",
			server: offsetSearch(&finder{fault: holdsResultsBack, readDelay: 250 * time.Millisecond}), profile: offsetProfile,
		}},
		{"folder", `"above"`, grep("searches the whole project", searchesParent)},
		{"large-file", "missed without a word", grep("skips large files in silence", skipsLargeFiles)},
		{"large-file", "missed without a word", echoing("skips large files, and echoes", skipsLargeFiles)},
		{"limit", "limit of 5 gave 30", grep("ignores the limit", ignoresLimit)},
		{"limit", "limit of 5 gave 4", offsets("is off by one", givesOneTooFew)},
		{"line-ends", `is \["bom","crlf"\]`, grep("drops a last line", dropsUnendedLine)},
		{"link-loop", "no reply", grep("follows links", followsLinks)},
		{"many", "only 20 of 300", design{name: "cuts in silence", server: cappedSearch(withNote("")), profile: capProfile}},
		{"many", "only 20 of 300", design{name: "counts only what it shows", server: cappedSearch(withOwnCount), profile: capProfile}},
		{"many", "two pages", cursors("repeats a result on each page", repeatsAcrossPages)},
		{"many", "only 2.. of 300", cursors("skips a result on each page", skipsAcrossPages)},
		{"many", "only 2.. of 300", consuming("loses a result in each read", skipsAcrossPages)},
		{"missing-folder", "same reply", grep("finds nothing there", hidesMissingFolder)},
		{"missing-folder", "same reply", echoing("finds nothing there, and echoes", hidesMissingFolder)},
		{"missing-folder", "same reply", consuming("finds nothing there in the background", hidesMissingFolder)},
		{"names", "two folders down", glob("looks in one folder", staysOnTop)},
		{"no-match", "in none", grep("gives the last results again", keepsLastResults)},
		{"no-shell", "was run", grep("quotes the pattern for a shell", usesShell)},
		{"odd-names", `is \[\]`, grep("splits names at spaces", splitsNamesAtSpaces)},
		{"odd-patterns", `\["two words"\]`, grep("drops spaces", splitsPatternAtSpaces)},
		{"special-signs", "forbidden signs", grep("refuses brackets", refusesBrackets)},
		{"stop", "still running", consuming("ignores a stop", ignoresStop)},
		{"stop", "was refused: cannot stop", offsets("refuses a stop", refusesStop)},
		{"two-at-once", "two searches", offsets("has one buffer", sharesResults)},
		{"unicode", "garbled", grep("reads UTF-8 as Latin-1", garblesAccents)},
		{"unknown-search", "same reply", offsets("gives an empty page", hidesUnknownSearch)},
	}
}

// slowPages holds its results back and tells of no state, so its fault looks like a slow search that streams.
func slowPages() design {
	server := cursorSearch(&finder{fault: holdsResultsBack, readDelay: 250 * time.Millisecond})
	return design{name: "slow pages", server: server, profile: cursorProfile}
}

func TestSlowPagesAreNotTakenForEarlyResults(t *testing.T) {
	testkit.SkipUnlessFull(t)
	t.Parallel()
	cfg := searchRole().config(t, slowPages())
	cfg.Run += "first-page$"
	rep := run(t, cfg)
	if len(rep.Results) != 1 {
		t.Fatalf("got %d results; the notes are %q", len(rep.Results), rep.Notes)
	}
	// On a busy machine the search may last so much longer than the paging that the fault shows.
	want := regexp.MustCompile(`(?s)^skip .*to tell|^fail .*only as the search ended`)
	if got := describe(rep.Results[0]); !want.MatchString(got) {
		t.Errorf("got %s; want it to match %s", got, want)
	}
}
