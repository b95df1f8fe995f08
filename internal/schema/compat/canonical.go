package compat

import (
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Sort sorts, in place, those arrays of a schema whose order means nothing.
// It leaves a contentSchema alone, because that is compared as it is written,
// and stored lock files have it in the server's order.
func Sort(root any) {
	subschemas := schema.Walk(root, schema.InSchema)
	keywords := []string{"required", "enum", "type"}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		// A $ref that points at a branch depends on the order of the branches.
		pointsAtBranch := func(s *schema.Subschema) bool {
			return strings.Contains(jsonval.String(s.Object, "$ref"), "/"+keyword+"/")
		}
		if !slices.ContainsFunc(subschemas, pointsAtBranch) {
			keywords = append(keywords, keyword)
		}
	}
	// Branches are ordered by their text, so what is inside them must be sorted first.
	for _, s := range slices.Backward(subschemas) {
		for _, keyword := range keywords {
			if values := jsonval.Array(s.Object, keyword); len(values) > 1 {
				s.Object[keyword] = jsonval.SortedBy(values, jsonval.Key)
			}
		}
	}
}

// fingerprint is the same for schemas that differ only in order and prose.
func fingerprint(root any) string {
	bare := jsonval.Clone(jsonval.Map(root))
	for _, s := range schema.Walk(bare, schema.InSchema) {
		for _, keyword := range []string{"title", "description", "examples", "default", "$comment"} {
			delete(s.Object, keyword)
		}
	}
	Sort(bare)
	return jsonval.Key(bare)
}
