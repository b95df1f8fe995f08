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
	fillerWord   = 0.02
	inOrder      = 0.04
	sigil        = -0.1  // a leading $ or _ that was not typed
	onlyOwner    = -0.25 // so that a class comes before its methods
)

// These are for terms that a name lacks and its place has.
const (
	inModule = 0.85 // the share of its worth that a term keeps if it names the module
	inPart   = 0.6  // or another folder, or the file
	inPath   = 0.25 // for a term that is only a word in one of those
	atHome   = 0.04 // the file or a folder is named for the declaration

	// The place holds all that the whole name lacks.
	exactInModule = 3.0
	exactInPart   = 2.0
	completed     = 0.3
	fillerInName  = 0.3 // as in WithTimeout, for "context with timeout"
	// The shares of those that are left if
	ownerUnasked  = 0.35 // the name is a method's, and the query lacks its owner
	looseFit      = 0.35 // a term is only a prefix, a synonym or the like
	oneIdentifier = 0.35 // the query is written as one name
)

// A Ranking scores declarations by their name and their file's path.
type Ranking struct {
	names, paths *Matches
	weights      [maxTerms]float32
}

// Search matches a query with names and paths. The result is valid until either changes or is searched again.
func Search(q Query, names, paths *Names) (*Ranking, error) {
	inPaths, err := paths.match(q, false)
	if err != nil {
		return nil, err
	}
	m, err := names.match(q, true)
	if err != nil {
		return nil, err
	}
	var elsewhere uint32
	for i := range inPaths.candidates {
		c := &inPaths.candidates[i]
		elsewhere |= c.terms
		c.whole = bits.OnesCount64(c.covered()) == len(paths.names[c.id].words)
	}
	m.correctTypos(elsewhere)
	weights := m.weights()
	for i := range m.candidates {
		c := &m.candidates[i]
		c.score = m.termScore(c, weights) + m.shapeScore(c)
	}
	return &Ranking{m, inPaths, weights}, nil
}

// weights shares rarity among the terms by BM25's idf, in the form that stays
// above zero. FTS5's own does not, for a word in half the rows of a small tree.
func (m *Matches) weights() (weights [maxTerms]float32) {
	var frequency [maxTerms]float64
	for i := range m.candidates {
		c := &m.candidates[i]
		for left := c.terms & m.query.required; left != 0; left &= left - 1 {
			frequency[bits.TrailingZeros32(left)] += float64(m.names.uses[c.id])
		}
	}
	var sum float32
	for t, df := range frequency {
		if df > 0 {
			weights[t] = float32(math.Log(1 + (float64(m.names.allUses)-df+0.5)/(df+0.5)))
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

// covered returns the words of the name that the terms match, a bit each.
func (c *candidate) covered() (words uint64) {
	for left := c.terms; left != 0; left &= left - 1 {
		t := bits.TrailingZeros32(left)
		words |= (1<<c.length[t] - 1) << c.first[t]
	}
	return words
}

// shapeScore judges how much of the name the query accounts for.
func (m *Matches) shapeScore(c *candidate) (score float32) {
	q, entry := &m.query, &m.names.names[c.id]
	covered := c.covered()
	c.close = true
	ordered := true
	last := uint8(0)
	for left := c.terms & q.required; left != 0; left &= left - 1 {
		t := bits.TrailingZeros32(left)
		c.close = c.close && c.fits[t] >= fitStem
		ordered = ordered && c.first[t] >= last
		last = c.first[t]
	}
	matched := bits.OnesCount64(covered)
	words := len(entry.words)
	inMember := bits.OnesCount64(covered >> entry.ownWords)
	c.whole = matched == words
	c.wholeMember = inMember == words-int(entry.ownWords)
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
	if entry.sigil != 0 && strings.IndexByte(q.text, entry.sigil) < 0 {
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
	case complete && c.whole && c.close:
		score += sameWords
	case complete && (c.whole || c.wholeMember && len(q.terms) > 1):
		score += memberWords
	}
	return score
}

// Ceiling is the score of a perfect match.
func (r *Ranking) Ceiling() float32 {
	return count(r.names.query.required) + rarity + exactName + brevity + inOrder + asTyped
}

// Corrections returns the typos that were mended to make a name match.
func (r *Ranking) Corrections(name ID) []Correction { return r.names.mending[name] }
