// Package match finds the lines of a text that a regular expression matches.
//
// A prefilter (window.go, prefilter.go) skips to lines that hold bytes which
// every match needs, and a lazy DFA (dfa.go) decides each such line. Without a
// useful prefilter the DFA reads all the text (lanes.go). If the DFA outgrows
// its cache, the automaton that it caches (nfa.go) runs by itself.
//
// The syntax is Go's, but \w, \d, \s and \b follow Unicode. No match spans
// lines, a line ends in LF or CRLF, and nothing matches a byte that is not UTF-8.
package match

import (
	"bytes"
	"context"
	"fmt"
	"regexp/syntax"
)

// maxProgram bounds a pattern's instructions, and so the work for each character.
const maxProgram = 20_000

// Options say how to read a pattern.
type Options struct {
	IgnoreCase bool
	Literal    bool // the pattern is plain text
}

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	prog     *syntax.Prog
	alphabet *alphabet
	filter   *prefilter // nil if none would pay
}

// Compile compiles a pattern.
func Compile(pattern string, opts Options) (*Pattern, error) {
	re, err := parse(pattern, opts)
	if err != nil {
		return nil, err
	}
	prog, err := syntax.Compile(re)
	if err != nil {
		return nil, err
	}
	if len(prog.Inst) > maxProgram {
		return nil, fmt.Errorf("the pattern is too large: it has more than %d steps once its repeats are written out", maxProgram)
	}
	return &Pattern{prog: prog, alphabet: newAlphabet(prog), filter: newPrefilter(required(re))}, nil
}

// Line is a matching line, as offsets into the text.
type Line struct {
	Start int
	End   int // before the LF or CRLF
	At    int // where the first match to end ends
}

// Matcher holds the caches for one goroutine's use of a pattern.
type Matcher struct {
	filter *prefilter
	dfa    *dfa
	lanes  [laneCount]lane
}

// NewMatcher returns a matcher for p.
func (p *Pattern) NewMatcher() *Matcher {
	return &Matcher{filter: p.filter, dfa: newDFA(newNFA(p.prog, p.alphabet), maxCache)}
}

// Lines appends the matching lines of text to found, in order. The text starts
// a line, and its end ends one. If ctx ends first, some lines may be missing.
func (m *Matcher) Lines(ctx context.Context, text []byte, found []Line) []Line {
	before := len(found)
	rest := 0
	if m.filter != nil {
		found, rest = m.filtered(text, found)
	}
	found = m.scan(text, rest, found)
	if m.dfa.full {
		m.dfa.reset()
		return m.dfa.nfa.lines(ctx, text, found[:before])
	}
	return found
}

// Costs, in bytes that the DFA could have read in the same time.
const (
	candidateCost = 16
	filterCredit  = 8 << 10 // what the prefilter may cost before it has to have saved anything
)

// filtered checks the lines that the prefilter picks, and returns where it
// stopped: at the end, or where the text turned out to defeat the prefilter.
func (m *Matcher) filtered(text []byte, found []Line) (_ []Line, rest int) {
	cost := 0
	for from := 0; !m.dfa.full; {
		at, fits := m.filter.next(text, from)
		if at < 0 {
			break
		}
		cost += candidateCost
		if cost > at+filterCredit {
			return found, lineStart(text, rest, at)
		}
		from = at + 1
		if fits {
			start := lineStart(text, rest, at)
			line, next, matched := m.dfa.finishLine(text, start, m.dfa.start)
			if matched {
				line.Start = start
				found = append(found, line)
			}
			// One line at a time is half as fast as four.
			cost += 2 * (next - start)
			from = next
			rest = next
		}
	}
	return found, len(text)
}

// lineStart returns the start of the line that holds at, which is not before floor.
func lineStart(text []byte, floor, at int) int {
	return floor + bytes.LastIndexByte(text[floor:at], '\n') + 1
}

// lineEnd returns the end of the line that holds at, and the start of the next.
func lineEnd(text []byte, at int) (end, next int) {
	i := bytes.IndexByte(text[at:], '\n')
	if i < 0 {
		return len(text), len(text)
	}
	end = at + i
	if i > 0 && text[end-1] == '\r' {
		return end - 1, end + 1
	}
	return end, end + 1
}
