package shape

// results holds each method's ordinary result.
var results = object{
	req("initialize", anyResult.with(
		req("protocolVersion", str),
		req("capabilities", serverCapabilities),
		req("serverInfo", implementation),
		opt("instructions", str),
	)).through(nov25),
	req("server/discover", cacheable.with(
		req("supportedVersions", strs),
		req("capabilities", serverCapabilities),
		opt("instructions", str),
	)).since(jul26),

	req("tools/list", page.with(req("tools", arrayOf(tool)))),
	req("tools/call", anyResult.with(toolOutput...)),

	req("resources/list", page.with(req("resources", arrayOf(resource)))),
	req("resources/templates/list", page.with(req("resourceTemplates", arrayOf(resourceTemplate)))),
	req("resources/read", cacheable.with(req("contents", arrayOf(resourceContents)))),

	req("prompts/list", page.with(req("prompts", arrayOf(prompt)))),
	req("prompts/get", anyResult.with(
		description,
		req("messages", arrayOf(object{req("role", role), req("content", contentBlock)})),
	)),

	req("completion/complete", anyResult.with(req("completion", object{
		req("values", strs.atMost(100)),
		opt("total", number),
		opt("hasMore", boolean),
	}))),

	req("subscriptions/listen", anyResult.with(
		req("_meta", resultMeta.with(req(subscriptionID, identifier))),
	)).since(jul26),

	req("tasks/get", anyResult.with(task...)).only(nov25),
	req("tasks/cancel", anyResult.with(task...)).only(nov25),
	req("tasks/list", page.with(req("tasks", arrayOf(task)))).only(nov25),
}

const subscriptionID = "io.modelcontextprotocol/subscriptionId"

var (
	resultMeta = object{opt("io.modelcontextprotocol/serverInfo", implementation).since(jul26)}
	anyResult  = object{opt("_meta", resultMeta), req("resultType", str).since(jul26)}
	cacheable  = anyResult.with(
		req("ttlMs", milliseconds).since(jul26),
		req("cacheScope", enum{"public", "private"}).since(jul26),
	)
	page = cacheable.with(opt("nextCursor", str))

	implementation = object{
		req("name", str),
		req("version", str),
		title,
		description.since(nov25),
		opt("websiteUrl", str).since(nov25),
		icons,
	}

	listChanged        = opt("listChanged", boolean)
	serverCapabilities = object{
		opt("experimental", mapOf(anyObject)),
		opt("extensions", mapOf(anyObject)).since(jul26),
		opt("logging", anyObject),
		opt("completions", anyObject).since(mar25),
		opt("prompts", object{listChanged}),
		opt("resources", object{listChanged, opt("subscribe", boolean)}),
		opt("tools", object{listChanged}),
		opt("tasks", object{
			opt("list", anyObject),
			opt("cancel", anyObject),
			opt("requests", object{opt("tools", object{opt("call", anyObject)})}),
		}).only(nov25),
	}
)

// Results that stand in for the ordinary one.
var (
	taskStatus = enum{"working", "input_required", "completed", "failed", "cancelled"}
	task       = object{
		req("taskId", str),
		req("status", taskStatus),
		opt("statusMessage", str),
		req("createdAt", str),
		req("lastUpdatedAt", str),
		req("ttl", numberOrNil),
		opt("pollInterval", number),
	}
	createTaskResult = anyResult.with(req("task", task))

	inputRequest = unionBy("method",
		when("sampling/createMessage", object{req("params", samplingParams)}),
		when("elicitation/create", object{req("params", elicitationParams)}),
		when("roots/list", object{opt("params", object{meta})}),
	)
	inputRequired       = anyResult.with(opt("inputRequests", mapOf(inputRequest)), opt("requestState", str))
	inputRequiredResult = either{having("inputRequests", inputRequired), having("requestState", inputRequired)}
)

// errorData holds the codes whose data is prescribed. In other revisions the
// same codes are a server's own, and their data is free.
var errorData = map[int64]field{
	-32042: req("data", object{
		req("elicitations", arrayOf(urlElicitation.with(req("mode", enum{"url"})))),
	}).only(nov25),
	-32022: req("data", object{req("supported", strs), req("requested", str)}).since(jul26),
	-32021: req("data", object{req("requiredCapabilities", object{
		opt("experimental", mapOf(anyObject)),
		opt("extensions", mapOf(anyObject)),
		opt("roots", anyObject),
		opt("sampling", object{opt("context", anyObject), opt("tools", anyObject)}),
		opt("elicitation", object{opt("form", anyObject), opt("url", anyObject)}),
	})}).since(jul26),
}
