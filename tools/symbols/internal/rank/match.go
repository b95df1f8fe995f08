package rank

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A fit says how well a term matches a name, out of 100.
type fit uint8

const (
	fitExact   fit = 100
	fitStem    fit = 94
	fitPrefix  fit = 80 // and up to 10 more, as the term nears the whole word
	fitTypo    fit = 78
	fitShort   fit = 76 // the term abbreviates the word
	fitClipped fit = 70 // the word abbreviates the term
	fitSynonym fit = 66
)

// A candidate is a name that matches some terms.
type candidate struct {
	id          ID
	terms       uint32 // those that match, a bit each
	fits        [maxTerms]fit
	first       [maxTerms]uint8 // the word at which each term matches
	length      [maxTerms]uint8 // and how many words it spans
	nearly      bool            // the whole query is one typo from the name or its member
	whole       bool            // the terms account for all its words
	wholeMember bool            // or for all that follow its owner
	close       bool            // each term that matches does so as typed or by its stem
	last        bool            // it is what follows the query's qualifiers
	score       float32
}

// Matches are the names that match a query.
type Matches struct {
	names      *Names
	query      Query
	slots      []int32  // by ID: 1 + the index in candidates
	matched    []uint64 // by ID, a bit each: whether it has a slot. A scan of this stays in the processor's cache
	candidates []candidate
	mending    map[ID][]Correction
	found      [maxTerms]bool // whether each term matches anything as typed
}

func (n *Names) match(q Query, loosely bool) (*Matches, error) {
	m := &n.matches
	for i := range m.candidates {
		m.slots[m.candidates[i].id] = 0
	}
	clear(m.matched)
	*m = Matches{
		names: n, query: q, candidates: m.candidates[:0], mending: map[ID][]Correction{},
		slots:   append(m.slots, make([]int32, len(n.names)-len(m.slots))...),
		matched: append(m.matched, make([]uint64, len(n.names)/64+1-len(m.matched))...),
	}
	// Filler comes last, since it only adds to names that match something else.
	for _, required := range []bool{true, false} {
		for t := range q.terms {
			if q.requires(t) != required {
				continue
			}
			if err := m.matchTerm(t, loosely && required); err != nil {
				return nil, err
			}
		}
	}
	return m, nil
}

func (m *Matches) matchTerm(t int, loosely bool) error {
	term := m.query.terms[t]
	if w, ok := m.names.wordIDs[term]; ok {
		m.creditWord(t, w, fitExact)
	}
	if !m.query.requires(t) {
		return nil
	}
	stems, err := m.names.sameStem(term)
	if err != nil {
		return err
	}
	for _, w := range stems {
		if m.names.words[w].text != term {
			m.creditWord(t, w, fitStem)
		}
	}
	m.matchRuns(t, loosely)
	m.matchJoined(t)
	if loosely {
		m.matchParts(t)
		m.matchAgentNouns(t)
		m.matchSynonyms(t)
	}
	return nil
}

// matchRuns finds a term that spans several words, as sqlite does in SQLiteStore.
func (m *Matches) matchRuns(t int, loosely bool) {
	term := m.query.terms[t]
	singular := strings.TrimSuffix(term, "s")
	letters := fingerprintOf(singular).letters
	for cut := 1; cut < len(term); cut++ {
		w, ok := m.names.wordIDs[term[:cut]]
		if !ok {
			continue
		}
		for _, p := range m.names.words[w].names {
			id := p.id
			entry := &m.names.names[id]
			if letters&^p.letters != 0 || !strings.Contains(entry.flat, singular) {
				continue
			}
			for i, start := range entry.words {
				if start != w {
					continue
				}
				if f, length := m.names.run(term[cut:], entry.words[i+1:]); f >= fitStem || f > 0 && loosely && len(term) > 3 {
					m.credit(t, id, f, i, 1+length)
				}
			}
		}
	}
}

