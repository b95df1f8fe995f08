package judge

import (
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxCodexSchema is the size, in bytes, beyond which Codex shortens an input schema.
const maxCodexSchema = 5000

func (d definition) checkSize(doc jsonval.Object) {
	size := codexSize(doc)
	if size > maxCodexSchema {
		d.warn("client.schema-size", d.ev, "Codex counts at least %d bytes in inputSchema, and shortens a schema of over %d", size, maxCodexSchema)
	}
}

// codexSize measures the keywords that Codex passes on, and the definitions that they refer to.
// Codex also fills in some that are missing, so its own count may be a little higher.
func codexSize(doc jsonval.Object) int {
	var c codexCopy
	size := len(jsonval.Encode(c.of(doc)))
	counted := map[[2]string]bool{}
	for i := 0; i < len(c.refs); i++ { // Each definition may add references.
		steps := jsonval.Steps(strings.TrimPrefix(c.refs[i], "#"))
		if len(steps) < 2 || steps[0] != "$defs" && steps[0] != "definitions" {
			continue
		}
		name := [2]string(steps)
		if !counted[name] {
			counted[name] = true
			size += len(jsonval.Encode(c.of(jsonval.Get(doc, name[:]...))))
		}
	}
	return size
}

// codexCopy copies schemas without the keywords that Codex leaves out.
type codexCopy struct {
	refs []string // those that it has met
}

func (c *codexCopy) of(v any) any {
	switch v := v.(type) {
	case []any:
		copies := make([]any, len(v))
		for i, item := range v {
			copies[i] = c.of(item)
		}
		return copies
	case jsonval.Object:
		return c.ofObject(v)
	}
	return v
}

func (c *codexCopy) ofObject(s jsonval.Object) jsonval.Object {
	kept := jsonval.Object{}
	has := func(keyword string) bool { return jsonval.Has(s, keyword) }
	if !slices.ContainsFunc([]string{"type", "$ref", "anyOf", "oneOf", "allOf", "properties", "items", "enum"}, has) {
		return kept // Codex empties a schema that gives no hint of its type.
	}
	for keyword, value := range s {
		switch keyword {
		case "$ref":
			c.refs = append(c.refs, jsonval.String(value))
			kept[keyword] = value
		case "type", "description", "enum", "minItems", "required":
			kept[keyword] = value
		case "items", "additionalProperties", "anyOf", "oneOf", "allOf":
			kept[keyword] = c.of(value)
		case "properties":
			properties := jsonval.Object{}
			for name, property := range jsonval.Map(value) {
				properties[name] = c.of(property)
			}
			kept[keyword] = properties
		}
	}
	return kept
}
