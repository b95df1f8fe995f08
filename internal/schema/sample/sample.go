// Package sample makes arguments for a tool from its input schema.
package sample

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// attempts bounds the search for arguments that a schema accepts.
const attempts = 100

// Arguments are those of a valid call and of an invalid one. Either is nil if none could be made.
type Arguments struct {
	Valid   jsonval.Object // These are as few and as plain as the schema allows.
	Invalid jsonval.Object // These are the same, except that one has the wrong type.
}

// For makes arguments from an input schema, always the same ones. Each is
// confirmed by a validator, so a server is never blamed for a mistake made here.
func For(doc any, rev spec.Revision) Arguments {
	compiled, unusable := schema.Compile(doc, rev)
	if unusable != nil {
		return Arguments{}
	}
	document := compiled.Document(doc)
	for attempt := range uint64(attempts) {
		g := &generator{document: document, budget: maxValues}
		if attempt > 0 {
			g.random = rand.New(rand.NewPCG(attempt, 0))
		}
		if valid, ok := g.value(doc, 0).(jsonval.Object); ok && compiled.Validate(valid) == nil {
			return Arguments{valid, withWrongType(g.flatten(doc, 0), valid, compiled)}
		}
	}
	return Arguments{}
}

// From takes the arguments of the valid call as given. It makes an invalid call
// of them only if the schema accepts them, so that the wrong type is its one fault.
func From(valid jsonval.Object, doc any, rev spec.Revision) Arguments {
	compiled, unusable := schema.Compile(doc, rev)
	if unusable != nil || compiled.Validate(valid) != nil {
		return Arguments{Valid: valid}
	}
	g := &generator{document: compiled.Document(doc), budget: maxValues}
	return Arguments{valid, withWrongType(g.flatten(doc, 0), valid, compiled)}
}

// withWrongType puts an object or a string where it does not belong. A server may
// fairly read "1" as 1, but neither of these can be read as what is wanted.
func withWrongType(doc, valid jsonval.Object, compiled *schema.Schema) jsonval.Object {
	names := slices.Concat(slices.Sorted(maps.Keys(valid)), slices.Sorted(maps.Keys(jsonval.Map(doc["properties"]))))
	for _, name := range names {
		// A wrong value that is mirrored into a header would be refused for another reason.
		if jsonval.Has(jsonval.Get(doc, "properties", name), "x-mcp-header") {
			continue
		}
		for _, wrong := range []any{jsonval.Object{"mcpconform": "wrong type"}, "mcpconform: wrong type"} {
			invalid := maps.Clone(valid)
			invalid[name] = wrong
			err := compiled.Validate(invalid)
			if _, unjudged := errors.AsType[*schema.Error](err); err != nil && !unjudged {
				return invalid
			}
		}
	}
	return nil
}
