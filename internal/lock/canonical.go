package lock

import (
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// eachSchema visits every subschema, innermost first. It knows where schemas
// stand, so that neither a property's name nor a default is taken for a keyword.
func eachSchema(v any, visit func(jsonval.Object)) {
	for _, item := range jsonval.Array(v) {
		eachSchema(item, visit)
	}
	s := jsonval.Map(v)
	for keyword, value := range s {
		switch keyword {
		case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
			for _, sub := range jsonval.Map(value) {
				eachSchema(sub, visit)
			}
		case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties",
			"unevaluatedProperties", "propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
			eachSchema(value, visit)
		}
	}
	if s != nil {
		visit(s)
	}
}

// sortSchema sorts, in place, the arrays whose order means nothing.
func sortSchema(root any) {
	var refs strings.Builder
	eachSchema(root, func(s jsonval.Object) { refs.WriteString(jsonval.String(s, "$ref")) })
	keywords := []string{"required", "enum", "type"}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		if !strings.Contains(refs.String(), "/"+keyword+"/") { // else a $ref counts on the order
			keywords = append(keywords, keyword)
		}
	}
	eachSchema(root, func(s jsonval.Object) {
		for _, keyword := range keywords {
			if values := jsonval.Array(s, keyword); len(values) > 1 {
				s[keyword] = sortedBy(values, jsonval.Key)
			}
		}
	})
}

// fingerprint is the same for schemas that differ only in order and prose.
func fingerprint(root any) string {
	s := clone(jsonval.Map(root))
	eachSchema(s, func(s jsonval.Object) {
		for _, keyword := range []string{"title", "description", "examples", "default", "$comment"} {
			delete(s, keyword)
		}
	})
	sortSchema(s)
	return jsonval.Key(s)
}
