package record

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/jsonval"
	"github.com/mcpconform/mcpconform/internal/script"
)

const (
	maxID        = 2048 // bytes
	minNumberID  = 3    // digits; a smaller number is a count or comes from a counter
	maxLeadBytes = 24   // of the words before an id in prose
)

// id is a value in a reply that a later request may hand back.
type id struct {
	value  any
	key    string // the member or the word that names it
	source *step
	path   string // jq
	prose  string // the text that holds it, if it is not all of a value
	at     int    // its offset in that
	seenIn []*step
	latest *id    // where it was last seen, in case the line of its source goes
	name   string // of its variable, once it has one
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	idLabel    = regexp.MustCompile(`(?i)(pid|process|\bid|_id|(?-i:Id)|session|job|task|cursor|token|handle|ticket)["']?[:= ] ?["'#]?$`)
	steadyLead = regexp.MustCompile(`[A-Za-z :="'#(\[]*/*$`)
	idSuffix   = regexp.MustCompile(`^(p?id|[a-z]+Id)$`)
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
		if golden.IDKey(key) && (len(v) >= minNumberID || isPid(key)) {
			r.offer(v.String(), &id{value: v, key: key, source: s, path: path})
		}
	case string:
		if inner := golden.Unfold(v); inner != nil {
			r.index(s, "("+path+" | fromjson)", "", inner)
			return
		}
		paging := strings.Contains(strings.ToLower(key), "cursor") || strings.HasSuffix(strings.ToLower(key), "token")
		if golden.IDKey(key) && len(v) >= minNumberID && len(v) <= maxID && !strings.ContainsAny(v, " \n") && (hasDigit(v) || paging || len(v) >= 16) ||
			golden.Token.FindString(v) == v && golden.Random(v) {
			r.offer(v, &id{value: v, key: key, source: s, path: path})
			return
		}
		if len(v) > golden.MaxText {
			return
		}
		for _, span := range golden.Token.FindAllStringIndex(v, -1) {
			word, label := v[span[0]:span[1]], ""
			if hasDigit(word) {
				if match := idLabel.FindStringSubmatch(v[max(0, span[0]-maxLeadBytes):span[0]]); match != nil {
					label = strings.ToLower(match[1])
				}
			}
			if r.ids[word] != nil || golden.Random(word) || label != "" && (len(word) >= minNumberID || isPid(label)) || numbered.MatchString(word) {
				r.offer(word, &id{value: word, key: label, source: s, path: path, prose: v, at: span[0]})
			}
		}
	}
}

// numbered matches ids such as job-4711 and 9f86d081.
var numbered = regexp.MustCompile(`^[A-Za-z]+[_-][a-z0-9_-]*\d[a-z0-9_-]*\d[a-z0-9_-]*\d[a-z0-9]*$|^[0-9a-f]{8,}$`)

func (r *recorder) offer(text string, candidate *id) {
	known, seen := r.ids[text]
	if !seen {
		known, r.ids[text] = candidate, candidate
	}
	if s := candidate.source; known != nil && (known.seenIn == nil || known.seenIn[len(known.seenIn)-1] != s) {
		known.latest = candidate
		known.seenIn, s.mentions = append(known.seenIn, s), append(s.mentions, known)
	}
}

// locate reports whether a line of the scenario can capture the id.
func (v *id) locate() bool {
	if v == nil {
		return false
	}
	if v.name == "" && (v.source.line == "" || v.path == "") {
		v.source, v.path, v.prose, v.at, v.value = v.latest.source, v.latest.path, v.latest.prose, v.latest.at, v.latest.value
	}
	return v.source.line != "" && v.path != ""
}

// variable returns the name for an id that s hands back, or "" if text is none.
func (r *recorder) variable(s *step, text string) string {
	v, seen := r.ids[text]
	if !seen && len(text) <= maxID {
		r.ids[text] = nil // an echo of it is no id
	}
	if !v.locate() {
		return ""
	}
	if v.name == "" {
		name := "id"
		if idSuffix.MatchString(v.key) {
			name = v.key
		}
		v.name = r.unique(name, "")
		v.source.lets = append(v.source.lets, "let "+v.name+" "+r.capture(v)+"\n")
		for _, mention := range v.seenIn {
			r.touch(mention)
		}
	}
	s.uses = append(s.uses, v)
	return "$" + v.name
}

// capture returns the words of a let that finds the id again.
func (r *recorder) capture(v *id) string {
	if v.prose == "" {
		return script.Word(v.path)
	}
	from := max(0, v.at-maxLeadBytes)
	lead := steadyLead.FindString(v.prose[from:v.at])
	if start := v.at - len(lead); start > 0 && v.prose[start-1] != '\n' { // its first word may be the end of one that varies
		lead = strings.TrimLeftFunc(lead, func(r rune) bool { return r >= 'A' && r <= 'z' })
	}
	if r.redact(v.prose) != v.prose {
		lead = ""
	}
	pattern := regexp.QuoteMeta(lead) + "(" + golden.Token.String() + ")"
	nth := slices.IndexFunc(regexp.MustCompile(pattern).FindAllStringSubmatchIndex(v.prose, -1), func(m []int) bool { return m[2] == v.at })
	if nth == 0 {
		return script.Word(v.path) + " ~ " + script.Word(pattern)
	}
	if nth < 0 {
		pattern, nth = "("+golden.Token.String()+")", len(golden.Token.FindAllStringIndex(v.prose[:v.at], -1))
	}
	return script.Word(fmt.Sprintf("[%s | scan(%s)][%d][0]", v.path, script.Literal(pattern), nth))
}

func (r *recorder) masks(s *step) []golden.Mask {
	masks := slices.Clone(r.folders)
	for _, v := range slices.Concat(s.mentions, s.uses) {
		if v.name != "" && len(fmt.Sprint(v.value)) >= minNumberID {
			masks = append(masks, golden.Mask{Name: "$" + v.name, Value: v.value})
		}
	}
	return masks
}
