package rank

import (
	"slices"
	"strings"
)

// maxTerms is how many different words of a query count.
const maxTerms = 16

// qualifierMarks end a qualifier, as in a.b, a/b, a::b, A\B, A#b and a->b.
const qualifierMarks = `./:\#>`

// A Query is what a person typed, split into terms.
type Query struct {
	text      string
	terms     []string
	required  uint32 // the terms that are not filler, a bit each
	flat      string // all the words, joined
	spaced    bool   // it is several words, not one identifier
	qualified bool   // as http.Server is, by a package or module
	last      string // what follows the last qualifier, joined
	subject   string // all but the filler, joined
	kind      string // the word that says what kind of declaration is meant
}

// NewQuery splits text. Punctuation only separates words.
func NewQuery(text string) Query {
	words := split(text)
	q := Query{text: strings.TrimSpace(text), flat: strings.Join(words, "")}
	q.spaced = strings.Contains(q.text, " ")
	q.qualified = !q.spaced && strings.ContainsAny(q.text, qualifierMarks)
	if q.qualified {
		q.last = strings.Join(split(q.text[strings.LastIndexAny(q.text, qualifierMarks)+1:]), "")
	}
	// In isEmpty every word is meant, and so it is if there is nothing but filler.
	prose := len(strings.Fields(text)) > 1 && slices.ContainsFunc(words, func(w string) bool { return !isFiller(w) })
	for i, w := range words {
		filler := prose && isFiller(w)
		if prose && q.kind == "" && namesKind(words, i) {
			filler = true
			q.kind = w
		}
		if !filler {
			q.subject += w
		}
		if len(q.terms) == maxTerms || slices.Contains(q.terms, w) || filler && len(words) > maxTerms {
			continue
		}
		if !filler {
			q.required |= 1 << len(q.terms)
		}
		q.terms = append(q.terms, w)
	}
	return q
}

// Kind returns the word, if any, by which a question asks for a kind of declaration.
func (q Query) Kind() string { return q.kind }

// namesKind reports whether words[i] is used as in "the graph class", "a function that"
// or "which method", and not as in "class loader".
func namesKind(words []string, i int) bool {
	if !slices.Contains([]string{"class", "struct", "interface", "trait", "function", "method"}, words[i]) ||
		!slices.ContainsFunc(words, func(w string) bool { return w != words[i] && !isFiller(w) }) {
		return false
	}
	if i == len(words)-1 {
		return isFiller(words[0])
	}
	return isFiller(words[i+1]) || i > 0 && (words[i-1] == "which" || words[i-1] == "what")
}

func (q Query) requires(term int) bool { return q.required&(1<<term) != 0 }
