package reply

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// unspaced holds the scripts that put no space between a word and a number.
const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}`

var (
	token  = regexp.MustCompile(`\B-\d+\b|[` + unspaced + `]+|(?:[^\PL` + unspaced + `]|\pN)+|\p{So}|…|\.\.\.`)
	number = regexp.MustCompile(`^-?\d{1,9}$`)
	// atWork matches the dots of "searching...", which do not stand for something left out.
	atWork = regexp.MustCompile(`ing(…|\.\.\.)`)
	// timing matches the members that are zero in one reply and not in the next, by chance.
	timing = regexp.MustCompile(`(?i)duration|elapsed|took|runtime|time_?ms$`)
)

// Words returns the words of the reply that are the server's own, and the whole numbers in it. Two
// replies with the same words say the same thing, in whatever language. Markers, and the request's
// own texts in echoed, are left out. A member of JSON is a word unless it is null, zero or empty.
func (r *Reply) Words(echoed []string) (words []string, numbers []int) {
	if r.Failed {
		words = append(words, "isError")
	}
	Visit(r.Data, func(name string, leaf any) {
		n, isNumber := jsonval.Float(leaf)
		if flag, isFlag := leaf.(bool); isFlag {
			words = append(words, fmt.Sprintf("%s=%v", name, flag))
		} else if isNumber && n != 0 && !timing.MatchString(name) || jsonval.String(leaf) != "" {
			words = append(words, name+"=")
		}
	})
	text := marker.ReplaceAllString(without(r.Text, echoed), " ")
	text = atWork.ReplaceAllString(text, "ing")
	for _, word := range token.FindAllString(strings.ToLower(text), -1) {
		if number.MatchString(word) {
			n, _ := strconv.Atoi(word) // the pattern admits only numbers
			numbers = append(numbers, n)
		} else if len(word) > 1 && !strings.ContainsAny(word, "0123456789") && !fragment.MatchString(word) {
			words = append(words, word)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(words))), slices.Compact(slices.Sorted(slices.Values(numbers)))
}

// without removes each of parts from a text, the longest first.
func without(text string, parts []string) string {
	longestFirst := slices.SortedFunc(slices.Values(parts), func(a, b string) int { return len(b) - len(a) })
	for _, part := range longestFirst {
		if len(part) > 2 {
			text = strings.ReplaceAll(text, part, " ")
		}
	}
	return text
}
