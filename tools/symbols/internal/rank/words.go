package rank

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// split returns the lower-case words of a name or a query. They end at punctuation,
// between letters and digits, and where the case changes: HTTPParser is http and parser.
func split(text string) []string {
	var words []string
	start := -1
	var last rune
	for i, r := range text {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
		if start >= 0 && (!inWord || startsWord(last, r, text[i+utf8.RuneLen(r):])) {
			words = append(words, strings.ToLower(text[start:i]))
			start = -1
		}
		if inWord && start < 0 {
			start = i
		}
		last = r
	}
	if start >= 0 {
		words = append(words, strings.ToLower(text[start:]))
	}
	return words
}

func startsWord(last, r rune, rest string) bool {
	switch {
	case unicode.IsDigit(last) != unicode.IsDigit(r):
		return true
	case !unicode.IsUpper(r):
		return false
	case !unicode.IsUpper(last):
		return true
	}
	next, size := utf8.DecodeRuneInString(rest)
	after, _ := utf8.DecodeRuneInString(rest[size:])
	plural := next == 's' && !unicode.IsLower(after) // URLs, IDs
	return unicode.IsLower(next) && !plural
}

// isFiller reports whether a word is the grammar of a question, not its subject.
func isFiller(word string) bool {
	const fillers = " a an the is are was were be been do does did can could should would will" +
		" where what which who how when why i we you me my our it its this that these those there" +
		" of to in for on with at by from and or please s defined declared implemented located "
	return strings.Contains(fillers, " "+word+" ")
}

// abbreviates reports whether short is word without its vowels, and perhaps more: usr, cfg, mgr.
func abbreviates(short, word string) bool {
	if len(word) <= len(short) || len(word) > 2*len(short)+1 || short[0] != word[0] || strings.ContainsAny(short[1:], "aeiou") {
		return false
	}
	for i := 0; i < len(word) && short != ""; i++ {
		if word[i] == short[0] {
			short = short[1:]
		}
	}
	return short == ""
}

// A fingerprint rules out most texts as typos of each other without reading them.
type fingerprint struct {
	letters uint32 // roughly which occur, a bit each
	length  int32
}

func fingerprintOf(text string) (s fingerprint) {
	for _, r := range text {
		s.letters |= 1 << (r % 32)
		s.length++
	}
	return s
}

func (s fingerprint) near(other fingerprint, edits int) bool {
	return bits.OnesCount32(s.letters^other.letters) <= 2*edits && int(max(s.length-other.length, other.length-s.length)) <= edits
}

// within reports whether a becomes b in at most so many edits: a letter
// dropped, added or replaced, or two neighbours swapped.
func within(a, b string, edits int) bool {
	x, m := utf8.DecodeRuneInString(a)
	y, n := utf8.DecodeRuneInString(b)
	for m > 0 && n > 0 && x == y {
		a = a[m:]
		b = b[n:]
		x, m = utf8.DecodeRuneInString(a)
		y, n = utf8.DecodeRuneInString(b)
	}
	if m+n == 0 || edits == 0 {
		return m+n == 0
	}
	rest := func(a, b string) bool { return a == b || edits > 1 && within(a, b, edits-1) }
	return rest(a[m:], b[n:]) || rest(a[m:], b) || rest(a, b[n:]) ||
		strings.HasPrefix(a[m:], b[:n]) && strings.HasPrefix(b[n:], a[:m]) && rest(a[m+n:], b[m+n:])
}
