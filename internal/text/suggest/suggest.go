// Package suggest finds the names that a user may have meant by a mistyped one.
package suggest

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	maxEdits = 2
	maxNames = 3
)

// Nearest returns the candidates that take the fewest edits to reach from typed,
// whatever their case. None is returned that takes more than two.
func Nearest(typed string, candidates []string) []string {
	var nearest []string
	least := maxEdits
	for _, candidate := range candidates {
		edits := levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(candidate))
		if edits >= max(len(typed), len(candidate)) { // the two have nothing in common
			continue
		}
		if edits < least {
			least = edits
			nearest = nil
		}
		if edits == least && !slices.Contains(nearest, candidate) {
			nearest = append(nearest, candidate)
		}
	}
	// Two swapped letters take two edits, yet are likelier than two that are missing.
	sameLength := slices.DeleteFunc(slices.Clone(nearest), func(candidate string) bool { return len(candidate) != len(typed) })
	if least == maxEdits && len(sameLength) > 0 {
		return sameLength
	}
	return nearest
}

// Phrase returns the end of an error message that offers the first few names, or "" if there are none.
func Phrase(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "; did you mean " + strings.Join(names[:min(len(names), maxNames)], " or ") + "?"
}

// Hint returns the Phrase for the Nearest candidates.
func Hint(typed string, candidates []string) string { return Phrase(Nearest(typed, candidates)) }
