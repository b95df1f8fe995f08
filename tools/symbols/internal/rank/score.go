package rank

import (
	"math"
	"math/bits"
	"strings"
)

// A term that matches is worth up to 1. These come on top, and are sized so that
// an exact name beats more terms, more terms beat rarer ones, and so on down.
const (
	exactName    = 3.0
	exactPhrase  = 2.9 // the end of a question, filler included, as in doStackCheck
	exactSubject = 2.5 // exact but for the filler of a question
	exactMember  = 2.0
	nearName     = 1.5
	lastPart     = 1.5 // join, for os.path.join, though neither name nor path has the rest
	sameWords    = 0.6 // in another form or order
	rarity       = 0.8 // shared among the terms by their idf
	memberWords  = 0.2
	brevity      = 0.25
	asTyped      = 0.2
	inPath       = 0.3 // shared among the terms
	completed    = 0.3 // the path holds all that the whole name lacks
	fillerWord   = 0.02
	inOrder      = 0.04
	sigil        = -0.03 // a leading $ or _ that was not typed
	onlyOwner    = -0.25 // so that a class comes before its methods
)

// A Ranking scores declarations by their name and their file's path.
type Ranking struct {
	names, paths *Matches
}

// Search matches a query with names and paths. The result is valid until either changes or is searched again.
func Search(q Query, names, paths *Names) (Ranking, error) {
	inPaths, err := paths.match(q, false)
	if err != nil {
		return Ranking{}, err
	}
	m, err := names.match(q, true)
	if err != nil {
		return Ranking{}, err
	}
	var elsewhere uint32
	for i := range inPaths.candidates {
		elsewhere |= inPaths.candidates[i].terms
	}
	m.correctTypos(elsewhere)
	weights := m.weights()
	for i := range m.candidates {
		c := &m.candidates[i]
		c.score = m.termScore(c, weights) + m.shapeScore(c)
	}
	return Ranking{m, inPaths}, nil
}

// weights shares rarity among the terms by BM25's idf, in the form that stays
// above zero. FTS5's own does not, for a word in half the rows of a small tree.
func (m *Matches) weights() (weights [maxTerms]float32) {
	var frequency [maxTerms]float64
	for i := range m.candidates {
		c := &m.candidates[i]
		for left := c.terms & m.query.required; left != 0; left &= left - 1 {
			frequency[bits.TrailingZeros32(left)] += float64(m.names.names[c.id].uses)
		}
	}
	var sum float32
	for t, df := range frequency {
		if df > 0 {
			weights[t] = float32(math.Log(1 + (float64(m.names.uses)-df+0.5)/(df+0.5)))
			sum += weights[t]
		}
	}
	for t := range weights {
		if weights[t] > 0 {
			weights[t] *= rarity / sum
		}
	}
	return weights
}

func (m *Matches) termScore(c *candidate, weights [maxTerms]float32) float32 {
	score := fillerWord * count(c.terms&^m.query.required)
	for left := c.terms & m.query.required; left != 0; left &= left - 1 {
		t := bits.TrailingZeros32(left)
		score += float32(c.fits[t]) / float32(fitExact) * (1 + weights[t])
	}
	return score
}

// shapeScore judges how much of the name the query accounts for.
func (m *Matches) shapeScore(c *candidate) (score float32) {
	q, entry := &m.query, &m.names.names[c.id]
	var covered uint64
	ordered := true
	last := uint8(0)
	for left := c.terms; left != 0; left &= left - 1 {
		t := bits.TrailingZeros32(left)
		covered |= (1<<c.length[t] - 1) << c.first[t]
		if q.requires(t) {
			ordered = ordered && c.first[t] >= last
			last = c.first[t]
		}
	}
	matched := bits.OnesCount64(covered)
	words := len(entry.words)
	inMember := bits.OnesCount64(covered >> entry.ownWords)
	c.whole = matched == words
	score = brevity * float32(matched) / float32(max(words, 1))
	if ordered {
		score += inOrder
	}
	// Lower case alone shows no intent: people type graph for Graph.
	complete := c.terms&q.required == q.required
	if complete && q.text != q.flat {
		if rest, ok := strings.CutSuffix(entry.text, q.text); ok && (rest == "" || strings.HasSuffix(rest, ".")) {
			score += asTyped
		}
	}
	if strings.IndexAny(entry.text, "$_") == 0 && !strings.Contains(q.text, entry.text[:1]) {
		score += sigil
	}
	member := entry.flat[entry.member:]
	c.last = q.last != "" && member == q.last && entry.flat != q.flat
	switch {
	case entry.flat == q.flat:
		score += exactName
	case complete && len(member) > len(q.subject) && strings.HasSuffix(q.flat, member):
		score += exactPhrase
	case entry.flat == q.subject:
		score += exactSubject
	case member == q.flat, member == q.subject:
		score += exactMember
	case c.nearly && c.whole:
		score += nearName + sameWords
	case c.nearly:
		score += nearName
	case entry.ownWords > 0 && inMember == 0:
		score += onlyOwner
	case complete && c.whole && m.worst(c) >= fitStem:
		score += sameWords
	case complete && (c.whole || inMember == words-int(entry.ownWords) && len(q.terms) > 1):
		score += memberWords
	}
	return score
}

// PathTerms returns the terms that a path matches, for Score.
func (r Ranking) PathTerms(path ID) uint32 {
	if slot := r.paths.slots[path]; slot > 0 {
		return r.paths.candidates[slot-1].terms & r.paths.query.required
	}
	return 0
}

// Score returns how well a declaration matches, and whether it does at all: by
// any term in its name, or by every term in its path.
func (r Ranking) Score(name ID, pathTerms uint32) (float32, bool) {
	slot, required := r.names.slots[name], r.names.query.required
	if slot == 0 {
		return inPath / 2, pathTerms != 0 && pathTerms == required
	}
	c := &r.names.candidates[slot-1]
	extra := pathTerms &^ c.terms
	score := c.score
	if extra != 0 {
		score += inPath * (1 + count(extra)/count(required)) / 2
	}
	switch completes := extra != 0 && c.whole && (c.terms|extra)&required == required; {
	case completes && r.names.query.qualified:
		score += count(extra) + exactMember
	case c.last:
		score += lastPart
	case completes:
		score += completed
	}
	return score, true
}

// Ceiling is the score of a perfect match.
func (r Ranking) Ceiling() float32 {
	return count(r.names.query.required) + rarity + exactName + brevity + inOrder + asTyped
}

// Corrections returns the typos that were mended to make a name match.
func (r Ranking) Corrections(name ID) []Correction {
	if slot := r.names.slots[name]; slot > 0 {
		return r.names.candidates[slot-1].mending
	}
	return nil
}
