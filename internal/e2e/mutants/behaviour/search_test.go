package behaviour

const (
	start = "start_search"
	more  = "get_more_search_results"

	claimComplete = `if .state == "partial" then .state = "complete" | del(.reason) end`
)

func searchMutants() []mutant {
	return []mutant{
		result("drops a row", "search/paging", more, `.rows |= map(select(.line != 7))`),
		result("drops the first row of all", "search/many-rows", more, `if $args.offset == 0 then .rows |= .[1:] end`),
		result("repeats a row", "search/paging", more, `if $args.offset > 0 and (.rows | length) > 1 then .rows[1] = .rows[0] end`),
		result("claims completion after one page", "search/paging", more, `.state = "complete" | del(.nextOffset)`),
		result("claims completion while running", "search/early-completion", more, `if .state == "running" then .state = "complete" end`),
		result("skips a row between pages", "search/page-sizes", more, `if .nextOffset and .state != "running" then .nextOffset += 1 end`),
		result("overlaps its pages", "search/page-sizes", more, `if .nextOffset and $args.length == 7 then .nextOffset -= 1 end`),
		result("gives no next offset while running", "search/streaming", more, `if .state == "running" then del(.nextOffset) end`),
		result("calls a stopped search complete", "search/stop-running", more, claimComplete),
		arguments("stops nothing", "search/any/stop", "stop_search", `.sessionId = "another"`),
		result("calls a limited search complete", "search/max-results", more, claimComplete),
		result("hides an early end", "search/exact-name", more, claimComplete),
		result("counts lines from 0", "search/regexps", more, `.rows |= map(if .line then .line -= 1 end)`),
		result("calls context a match", "search/context", more, `.rows[].kind = "match"`),
		result("shows only the fragment", "search/whole-line", more, `.rows[].text = "Needle"`),
		result("keeps the carriage return", "search/crlf", more, `.rows[].text += "\r"`),
		result("lists only running searches", "search/list", "list_searches", `.searches |= map(select(.state == "running"))`),
		arguments("reads a negative offset as 0", "search/tail", more, `if .offset < 0 then .offset = 0 end`),
		arguments("ignores maxResults", "search/max-files", start, `del(.maxResults)`),
		arguments("ignores literalSearch", "search/literal", start, `del(.literalSearch)`),
		arguments("ignores filePattern", "search/file-filter", start, `del(.filePattern)`),
		arguments("shows hidden files", "search/hidden", start, `.includeHidden = true`),
		arguments("drops a leading dot", "search/dot-patterns", start, `.pattern |= ltrimstr(".")`),
		arguments("takes a name only as a whole", "search/name-as-part", start, `if .earlyTermination == null and .includeIgnored == false then .pattern |= "^\(.)$" end`),
		arguments("reads only the first glob", "search/glob-lists", start, `.pattern |= split("|")[0]`),
		result("misses decomposed names", "search/decomposed-names", more, `.rows |= map(select(.file | contains("\u0301") | not))`),
		arguments("ignores includeIgnored", "search/passed-over", start, `del(.includeIgnored)`),
		arguments("searches the whole root", "search/relative-path", start, `.path = "."`),
		arguments("ignores maxBytes", "search/max-bytes", more, `del(.maxBytes)`),
		result("holds its rows back", "search/any/first-page", start+" "+more, `if .state == "running" then .rows = [] | .nextOffset = 0 end`),
	}
}

func timeoutMutants() []mutant {
	return []mutant{
		result("calls a timed-out search complete", "timeouts/search-partial", more, claimComplete),
		arguments("has a hidden timeout", "timeouts/search-no-default", start, `.timeout_ms //= 20`),
	}
}
