package terms

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Lengths of words, in letters.
const (
	minWord = 3  // a shorter word is near nothing
	maxWord = 64 // a longer one is no word of any language
	// The shorter a word, the likelier that one edit makes another real word of it.
	oneTypo      = 5
	twoTypos     = 9
	oneTypoKnown = 7 // for a word that a memory holds, and so is seldom a typo
	// minInside is the shortest word that is sought inside others, as in "Datenbankverbindung".
	minInside = 5
	// maxEnding is the longest ending by which two forms of a word differ.
	maxEnding = 3
)

// IsWord reports whether a folded token can be near another. Numbers and
// names with digits cannot, since ticket 1234 has nothing to do with ticket 1235.
func IsWord(token string) bool {
	length := utf8.RuneCountInString(token)
	return length >= minWord && length <= maxWord && !isStopWord(token) &&
		!strings.ContainsFunc(token, func(r rune) bool { return unicode.IsNumber(r) || scriptOf(r) != spaced })
}

// Stem returns the stem of one folded word.
func Stem(text string) string { return stemmed([]word{{text: text, script: spaced}}) }

// A Neighbourhood is the words that a query's word may stand for, in any language.
type Neighbourhood struct {
	word []rune
	// known says that a memory holds the word itself. If none does, the alternative to a guess is nothing.
	known bool
}

// Around returns the neighbourhood of a token for which IsWord holds.
func Around(word string, known bool) Neighbourhood { return Neighbourhood{[]rune(word), known} }

// Clues returns a text with which a neighbour starts, and one that it otherwise contains, if there can be such.
func (n Neighbourhood) Clues() (start, inside string) {
	switch {
	case n.typos() == 0:
		return string(n.word[:minWord]), ""
	case n.known:
		return string(n.word[:1]), ""
	}
	return string(n.word[:1]), string(n.core()[2:])
}

// core is what a compound must contain: the word, without what may be the ending of a long one.
func (n Neighbourhood) core() []rune {
	return n.word[:max(min(len(n.word), twoTypos-1), len(n.word)-maxEnding)]
}

func (n Neighbourhood) typos() int {
	switch length := len(n.word); {
	case n.known && length < oneTypoKnown, length < oneTypo:
		return 0
	case n.known, length < twoTypos:
		return 1
	}
	return 2
}

// Has reports whether candidate begins with the word, is another form of it, or differs by a typo.
func (n Neighbourhood) Has(candidate string) bool {
	other := []rune(candidate)
	shared := sharedStart(n.word, other)
	// The shared start must outweigh the endings, or "stream" would be a form of "street".
	ending := min(maxEnding, shared-minWord)
	if !n.known {
		ending = min(maxEnding, shared-minWord+1)
	}
	switch {
	case shared == len(n.word):
		return shared > minWord || !n.known
	case shared > minWord && max(len(n.word), len(other))-shared <= ending:
		return true
	case n.known:
		return withinEdits(n.word, other, n.typos())
	case shared == len(other): // "config" for "configuration"
		return shared > minWord || len(n.word)-shared <= ending
	case len(n.word) >= minInside && strings.Contains(candidate, string(n.core())):
		return true
	}
	return withinEdits(n.word, other, n.typos())
}

func sharedStart(a, b []rune) int {
	shared := 0
	for shared < len(a) && shared < len(b) && a[shared] == b[shared] {
		shared++
	}
	return shared
}

// withinEdits reports whether so many edits turn a into b. An edit adds, drops or changes a letter, or swaps two.
func withinEdits(a, b []rune, edits int) bool {
	if edits == 0 || max(len(a)-len(b), len(b)-len(a)) > edits {
		return slices.Equal(a, b)
	}
	shared := sharedStart(a, b)
	a = a[shared:]
	b = b[shared:]
	if len(a) == 0 || len(b) == 0 {
		return true
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return withinEdits(a[1:], b[1:], edits-1) || withinEdits(a[1:], b, edits-1) || withinEdits(a, b[1:], edits-1) ||
		swapped && withinEdits(a[2:], b[2:], edits-1)
}

// Likeness grades two names: 3 if only case, accents or punctuation tell them apart,
// 2 if a typo does, 1 if one holds the other, and otherwise 0.
func Likeness(a, b string) int {
	bare := func(name string) string { return strings.ReplaceAll(plain(split(fold(name))), " ", "") }
	a = bare(a)
	b = bare(b)
	switch {
	case a == "" || b == "":
		return 0
	case a == b:
		return 3
	case withinEdits([]rune(a), []rune(b), 1):
		return 2
	case strings.Contains(a, b) || strings.Contains(b, a):
		return 1
	}
	return 0
}
