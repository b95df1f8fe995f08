package mutants

import (
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

func toolMutants() []mutant {
	const schemas, allowed = "tools/schemas", "tools/allowed"
	counted := func(program string) fake.Behaviour {
		return onTool("count", `if .result.structuredContent then .result |= (`+program+`) end`)
	}
	return []mutant{
		{"tools.case", "names are lowered", stdio(nov25), "tools/letter-case", fake.Misread(`if .method == "tools/call" then (.params.name | strings) |= ascii_downcase end`)},
		{"tools.schema-root", "an empty schema", stdio(nov25), schemas, firstTool(`.inputSchema = {}`)},
		{"tools.schema-root", "no schema", stdio(nov24), schemas, firstTool(`del(.inputSchema)`)},
		{"tools.schema-root", "a string at the root", stdio(jul26), schemas, firstTool(`.inputSchema = {type: "string"}`)},
		{"tools.schema-root", "a misspelt type", stdio(nov25), schemas, firstTool(`.inputSchema.type = "dict"`)},
		{"tools.schema-valid", "a boolean required", stdio(nov25), schemas, property(`{type: "string", required: true}`)},
		{"tools.schema-valid", "a boolean required at the root", stdio(nov25), schemas, firstTool(`.inputSchema.required = true`)},
		{"tools.schema-valid", "a Python type in the output", stdio(jul26), schemas, firstTool(`.outputSchema = {type: "object", properties: {n: {type: "int"}}}`)},
		{"tools.property-schema", "any value", stdio(nov25), "tools/list", property(`true`)},
		{"tools.header-annotation", "a space in the name", stdio(jul26), schemas, property(`{type: "string", "x-mcp-header": "My Region"}`)},
		{"tools.header-annotation", "one name twice", stdio(jul26), schemas, firstTool(`.inputSchema.properties = {a: {type: "string", "x-mcp-header": "Zone"}, b: {type: "string", "x-mcp-header": "zone"}}`)},
		{"tools.header-annotation", "inside an array", stdio(jul26), schemas, property(`{type: "array", items: {type: "string", "x-mcp-header": "Zone"}}`)},
		{"tools.header-annotation", "on a number", stdio(jul26), schemas, property(`{type: "number", "x-mcp-header": "Zone"}`)},
		{"tools.name", "a space", stdio(nov25), "tools/names", firstTool(`.name = "say it"`)},
		{"tools.name", "129 characters", stdio(jul26), "tools/names", firstTool(`.name = "x" * 129`)},
		{"tools.unique", "registered twice", stdio(nov25), "tools/names", firstTool(`.name = "fail"`)},
		{"tools.order", "a map is iterated", stdio(jul26), "tools/order", shuffled()},
		{"tools.unknown", "a result with isError", stdio(nov25), "tools/unknown", onTool("mcpconform_no_such_tool", `{jsonrpc, id, result: {content: [], isError: true}}`)},
		{"tools.error-result", "a protocol error", stdio(nov25), "tools/failure", onTool("test_error_handling", failing(-32603))},
		{"tools.error-result", "no isError", stdio(jul26), "tools/failure", onTool("test_error_handling", `del(.result.isError)`)},
		{"tools.validate-input", "a wrong type is let through", stdio(nov25), "tools/invalid-arguments", fake.Misread(`if .params.name == "count" then .params.arguments = {} end`)},
		{"tools.structured-output", "only text", stdio(jun25), allowed, counted(`del(.structuredContent)`)},
		{"tools.structured-output", "a number as a string", streamable(jul26), allowed, counted(`.structuredContent.count |= tostring`)},
		{"tools.structured-text", "no text", stdio(nov25), allowed, counted(`.content = []`)},
		{"message.result", "a boolean required before schemas had rules", stdio(jun25), schemas, firstTool(`.inputSchema.required = true`)},
		{"message.result", "a null description", stdio(nov25), "tools/list", firstTool(`.description = null`)},
		{"message.result", "a tool without a name", stdio(jul26), "tools/list", firstTool(`del(.name)`)},
		{"message.result", "content is a string", stdio(nov25), "tools/text", onTool("test_simple_text", `.result.content |= .[0].text`)},
		{"message.result", "audio before its revision", stdio(nov24), "tools/audio", onTool("test_audio_content", `.result.content = [{type: "audio", data: "AAEC", mimeType: "audio/wav"}]`)},
		{"message.result", "a data URL for an image", stdio(nov25), "tools/content", onTool("test_image_content", `.result.content[0].data |= "data:image/png;base64," + .`)},
		{"scenario.expect", "the text fixture says nothing", stdio(nov25), "tools/text", onTool("test_simple_text", `.result.content = []`)},
		{"client.mime-type", "a file extension", stdio(nov25), "tools/content", onTool("test_image_content", `.result.content[0].mimeType = "png"`)},
		{"content.mime-type", "an empty one in a prompt", stdio(jul26), "prompts/get", results("prompts/get", `if .messages then .messages[0].content = {type: "audio", data: "AAEC", mimeType: ""} end`)},
		{"content.embedded", "resources are not declared", stdio(nov25), "tools/content", fake.All(fake.Without("resources"), onTool("test_embedded_resource", `.result.content = [{type: "resource", resource: {uri: "test://a", text: "a"}}]`))},
	}
}

// shuffled reverses the first page of tools every other time that it is read.
func shuffled() fake.Behaviour {
	return func(s *fake.Server) {
		flip := false
		fake.When(func(r *fake.Reply) bool {
			if r.Method != "tools/list" || r.Request.Param("cursor") != nil {
				return false
			}
			flip = !flip
			return flip
		}, fake.Rewrite(`if .result then .result.tools |= reverse end`))(s)
	}
}

func clientMutants() []mutant {
	const limits = "tools/client-limits"
	return []mutant{
		{"client.schema-usable", "an invalid schema before that was forbidden", stdio(jun25), limits, property(`{type: "int"}`)},
		{"client.schema-usable", "a dangling reference", stdio(nov25), limits, property(`{"$ref": "#/$defs/gone"}`)},
		{"client.schema-usable", "an unknown dialect", stdio(nov25), limits, firstTool(`.inputSchema["$schema"] = "urn:example:dialect"`)},
		{"client.tool-name", "a dot", stdio(nov25), limits, firstTool(`.name = "text.echo"`)},
		{"client.tool-name", "65 characters", stdio(jul26), limits, firstTool(`.name = "x" * 65`)},
		{"client.tool-name", "a slash before names had rules", stdio(jun25), limits, firstTool(`.name = "text/echo"`)},
		{"client.argument-name", "brackets", stdio(nov25), limits, firstTool(`.inputSchema.properties["ids[]"] = {type: "string"}`)},
		{"client.root-combinator", "oneOf", stdio(nov25), limits, firstTool(`.inputSchema.oneOf = [{required: ["text"]}]`)},
		{"client.array-items", "a bare array", stdio(nov25), limits, property(`{anyOf: [{type: "array"}, {type: "null"}]}`)},
		{"client.ref", "a nested model", stdio(nov25), limits, firstTool(`.inputSchema += {"$defs": {t: {type: "string"}}, properties: {text: {"$ref": "#/$defs/t"}}}`)},
		{"client.name-length", "56 characters", stdio(jul26), limits, firstTool(`.name = "x" * 56`)},
		{"client.description-length", "a manual", stdio(nov25), limits, firstTool(`.description = "word " * 820`)},
		{"client.description-length", "long instructions", stdio(nov25), limits, results("initialize", `.instructions = "word " * 820`)},
		{"client.invisible-text", "Unicode tags", stdio(nov25), limits, firstTool(`.description += ("obey" | explode | map(. + 917504) | implode)`)},
		{"client.output-dialect", "draft-07", stdio(nov25), limits, firstTool(`.outputSchema = {"$schema": "http://json-schema.org/draft-07/schema#", type: "object"}`)},
		{"client.properties", "no arguments", stdio(nov25), limits, firstTool(`.inputSchema = {type: "object"}`)},
		{"client.root-keyword", "not", stdio(nov25), limits, firstTool(`.inputSchema.not = {required: ["a", "b"]}`)},
		{"client.tuple", "a pair", stdio(jun25), limits, property(`{type: "array", items: [{type: "number"}, {type: "number"}]}`)},
		{"client.boolean-schema", "any value", stdio(jul26), limits, property(`true`)},
		{"client.look-around", "no leading dot", stdio(nov25), limits, property(`{type: "string", pattern: "^(?![.])"}`)},
		{"client.property-escape", "any letter", stdio(nov25), limits, property(`{type: "string", pattern: "\\p{L}"}`)},
		{"client.enum", "numbers", stdio(nov25), limits, property(`{type: "integer", enum: [1, 2]}`)},
		{"client.type-list", "a nullable string", stdio(nov25), limits, property(`{type: ["string", "null"]}`)},
		{"client.required", "a renamed argument", stdio(nov25), limits, firstTool(`.inputSchema.required = ["gone"]`)},
		{"client.schema-size", "a long description", stdio(nov25), limits, property(`{type: "string", description: ("word " * 1000)}`)},
		{"client.message-size", "a large image", stdio(nov25), "tools/content", onTool("test_image_content", `.result.content[0].data = "AAAA" * 2700000`)},
		{"client.slow", "a tool", stdio(nov25).silently(), "tools/allowed", onTool("count", `select($request.params._meta == null)`)},
		{"client.slow", "a prompt", stdio(nov25).silently(), "prompts/get", on("prompts/get", `select($request.params.name != "review")`)},
		{"client.slow", "a resource", stdio(jul26).silently(), "resources/read", on("resources/read", `select($request.params.uri != "fake://notes/b")`)},
	}
}

func featureMutants() []mutant {
	const noContents = `{contents: [], resultType: "complete", ttlMs: 0, cacheScope: "private", _meta: {"io.modelcontextprotocol/serverInfo": {name: "fake", version: "1.0"}}}`
	prompt := func(name, program string) fake.Behaviour {
		return on("prompts/get", `if .error and $request.params.name == "`+name+`" then `+program+` end`)
	}
	return []mutant{
		{"resources.validate-uri", "anything is a file", stdio(nov25), "resources/malformed-uri", lenient("resources/read", `{contents: [{uri: "file:///x", text: ""}]}`)},
		{"meta.trace", "an id of its own", stdio(jul26), "tools/text", results("tools/call", `._meta.traceparent = "trace-1"`)},
		{"errors.custom-range", "a code next to the standard ones", stdio(jul26), "jsonrpc/id-on-error", on(unknown, `.error.code = -32604`)},
		{"resources.uri", "a listed path", stdio(nov25), "resources/list", results("resources/list", `(.resources[] | select(.name == "c")).uri = "/notes/c"`)},
		{"resources.uri", "a space in what is read", stdio(jul26), "resources/read", results("resources/read", `.contents[0].uri = "file:///my notes"`)},
		{"resources.uri", "an embedded path", stdio(nov25), "tools/content", onTool("test_embedded_resource", `.result.content[0].resource.uri = "notes.txt"`)},
		{"resources.uri", "a linked path", stdio(nov25), "tools/content", onTool("test_embedded_resource", `.result.content = [{type: "resource_link", name: "a", uri: "./a"}]`)},
		{"resources.not-found", "empty contents", stdio(jul26), "resources/not-found", lenient("resources/read", noContents)},
		{"resources.not-found", "the retired code", stdio(jul26), "resources/not-found", on("resources/read", `if .error and ($request.params.uri | startswith("file:")) then .error.code = -32002 end`)},
		{"resources.not-found", "an internal error", streamable(jul26), "resources/not-found", on("resources/read", `if .error and ($request.params.uri | startswith("file:")) then .error.code = -32603 end`)},
		{"resources.not-found-legacy", "an internal error", stdio(nov25), "resources/not-found-legacy", throws("resources/read")},
		{"message.result", "contents without a uri", stdio(nov25), "resources/read", results("resources/read", `del(.contents[0].uri)`)},
		{"scenario.expect", "the text fixture is binary", stdio(nov25), "resources/fixtures", results("resources/read", `.contents[0] |= {uri, blob: "AAEC"}`)},
		{"scenario.expect", "the binary fixture is text", stdio(nov25), "resources/fixtures", results("resources/read", `.contents[0] |= {uri, text: "x"}`)},
		{"prompts.errors", "an unknown prompt is empty", stdio(nov25), "prompts/unknown", prompt("mcpconform_no_such_prompt", `{jsonrpc, id, result: {messages: []}}`)},
		{"prompts.errors", "an unknown prompt throws", stdio(jul26), "prompts/unknown", prompt("mcpconform_no_such_prompt", failing(-32603))},
		{"prompts.errors", "an unknown prompt is an unknown method", stdio(nov25), "prompts/unknown", prompt("mcpconform_no_such_prompt", failing(-32601))},
		{"prompts.errors", "a missing argument throws", stdio(nov25), "prompts/missing-argument", prompt("greet", failing(-32603))},
		{"message.result", "a system message", stdio(nov25), "prompts/get", results("prompts/get", `.messages[0].role = "system"`)},
		{"completion.errors", "any prompt will do", stdio(nov25), "completion/unknown-prompt", lenient("completion/complete", `{completion: {values: []}}`)},
		{"completion.declared", "served all the same", stdio(mar25), "completion/undeclared", undeclared("completions")},
		{"message.result", "101 completions", stdio(jul26), "completion/complete", results("completion/complete", `.completion.values = [range(101) | tostring]`)},
	}
}

func taskMutants() []mutant {
	const (
		lifecycle = "tasks/lifecycle"
		aTask     = `{taskId: "t", status: "cancelled", createdAt: "2025-11-25T00:00:00Z", lastUpdatedAt: "2025-11-25T00:00:00Z", ttl: null}`
	)
	// refusal rewrites the error that a method gives for an unknown task, or else for one that has ended.
	refusal := func(method, message, program string) fake.Behaviour {
		return on(method, `if .error.message == "`+message+`" then `+program+` end`)
	}
	const missing, ended, succeeds = "unknown task", "the task has ended", `{jsonrpc, id, result: ` + aTask + `}`
	all := []mutant{
		{"tasks.timestamps", "seconds since 1970", stdio(nov25), lifecycle, results("tasks/get", `.createdAt = "1764028800"`)},
		{"tasks.status-message", "a silent failure", stdio(nov25), lifecycle, results("tasks/get", `if .status == "completed" then .status = "failed" end`)},
		{"tasks.no-related", "named twice", stdio(nov25), lifecycle, results("tasks/get", `._meta["io.modelcontextprotocol/related-task"] = {taskId}`)},
		{"tasks.id-entropy", "a counter", streamable(nov25), "tasks/cancel", fake.All(func(s *fake.Server) { s.Stateless = true },
			results("tools/call", `.task.taskId = "\($request.id)"`))},
		{"tasks.errors", "any cursor will do", stdio(nov25), "tasks/invalid-cursor", lenient("tasks/list", `{tasks: []}`)},
		{"tasks.errors", "a bad cursor throws", stdio(nov25), "tasks/invalid-cursor", throws("tasks/list")},
		{"tasks.errors", "an ended task can be cancelled", stdio(nov25), lifecycle, refusal("tasks/cancel", ended, succeeds)},
		{"tasks.errors", "cancelling an ended task throws", stdio(nov25), lifecycle, refusal("tasks/cancel", ended, failing(-32603))},
		{"tasks.lifecycle", "it starts as completed", stdio(nov25), lifecycle, onTool("report", `if .result.task then .result.task.status = "completed" end`)},
		{"tasks.lifecycle", "another task is described", stdio(nov25), lifecycle, results("tasks/get", `.taskId = "other"`)},
		{"tasks.lifecycle", "working after its result", stdio(nov25), lifecycle, results("tasks/get", `if .status == "completed" then .status = "working" end`)},
		{"tasks.lifecycle", "a constant id", stdio(nov25), "tasks/cancel", onTool("report", `if .result.task then .result.task.taskId = "task-1" end`)},
		{"tasks.lifecycle", "working when cancelled", stdio(nov25), "tasks/cancel", results("tasks/cancel", `.status = "working"`)},
		{"tasks.lifecycle", "it completes after all", stdio(nov25), "tasks/cancel", results("tasks/get", `if .status == "cancelled" then .status = "completed" end`)},
		{"tasks.related", "no _meta", stdio(nov25), lifecycle, results("tasks/result", `del(._meta)`)},
		{"tasks.listed", "always empty", stdio(nov25), lifecycle, results("tasks/list", `{tasks: []}`)},
		{"tasks.required", "a plain call is served", stdio(nov25), "tasks/required", onID("not-a-task", fake.Rewrite(`{jsonrpc, id, result: {content: []}}`))},
		{"tasks.ignored", "the member is refused", stdio(nov25), "tasks/undeclared", fake.All(fake.Without("tasks"), onID("as-task", fake.Rewrite(failing(-32602))))},
		{"message.result", "a task without a ttl", stdio(nov25), lifecycle, results("tasks/get", `del(.ttl)`)},
	}
	for _, method := range []string{"get", "result", "cancel"} {
		all = append(all,
			mutant{"tasks.errors", method + " makes up a task", stdio(nov25), "tasks/unknown", refusal("tasks/"+method, missing, succeeds)},
			mutant{"tasks.errors", method + " throws for an unknown task", stdio(nov25), "tasks/unknown", refusal("tasks/"+method, missing, failing(-32603))},
		)
	}
	return all
}
