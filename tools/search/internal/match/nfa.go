package match

import (
	"context"
	"regexp/syntax"
)

// behind is what precedes a position, which is all that ^ and \b need to know.
type behind uint8

const (
	lineStarts behind = iota
	wordBehind
	otherBehind
)

// nfa runs a program one character at a time, in time linear in the text.
type nfa struct {
	prog     *syntax.Prog
	alphabet *alphabet

	visited []uint64 // the step in which each instruction was last reached
	step    uint64
	stack   []uint32
}

func newNFA(prog *syntax.Prog, a *alphabet) *nfa {
	return &nfa{prog: prog, alphabet: a, visited: make([]uint64, len(prog.Inst))}
}

// advance moves the threads, and a new one, over a character of class c. It
// appends those that survive to next, or reports a match that ends before c.
func (n *nfa) advance(threads []uint32, before behind, c class, next []uint32) (_ []uint32, after behind, matched bool) {
	holds := syntax.EmptyNoWordBoundary
	if (before == wordBehind) != n.alphabet.word[c] {
		holds = syntax.EmptyWordBoundary
	}
	if before == lineStarts {
		holds |= syntax.EmptyBeginLine | syntax.EmptyBeginText
	}
	if c == endOfLine {
		holds |= syntax.EmptyEndLine | syntax.EmptyEndText
	}
	n.step++
	n.stack = append(append(n.stack[:0], threads...), uint32(n.prog.Start))
	for r := n.alphabet.example[c]; len(n.stack) > 0; {
		pc := n.stack[len(n.stack)-1]
		n.stack = n.stack[:len(n.stack)-1]
		if n.visited[pc] == n.step {
			continue
		}
		n.visited[pc] = n.step
		switch inst := &n.prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return next, before, true
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			n.stack = append(n.stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			n.stack = append(n.stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				n.stack = append(n.stack, inst.Out)
			}
		default:
			if r >= 0 && inst.MatchRune(r) {
				next = append(next, inst.Out)
			}
		}
	}
	switch {
	case c == endOfLine:
		return next, lineStarts, false
	case n.alphabet.word[c]:
		return next, wordBehind, false
	}
	return next, otherBehind, false
}

// stepsPerCheck is how often the slow path looks whether it is still wanted.
const stepsPerCheck = 1 << 10

func (n *nfa) lines(ctx context.Context, text []byte, found []Line) []Line {
	var threads, spare []uint32
	for start := 0; start < len(text); {
		end, next := lineEnd(text, start)
		threads = threads[:0]
		for at, before := start, lineStarts; ; {
			if n.step%stepsPerCheck == 0 && ctx.Err() != nil {
				return found
			}
			c, size := n.alphabet.at(text, at)
			var matched bool
			spare, before, matched = n.advance(threads, before, c, spare[:0])
			if matched {
				found = append(found, Line{start, end, at})
			}
			if matched || c == endOfLine {
				break
			}
			threads, spare = spare, threads
			at += size
		}
		start = next
	}
	return found
}
