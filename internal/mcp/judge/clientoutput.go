package judge

import (
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// unusableOutput returns the evidence for an output schema that cannot be used. The TypeScript SDK
// compiles each as it lists tools, and loses the list over one that is invalid or has a $ref to nowhere.
func (d definition) unusableOutput(doc jsonval.Object) evidence {
	fault := d.tools.schemas.fault(doc, d.rev)
	if fault != nil && slices.Contains([]schema.Kind{schema.Invalid, schema.DanglingRef, schema.ExternalRef}, fault.Kind) {
		return d.ev.in().stopsClients()
	}
	return d.ev.in()
}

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
