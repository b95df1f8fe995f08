package roles

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

func rankingRole() role {
	return role{
		name: "ranking", legal: storeDesigns(), mutants: slices.Concat(storingMutants(), findingMutants()),
		others: []design{choosyStore(), asciiStore()},
	}
}

func storeDesign(name string, store noteStore) design {
	return design{name: name, server: store.server(), profile: notesEnv + notesBinding}
}

func storeDesigns() []design {
	const uncounted, alike = "cannot be counted", "only alike"

	substring := storeDesign("substrings in memory", noteStore{})
	substring.has = strings.Fields("no-match other-alphabets prefixes unspaced-scripts")
	substring.lacks = strings.Fields("accents case frequency identifiers length more-terms rarer-terms restart some-terms stems typos word-order")

	allWords := storeDesign("all the words", noteStore{score: byAllWords, onDisk: true})
	allWords.has = strings.Fields("case restart word-order")
	allWords.lacks = strings.Fields("other-alphabets prefixes some-terms unspaced-scripts")

	bm25 := storeDesign("BM25", noteStore{score: byBM25, onDisk: true})
	bm25.has = strings.Fields("accents frequency identifiers length more-terms rarer-terms some-terms stems")

	vectors := storeDesign("the nearest vectors", noteStore{score: byLikeness, show: asColumns, onDisk: true})
	vectors.has = []string{"typos"}
	vectors.lacks = []string{"no-match"}
	vectors.skips = map[string]string{"wildcards": alike, "once": uncounted}

	proseVectors := storeDesign("vectors in prose", noteStore{score: byLikeness, show: inProse, onDisk: true})
	proseVectors.skips = vectors.skips

	threshold := storeDesign("vectors with a threshold", noteStore{onDisk: true, score: func(query, text string, all []string) float64 {
		return max(byLikeness(query, text, all)-0.1, 0)
	}})
	threshold.skips = map[string]string{"long-text": "not even its first word"}

	prose := storeDesign("prose that echoes the query", noteStore{score: byBM25, show: inProse, onDisk: true})
	prose.skips = map[string]string{"once": uncounted}

	lagging := storeDesign("a lagging index", noteStore{score: byBM25, lag: 150 * time.Millisecond, onDisk: true})

	capped := storeDesign("a store that says when it is full", noteStore{onDisk: true, add: func(b *notebook, text string) fake.Object {
		if len(b.notes) >= 50 || len(text) > 1000 {
			return fake.Failure("There is no room.")
		}
		return b.keep(text)
	}})

	silent := storeDesign("ids that are not told", noteStore{onDisk: true, add: func(b *notebook, text string) fake.Object {
		b.keep(text)
		return fake.Text("OK")
	}})
	silent.skips = map[string]string{"remove": "no id was found"}

	return []design{substring, allWords, bm25, vectors, proseVectors, threshold, prose, lagging, capped, silent}
}

func storeMutant(law, name, says string, store noteStore) mutant {
	store.onDisk = true
	return mutant{law: law, says: says, design: storeDesign(name, store)}
}

// storing changes a text before it is kept.
func storing(change func(text string) string) noteStore {
	return noteStore{add: func(b *notebook, text string) fake.Object { return b.keep(change(text)) }}
}

// lastWriterWins loses a note that is added while it is writing another.
func lastWriterWins(b *notebook, text string) fake.Object {
	read := slices.Clone(b.notes)
	b.mu.Unlock()
	time.Sleep(20 * time.Millisecond)
	b.mu.Lock()
	b.notes = read
	return b.keep(text)
}

func storingMutants() []mutant {
	racy := mutant{law: "at-once", says: "accepted, but are not found", design: storeDesign("the last writer wins", noteStore{add: lastWriterWins})}
	return []mutant{
		racy,
		storeMutant("long-text", "a text is cut", "first word .* finds it, but the last does not", storing(func(text string) string { return text[:min(len(text), 1000)] })),
		storeMutant("odd-text", "only the first line is kept", "second line", storing(func(text string) string { return strings.Split(text, "\n")[0] })),
		storeMutant("odd-text", "Latin-1", "garbled", storing(strings.NewReplacer("é", "Ã©").Replace)),
		storeMutant("odd-text", "a quote breaks its SQL", "syntax error", noteStore{add: func(b *notebook, text string) fake.Object {
			if strings.Contains(text, `"`) {
				return fake.Failure("syntax error")
			}
			return b.keep(text)
		}}),
		storeMutant("found", "every note gets the same key", "UNIQUE", noteStore{add: func(b *notebook, text string) fake.Object {
			if len(b.notes) > 0 {
				return fake.Failure("UNIQUE constraint failed")
			}
			return b.keep(text)
		}}),
		storeMutant("many", "old notes are not searched", "10 of 60 .* number 1 and the last number 10", noteStore{search: func(b *notebook, query string, limit int) fake.Object {
			return b.answer(query, b.best(b.notes[max(len(b.notes)-50, 0):], query, limit))
		}}),
		storeMutant("remove", "nothing is removed", "still found", noteStore{remove: func(*notebook, int) fake.Object { return fake.Text("Deleted.") }}),
		storeMutant("remove", "later notes go too", "other documents", noteStore{remove: func(b *notebook, id int) fake.Object {
			b.notes = slices.DeleteFunc(b.notes, func(n note) bool { return n.ID >= id })
			return fake.Text("Deleted.")
		}}),
	}
}

// finding changes the notes that a query has found, before the limit is applied.
func finding(change func(b *notebook, found []note) []note) noteStore {
	return noteStore{search: func(b *notebook, query string, limit int) fake.Object {
		return b.answer(query, stretch(change(b, b.best(b.notes, query, len(b.notes))), 0, limit))
	}}
}

