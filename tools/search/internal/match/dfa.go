package match

import (
	"encoding/binary"
	"slices"
)

// maxCache bounds the memory of one DFA, in bytes.
const maxCache = 2 << 20

// state is the offset of a state's row in the table, or one of these two.
type state = uint32

const (
	unknown state = iota // not worked out yet, or it depends on more than this byte
	matched
)

// dfa caches the steps of an nfa. A state is a set of its threads.
type dfa struct {
	nfa    *nfa
	stride int
	budget int

	table   []state
	states  []snapshot // by row
	byKey   map[string]state
	start   state
	used    int
	full    bool // it has run out of room, and its answers since mean nothing
	scratch []uint32
	key     []byte
}

type snapshot struct {
	threads []uint32
	before  behind
}

func newDFA(n *nfa, budget int) *dfa {
	d := &dfa{nfa: n, stride: len(n.alphabet.example), budget: budget}
	d.reset()
	return d
}

func (d *dfa) reset() {
	// Row 0 is left empty, so that no state is mistaken for unknown or matched.
	d.table = append(d.table[:0], make([]state, d.stride)...)
	d.states = make([]snapshot, 1)
	d.byKey = map[string]state{}
	d.used = 0
	d.start = d.intern(nil, lineStarts)
	d.full = false
}

func (d *dfa) intern(threads []uint32, before behind) state {
	slices.Sort(threads)
	threads = slices.Compact(threads)
	d.key = append(d.key[:0], byte(before))
	for _, pc := range threads {
		d.key = binary.AppendUvarint(d.key, uint64(pc))
	}
	s, known := d.byKey[string(d.key)]
	if !known {
		const overhead = 80 // of the map's entry and the snapshot
		d.used += 4*d.stride + 4*len(threads) + len(d.key) + overhead
		s = state(len(d.table))
		d.full = d.used > d.budget
		d.table = append(d.table, make([]state, d.stride)...)
		d.states = append(d.states, snapshot{slices.Clone(threads), before})
		d.byKey[string(d.key)] = s
	}
	return s
}

// computeTransition works out one transition.
func (d *dfa) computeTransition(s state, c class) state {
	from := d.states[int(s)/d.stride]
	threads, after, isMatch := d.nfa.advance(from.threads, from.before, c, d.scratch[:0])
	d.scratch = threads
	next := matched
	if !isMatch {
		next = d.intern(threads, after)
	}
	d.table[s+state(c)] = next
	return next
}

// finishLine reads on from text[at] in state s, to a match or the end of the
// line. It returns the start of the next line, and leaves line.Start unset.
func (d *dfa) finishLine(text []byte, at int, s state) (line Line, next int, isMatch bool) {
	a := d.nfa.alphabet
	for !d.full {
		table := d.table
		for ; at < len(text) && text[at] != '\n'; at++ {
			to := table[s+state(a.ofByte[text[at]])]
			if to <= matched {
				break
			}
			s = to
		}
		c, size := a.at(text, at)
		to := table[s+state(c)]
		if to == unknown {
			to = d.computeTransition(s, c)
		}
		if to == matched {
			line.At = at
			line.End, next = lineEnd(text, at)
			return line, next, true
		}
		s = to
		at += size
		if c == endOfLine {
			return line, at, false
		}
	}
	return line, len(text), false
}
