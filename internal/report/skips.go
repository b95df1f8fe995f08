package report

import (
	"cmp"
	"slices"
)

// How many reasons for skipping the terminal lists: for a user's own scenarios, and for the built-in ones.
const (
	maxOwnReasons     = 8
	maxBuiltinReasons = 2
)

// concerning returns the results that a person is shown. The scenarios of other revisions,
// transports and suites are left out, unless that leaves nothing.
func concerning(results []Result) []Result {
	rest := slices.DeleteFunc(slices.Clone(results), func(res Result) bool { return res.Outcome == Skip && res.Unfit == Elsewhere })
	if len(rest) == 0 {
		return results
	}
	return rest
}

// skipsByReason groups the skipped results, the commonest reason first.
func skipsByReason(results []Result) [][]Result {
	var groups [][]Result
	index := map[string]int{}
	for _, res := range results {
		if res.Outcome != Skip {
			continue
		}
		i, seen := index[res.Reason]
		if !seen {
			i = len(groups)
			groups = append(groups, nil)
			index[res.Reason] = i
		}
		groups[i] = append(groups[i], res)
	}
	slices.SortStableFunc(groups, func(a, b []Result) int { return cmp.Compare(len(b), len(a)) })
	return groups
}

func isOwn(res Result) bool { return res.File != "" && !isBuiltin(res) }

// skips lists the reasons that the user can act on before those that follow from what the server is.
func (t Text) skips(results []Result) {
	groups := skipsByReason(slices.DeleteFunc(slices.Clone(results), func(res Result) bool { return res.Lacks && res.Role != "" })) // the scorecard has those
	rank := func(group []Result) int {
		switch {
		case slices.ContainsFunc(group, isOwn):
			return 0
		case group[0].Unfit == "":
			return 1
		}
		return 2
	}
	slices.SortStableFunc(groups, func(a, b []Result) int { return rank(a) - rank(b) })
	own := slices.IndexFunc(groups, func(group []Result) bool { return rank(group) > 0 })
	if own < 0 {
		own = len(groups)
	}
	shown := min(own, maxOwnReasons) + maxBuiltinReasons
	if t.Verbose || len(groups) <= shown+1 {
		shown = len(groups)
	}
	for _, group := range groups[:shown] {
		t.printf("skipped %d: %s\n", len(group), Plain(group[0].Reason))
	}
	if rest := groups[shown:]; len(rest) > 0 {
		t.printf("skipped %d others, for %s; --verbose lists them\n", len(slices.Concat(rest...)), counted(len(rest), "more reason"))
	}
}
