package terms

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// gap is a token to FTS5 and punctuation to split, so no query holds it alone.
const gap = "·"

// compounds returns a token for each name that punctuation would break up: node.js,
// snake_case, 3.11, C++. Memories and queries both get them, so the whole name outranks its parts.
func compounds(folded string, words []word) (tokens []string) {
	for i := 0; i < len(words); i++ {
		first := i
		for i+1 < len(words) && joined(folded, words[i], words[i+1]) {
			i++
		}
		if i > first {
			tokens = append(tokens, joinWords(words[first:i+1]))
		}
		// FTS5 takes any character beyond ASCII for a letter.
		for _, sign := range [][2]string{{"++", "＋＋"}, {"#", "＃"}} {
			if words[i].script == spaced && strings.HasPrefix(folded[words[i].end:], sign[0]) {
				tokens = append(tokens, words[i].text+sign[1])
			}
		}
	}
	return tokens
}

func joined(folded string, a, b word) bool {
	return a.script == spaced && b.script == spaced && b.start == a.end+1 && strings.IndexByte("._-", folded[a.end]) >= 0
}

// joinWords writes words as one, but keeps 3.11 apart from 31.1.
func joinWords(words []word) string {
	var whole strings.Builder
	for _, w := range words {
		last, _ := utf8.DecodeLastRuneInString(whole.String())
		if next, _ := utf8.DecodeRuneInString(w.text); unicode.IsDigit(last) && unicode.IsDigit(next) {
			whole.WriteString(gap)
		}
		whole.WriteString(w.text)
	}
	return stemmed([]word{{text: whole.String(), script: spaced}})
}

var (
	hump   = regexp.MustCompile(`([\p{Ll}0-9])(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})`)
	number = regexp.MustCompile(`(\pL{3})([0-9])`)
)

// An identifier is a word such as getUser, UserRepository or python3.
type identifier struct {
	whole string // folded
	parts []word
}

func identifiers(text string) (found []identifier) {
	for _, w := range split(text) {
		_, first := utf8.DecodeRuneInString(w.text)
		if !strings.ContainsFunc(w.text[first:], func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) }) {
			continue
		}
		apart := hump.ReplaceAllString(number.ReplaceAllString(w.text, "$1 $2"), "$1$3 $2$4")
		if apart != w.text {
			found = append(found, identifier{fold(w.text), split(fold(apart))})
		}
	}
	return found
}

// names returns the stop words that a query's capitals mark as meant: US, IT, May, Will.
func names(query string) (meant []string) {
	shouted := !strings.ContainsFunc(query, unicode.IsLower)
	words := split(query)
	for i, w := range words {
		lower := strings.ToLower(w.text)
		asks := i == 0 && len(words) > 1 && isStopWord(strings.ToLower(words[1].text)) // May I
		acronym := !shouted && len(lower) > 1 && w.text == strings.ToUpper(lower) && lower != "and" && lower != "or" && lower != "not"
		if (acronym || !asks && (w.text == "May" || w.text == "Will")) && isStopWord(lower) && !slices.Contains(meant, lower) {
			meant = append(meant, lower)
		}
	}
	return meant
}
