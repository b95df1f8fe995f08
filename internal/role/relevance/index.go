package relevance

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	// minHandle is the length from which a server's id is not mistaken for a score or a word.
	minHandle = 8
	// openingLength is how many bytes of a text identify it.
	openingLength = 48
)

var idToken = regexp.MustCompile(`[\w-]+`)

// Index recognises stored documents in replies. Their texts carry no markers, which would change the ranking.
type Index struct {
	ids       []string // by the number in each one's marker
	byHandle  map[string]string
	byText    map[string]string // "" for a text that several have
	byOpening map[string]string
}

// NewIndex returns an empty index.
func NewIndex() *Index {
	return &Index{byHandle: map[string]string{}, byText: map[string]string{}, byOpening: map[string]string{}}
}

// NextID returns the $id under which to store the next document.
func (x *Index) NextID() string { return reply.Marker(strconv.Itoa(len(x.ids))) }

// Add notes a document that was stored under NextID, and the id that the server gave it, which may be nil.
func (x *Index) Add(d Document, handle any) {
	x.ids = append(x.ids, d.ID)
	if handle != nil {
		claim(x.byHandle, fmt.Sprint(handle), d.ID)
	}
	text := squeeze(d.Text)
	claim(x.byText, text, d.ID)
	claim(x.byOpening, text[:min(len(text), openingLength)], d.ID)
}

func claim(owners map[string]string, key, id string) {
	if _, taken := owners[key]; taken {
		id = ""
	}
	owners[key] = id
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// Results returns the ids of the documents in a reply, in its order. items are its results if the binding says which.
func (x *Index) Results(r *reply.Reply, items []any, hasItems bool) []string {
	if arrays := r.Arrays(); !hasItems && len(arrays) > 0 {
		items = jsonval.Array(r.Data, arrays[0]...)
	}
	var ids []string
	for _, item := range items {
		ids = append(ids, x.ofItem(item))
	}
	if !hasItems && !slices.ContainsFunc(ids, func(id string) bool { return id != "" }) {
		ids = x.inText(r.Text)
	}
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(ids, func(id string) bool {
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}

func (x *Index) ofItem(item any) string {
	var byHandle, byText string
	var texts []string
	reply.Visit(item, func(name string, leaf any) {
		if name == "" || strings.HasSuffix(reply.Plain(name), "id") {
			byHandle = cmp.Or(byHandle, x.byHandle[fmt.Sprint(leaf)])
		}
		byText = cmp.Or(byText, x.byText[squeeze(jsonval.String(leaf))])
		texts = append(texts, jsonval.String(leaf))
	})
	if id := cmp.Or(byHandle, byText); id != "" {
		return id
	}
	return cmp.Or(x.inText(strings.Join(texts, " "))...)
}

// inText finds documents by their markers or long ids, and else by how their texts begin.
func (x *Index) inText(text string) (ids []string) {
	for _, word := range idToken.FindAllString(text, -1) {
		for _, name := range reply.Markers(word) {
			if n, err := strconv.Atoi(name); err == nil && n < len(x.ids) {
				ids = append(ids, x.ids[n])
			}
		}
		if id := x.byHandle[word]; id != "" && len(word) >= minHandle {
			ids = append(ids, id)
		}
	}
	if len(ids) > 0 {
		return ids
	}
	text = squeeze(text)
	places := map[string]int{}
	for opening, id := range x.byOpening {
		if at := strings.Index(text, opening); at >= 0 && id != "" {
			places[id] = at
		}
	}
	return slices.SortedFunc(maps.Keys(places), func(a, b string) int { return cmp.Or(places[a]-places[b], strings.Compare(a, b)) })
}
