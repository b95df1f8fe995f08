package record

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	maxID        = 2048 // bytes
	maxLeadBytes = 24   // of the words before an id in prose
)

// id is a value in a reply that a later request may hand back.
type id struct {
	place
	key    string // the member or the word that names it
	seenIn []*step
	latest *id    // its latest appearance, which is used if the step of the first is dropped
	name   string // of its variable, once it has one
	edited int    // the number of the last step that changed what it names
}

// place is where an id stands in a reply.
type place struct {
	value  any
	source *step
	path   string // the jq path to the value in the reply
	prose  string // the text that holds it, if it is not all of a value
	at     int    // the offset of the id in prose
	temp   string // the temporary folder and a separator, if the id names a file in that folder
}

var (
	identifier   = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	idLabel      = regexp.MustCompile(`(?i)(pid|process|\bid|_id|(?-i:Id)|session|job|task|cursor|token|handle|ticket)["']?[:= ] ?["'#]?$`)
	tempName     = regexp.MustCompile(`^(` + golden.FileName + `)`)
	creatingTool = regexp.MustCompile(`(?i:create|add|new|store|save|insert|start|open|submit|register|upload|post|remember)($|[^a-z])`)
)

func member(path, key string) string {
	if identifier.MatchString(key) {
		return path + "." + key
	}
	return path + "[" + script.Literal(key) + "]"
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func isPid(key string) bool { return strings.EqualFold(key, "pid") }

// index notes the likely ids in v, the part of a step's reply at path.
func (r *recorder) index(s *step, path, key string, v any) {
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			r.index(s, fmt.Sprintf("%s[%d]", path, i), key, item)
		}
	case jsonval.Object:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if r.redact(name) == name {
				r.index(s, member(path, name), name, v[name])
			}
		}
	case json.Number:
		if golden.IDKey(key) && (len(v) >= golden.ShortID || isPid(key) || s.createsSomething() || r.ids[v.String()] != nil) {
			r.rememberID(v.String(), key, place{value: v, source: s, path: path})
		}
	case string:
		switch inner := golden.Unfold(v); {
		case inner != nil:
			r.index(s, "("+path+" | fromjson)", "", inner)
		case isID(s, key, v) || golden.IDKey(key) && r.ids[v] != nil:
			r.rememberID(v, key, place{value: v, source: s, path: path})
		case len(v) <= golden.MaxText:
			r.indexTempNames(s, path, v)
			r.indexProse(s, path, v)
		}
	}
}

// createsSomething reports whether the name of the step's tool suggests that it creates something. An
// id in its reply may then differ in the next run, even if it does not look random.
func (s *step) createsSomething() bool { return creatingTool.MatchString(s.tool) }

// isID reports whether the whole of text is likely to be an id. It stands in the reply to s, in a
// member whose name is key.
func isID(s *step, key, text string) bool {
	if golden.Token.FindString(text) == text && golden.Random(text) {
		return true
	}
	if !golden.IDKey(key) || text == "" || len(text) > maxID || strings.ContainsAny(text, " \n") {
		return false
	}
	key = strings.ToLower(key)
	paging := strings.Contains(key, "cursor") || strings.HasSuffix(key, "token")
	return s.createsSomething() || len(text) >= golden.ShortID && (hasDigit(text) || paging || len(text) >= 16)
}

func (r *recorder) indexProse(s *step, path, text string) {
	for _, span := range golden.Token.FindAllStringIndex(text, -1) {
		word := text[span[0]:span[1]]
		lead := text[max(0, span[0]-maxLeadBytes):span[0]]
		label := ""
		if hasDigit(word) || s.createsSomething() && strings.ContainsAny(lead[max(0, len(lead)-3):], ":=") {
			if match := idLabel.FindStringSubmatch(lead); match != nil {
				label = strings.ToLower(match[1])
			}
		}
		labelled := label != "" && (len(word) >= golden.ShortID || isPid(label) || s.createsSomething())
		if r.ids[word] != nil || golden.Random(word) || labelled || numbered.MatchString(word) {
			r.rememberID(word, label, place{value: word, source: s, path: path, prose: text, at: span[0]})
		}
	}
}

// indexTempNames notes the names that come straight after the temporary folder.
func (r *recorder) indexTempNames(s *step, path, text string) {
	for _, m := range r.folders {
		if m.Name != "$TMP" {
			continue
		}
		temp := jsonval.String(m.Value) + string(filepath.Separator)
		at := 0
		for part := range strings.SplitAfterSeq(text, temp) {
			if name := tempName.FindString(part); at > 0 && name != "" {
				r.rememberID(name, "", place{value: name, source: s, path: path, prose: text, at: at, temp: temp})
			}
			at += len(part)
		}
	}
}

// numbered matches ids such as job-4711 and 9f86d081.
var numbered = regexp.MustCompile(`^[A-Za-z]+[_-][a-z0-9_-]*\d[a-z0-9_-]*\d[a-z0-9_-]*\d[a-z0-9]*$|^[0-9a-f]{8,}$`)

// rememberID notes where a likely id appeared, in case a later request sends it back.
func (r *recorder) rememberID(text, key string, at place) {
	candidate := &id{place: at, key: key}
	known, seen := r.ids[text]
	if !seen {
		known = candidate
		r.ids[text] = candidate
	}
	if s := candidate.source; known != nil && (known.seenIn == nil || known.seenIn[len(known.seenIn)-1] != s) {
		known.latest = candidate
		known.seenIn = append(known.seenIn, s)
		s.mentions = append(s.mentions, known)
	}
}
