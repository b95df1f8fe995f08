package main

import "github.com/mcpconform/mcpconform/internal/testkit/fake"

// withOverviews adds the servers for the tests of what a report puts first, and sums up.
func withOverviews(all fake.Catalogue) fake.Catalogue {
	tools := func(program string) fake.Behaviour {
		return fake.On("tools/list", fake.Rewrite(`if .result then .result.tools = `+program+` | del(.result.nextCursor) end`))
	}
	const tidy = `{name: "tidy", title: "Tidy", description: "Says a text.", annotations: {readOnlyHint: true},
		inputSchema: {type: "object", properties: {text: {type: "string", description: "What to say."}}}}`
	all["tidy"] = tools(`[` + tidy + `]`)
	all["bare"] = tools(`[` + tidy + `, {name: "bare", inputSchema: {type: "object", properties: {text: {type: "string"}}}}]`)
	all["unportable"] = tools(`[` + tidy + `] + [range(12) as $i | ` + tidy + ` | .name = "list\($i)" | .inputSchema.properties.text.type = "array"]`)
	all["null-description"] = tools(`[` + tidy + ` | .description = null]`)
	all["twins"] = tools(`[` + tidy + `, ` + tidy + `]`)
	all["output-to-nowhere"] = tools(`[` + tidy + ` | .outputSchema = {type: "object", properties: {a: {"$ref": "#/$defs/a"}}}]`)
	all["fixture"] = tools(`[` + tidy + ` | .name = "test_input_required_result_sampling"]`)
	all["wordy"] = tools(`[` + tidy + ` | .description = "word " * 500]`)
	all["serves-any-tool"] = fake.On("tools/call", fake.Rewrite(`{jsonrpc, id, result: {content: [{type: "text", text: "No"}], isError: true}}`))
	all["takes-any-cursor"] = fake.Misread(`if .params.cursor? then del(.params.cursor) end`)
	all["unprimed"] = fake.All(fake.Streaming, fake.Respell(`^id: \w+\ndata:\n\n`, ""))
	return all
}
