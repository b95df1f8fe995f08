package roles

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

type note struct {
	ID    int
	Text  string
	Added time.Time
}

// scorer says how well a text fits a query, among all the texts. 0 is no match.
type scorer func(query, text string, all []string) float64

// noteStore describes a server that keeps notes. Its zero value keeps them in memory, and finds substrings.
type noteStore struct {
	score  scorer
	show   func(query string, found []note) fake.Object
	onDisk bool          // in the file that $NOTES names
	lag    time.Duration // until a note can be found

	// These are for faults. Each stands in front of the work of a tool.
	add    func(b *notebook, text string) fake.Object
	search func(b *notebook, query string, limit int) fake.Object
	remove func(b *notebook, id int) fake.Object
}

// notebook is a running store.
type notebook struct {
	noteStore
	mu      sync.Mutex
	notes   []note
	lastID  int
	answers map[string]fake.Object
}

const (
	notesEnv     = "env: {NOTES: $DATA/notes.json}\n"
	notesBinding = `roles:
  ranking:
    add: {tool: add_note, args: '{text: $text}'}
    query: {tool: search_notes, args: '{query: $query, limit: $limit}'}
    remove: {tool: delete_note, args: '{id: $handle}'}
`
)

func (n noteStore) server() fake.Behaviour {
	return func(s *fake.Server) {
		b := &notebook{noteStore: n, answers: map[string]fake.Object{}}
		s.Concurrent = true
		serving(
			fake.Tool{Name: "add_note", Description: "Store a note.", Args: map[string]string{"text": "string"}, Call: b.locked(b.callAdd)},
			fake.Tool{Name: "search_notes", Description: "Search the notes.", Args: map[string]string{"query": "string", "limit": "integer"}, Call: b.locked(b.callSearch)},
			fake.Tool{Name: "delete_note", Description: "Delete a note.", Args: map[string]string{"id": "integer"}, Call: b.locked(b.callRemove)},
			fake.Tool{Name: "list_notes", Description: "List the notes.", Args: map[string]string{"offset": "integer", "limit": "integer"}, Call: b.locked(b.callList)},
		)(s)
	}
}

func (b *notebook) locked(call func(fake.Object) fake.Object) func(*fake.Request, fake.Object) fake.Object {
	return func(_ *fake.Request, args fake.Object) fake.Object {
		b.mu.Lock()
		defer b.mu.Unlock()
		if !b.onDisk {
			return call(args)
		}
		before, _ := os.ReadFile(os.Getenv("NOTES")) // a new store has no file
		_ = json.Unmarshal(before, &b.notes)
		had := len(b.notes)
		result := call(args)
		if len(b.notes) != had {
			after, _ := json.Marshal(b.notes)
			if err := os.WriteFile(os.Getenv("NOTES"), after, 0o600); err != nil {
				return fake.Failure(err.Error())
			}
		}
		return result
	}
}

