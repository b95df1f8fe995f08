package judge

import (
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxSchemaDepth bounds the search in a tool's schema, and so the length of a path in a message.
const maxSchemaDepth = 64

// subschemas is schema.Walk down to maxSchemaDepth.
func subschemas(doc jsonval.Object, last schema.Position) []*schema.Subschema {
	return slices.DeleteFunc(schema.Walk(doc, last), func(s *schema.Subschema) bool { return s.Depth > maxSchemaDepth })
}

// inputPath words the place of s in an input schema, without the indexes of arrays.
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