// run matches the rest of a term with the words that follow, and says how many it takes.
func (n *Names) run(rest string, words []int32) (fit, int) {
	for i, w := range words {
		switch text := n.words[w].text; {
		case rest == text:
			return fitExact, i + 1
		case rest == text+"s", rest+"s" == text:
			return fitStem, i + 1
		case strings.HasPrefix(text, rest):
			return fitPrefix, i + 1
		case !strings.HasPrefix(rest, text):
			return 0, 0
		default:
			rest = rest[len(text):]
		}
	}
	return 0, 0
}

// matchJoined finds two terms that a name writes as one word, as in Filename,
// or in urlparse for "parse a url".
func (m *Matches) matchJoined(t int) {
	terms := m.query.terms
	for next := t + 1; next < len(terms); next++ {
		join := func(text string) {
			if w, ok := m.names.wordIDs[text]; ok {
				m.creditWord(t, w, fitStem)
				m.creditWord(next, w, fitStem)
			}
		}
		if next == t+1 || m.query.requires(next) {
			join(terms[t] + terms[next])
		}
		if m.query.requires(next) {
			join(terms[next] + terms[t])
			return
		}
	}
}

// matchAgentNouns finds what is named for a verb, as Parser is for "parses". Their stems differ.
func (m *Matches) matchAgentNouns(t int) {
	for _, ending := range []string{"s", "es", "ing", "e", "ed"} {
		verb, ok := strings.CutSuffix(m.query.terms[t], ending)
		if !ok || len(verb) < 4 {
			continue
		}
		for _, doer := range []string{verb + "er", verb + "or"} {
			if w, ok := m.names.wordIDs[doer]; ok {
				m.creditWord(t, w, fitPrefix)
			}
		}
	}
}

// matchParts finds prefixes and abbreviations.
func (m *Matches) matchParts(t int) {
	term := m.query.terms[t]
	alone := len(m.query.terms) == 1
	initial, _ := utf8.DecodeRuneInString(term)
	if unicode.IsDigit(initial) || len(term) == 1 && !alone {
		return
	}
	unspaced := unicode.In(initial, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	mayBeShort := len(term) >= 3 && (!alone || !m.found[t])
	words := m.names.byInitial[term[0]]
	if unspaced {
		words = slices.Concat(m.names.byInitial[:]...)
	}
	for _, w := range words {
		switch text := m.names.words[w].text; {
		case text == term:
		case strings.HasPrefix(text, term), unspaced && strings.Contains(text, term):
			m.creditWord(t, w, fitPrefix+fit(10*len(term)/len(text)))
		case mayBeShort && abbreviates(term, text):
			m.creditWord(t, w, fitShort)
		case !alone && len(text) >= 4 && len(term) >= len(text)+3 && strings.HasPrefix(term, text):
			m.creditWord(t, w, fitClipped)
		}
	}
}

func (m *Matches) creditWord(t int, w int32, f fit) {
	required := m.query.requires(t)
	for _, p := range m.names.words[w].names {
		if required || m.slots[p.id] > 0 {
			m.credit(t, p.id, f, int(p.position), 1)
		}
	}
}

// credit records that a term matches some words of a name, and returns the
// candidate if that is the term's best match there so far.
func (m *Matches) credit(t int, id ID, f fit, first, length int) *candidate {
	if m.names.uses[id] == 0 {
		return nil
	}
	m.found[t] = m.found[t] || f >= fitPrefix
	c := m.candidate(id)
	if f <= c.fits[t] {
		return nil
	}
	c.terms |= 1 << t
	c.fits[t] = f
	c.first[t] = uint8(first)
	c.length[t] = uint8(length)
	return c
}

func (m *Matches) candidate(id ID) *candidate {
	if m.slots[id] == 0 {
		m.candidates = append(m.candidates, candidate{id: id})
		m.slots[id] = int32(len(m.candidates))
		m.matched[id/64] |= 1 << (id % 64)
	}
	return &m.candidates[m.slots[id]-1]
}

// worst returns the poorest fit among the required terms.
func (m *Matches) worst(c *candidate) fit {
	worst := fitExact
	for left := m.query.required; left != 0; left &= left - 1 {
		worst = min(worst, c.fits[bits.TrailingZeros32(left)])
	}
	return worst
}
