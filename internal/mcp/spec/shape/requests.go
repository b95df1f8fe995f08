package shape

// requests holds the params of each request that a server may send. Where a
// method is opt, its params may be left out. From 2026-07-28 a server sends no
// requests, and asks through an input_required result instead.
var requests = object{
	opt("ping", requestParams).through(nov25),
	opt("roots/list", requestParams).through(nov25),
	req("sampling/createMessage", samplingParams).through(nov25),
	req("elicitation/create", formElicitation).only(jun25),
	req("elicitation/create", elicitationParams).only(nov25),

	req("tasks/get", object{req("taskId", str)}).only(nov25),
	req("tasks/result", object{req("taskId", str)}).only(nov25),
	req("tasks/cancel", object{req("taskId", str)}).only(nov25),
	opt("tasks/list", requestParams.with(opt("cursor", str))).only(nov25),
}

var (
	requestParams = object{opt("_meta", object{opt("progressToken", identifier)}).through(nov25)}
	taskParams    = requestParams.with(opt("task", object{opt("ttl", number)}).only(nov25))
)

// Sampling.
var (
	samplingParams = taskParams.with(
		req("messages", arrayOf(object{
			req("role", role),
			req("content", oneOrMany{item: samplingBlock, manySince: nov25}),
			meta.since(nov25),
		})),
		req("maxTokens", number),
		opt("modelPreferences", object{
			opt("hints", arrayOf(object{opt("name", str)})),
			opt("costPriority", fraction),
			opt("speedPriority", fraction),
			opt("intelligencePriority", fraction),
		}),
		opt("systemPrompt", str),
		opt("includeContext", enum{"none", "thisServer", "allServers"}),
		opt("temperature", number),
		opt("stopSequences", strs),
		opt("metadata", anyObject),
		opt("tools", arrayOf(tool)).since(nov25),
		opt("toolChoice", object{opt("mode", enum{"auto", "required", "none"})}).since(nov25),
	)

	samplingBlock = unionBy("type",
		when("text", textContent),
		when("image", mediaContent),
		when("audio", mediaContent).since(mar25),
		when("tool_use", object{req("id", str), req("name", str), req("input", anyObject), meta}).since(nov25),
		when("tool_result", toolOutput.with(req("toolUseId", str), meta)).since(nov25),
	)
)

// Elicitation.
var (
	elicitationParams = unionBy("mode",
		when("form", formElicitation),
		when("url", urlElicitation),
	).orUntagged(formElicitation)

	urlElicitation = taskParams.with(req("message", str), req("url", str), req("elicitationId", str).only(nov25))

	formElicitation = taskParams.with(
		req("message", str),
		req("requestedSchema", object{
			dialect,
			req("type", enum{"object"}),
			req("properties", mapOf(formField)),
			opt("required", strs),
		}),
	)

	formField = unionBy("type",
		when("string", either{
			having("enum", stringField.with(req("enum", strs), opt("enumNames", strs).only(jun25))),
			having("oneOf", stringField.with(req("oneOf", titledOptions))).since(nov25),
			otherwise(stringField.with(
				opt("minLength", number),
				opt("maxLength", number),
				opt("format", enum{"email", "uri", "date", "date-time"}),
			)),
		}),
		when("number", numberField),
		when("integer", numberField),
		when("boolean", labelled.with(opt("default", boolean))),
		when("array", labelled.with(
			req("items", either{
				having("enum", object{req("type", enum{"string"}), req("enum", strs)}),
				having("anyOf", object{req("anyOf", titledOptions)}),
			}),
			opt("minItems", number),
			opt("maxItems", number),
			opt("default", strs),
		)).since(nov25),
	)

	labelled      = object{title, description}
	stringField   = labelled.with(opt("default", str).since(nov25))
	numberField   = labelled.with(opt("minimum", number), opt("maximum", number), opt("default", number).since(nov25))
	titledOptions = arrayOf(object{req("const", str), req("title", str)})
)
