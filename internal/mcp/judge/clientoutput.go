package judge

import (
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// checkOutput warns of what is legal in an output schema, but refused by a client.
// No model's API sees that schema, so only the clients that validate results count.
func (d definition) checkOutput(doc jsonval.Object, fault *schema.Error) {
	if fault != nil {
		return
	}
	if declaresOtherDialect(doc) {
		d.warn("client.output-dialect", d.ev, "Claude Desktop refuses its calls, since outputSchema.$schema is %s", phrase.Value(doc["$schema"]))
	}
	d.checkTopBooleans(doc, outputSchema)
	for _, s := range subschemas(doc, schema.InSchema) {
		if s.Object["items"] == false && len(jsonval.Array(s.Object, "prefixItems")) > 0 {
			d.warn("client.tuple", d.ev.in(spec.Cursor), "Cursor refuses its results, since %s.items is false beside prefixItems", s.Place(outputSchema))
		}
	}
}
