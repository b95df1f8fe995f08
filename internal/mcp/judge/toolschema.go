package judge

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const maxSchemaDepth = 64

// subschema is a schema inside a tool's schema.
type subschema struct {
	jsonval.Object
	path   string
	direct bool // only "properties" leads to it
}

// walkSchema visits a schema and those inside it, but not values such as a default that only look like one.
func walkSchema(s subschema, depth int, visit func(subschema)) {
	if s.Object == nil || depth > maxSchemaDepth {
		return
	}
	visit(s)
	enter := func(v any, step string, direct bool) {
		walkSchema(subschema{jsonval.Map(v), s.path + "." + step, s.direct && direct}, depth+1, visit)
	}
	for _, keyword := range slices.Sorted(maps.Keys(s.Object)) {
		switch value := s.Object[keyword]; keyword {
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			for _, name := range slices.Sorted(maps.Keys(jsonval.Map(value))) {
				enter(jsonval.Get(value, name), keyword+"."+name, keyword == "properties")
			}
		case "items", "prefixItems", "additionalItems", "contains", "additionalProperties", "propertyNames",
			"unevaluatedItems", "unevaluatedProperties", "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
			for _, item := range append(slices.Clone(jsonval.Array(value)), value) {
				enter(item, keyword, false)
			}
		}
	}
}

func (s subschema) types() []any {
	if one, isString := s.Object["type"].(string); isString {
		return []any{one}
	}
	return jsonval.Array(s.Object["type"])
}

// checkMirrors checks the annotations that mirror arguments into HTTP headers.
func (j *Judge) checkMirrors(ev evidence, label string, doc any) {
	used := map[string]bool{}
	walkSchema(subschema{jsonval.Map(doc), "inputSchema", true}, 0, func(s subschema) {
		value, annotated := s.Object["x-mcp-header"]
		if !annotated {
			return
		}
		name := jsonval.String(value)
		unfit := func(t any) bool { return t == "number" || t == "object" || t == "array" }
		switch {
		case !spec.IsHeaderToken(name):
			j.report("tools.header-annotation", ev, "%s: %s: %s cannot name a header", label, s.path, jsonval.Show(value))
		case used[strings.ToLower(name)]:
			j.report("tools.header-annotation", ev, "%s: %s: the header %s is used twice", label, s.path, name)
		case !s.direct || s.path == "inputSchema":
			j.report("tools.header-annotation", ev, "%s: %s is not reached through properties alone", label, s.path)
		case slices.ContainsFunc(s.types(), unfit):
			j.report("tools.header-annotation", ev, "%s: %s is not a string, an integer or a boolean", label, s.path)
		}
		used[strings.ToLower(name)] = true
	})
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
	walkSchema(subschema{doc, "inputSchema", true}, 0, func(s subschema) {
		if slices.Contains(s.types(), any("array")) && s.Object["items"] == nil {
			j.report("client.array-items", ev, "%s: VS Code and the OpenAI API refuse %s, an array without items", label, s.path)
		}
		if _, isRef := s.Object["$ref"].(string); isRef && usable { // a broken one has been reported
			j.report("client.ref", ev, "%s: some Gemini clients fail on the $ref at %s", label, s.path)
		}
	})
}
