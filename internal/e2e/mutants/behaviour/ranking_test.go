package behaviour

import "fmt"

const (
	recall = "search_memory"
	lookup = "search_symbols"

	reversed = `.results |= reverse`
)

// lateFilter has the server apply the limit without a filter, and then applies the filter.
func lateFilter(scenario, tool, argument, keep string) mutant {
	return mutant{
		"filters " + argument + " after the limit", scenario, tool,
		fmt.Sprintf("del(.%s)", argument), fmt.Sprintf("if $args.%s then .results |= map(select(%s)) end", argument, keep), "",
	}
}

// lifted puts first the results for which a condition holds.
func lifted(condition string) string { return fmt.Sprintf(".results |= sort_by(%s | not)", condition) }

func memoryMutants() []mutant {
	return []mutant{
		result("puts the fewest matched words first", "ranking/memory-more-terms", recall, reversed),
		result("puts common words first", "ranking/memory-rare-terms", recall, lifted(`.content | test("deploy")`)),
		result("ignores importance", "ranking/memory-importance", recall, `.results |= sort_by(.content)`),
		result("sorts by importance alone", "ranking/memory-importance-bounds", recall, `.results |= sort_by(-.importance)`),
		{"weighs importance after the limit", "ranking/memory-importance-limit", recall, `.limit = 100`, `.results |= sort_by(.content | length)[:$args.limit]`, ""},
		result("ignores repetition", "ranking/memory-frequency", recall, `.results |= sort_by(.content)`),
		result("prefers long memories", "ranking/memory-length", recall, reversed),
		lateFilter("ranking/memory-filter-category", recall, "category", `.category == $args.category`),
		lateFilter("ranking/memory-filter-project", recall, "project", `.project == $args.project`),
		arguments("ignores the limit", "ranking/memory-limit", recall, `del(.limit)`),
		result("shows the retrieval count from before", "ranking/memory-retrieval-count", recall, `.results[].retrieval_count -= 1`),
		arguments("needs every word", "ranking/memory-any-term", recall, `.query |= "\"\(.)\""`),
		arguments("obeys NOT", "ranking/memory-operators", recall, `.query |= sub(" NOT .*"; "")`),
		arguments("chokes on a quote", "ranking/memory-punctuation", recall, `if .query | test("\"") then .query = "" end`),
		arguments("drops accented letters", "ranking/memory-case", "store_memory", `.content |= gsub("[éü]"; "")`),
		arguments("flattens what it stores", "ranking/memory-round-trip", "store_memory", `.content |= gsub("\\s+"; " ")`),
		arguments("does not update importance", "ranking/memory-update", "update_memory", `if .importance then .importance = 1 end`),
		result("finds a deleted memory", "ranking/memory-delete", recall, `.results += [.results[0] | .content = "tulip bed south"]`),
		result("lists by importance", "ranking/memory-list", "list_memories", `.memories |= sort_by(-.importance)`),
		arguments("matches only exact words", "ranking/memory-near", recall, `.query |= "\"\(.)\""`),
		result("lets importance lift a near match over an exact one", "ranking/memory-near", recall, `.results |= sort_by(-.importance)`),
		result("says nothing of a similar project", "ranking/memory-project-hint", recall, `del(.note)`),
		arguments("never cuts a memory", "ranking/memory-reply-limit", recall, `del(.maxBytes)`),
		arguments("reads a cut memory from its start", "ranking/memory-reply-limit", "list_memories", `del(.contentOffset)`),
		result("forgets retrievals", "ranking/memory-restart", recall, `.results[].retrieval_count = 1`),
	}
}

func symbolMutants() []mutant {
	return []mutant{
		result("reverses the ranking", "ranking/symbols-split-words", lookup, reversed),
		result("lets scores rise", "ranking/symbols-scores", lookup, reversed),
		result("ranks by position", "ranking/symbols-exact-name", lookup, `.results |= sort_by(.file, .startLine)`),
		result("puts methods first", "ranking/symbols-class-first", lookup, lifted(`.kind == "method"`)),
		result("puts paths first", "ranking/symbols-name-over-path", lookup, lifted(`.file | test("checksum")`)),
		result("puts tests first", "ranking/symbols-exported-first", lookup, lifted(`.file | test("_test")`)),
		result("puts short names first", "ranking/symbols-more-terms", lookup, `.results |= sort_by(.name | length)`),
		result("puts a common word first", "ranking/symbols-rare-terms", lookup, lifted(`.name | test("Order")`)),
		result("ranks regex matches", "ranking/symbols-regex-unranked", lookup, lifted(`.name == $args.pattern`)),
		lateFilter("ranking/symbols-filter-kind", lookup, "kind", `.kind == $args.kind`),
		lateFilter("ranking/symbols-filter-file", lookup, "filePattern", `.file | test($args.filePattern; "i")`),
		result("counts only what it returns", "ranking/symbols-limit", lookup, `.totalMatches = (.results | length)`),
		arguments("does not mend typos", "ranking/symbols-typos", lookup, `.mode = "regex"`),
		arguments("does not split a query", "ranking/symbols-split-query", lookup, `.mode = "regex"`),
		arguments("strips an invalid regex", "ranking/symbols-regex-invalid", lookup, `.pattern |= gsub("\\W"; "")`),
		arguments("anchors a regex", "ranking/symbols-regex", lookup, `.pattern |= "^(\(.))$"`),
		arguments("always finds something", "ranking/symbols-no-match", lookup, `if .mode == "fts" then .pattern = "graph" end`),
		result("gives no reason for an empty answer", "ranking/symbols-notes", lookup, `del(.notes)`),
		result("gives the name for a signature", "ranking/symbols-method", lookup, `.results[] |= (.signature = .name)`),
		result("disregards the package", "ranking/symbols-package", lookup, lifted(`.kind == "method"`)),
		arguments("disregards maxBytes", "ranking/symbols-max-bytes", lookup, `del(.maxBytes)`),
		result("ends a declaration where it starts", "ranking/symbols-lines", lookup, `.results[] |= (.endLine = .startLine)`),
	}
}
