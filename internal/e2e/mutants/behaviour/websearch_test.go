package behaviour

const web = "search"

func said(edit string) string { return ".content[0].text |= (" + edit + ")" }

func webMutants() []mutant {
	return []mutant{
		result("leaves out the cost", "websearch/answer", web, `del(._meta.totalCostUsd)`),
		result("counts a turn twice", "websearch/cost", web, `if ._meta.totalCostUsd then ._meta.totalCostUsd *= 2 end`),
		arguments("ignores the budget", "websearch/parameters", web, `del(.maxBudgetUsd)`),
		arguments("prefers its own model", "websearch/resolution", web, `del(.model)`),
		arguments("strips shell syntax", "websearch/text-stays-text", web, `.query |= gsub("[$;]"; "")`),
		arguments("starts every conversation anew", "websearch/conversations", web, `del(.sessionId)`),
		result("redacts long paths", "websearch/urls", web, said(`gsub("[0-9a-z/]{40,}"; "[REDACTED]")`)),
		result("repeats a key", "websearch/redaction", web, said(`sub("\\[REDACTED\\]"; "sk-ant-not-a-real-key-0123456789abcdef"; "i")`)),
		result("garbles a split character", "websearch/split-character", web, said(`sub("é"; "\ufffd\ufffd")`)),
		result("loses the cost of a failure", "websearch/error-subtypes", web, `if .isError then del(._meta.totalCostUsd) end`),
		result("takes an API error for an answer", "websearch/api-error", web, `del(.isError)`),
		result("takes a crash for an answer", "websearch/stops-halfway", web, `del(.isError)`),
		result("gives no advice", "websearch/missing-cli", web, said(`"Error: ENOENT"`)),
		result("calls a timeout an error", "timeouts/websearch-partial", web, `if ._meta.timedOut then .isError = true end`),
		arguments("lets a large timeout overflow", "timeouts/websearch-clamp", web, `if .timeout > 1e12 then .timeout = 0 end`),
		{name: "ignores a cancellation", scenario: "timeouts/websearch-cancel-queued", drop: "notifications/cancelled"},
		{name: "leaves a cancelled CLI running", scenario: "timeouts/websearch-cancel", drop: "notifications/cancelled"},
	}
}
