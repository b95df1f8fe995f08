package sample

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

var (
	// reservedHost matches a name under .invalid, which reaches nobody.
	reservedHost = regexp.MustCompile(`(?i)^(\w+://|[\w+.]*@)?([\w-]+\.)*invalid($|[/:])`)
	// riskyText matches what looks like a path, a host, an address or shell syntax.
	riskyText = regexp.MustCompile(`(?i)^\s*([/\\~$%]|[a-z]:[/\\]|\.+[/\\]*$)|\.\.|://|[*;|&<>` + "`" + `]|\$\(|localhost|::|[\w-]\.[a-z]{2,}|\d+(\.\d+){3}`)

	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	// These match the result of words.
	runsCode  = regexp.MustCompile(`_(command|cmd|script|shell|code|sql|exec|program|argv?|args|host|hostname|path|file|dir|directory|folder)s?_`)
	isProcess = regexp.MustCompile(`_(p?pid|pgid|process_id)s?_`)
	isWait    = regexp.MustCompile(`_(time|timeout|duration|wait|sleep|delay|interval|pause|deadline|ms|milli|millisecond|sec|second|minute|hour|step|iteration|retrie)s?_`)
)

// words turns a name in any style, or a sentence, into _its_words_.
func words(text string) string {
	parts := strings.FieldsFunc(strings.ToLower(wordStart.ReplaceAllString(text, "${1}_$2")), func(r rune) bool { return r < 'a' || r > 'z' })
	return "_" + strings.Join(parts, "_") + "_"
}

// isRisky reports whether v has text that may name a real file or host, or mean something to a shell.
func isRisky(v any) (found bool) {
	jsonval.Rewrite(v, func(leaf any) any {
		text, _ := leaf.(string)
		found = found || riskyText.MatchString(text) && !reservedHost.MatchString(text)
		return leaf
	})
	return found
}

// makeHarmless replaces text that was made for a pattern with one of its kind that leads nowhere.
func (g *generator) makeHarmless(text string) string {
	if !g.harmless || !isRisky(text) {
		return text
	}
	kinds := []string{"https://example.invalid/", "/example.invalid/test", "test@example.invalid", "example.invalid", "192.0.2.1"}
	switch {
	case strings.Contains(text, "://"):
		scheme, _, _ := strings.Cut(text, "://")
		return scheme + "://example.invalid/test"
	case strings.HasPrefix(text, "/"):
		return kinds[1]
	case strings.Contains(text, "@"):
		return kinds[2]
	case g.pick(2) == 0 && strings.Contains(text, "."): // It may be a file's name, whose ending matters.
		return "example.invalid/test" + text[strings.LastIndex(text, "."):]
	}
	return kinds[g.pick(len(kinds))]
}

// withoutHarmfulSuggestions copies a schema, leaving out the defaults and examples that could do harm.
// It looks under unknown keywords too, because a $ref may lead there.
func withoutHarmfulSuggestions(doc any) any {
	doc = jsonval.Clone(doc)
	for _, s := range schema.Walk(doc, schema.InUnknown) {
		for _, keyword := range []string{"default", "examples"} {
			if v := s.Object[keyword]; isRisky(v) || suggestsCode(v, nameOf(s)) {
				delete(s.Object, keyword)
			}
		}
	}
	return doc
}

// describedAsWaits returns the names of the properties whose description speaks of a length of time.
func describedAsWaits(doc any) map[string]bool {
	waits := map[string]bool{}
	for _, s := range schema.Walk(doc, schema.InUnknown) {
		if isWait.MatchString(words(jsonval.String(s.Object, "description"))) {
			waits[nameOf(s)] = true
		}
	}
	return waits
}

// nameOf returns the name of the nearest property or definition that holds s.
func nameOf(s *schema.Subschema) string {
	for ; s != nil; s = s.Parent {
		if s.Named && slices.Contains([]string{"properties", "$defs", "definitions"}, s.Keyword) {
			return s.Name
		}
	}
	return ""
}

// suggestsCode reports whether v has text under a name such as command, path or host.
func suggestsCode(v any, name string) (found bool) {
	rewriteNamed(v, name, func(name string, leaf any) any {
		_, isText := leaf.(string)
		found = found || isText && runsCode.MatchString(words(name))
		return leaf
	})
	return found
}

// rewriteNamed copies v with f applied to each scalar and the name of the nearest member that holds it.
func rewriteNamed(v any, name string, f func(name string, leaf any) any) any {
	switch v := v.(type) {
	case jsonval.Object:
		out := make(jsonval.Object, len(v))
		for member, inner := range v {
			out[member] = rewriteNamed(inner, member, f)
		}
		return out
	case []any:
		out := slices.Clone(v)
		for i, item := range v {
			out[i] = rewriteNamed(item, name, f)
		}
		return out
	}
	return f(name, v)
}

// noProcess is an id that no process has. 0 and -1 would not do, since kill takes them for many processes at once.
const noProcess = "2147483647"

// withoutProcessIDs keeps arguments from naming a real process. It returns nil if args is not an object.
func withoutProcessIDs(args any) jsonval.Object {
	processes := map[string]bool{}
	return jsonval.Map(rewriteNamed(args, "", func(name string, leaf any) any {
		if _, known := processes[name]; !known {
			processes[name] = isProcess.MatchString(words(name))
		}
		if !processes[name] {
			return leaf
		}
		if _, isText := leaf.(string); isText {
			return noProcess
		}
		return json.Number(noProcess)
	}))
}

// Spares reports whether args name no process, as is true of all that a Series gives.
func Spares(args jsonval.Object) bool {
	return jsonval.Key(withoutProcessIDs(args)) == jsonval.Key(args)
}

// Hurry puts a short time in place of each number in args that seems to ask for a wait
// and is not below least. longest is the largest of those, or 0 if there is none.
func (s *Series) Hurry(args jsonval.Object, least float64) (hurried jsonval.Object, longest float64) {
	for _, short := range []json.Number{"0", "1"} {
		hurried = jsonval.Map(rewriteNamed(args, "", func(name string, leaf any) any {
			n, isNumber := jsonval.Float(leaf)
			if !isNumber || n < least || isProcess.MatchString(words(name)) || !s.waits[name] && !isWait.MatchString(words(name)) {
				return leaf
			}
			longest = max(longest, n)
			return short
		}))
		if s.Valid(hurried) {
			break
		}
	}
	return hurried, longest
}
