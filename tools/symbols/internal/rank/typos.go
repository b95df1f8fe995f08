package rank

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	minTypo     = 4 // shorter words are one edit from too many others
	minTwoTypos = 8
)

// A Correction is a typo and what it was taken for.
type Correction struct {
	Original  string `json:"original"`
	Corrected string `json:"corrected"`
}

// matchWhole finds the names that are the query but for where words break.
// If there is none, and allowTypos is set, it finds those that are one typo away.
func (m *Matches) matchWhole(allowTypos bool) (found bool) {
	q := m.query
	var near []ID
	allowTypos = allowTypos && utf8.RuneCountInString(q.flat) >= minTypo
	typed := fingerprintOf(q.flat)
	similar := func(flat string) bool { return within(q.flat, flat, 1) }
	for _, i := range m.names.spelledLike(typed) {
		entry := &m.names.names[i]
		switch member := entry.flat[entry.member:]; {
		case m.names.uses[i] == 0:
		case entry.text == q.text, q.flat != "" && (entry.flat == q.flat || member == q.flat):
			found = true
			m.creditWhole(i, entry.flat != q.flat, fitExact)
		case allowTypos && (similar(entry.flat) || entry.member > 0 && similar(member)):
			near = append(near, i)
		}
	}
	if found {
		return true
	}
	for _, id := range near {
		entry := &m.names.names[id]
		c := m.candidate(id)
		c.nearly = true
		if m.worst(c) < fitPrefix {
			corrected := entry.text
			onlyMember := !similar(entry.flat)
			if onlyMember {
				corrected = corrected[strings.LastIndexByte(corrected, '.')+1:]
			}
			m.creditWhole(id, onlyMember, fitTypo)
			m.mending[id] = []Correction{{q.text, corrected}}
		}
	}
	return len(near) > 0
}

// spelledLike returns the names that may be within one typo of a text, or whose members may.
func (n *Names) spelledLike(typed fingerprint) (ids []ID) {
	for length := typed.length - 1; length <= typed.length+1; length++ {
		for _, s := range n.byLength[length] {
			if typed.near(fingerprint{s.letters, length}, 1) {
				ids = append(ids, s.id)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (m *Matches) creditWhole(id ID, onlyMember bool, f fit) {
	entry := &m.names.names[id]
	c := m.candidate(id)
	first := uint8(0)
	if onlyMember {
		first = entry.ownWords
	}
	for t := range m.query.terms {
		c.terms |= 1 << t
		c.fits[t] = max(f, c.fits[t])
		c.first[t] = first
		c.length[t] = uint8(len(entry.words)) - first
	}
}

// correctTypos looks for typos, unless some name has every term as it was typed.
// The terms in elsewhere are known to be real words.
func (m *Matches) correctTypos(elsewhere uint32) {
	var best fit
	for i := range m.candidates {
		best = max(best, m.worst(&m.candidates[i]))
	}
	meant := best >= fitStem || best >= fitPrefix && len(m.query.terms) == 1
	whole := m.matchWhole(!meant)
	if meant {
		return
	}
	for t, term := range m.query.terms {
		if !m.query.requires(t) || elsewhere&(1<<t) != 0 && !m.found[t] || !strings.ContainsFunc(term, unicode.IsLetter) {
			continue
		}
		unknown := !m.found[t]
		length := utf8.RuneCountInString(term)
		// In "bufio scaner" no name need hold the other term, since a path does.
		_, isWord := m.names.wordIDs[term]
		others := m.query.required &^ (1 << t)
		placed := !isWord && others != 0 && others&^elsewhere == 0
		mended := length >= minTypo-1 && m.correctWord(t, 1, (unknown || placed) && length >= minTypo)
		if unknown && !mended && !whole && length >= minTwoTypos && !m.correctWord(t, 2, true) {
			m.correctRun(t)
		}
	}
	if elsewhere == 0 && !slices.Contains(m.found[:], true) {
		m.dropGuesses()
	}
}

// dropGuesses forgets names that match only part of the query, and that through a
// typo. In a large tree, some word is one edit from almost any gibberish.
func (m *Matches) dropGuesses() {
	for id := range m.mending {
		if m.worst(m.candidate(id)) == 0 {
			m.slots[id] = 0
			m.matched[id/64] &^= 1 << (id % 64)
		}
	}
}

// correctWord credits a term to the words within so many edits of it. Unless
// freely, as for a real word, it does so only where that completes a match.
func (m *Matches) correctWord(t, edits int, freely bool) (mended bool) {
	term, others := m.query.terms[t], m.query.required&^(1<<t)
	typed := fingerprintOf(term)
	for w := range m.names.words {
		entry := &m.names.words[w]
		if !typed.near(entry.fingerprint, edits) || entry.text == term || len(entry.text) < minTypo-1 || !within(term, entry.text, edits) {
			continue
		}
		for _, p := range entry.names {
			id := p.id
			slot := m.slots[id]
			if !freely && (slot == 0 || others == 0 || m.candidates[slot-1].terms&m.query.required != others) {
				continue
			}
			if m.credit(t, id, fitTypo, int(p.position), 1) != nil {
				m.mending[id] = append(m.mending[id], Correction{term, entry.text})
			}
			mended = mended || m.slots[id] > 0
		}
	}
	return mended
}

// correctRun credits a term to the runs of words that are one typo from it.
func (m *Matches) correctRun(t int) {
	term := m.query.terms[t]
	// One edit, even a swap, leaves one of these whole.
	head := term[:len(term)/2]
	tail := term[len(term)/2+1:]
	for id := range m.names.names {
		entry := &m.names.names[id]
		if !strings.Contains(entry.flat, head) && !strings.Contains(entry.flat, tail) {
			continue
		}
		start := 0
		for i, first := range entry.words {
			end := start
			for j, w := range entry.words[i:] {
				end += len(m.names.words[w].text)
				if !within(term, entry.flat[start:end], 1) {
					continue
				}
				if c := m.credit(t, ID(id), fitTypo, i, j+1); c != nil {
					m.mending[c.id] = append(m.mending[c.id], Correction{term, entry.flat[start:end]})
				}
			}
			start += len(m.names.words[first].text)
		}
	}
}

func count(terms uint32) float32 { return float32(bits.OnesCount32(terms)) }
