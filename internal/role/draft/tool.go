package draft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

var (
	camelCase = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	wordOf    = regexp.MustCompile(`[a-z]+`)
)

// tool is a listed tool, prepared for guessing at.
type tool struct {
	name        string
	words       []string // of its name
	description string
	definition  jsonval.Object
	root        schema.Property
	arguments   []schema.Property // all that hold no others, at any depth
	revision    spec.Revision
}

func newTool(definition jsonval.Object, rev spec.Revision) *tool {
	t := &tool{
		name: jsonval.String(definition, "name"), description: jsonval.String(definition, "description"),
		definition: definition, root: schema.Root(definition["inputSchema"]), revision: rev,
	}
	t.words = wordOf.FindAllString(strings.ToLower(camelCase.ReplaceAllString(t.name, "$1 $2")), -1)
	for queue := t.root.Members(); len(queue) > 0 && len(t.arguments) < maxArguments; queue = queue[1:] {
		if inner := members(queue[0]); len(inner) > 0 && len(queue) < maxArguments {
			queue = append(queue, inner...)
		} else {
			t.arguments = append(t.arguments, queue[0])
		}
	}
	return t
}

// Limits on the arguments that are looked at, since a schema may refer to itself.
const (
	maxArguments = 200
	maxDepth     = 3
)

func isArray(p schema.Property) bool { return p.Schema["type"] != nil && p.Is("array") }

// members returns the properties of an object, or of the objects in an array.
func members(p schema.Property) []schema.Property {
	switch {
	case len(p.Path) >= maxDepth:
		return nil
	case isArray(p):
		return p.Item().Members()
	}
	return p.Members()
}

// named reports whether the tool's name has a word that starts with one of these, which are separated by spaces.
func (t *tool) named(starts string) bool {
	return slices.ContainsFunc(strings.Fields(starts), func(start string) bool {
		return slices.ContainsFunc(t.words, func(word string) bool { return word == start || len(start) > 3 && strings.HasPrefix(word, start) })
	})
}

// says reports whether the tool's name or the beginning of its description matches. Further on, descriptions speak of other tools.
func (t *tool) says(pattern string) bool {
	const beginning = 300
	description := strings.Join(strings.Fields(t.description), " ")
	return matches(pattern, strings.Join(t.words, " ")+". "+description[:min(len(description), beginning)])
}

func matches(pattern, text string) bool {
	return regexp.MustCompile("(?i)" + pattern).MatchString(text)
}

// argument returns the first argument with one of these plain names that takes the type, or an array of it.
func (t *tool) argument(kind, names string) *schema.Property {
	for name := range strings.FieldsSeq(names) {
		for i, p := range t.arguments {
			fits := kind == "" || p.Is(kind) || isArray(p) && p.Item().Is(kind)
			if reply.Plain(p.Name()) == name && fits && (p.Schema["enum"] == nil || kind == "number") {
				return &t.arguments[i]
			}
		}
	}
	return nil
}

// choice returns an argument with a choice of values, and the one of them that is among these plain names.
func (t *tool) choice(names string) (*schema.Property, string) {
	for i, p := range t.arguments {
		for _, value := range jsonval.Array(p.Schema, "enum") {
			if slices.Contains(strings.Fields(names), reply.Plain(jsonval.String(value))) && !isArray(p) {
				return &t.arguments[i], jsonval.String(value)
			}
		}
	}
	return nil, ""
}

func (t *tool) isReadOnly() bool {
	return jsonval.Get(t.definition, "annotations", "readOnlyHint") == true
}

func described(p *schema.Property) string {
	return p.Name() + " " + jsonval.String(p.Schema, "description")
}

// The names of arguments that several roles have.
const (
	dirNames    = "dir directory path root folder rootdir rootpath basepath basedir searchpath dirpath directorypath folderpath paths cwd"
	limitNames  = "limit maxresults pagesize perpage maxitems maxmatches headlimit maxcount numresults nresults topk count size first take top max length k n"
	handleNames = "handle sessionid searchid processid pid jobid taskid terminalid commandid shellid session job id"
)

func (t *tool) handle() *schema.Property { return t.argument("", handleNames) }

// takesHandle reports whether the tool acts on something that another has started.
func (t *tool) takesHandle() bool { return t.handle() != nil && t.handle().Required }

// seconds returns the argument for a time, and jq for it. The jq is "" if the schema does not give the unit.
func (t *tool) seconds(names string) (*schema.Property, string) {
	var all []string
	for name := range strings.FieldsSeq(names) {
		for _, unit := range []string{"", "ms", "millis", "milliseconds", "s", "sec", "secs", "seconds"} {
			all = append(all, name+unit)
		}
	}
	p := t.argument("number", strings.Join(all, " "))
	if p == nil {
		return nil, ""
	}
	// Some SDKs leave the description of the arguments to that of the tool.
	inTool := regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(p.Name()) + `\b[^.,;\n]*`).FindString(t.description)
	text := camelCase.ReplaceAllString(strings.ReplaceAll(described(p)+" "+inTool, "_", " "), "$1 $2")
	usual, _ := jsonval.Float(p.Schema, "default")
	switch {
	case matches(`\b(ms|millis|milliseconds?)\b`, text):
		return p, "($seconds * 1000)"
	case matches(`\b(s|secs?|seconds?)\b`, text):
		return p, "$seconds"
	case usual >= 1000:
		return p, "($seconds * 1000)"
	case usual > 0 && usual <= 120:
		return p, "$seconds"
	}
	return p, ""
}
