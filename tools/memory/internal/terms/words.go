// Package terms turns memories and queries into the words that are indexed and sought.
//
// The index holds this package's output, so a change to what Index returns
// needs a migration that clears memories.index_key.
package terms

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A script says how a character forms words. In all but the first two, each is indexed alone.
type script int

const (
	separator script = iota
	spaced
	symbol
	han
	hangul
	hiragana
	katakana
	southeastAsian
)

func scriptOf(r rune) script {
	switch {
	case r == 'ー': // Unicode gives the long vowel to no script
		return katakana
	case r > unicode.MaxASCII && r != utf8.RuneError && unicode.Is(unicode.So, r):
		return symbol
	case r == 'ʼ' || !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r):
		return separator
	case r < 0x0e00:
		return spaced
	case unicode.Is(unicode.Han, r):
		return han
	case unicode.Is(unicode.Hangul, r):
		return hangul
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Katakana, r):
		return katakana
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return southeastAsian
	}
	return spaced
}

// A word is folded text, and where it lies in the folded whole.
type word struct {
	text       string
	script     script
	start, end int
}

func split(folded string) []word {
	var words []word
	for i, r := range folded {
		s := scriptOf(r)
		if s == separator {
			continue
		}
		end := i + utf8.RuneLen(r)
		if n := len(words) - 1; s == spaced && n >= 0 && words[n].script == spaced && words[n].end == i {
			words[n].text = folded[words[n].start:end]
			words[n].end = end
		} else {
			words = append(words, word{folded[i:end], s, i, end})
		}
	}
	return words
}

// fold removes the differences that a reader overlooks: case, width, accents and invisible marks.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(text)
	}
	var apart strings.Builder // or Acme™ would become acmetm
	for _, r := range text {
		if scriptOf(r) == symbol {
			apart.WriteString(" " + string(r) + " ")
		} else {
			apart.WriteRune(r)
		}
	}
	var base rune
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r == '\u00ad' || r == '\u200d' || r == '\u2060' || unicode.Is(unicode.Variation_Selector, r):
			return -1
		case !unicode.IsMark(r):
			base = r
			return foldUndecomposed(r)
		case base == 'е' || !unicode.IsLetter(base),
			unicode.In(base, unicode.Latin, unicode.Greek, unicode.Hebrew, unicode.Arabic):
			return -1
		}
		return r // elsewhere a mark makes another letter
	}, cases.Fold().String(norm.NFKD.String(apart.String()))))
}

// foldUndecomposed folds the accented letters that Unicode does not decompose.
func foldUndecomposed(r rune) rune {
	switch r {
	case 'ø':
		return 'o'
	case 'ł':
		return 'l'
	case 'đ':
		return 'd'
	case 'ı':
		return 'i'
	}
	return r
}

func plain(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return strings.Join(texts, " ")
}

func stemmed(words []word) string {
	stems := make([]string, len(words))
	env := snowballstem.NewEnv("")
	for i, w := range words {
		stems[i] = w.text
		// The stemmer is quadratic in a word's length, and no English word is longer.
		if w.script == spaced && len(w.text) <= 64 {
			env.SetCurrent(w.text)
			english.Stem(env)
			stems[i] = env.Current()
		}
	}
	return strings.Join(stems, " ")
}

// An Entry is what the index holds of a memory. Each text is tokens, joined by spaces.
type Entry struct {
	// Stems has a stem for each of Words. Whole names such as node.js follow, each after a gap that no phrase crosses.
	Stems string
	// Words is needed for prefixes: "runni" starts "running", but not "run".
	Words string
	// PartStems and PartWords are the same for the parts of identifiers such as UserRepository.
	PartStems, PartWords string
	// Length is the number of Words.
	Length int
}

// Index returns a text's entry.
func Index(text string) Entry {
	const apart = " " + gap + " "
	folded := fold(text)
	all := split(folded)
	var partStems, partWords []string
	for _, name := range identifiers(text) {
		partStems = append(partStems, stemmed(name.parts))
		partWords = append(partWords, plain(name.parts))
	}
	return Entry{
		Stems:     strings.Join(slices.Concat([]string{stemmed(all)}, compounds(folded, all)), apart),
		Words:     plain(all),
		PartStems: strings.Join(partStems, apart),
		PartWords: strings.Join(partWords, apart),
		Length:    len(all),
	}
}
