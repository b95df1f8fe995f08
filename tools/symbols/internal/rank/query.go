package rank

import (
	"slices"
	"strings"
)

// MaxTerms is how many different words of a query count.
const MaxTerms = 16

// A Query is what a person typed, split into terms.
type Query struct {
	text      string
	terms     []string
	required  uint32 // the terms that are not filler, a bit each
	flat      string // all the words, joined
	qualified bool   // as http.Server is, by a package or module
	subject   string // all but the filler, joined
}

// NewQuery splits text. Punctuation only separates words.
func NewQuery(text string) Query {
	words := split(text)
	q := Query{text: strings.TrimSpace(text), flat: strings.Join(words, "")}
	q.qualified = !strings.Contains(q.text, " ") && strings.ContainsAny(q.text, "./:")
	// In isEmpty every word is meant, and so it is if there is nothing but filler.
	prose := len(strings.Fields(text)) > 1 && slices.ContainsFunc(words, func(w string) bool { return !isFiller(w) })
	for _, w := range words {
		filler := prose && isFiller(w)
		if !filler {
			q.subject += w
		}
		if len(q.terms) == MaxTerms || slices.Contains(q.terms, w) || filler && len(words) > MaxTerms {
			continue
		}
		if !filler {
			q.required |= 1 << len(q.terms)
		}
		q.terms = append(q.terms, w)
	}
	return q
}

func (q Query) requires(term int) bool { return q.required&(1<<term) != 0 }
