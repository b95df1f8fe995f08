package judge

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxSchemaDepth bounds the search in a tool's schema, and so the length of a path in a message.
const maxSchemaDepth = 64

// subschemas is schema.Walk down to maxSchemaDepth.
func subschemas(doc jsonval.Object, last schema.Position) []*schema.Subschema {
	return slices.DeleteFunc(schema.Walk(doc, last), func(s *schema.Subschema) bool { return s.Depth > maxSchemaDepth })
}

// inputPath words the place of s in an input schema.
func inputPath(s *schema.Subschema) string {
	if s.Parent == nil {
		return "inputSchema"
	}
	path := inputPath(s.Parent) + "." + s.Keyword
	if s.Named {
		path += "." + s.Name
	}
	return path
}

// isArgument reports whether s is a property that is reached from the root through properties alone.
func isArgument(s *schema.Subschema) bool {
	return s.Keyword == "properties" && (s.Parent.Parent == nil || isArgument(s.Parent))
}

// allowsType reports whether the type keyword of s names any of the types.
func allowsType(s *schema.Subschema, types ...string) bool {
	isWanted := func(name any) bool { return slices.Contains(types, jsonval.String(name)) }
	return isWanted(s.Object["type"]) || slices.ContainsFunc(jsonval.Array(s.Object["type"]), isWanted)
}

// checkHeaderAnnotations checks the annotations that mirror arguments into HTTP headers.
func (j *Judge) checkHeaderAnnotations(ev evidence, label string, doc jsonval.Object) {
	used := map[string]bool{}
	for _, s := range subschemas(doc, schema.InContent) {
		value, annotated := s.Object["x-mcp-header"]
		if !annotated {
			continue
		}
		name := jsonval.String(value)
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			j.report("tools.header-annotation", ev, "%s: %s: %s cannot name a header", label, inputPath(s), jsonval.Show(value))
		case used[strings.ToLower(name)]:
			j.report("tools.header-annotation", ev, "%s: %s: the header %s is used twice", label, inputPath(s), name)
		case !isArgument(s):
			j.report("tools.header-annotation", ev, "%s: %s is not reached through properties alone", label, inputPath(s))
		case allowsType(s, "number", "object", "array"):
			j.report("tools.header-annotation", ev, "%s: %s is not a string, an integer or a boolean", label, inputPath(s))
		}
		used[strings.ToLower(name)] = true
	}
}

var (
	functionName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	argumentName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)
)

// checkClientLimits warns of legal definitions that widely used clients refuse.
func (j *Judge) checkClientLimits(ev evidence, label, name string, doc jsonval.Object, usable bool) {
	if !functionName.MatchString(name) && (toolName.MatchString(name) || j.rev < spec.V20251125) {
		j.report("client.tool-name", ev, "%s: the OpenAI API takes only 1 to 64 letters, digits, _ and -, and the Claude API takes no other characters either", label)
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		if doc[keyword] != nil {
			j.report("client.root-combinator", ev, "%s: the Claude and OpenAI APIs refuse %s at the top of an input schema", label, keyword)
		}
	}
	for _, argument := range slices.Sorted(maps.Keys(jsonval.Map(doc["properties"]))) {
		if !argumentName.MatchString(argument) {
			j.report("client.argument-name", ev, "%s: the Claude API refuses the argument name %s", label, jsonval.Show(argument))
		}
	}
	for _, s := range subschemas(doc, schema.InSchema) {
		if allowsType(s, "array") && s.Object["items"] == nil {
			j.report("client.array-items", ev, "%s: VS Code and the OpenAI API refuse %s, an array without items", label, inputPath(s))
		}
		if _, isRef := s.Object["$ref"].(string); isRef && usable { // A broken one has been reported already.
			j.report("client.ref", ev, "%s: some Gemini clients fail on the $ref at %s", label, inputPath(s))
		}
	}
}
