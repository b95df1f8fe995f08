package relevance

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	// minHandle is the length from which a server's id is not mistaken for a score or a word.
	minHandle = 8
	// openingLength is how many bytes of a text identify it.
	openingLength = 48
)

var (
	idToken    = regexp.MustCompile(`[\w-]+`)
	documentID = regexp.MustCompile(`^(doc|document|note|memory|entry|record|item|row)id$`)
)

// Index recognises stored documents in replies. Their texts carry no markers, which would change the ranking.
type Index struct {
	ids       []string // by the number in each one's marker
	byHandle  map[string]string
	byText    map[string]string     // "" for a text that several have
	byOpening map[string][]Document // with their spaces squeezed
}

// NewIndex returns an empty index.
func NewIndex() *Index {
	return &Index{byHandle: map[string]string{}, byText: map[string]string{}, byOpening: map[string][]Document{}}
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
	opening := text[:min(len(text), openingLength)]
	x.byOpening[opening] = append(x.byOpening[opening], Document{d.ID, text})
}

func claim(owners map[string]string, key, id string) {
	if _, taken := owners[key]; taken {
		id = ""
	}
	owners[key] = id
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// OfItems returns the ids of the documents that a reply's results are. One that is not known, or that
// has come before, is "", since it still pushes the others down.
func (x *Index) OfItems(items []any) (ids []string) {
	for _, item := range items {
		id := x.ofItem(item)
		if slices.Contains(ids, id) {
			id = ""
		}
		ids = append(ids, id)
	}
	return ids
}

// OfReply is like OfItems for a reply whose results have to be found. Those are the array with
// the most documents, or else what its text holds, without the first echoes of the query.
func (x *Index) OfReply(r *reply.Reply, query string, echoes int) (ids []string) {
	for _, path := range r.Arrays() {
		items := jsonval.Array(r.Data, path...)
		if len(items) == 1 && jsonval.Array(items[0]) != nil {
			items = jsonval.Array(items[0]) // a store that takes several queries at once
		}
		if found := x.OfItems(items); len(known(found)) > len(known(ids)) {
			ids = found
		}
	}
	if ids != nil {
		return ids
	}
	return known(x.inText(strings.Replace(r.Text, query, " ", echoes)))
}

// known returns the different ids, in the order of their first appearance.
func known(ids []string) (different []string) {
	for _, id := range ids {
		if id != "" && !slices.Contains(different, id) {
			different = append(different, id)
		}
	}
	return different
}

// ofItem trusts a text before a short id, which could as well be that of a user or a chunk.
func (x *Index) ofItem(item any) string {
	var byText, byOwnID, byOtherID string
	var texts []string
	reply.Visit(item, func(name string, leaf any) {
		switch plain := reply.Plain(name); {
		case plain == "" || plain == "id":
			byOwnID = cmp.Or(byOwnID, x.byHandle[fmt.Sprint(leaf)])
		case documentID.MatchString(plain):
			byOtherID = cmp.Or(byOtherID, x.byHandle[fmt.Sprint(leaf)])
		}
		byText = cmp.Or(byText, x.byText[squeeze(jsonval.String(leaf))])
		texts = append(texts, jsonval.String(leaf))
	})
	if id := cmp.Or(byText, byOtherID, byOwnID); id != "" {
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
	return x.byTheirTexts(squeeze(text))
}

// byTheirTexts goes through a reply word by word. Of the documents that begin at a word it takes the one that goes on longest,
// and then passes over it, so that a short document is not seen inside a long one.
func (x *Index) byTheirTexts(text string) (ids []string) {
	for at := 0; at < len(text); at++ {
		if at > 0 && isWordByte(text[at-1]) && isWordByte(text[at]) {
			continue
		}
		id, length := x.longestAt(text[at:])
		if length > 0 {
			ids = append(ids, id)
			at += length - 1
		}
	}
	return ids
}

func isWordByte(c byte) bool {
	return unicode.IsLetter(rune(c)) && c < utf8.RuneSelf || unicode.IsDigit(rune(c))
}

// longestAt returns the document with which a text begins, or "" if several fit as well, and how far they agree.
func (x *Index) longestAt(text string) (id string, length int) {
	for size := min(len(text), openingLength); size > 0 && length == 0; size-- {
		if size < openingLength && size < len(text) && isWordByte(text[size-1]) && isWordByte(text[size]) {
			continue
		}
		isWhole := false
		for _, d := range x.byOpening[text[:size]] {
			n := size
			for n < len(d.Text) && n < len(text) && d.Text[n] == text[n] {
				n++
			}
			switch {
			case n > length || n == length && n == len(d.Text) && !isWhole:
				id, length, isWhole = d.ID, n, n == len(d.Text)
			case n == length && isWhole == (n == len(d.Text)):
				id = ""
			}
		}
	}
	return id, length
}
