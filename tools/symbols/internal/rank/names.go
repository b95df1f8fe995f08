// Package rank scores names against what a person typed.
package rank

import (
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// maxWords is how many words of a name are searched: one for each bit of a mask.
const maxWords = 64

// An ID numbers a name, from 0.
type ID int32

type name struct {
	text     string
	flat     string // its words, joined
	words    []int32
	member   int32 // where the part after the owner starts in flat
	sigil    byte  // a leading $ or _, or 0
	ownWords uint8 // how many words the owner has
}

type word struct {
	text        string
	fingerprint fingerprint
	names       []posting
}

// A posting says where a word first stands in a name, so that a search need not fetch the name.
type posting struct {
	id       ID
	letters  uint32 // of the name's fingerprint
	position uint8
}

// A spelling is a name or its member, as a search for the whole query sees it.
type spelling struct {
	id      ID
	letters uint32
}

// Names is a set of names, split into words. It serves one goroutine at a time,
// and its zero value is ready.
type Names struct {
	names     []name
	ids       map[string]ID
	words     []word
	wordIDs   map[string]int32
	byInitial [256][]int32 // words by their first byte
	uses      []int32      // by ID
	allUses   int
	byLength  map[int32][]spelling
	matches   Matches // of the last search, whose memory the next one takes over

	fts     *sqlite3.Conn // finds words by their stem
	stemmed int           // how many words it holds
}

// Len is one more than the highest ID.
func (n *Names) Len() int { return len(n.names) }

// Text returns a name, or "" if it is no longer in use.
func (n *Names) Text(id ID) string {
	if n.uses[id] == 0 {
		return ""
	}
	return n.names[id].text
}

// Add counts one use of a name. What precedes its last dot is its owner.
func (n *Names) Add(text string) ID {
	id, ok := n.ids[text]
	if !ok {
		id = n.insert(strings.Clone(text))
	}
	n.uses[id]++
	n.allUses++
	return id
}

// Remove undoes one Add.
func (n *Names) Remove(id ID) {
	n.uses[id]--
	n.allUses--
}

func (n *Names) insert(text string) ID {
	if n.ids == nil {
		n.ids = map[string]ID{}
		n.wordIDs = map[string]int32{}
		n.byLength = map[int32][]spelling{}
	}
	id := ID(len(n.names))
	words := split(text)
	entry := name{text: text, flat: strings.Join(words, ""), words: make([]int32, min(len(words), maxWords))}
	if dot := strings.LastIndexByte(text, '.'); dot > 0 {
		owner := split(text[:dot])
		entry.member = int32(len(strings.Join(owner, "")))
		entry.ownWords = uint8(min(len(owner), maxWords))
	}
	if strings.IndexAny(text, "$_") == 0 {
		entry.sigil = text[0]
	}
	whole := fingerprintOf(entry.flat)
	n.byLength[whole.length] = append(n.byLength[whole.length], spelling{id, whole.letters})
	if entry.member > 0 {
		member := fingerprintOf(entry.flat[entry.member:])
		n.byLength[member.length] = append(n.byLength[member.length], spelling{id, member.letters})
	}
	for i := range entry.words {
		w, ok := n.wordIDs[words[i]]
		if !ok {
			w = int32(len(n.words))
			n.byInitial[words[i][0]] = append(n.byInitial[words[i][0]], w)
			n.words = append(n.words, word{text: words[i], fingerprint: fingerprintOf(words[i])})
			n.wordIDs[words[i]] = w
		}
		if list := n.words[w].names; len(list) == 0 || list[len(list)-1].id != id {
			n.words[w].names = append(n.words[w].names, posting{id, whole.letters, uint8(i)})
		}
		entry.words[i] = w
	}
	n.uses = append(n.uses, 0)
	n.names = append(n.names, entry)
	n.ids[text] = id
	return id
}
