package match

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// class is a set of characters that a pattern cannot tell apart.
type class = uint16

// The classes that every alphabet starts with.
const (
	undecided class = iota // a byte that says too little by itself: a CR, or part of a longer character
	endOfLine
	invalid // a byte that is not UTF-8
	firstOrdinary
)

// alphabet maps characters to classes, which keeps the DFA's rows short.
type alphabet struct {
	ofByte  [256]class
	starts  []rune  // where each interval of characters begins
	classes []class // of those intervals
	example []rune  // a member of each class; -1 for the first three
	word    []bool  // whether a class is in \w, if the pattern cares
}

func newAlphabet(prog *syntax.Prog) *alphabet {
	sets, hasBoundary := characterSets(prog)
	a := &alphabet{starts: []rune{0}}
	for _, pairs := range sets {
		for i := 0; i < len(pairs); i += 2 {
			a.starts = append(a.starts, pairs[i], pairs[i+1]+1)
		}
	}
	slices.Sort(a.starts)
	a.starts = slices.Compact(a.starts)

	// Each set splits the groups found so far into members and others.
	groups := make([]int, len(a.starts))
	for _, pairs := range sets {
		renumbered := make([]int, 2*len(groups))
		count := 0
		for i, r := range a.starts {
			side := 2 * groups[i]
			if contains(pairs, r) {
				side++
			}
			if renumbered[side] == 0 {
				count++
				renumbered[side] = count
			}
			groups[i] = renumbered[side] - 1
		}
	}
	a.example = []rune{-1, -1, -1}
	a.word = make([]bool, firstOrdinary)
	for i, r := range a.starts {
		c := firstOrdinary + class(groups[i])
		a.classes = append(a.classes, c)
		if int(c) == len(a.example) {
			a.example = append(a.example, r)
			a.word = append(a.word, hasBoundary && contains(wordRanges(), r))
		}
	}
	for b := range rune(utf8.RuneSelf) {
		a.ofByte[b] = a.ofRune(b)
	}
	a.ofByte['\n'] = endOfLine
	a.ofByte['\r'] = undecided
	return a
}

// characterSets returns the different sets of characters that a program tests for.
func characterSets(prog *syntax.Prog) (sets [][]rune, hasBoundary bool) {
	singles := map[rune]bool{}
	shared := map[*rune]bool{}
	for _, inst := range prog.Inst {
		switch {
		case inst.Op == syntax.InstEmptyWidth:
			hasBoundary = hasBoundary || syntax.EmptyOp(inst.Arg)&(syntax.EmptyWordBoundary|syntax.EmptyNoWordBoundary) != 0
		case len(inst.Rune) == 1:
			// Telling the cases apart is needless at worst.
			for _, r := range folded(inst.Rune[0]) {
				if !singles[r] {
					singles[r] = true
					sets = append(sets, []rune{r, r})
				}
			}
		case len(inst.Rune) > 1 && !shared[&inst.Rune[0]]: // a repeated class has one slice
			shared[&inst.Rune[0]] = true
			sets = append(sets, inst.Rune)
		}
	}
	if hasBoundary {
		sets = append(sets, wordRanges())
	}
	return sets, hasBoundary
}

func (a *alphabet) ofRune(r rune) class {
	i, exact := slices.BinarySearch(a.starts, r)
	if !exact {
		i--
	}
	return a.classes[i]
}

// at returns the class and the length of what starts at text[i].
func (a *alphabet) at(text []byte, i int) (c class, size int) {
	if i == len(text) {
		return endOfLine, 0
	}
	if c := a.ofByte[text[i]]; c != undecided {
		return c, 1
	}
	if text[i] == '\r' && i+1 < len(text) && text[i+1] == '\n' {
		return endOfLine, 2
	}
	r, size := utf8.DecodeRune(text[i:])
	if r == utf8.RuneError && size == 1 {
		return invalid, 1
	}
	return a.ofRune(r), size
}