func limiting(change func(limit int) int) noteStore {
	return noteStore{search: func(b *notebook, query string, limit int) fake.Object {
		return b.answer(query, b.best(b.notes, query, change(limit)))
	}}
}

func findingMutants() []mutant {
	like := strings.NewReplacer("%", ".*", "_", ".")
	ignored := storeMutant("limit", "the limit is ignored", "limit of 3", limiting(func(int) int { return 20 }))
	ignored.quick = true
	return []mutant{
		ignored,
		storeMutant("limit", "one result too many", "limit of 3", limiting(func(limit int) int { return limit + 1 })),
		storeMutant("found", "the worst comes first", "first result", noteStore{search: func(b *notebook, query string, limit int) fake.Object {
			b.score = byLikeness
			found := b.best(b.notes, query, limit)
			slices.Reverse(found)
			return b.answer(query, found)
		}}),
		storeMutant("every-match", "only the first match", "of three documents with the word, the query finds 1", finding(func(_ *notebook, found []note) []note {
			return stretch(found, 0, 1)
		})),
		storeMutant("limit-last", "the limit comes first", "hides the only match for violin and harbour", noteStore{search: func(b *notebook, query string, limit int) fake.Object {
			return b.answer(query, b.best(stretch(b.notes, 0, limit*limit*limit), query, limit))
		}}),
		storeMutant("once", "a row for each occurrence", "came twice", noteStore{search: func(b *notebook, query string, limit int) fake.Object {
			var rows []note
			for _, n := range b.best(b.notes, query, limit) {
				rows = append(rows, slices.Repeat([]note{n}, strings.Count(n.Text, query))...)
			}
			return b.answer(query, stretch(rows, 0, limit))
		}}),
		storeMutant("new-document", "a cache that is never emptied", "gives its old answer", noteStore{search: func(b *notebook, query string, limit int) fake.Object {
			key := fmt.Sprint(query, limit)
			if b.answers[key] == nil {
				b.answers[key] = b.answer(query, b.best(b.notes, query, limit))
			}
			return b.answers[key]
		}}),
		storeMutant("repeatable", "results pile up", "second time", noteStore{search: func(b *notebook, query string, limit int) fake.Object {
			found := b.best(b.notes, query, limit)
			if b.answers[query] != nil && len(found) > 1 && len(found) < len(b.notes) {
				found = stretch(b.notes, 0, limit)
			}
			b.answers[query] = fake.Object{}
			return b.answer(query, found)
		}}),
		storeMutant("punctuation", "the query is a regexp", `queries that fail.*print\(`, noteStore{search: func(b *notebook, query string, limit int) fake.Object {
			if _, err := regexp.Compile(query); err != nil {
				return fake.Failure(err.Error())
			}
			return b.answer(query, b.best(b.notes, query, limit))
		}}),
		storeMutant("punctuation", "signs are taken out of the query alone", `miss their document.*sea-green`, noteStore{score: func(query, text string, all []string) float64 {
			return bySubstring(strings.ReplaceAll(query, "-", ""), text, all)
		}}),
		storeMutant("wildcards", "LIKE", "% or _ in a query is a wildcard", noteStore{score: func(query, text string, _ []string) float64 {
			return oneIf(regexp.MustCompile(like.Replace(regexp.QuoteMeta(query))).MatchString(text))
		}}),
	}
}

func TestALackingQualityFailsOnlyIfItIsClaimed(t *testing.T) {
	testkit.SkipUnlessFull(t)
	for claims, want := range map[string]mcpconform.Outcome{"": mcpconform.Skip, "claims: [case]\n": mcpconform.Skip, "claims: [stems]\n": mcpconform.Fail} {
		d := storeDesigns()[0]
		d.profile += claims
		cfg := rankingRole().config(t, d)
		cfg.Run += "stems$"
		cfg.Strict = true
		rep := run(t, cfg)
		res := rep.Results[0]
		if res.Outcome != want || !res.Lacks || (rep.Summary.Fail > 0) != (want == mcpconform.Fail) {
			t.Errorf("with %q: want %s, got %s", claims, want, describe(res))
		}
	}
}

// choosyStore refuses notes of fewer than 50 bytes or more than 90, and its schema does not say so. The proof's notes pass.
func choosyStore() design {
	return storeDesign("only notes of middling length", noteStore{onDisk: true, add: func(b *notebook, text string) fake.Object {
		if len(text) < 50 || len(text) > 90 {
			return fake.Failure("A note has 50 to 90 characters.")
		}
		return b.keep(text)
	}})
}

func TestRefusedDocumentsBreakNoLaw(t *testing.T) {
	t.Parallel()
	rep := run(t, rankingRole().config(t, choosyStore()))
	wantAllSkipped(t, rep, "(?s)add_note refused what some scenarios need.*50 to 90 characters")
	for _, res := range rep.Results {
		if res.Lacks {
			t.Error(describe(res))
		}
	}
}

// asciiStore fails on the very texts that three qualities are about.
func asciiStore() design {
	return storeDesign("only ASCII", noteStore{onDisk: true, add: func(b *notebook, text string) fake.Object {
		if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
			return fake.Failure("cannot encode")
		}
		return b.keep(text)
	}})
}

func TestAQualityIsLackingIfItsOwnTextIsRefused(t *testing.T) {
	t.Parallel()
	cfg := rankingRole().config(t, asciiStore())
	cfg.Run += "(accents|other-alphabets|unspaced-scripts)$"
	rep := run(t, cfg)
	if len(rep.Results) != 3 {
		t.Fatalf("got %d results; the notes are %q", len(rep.Results), rep.Notes)
	}
	for _, res := range rep.Results {
		if !res.Lacks || !strings.Contains(res.Reason, "cannot encode") {
			t.Error(describe(res))
		}
	}
}
