package memory

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpconform/mcpconform/tools/internal/store"
	"github.com/mcpconform/mcpconform/tools/memory/internal/terms"
)

const (
	// shortlist is how many of the best matches get a closer look. It is the largest limit, so no limit changes the order.
	shortlist = 100
	// maxReread is how many characters of each are looked at.
	maxReread = 8192
	// The usual sizes for relevance feedback.
	feedbackMemories = 10
	feedbackWords    = 10
)

// A passage is a shortlisted memory's words, and the stem of each.
type passage struct {
	*match
	words, stems []string
}

// rerank sorts the best matches of a query of several words by evidence that is too costly to gather for all.
func (s *scorer) rerank(best []match, sought []terms.Term) error {
	var stems []string
	for _, term := range sought {
		if term.Word != "" && len(stems) < maxCloseTerms {
			stems = append(stems, term.Text)
		}
	}
	if len(stems) < 2 || len(best) < 2 {
		return nil
	}
	passages, err := s.reread(best, stems)
	if err != nil {
		return err
	}
	for _, p := range passages {
		p.score += s.closeness(p, stems)
	}
	slices.SortFunc(passages, func(a, b passage) int { return compareMatches(*a.match, *b.match) })
	err = s.addFeedback(passages, float64(len(stems)))
	slices.SortFunc(best, compareMatches)
	return err
}

// reread returns the matches that hold one of stems. The others are only near matches, which nothing is to lift.
func (s *scorer) reread(best []match, stems []string) (passages []passage, err error) {
	get, _, err := s.conn.Prepare("SELECT substr(words, 1, ?2), substr(stems, 1, ?2) FROM memory_index WHERE rowid = ?1")
	if err != nil {
		return nil, err
	}
	defer get.Close()
	for i := range best {
		p := passage{match: &best[i]}
		err := store.Run(get, []any{int64(p.key), maxReread}, func(row *sqlite3.Stmt) {
			p.words = strings.Fields(row.ColumnText(0))
			p.stems = strings.Fields(row.ColumnText(1))
		})
		if err != nil {
			return nil, err
		}
		length := min(len(p.words), len(p.stems))
		p.words = p.words[:length]
		p.stems = p.stems[:length]
		if slices.ContainsFunc(p.stems, func(stem string) bool { return slices.Contains(stems, stem) }) {
			passages = append(passages, p)
		}
	}
	return passages, nil
}

// closeness scores how near to each other the sought words stand. It is the term proximity of
// Büttcher, Clarke and Lushman: each word gains its neighbour's rarity over the square of their distance.
func (s *scorer) closeness(p passage, sought []string) (score float64) {
	gains := make([]float64, len(sought))
	previous, previousPlace := -1, 0
	for place, stem := range p.stems {
		current := slices.Index(sought, stem)
		if current < 0 {
			continue
		}
		if previous >= 0 && previous != current {
			distance := float64(place - previousPlace)
			gains[current] += s.rarities[sought[previous]] / (distance * distance)
			gains[previous] += s.rarities[stem] / (distance * distance)
		}
		previous = current
		previousPlace = place
	}
	for i, gain := range gains {
		score += min(1, s.rarities[sought[i]]) * s.weigh(p.key, gain)
	}
	return score
}

// A theme is a word of the best matches. Its shares of their text are weighted by their scores.
type theme struct {
	word, stem string
	share      float64
	repeated   float64 // the share without its first use in each memory
	memories   int
}

// themes returns the commonest words that several passages have.
func themes(passages []passage) []*theme {
	found := map[string]*theme{}
	for _, p := range passages {
		share := p.score / float64(len(p.words))
		used := map[string]bool{}
		for i, stem := range p.stems {
			if !terms.IsWord(p.words[i]) {
				continue
			}
			if found[stem] == nil {
				found[stem] = &theme{word: p.words[i], stem: stem}
			}
			found[stem].share += share
			if used[stem] {
				found[stem].repeated += share
			} else {
				found[stem].memories++
			}
			used[stem] = true
		}
	}
	maps.DeleteFunc(found, func(_ string, t *theme) bool { return t.memories < 2 })
	all := slices.SortedFunc(maps.Values(found), func(a, b *theme) int { return cmp.Or(cmp.Compare(b.share, a.share), cmp.Compare(a.stem, b.stem)) })
	return all[:min(len(all), feedbackWords)]
}

// addFeedback scores passages, which are in order, for the themes of the first few, as the relevance model RM3 does.
// Together the themes weigh at most as much as the query. Only a word that a memory repeats says what it is
// about, so short notes, whose words in common are mostly chance, give next to no feedback.
func (s *scorer) addFeedback(passages []passage, queryWeight float64) error {
	shared := themes(passages[:min(len(passages), feedbackMemories)])
	total := 0.0
	for _, t := range shared {
		total += t.share
	}
	for _, t := range shared {
		rarity, sought := s.rarities[t.stem]
		if !sought {
			holders, err := holdersOf(s.conn, t.word)
			if err != nil {
				return err
			}
			rarity = s.rarity(holders)
		}
		for _, p := range passages {
			hits := 0.0
			for _, stem := range p.stems {
				if stem == t.stem {
					hits++
				}
			}
			p.score += queryWeight * t.repeated / total * rarity * s.weigh(p.key, hits)
		}
	}
	return nil
}