// logWrite adds a line to the file that $NOTES_LOG names, if a test has set that.
func logWrite(what string) {
	log, err := os.OpenFile(os.Getenv("NOTES_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		fmt.Fprintln(log, what)
		_ = log.Close() // the test sees what is missing
	}
}

func (b *notebook) callList(args fake.Object) fake.Object {
	r := pageRequest{args: args}
	listed := slices.DeleteFunc(slices.Clone(b.notes), func(n note) bool { return time.Since(n.Added) < b.lag })
	page := b.answer("", stretch(listed, r.whole(0, "offset"), r.whole(10, "limit")))
	return fake.Data(fake.Object{"notes": jsonval.Get(page, "structuredContent", "results"), "total": len(listed)})
}

func (b *notebook) callAdd(args fake.Object) fake.Object {
	logWrite("add")
	if b.add != nil {
		return b.add(b, jsonval.String(args, "text"))
	}
	return b.keep(jsonval.String(args, "text"))
}

func (b *notebook) callSearch(args fake.Object) fake.Object {
	query, limit := jsonval.String(args, "query"), pageRequest{args: args}.whole(5, "limit")
	if b.search != nil {
		return b.search(b, query, limit)
	}
	return b.answer(query, b.best(b.notes, query, limit))
}

func (b *notebook) callRemove(args fake.Object) fake.Object {
	logWrite("remove")
	id := pageRequest{args: args}.whole(0, "id")
	if b.remove != nil {
		return b.remove(b, id)
	}
	b.notes = slices.DeleteFunc(b.notes, func(n note) bool { return n.ID == id })
	clear(b.answers)
	return fake.Text("Deleted.")
}

func (b *notebook) keep(text string) fake.Object {
	for _, n := range b.notes {
		b.lastID = max(b.lastID, n.ID)
	}
	b.lastID++
	b.notes = append(b.notes, note{b.lastID, text, time.Now()})
	if b.show != nil {
		return fake.Text(fmt.Sprintf("Saved as note #%d.", b.lastID))
	}
	return fake.Data(fake.Object{"id": b.lastID})
}

func (b *notebook) best(notes []note, query string, limit int) []note {
	score := b.score
	if score == nil {
		score = bySubstring
	}
	var texts []string
	for _, n := range notes {
		texts = append(texts, n.Text)
	}
	scores := map[int]float64{}
	for _, n := range notes {
		scores[n.ID] = score(query, n.Text, texts)
	}
	found := slices.DeleteFunc(slices.Clone(notes), func(n note) bool { return scores[n.ID] == 0 || time.Since(n.Added) < b.lag })
	slices.SortStableFunc(found, func(x, y note) int { return cmp.Compare(scores[y.ID], scores[x.ID]) })
	return stretch(found, 0, limit)
}

func (b *notebook) answer(query string, found []note) fake.Object {
	if b.show != nil {
		return b.show(query, found)
	}
	results := []any{}
	for _, n := range found {
		results = append(results, fake.Object{"collection_id": 1, "id": n.ID, "text": n.Text})
	}
	return fake.Data(fake.Object{"query": query, "results": results})
}

func inProse(query string, found []note) fake.Object {
	if len(found) == 0 {
		return fake.Text(fmt.Sprintf("No notes match \"%s\".\nTry other words.", query))
	}
	text := fmt.Sprintf("Notes for \"%s\":", query)
	for i, n := range found {
		text += fmt.Sprintf("\n%d. [#%d] %s", i+1, n.ID, n.Text)
	}
	return fake.Text(text)
}

func asColumns(_ string, found []note) fake.Object {
	ids, texts := []any{}, []any{}
	for _, n := range found {
		ids = append(ids, n.ID)
		texts = append(texts, n.Text)
	}
	return jsonText(fake.Object{"ids": []any{ids}, "documents": []any{texts}, "included": []any{"documents", "ids"}})
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func bySubstring(query, text string, _ []string) float64 { return oneIf(strings.Contains(text, query)) }

var (
	asciiWord = regexp.MustCompile(`\w+`)
	anyWord   = regexp.MustCompile(`\p{Han}|\p{Lu}?\p{Ll}+|[\pL\pN]+`)
	unaccent  = strings.NewReplacer("è", "e", "é", "e", "û", "u", "ï", "i")
	ending    = regexp.MustCompile(`(ing|ed|ies|y)$`)
)

// byAllWords is like a plain full-text index. A query without words matches everything.
func byAllWords(query, text string, _ []string) float64 {
	have := asciiWord.FindAllString(strings.ToLower(text), -1)
	want := asciiWord.FindAllString(strings.ToLower(query), -1)
	return oneIf(!slices.ContainsFunc(want, func(word string) bool { return !slices.Contains(have, word) }))
}

func terms(text string) []string {
	words := anyWord.FindAllString(unaccent.Replace(text), -1)
	for i, word := range words {
		words[i] = ending.ReplaceAllString(strings.ToLower(word), "")
	}
	return words
}

// byBM25 finds a text by any of the words.
func byBM25(query, text string, all []string) (score float64) {
	have := terms(text)
	for _, term := range terms(query) {
		times := float64(len(slices.DeleteFunc(slices.Clone(have), func(word string) bool { return word != term })))
		if times == 0 {
			continue
		}
		holders := 0.0
		for _, other := range all {
			holders += oneIf(slices.Contains(terms(other), term))
		}
		score += math.Log(1+float64(len(all))/holders) * times / (times + 0.3 + float64(len(have))/10)
	}
	return score
}

// byLikeness is the cosine of two texts' runs of three letters, and like an embedding is never 0.
func byLikeness(query, text string, _ []string) float64 {
	vector := func(text string) (counts map[string]float64, length float64) {
		counts = map[string]float64{}
		letters := []rune(" " + strings.ToLower(text) + " ")
		for i := range max(len(letters)-2, 0) {
			counts[string(letters[i:i+3])]++
		}
		for _, n := range counts {
			length += n * n
		}
		return counts, math.Sqrt(length)
	}
	x, xLength := vector(query)
	y, yLength := vector(text)
	product := 0.001
	for run, n := range x {
		product += n * y[run]
	}
	return product / (1 + xLength*yLength)
}
