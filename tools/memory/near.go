package memory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/tools/memory/internal/terms"
)

const (
	// maxCloseTerms is how many of a query's terms also have near matches, and count for their closeness.
	maxCloseTerms = 32
	// nearWeight is the most that a near match is worth, as a share of an exact one.
	nearWeight = 0.5
	// plenty is the number of exact matches from which near ones, which would follow them all, are not sought.
	plenty = 1000
)

// addNearMatches scores the memories that lack a term, but have it as a part of an identifier or have a word near it.
// None gets as much for that as the weakest of the exact matches does, whatever its length and importance.
func (s *scorer) addNearMatches(term terms.Term, exact []match) error {
	alternatives := []string{expression(term, "part_stems", "part_words")}
	if term.Parts != "" {
		alternatives = append(alternatives, anyStems+` : "`+term.Parts+`"`)
	}
	if terms.IsWord(term.Word) {
		stems, err := neighbours(s.conn, term.Word, len(exact) > 0)
		if err != nil {
			return err
		}
		for _, stem := range stems {
			alternatives = append(alternatives, anyStems+` : "`+stem+`"`)
		}
	}
	near, err := s.find(strings.Join(alternatives, " OR "))
	near = slices.DeleteFunc(near, func(m match) bool {
		_, isExact := slices.BinarySearchFunc(exact, m.key, func(m match, k key) int { return cmp.Compare(m.key, k) })
		return isExact
	})
	if err != nil || len(near) == 0 {
		return err
	}
	weight := nearWeight * float64(term.Count) * s.rarity(len(exact)+len(near))
	if len(exact) > 0 {
		weakest := slices.MaxFunc(exact, compareMatches)
		strongest := slices.MinFunc(near, compareMatches)
		weight *= min(1, weakest.score/strongest.score)
	}
	s.add(near, weight)
	return nil
}
