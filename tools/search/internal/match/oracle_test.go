package match

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// oracle finds matching lines by the definition of each operator, with sets of
// positions. It shares only the parser with the real thing.
func oracle(re *syntax.Regexp, text []byte) []Line {
	var found []Line
	start := 0
	for raw := range bytes.Lines(text) {
		line, ended := bytes.CutSuffix(raw, []byte("\n"))
		if ended {
			line = bytes.TrimSuffix(line, []byte("\r"))
		}
		var runes []rune
		offsets := []int{0}
		for rest := line; len(rest) > 0; {
			r, size := utf8.DecodeRune(rest)
			if r == utf8.RuneError && size == 1 {
				r = -1
			}
			rest = rest[size:]
			runes = append(runes, r)
			offsets = append(offsets, len(line)-len(rest))
		}
		if end := slices.Index(reach(re, runes, slices.Repeat([]bool{true}, len(offsets))), true); end >= 0 {
			found = append(found, Line{start, start + len(line), start + offsets[end]})
		}
		start += len(raw)
	}
	return found
}

// reach returns where re can end, having begun at any of the positions in from.
func reach(re *syntax.Regexp, line []rune, from []bool) []bool {
	to := make([]bool, len(from))
	union := func(more []bool) (grew bool) {
		for i := range to {
			grew = grew || more[i] && !to[i]
			to[i] = to[i] || more[i]
		}
		return grew
	}
	switch re.Op {
	case syntax.OpLiteral:
		for _, want := range re.Rune {
			from = consume(line, from, func(r rune) bool {
				return r == want || re.Flags&syntax.FoldCase != 0 && bytes.EqualFold([]byte(string(r)), []byte(string(want)))
			})
		}
		return from
	case syntax.OpCharClass:
		return consume(line, from, func(r rune) bool {
			for i := 0; i < len(re.Rune) && re.Rune[i] <= r; i += 2 {
				if r <= re.Rune[i+1] {
					return true
				}
			}
			return false
		})
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return consume(line, from, func(rune) bool { return true })
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			from = reach(sub, line, from)
		}
		return from
	case syntax.OpAlternate, syntax.OpQuest, syntax.OpStar, syntax.OpPlus:
		for _, sub := range re.Sub {
			union(reach(sub, line, from))
		}
		if re.Op == syntax.OpQuest || re.Op == syntax.OpStar {
			union(from)
		}
		for grew := re.Op == syntax.OpStar || re.Op == syntax.OpPlus; grew; {
			grew = union(reach(re.Sub[0], line, to))
		}
		return to
	}
	isWord := func(i int) bool {
		return i >= 0 && i < len(line) && unicode.In(line[i], unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control)
	}
	for i := range to {
		switch re.Op {
		case syntax.OpEmptyMatch:
			to[i] = from[i]
		case syntax.OpBeginLine, syntax.OpBeginText:
			to[i] = from[i] && i == 0
		case syntax.OpEndLine, syntax.OpEndText:
			to[i] = from[i] && i == len(line)
		case syntax.OpWordBoundary, syntax.OpNoWordBoundary:
			to[i] = from[i] && (isWord(i-1) != isWord(i)) == (re.Op == syntax.OpWordBoundary)
		}
	}
	return to
}

func consume(line []rune, from []bool, accepts func(rune) bool) []bool {
	to := make([]bool, len(from))
	for i, r := range line {
		to[i+1] = from[i] && r >= 0 && accepts(r)
	}
	return to
}
