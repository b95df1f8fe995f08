package record

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

var (
	stablePrefix = regexp.MustCompile(`[A-Za-z :="'#(\[]*/*$`)
	idSuffix     = regexp.MustCompile(`^(p?id|[a-z]+Id)$`)
)

// canCapture reports whether a line of the scenario can capture the id. If the line where the id first
// appeared has been dropped, it moves the id to its latest appearance.
func (v *id) canCapture() bool {
	if v == nil {
		return false
	}
	if v.name == "" && (v.source.line == "" || v.path == "") {
		v.place = v.latest.place
	}
	return v.source.line != "" && v.path != ""
}

// variable returns the name of the variable for text, an id that step s sends back to the server. It
// returns "" if no earlier reply gave that id.
func (r *recorder) variable(s *step, text string) string {
	v, seen := r.ids[text]
	if !seen && len(text) <= maxID {
		r.ids[text] = nil // the client chose this value, so a reply that repeats it has not issued an id
	}
	if !v.canCapture() {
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
			r.markChanged(mention)
		}
	}
	s.uses = append(s.uses, v)
	return "$" + v.name
}

// capture returns the arguments of a let command that finds the id in its reply.
func (r *recorder) capture(v *id) string {
	if v.prose == "" {
		return script.Word(v.path)
	}
	if v.temp != "" {
		r.useFolder("$TMP")
		after := fmt.Sprintf("%s | split($TMP + %s)[%d]", v.path, script.Literal(string(filepath.Separator)), strings.Count(v.prose[:v.at], v.temp))
		return script.Word(after) + " ~ " + script.Word(tempName.String())
	}
	from := max(0, v.at-maxLeadBytes)
	lead := stablePrefix.FindString(v.prose[from:v.at])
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
		pattern = "(" + golden.Token.String() + ")"
		nth = len(golden.Token.FindAllStringIndex(v.prose[:v.at], -1))
	}
	return script.Word(fmt.Sprintf("[%s | scan(%s)][%d][0]", v.path, script.Literal(pattern), nth))
}

func (r *recorder) masks(s *step) []golden.Mask {
	masks := slices.Clone(r.folders)
	for _, v := range slices.Concat(s.mentions, s.uses) {
		if v.name != "" {
			masks = append(masks, golden.Mask{Name: "$" + v.name, Value: v.value})
		}
	}
	return append(masks, s.echoes...)
}

// noteEchoes masks the ids of earlier replies where a step repeats them, even if the client never sends them back.
func (r *recorder) noteEchoes(s *step) {
	for word := range wordsIn(s.value) {
		if m, known := r.echoes[word]; known {
			s.echoes = append(s.echoes, m)
		}
	}
	for _, m := range golden.Echoes(s.value) {
		if id := jsonval.String(m.Value); len(id) >= golden.ShortID {
			r.echoes[id] = m
		}
	}
}

// wordsIn returns the words and numbers in v that may be ids.
func wordsIn(v any) map[string]bool {
	words := map[string]bool{}
	jsonval.Rewrite(v, func(leaf any) any {
		text := fmt.Sprint(leaf)
		if len(text) <= golden.MaxText {
			for _, word := range golden.Token.FindAllString(text, -1) {
				words[word] = true
			}
		}
		return leaf
	})
	return words
}
