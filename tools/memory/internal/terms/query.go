package terms

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// maxPhrase is how many words of a phrase count. FTS5 holds a cursor open for each.
const maxPhrase = 256

// A Term is one or more words that must follow each other.
type Term struct {
	// Text has only words and single spaces, so it is safe between FTS5's quotes.
	Text string
	// Prefix says that Text is whole words, the last unfinished. Otherwise it is stems.
	Prefix bool
	// Word is what was typed, folded, if that was one word outside quotes. Other words may stand in for it.
	Word string
	// Parts is the stems within Word, if that is an identifier: getUser also seeks get_user.
	Parts string
	// InName says that Word was typed as a part of a name such as get_user, so that a part of getUser is the same.
	InName bool
	// Count is how often the query has the term.
	Count int
}

// Parse returns a query's distinct terms, in order. Any text is a query.
func Parse(query string) []Term {
	p := parser{names: names(query), parts: map[string]string{}}
	for _, name := range identifiers(query) {
		if len(name.parts) <= maxPhrase {
			p.parts[name.whole] = stemmed(name.parts)
		}
	}
	quotes := strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "’", "'", "ʼ", "'")
	rest := quotes.Replace(fold(query))
	for rest != "" {
		before, after, _ := strings.Cut(rest, `"`)
		p.loose(before)
		inside, after, closed := strings.Cut(after, `"`)
		if closed {
			p.phrase(inside, after)
		} else {
			p.loose(inside)
		}
		rest = after
	}
	if len(p.terms) == 0 {
		p.terms = p.stopped
	}
	p.terms = append(p.terms, p.compounds...)
	return distinct(p.terms)
}

// distinct keeps the first of the terms that seek the same, and counts the others in it.
func distinct(all []Term) (kept []Term) {
	places := map[Term]int{}
	for _, term := range all {
		same := Term{Text: term.Text, Prefix: term.Prefix}
		_, again := places[same]
		if !again {
			places[same] = len(kept)
			kept = append(kept, term)
		}
		kept[places[same]].Count++
	}
	return kept
}

type parser struct {
	terms, stopped, compounds []Term
	names                     []string          // stop words that are meant
	parts                     map[string]string // the stems within each identifier
}

func (p *parser) add(term Term, stop bool) {
	if stop {
		p.stopped = append(p.stopped, term)
	} else {
		p.terms = append(p.terms, term)
	}
}

func (p *parser) phrase(inside, after string) {
	switch words := split(inside); {
	case len(words) == 0:
	case len(words) <= maxPhrase && (startsWithWildcard(inside[words[len(words)-1].end:]) || startsWithWildcard(after)):
		p.terms = append(p.terms, Term{Text: plain(words), Prefix: true})
	default:
		p.add(Term{Text: stemmed(words[:min(len(words), maxPhrase)])}, false)
		if len(words) == 1 { // "C++"
			p.addCompounds(inside, words)
		}
	}
}

// startsWithWildcard reports whether rest starts with a star that ends a word, unlike the one in 2*3.
func startsWithWildcard(rest string) bool {
	rest, found := strings.CutPrefix(rest, "*")
	next, _ := utf8.DecodeRuneInString(rest)
	return found && scriptOf(next) != spaced
}

// loose adds the terms of text outside quotes.
func (p *parser) loose(text string) {
	words := split(text)
	for i := 0; i < len(words); {
		w, n := words[i], 1
		switch {
		case w.script > symbol:
			for i+n < len(words) && words[i+n].script == w.script && words[i+n].start == words[i+n-1].end {
				n++
			}
			p.unspaced(words[i : i+n])
		case startsWithWildcard(text[w.end:]):
			p.terms = append(p.terms, Term{Text: w.text, Prefix: true})
		default:
			term := Term{Text: stemmed(words[i : i+1]), Word: w.text, Parts: p.parts[w.text]}
			term.InName = i > 0 && joined(text, words[i-1], w) || i+1 < len(words) && joined(text, w, words[i+1])
			p.add(term, isStopWord(w.text) && !slices.Contains(p.names, w.text) || isContraction(text, words, i))
		}
		i += n
	}
	p.addCompounds(text, words)
}

func (p *parser) addCompounds(text string, words []word) {
	for _, token := range compounds(text, words) {
		p.compounds = append(p.compounds, Term{Text: token})
	}
}

// unspaced adds the overlapping pieces of a run whose word boundaries are unknown,
// each about as long as a word in its script.
func (p *parser) unspaced(run []word) {
	size := 2
	switch run[0].script {
	case hangul:
		run = withoutParticle(run)
	case hiragana:
		size = 3
	case katakana, southeastAsian:
		size = 4
	}
	particle := run[0].script == hiragana && len(run) == 1
	size = min(size, len(run))
	for i := range len(run) - size + 1 {
		p.add(Term{Text: stemmed(run[i : i+size])}, particle)
	}
	// So long a run is a sentence, in which single characters may be words.
	if run[0].script == han && len(run) > 4 {
		for i := range run {
			p.add(Term{Text: run[i].text}, false)
		}
	}
}

// withoutParticle drops the ending that gives a Korean noun its role in the sentence.
// The second list also ends many nouns of two syllables, so those are kept whole.
func withoutParticle(run []word) []word {
	text := strings.ReplaceAll(plain(run), " ", "")
	for i, particles := range []string{"에서 에게 으로 부터 까지 은 는 을 를 에", "이 가 의 와 과 도 로"} {
		for particle := range strings.FieldsSeq(particles) {
			if left := len(run) - utf8.RuneCountInString(particle); left > i && strings.HasSuffix(text, particle) {
				return run[:left]
			}
		}
	}
	return run
}

// isContraction reports whether words[i] is an ending such as 's or 'll, or the verb before n't.
// Listing these as stop words would lose "Don", "won" and "vitamin D".
func isContraction(text string, words []word, i int) bool {
	ending := func(i int) string {
		if i > 0 && i < len(words) && text[words[i-1].end:words[i].start] == "'" {
			return words[i].text
		}
		return ""
	}
	return ending(i+1) == "t" || slices.Contains([]string{"s", "t", "d", "m", "ll", "re", "ve"}, ending(i))
}
