package shape

// notifications holds the params of each notification that a server may send.
// Where a method is opt, its params may be left out.
var notifications = object{
	req("notifications/cancelled", notificationParams.with(
		req("requestId", identifier).through(jun25),
		opt("requestId", identifier).only(nov25),
		req("requestId", identifier).since(jul26),
		opt("reason", str),
	)),
	req("notifications/progress", notificationParams.with(
		req("progressToken", identifier),
		req("progress", number),
		opt("total", number),
		opt("message", str).since(mar25),
	)),
	req("notifications/message", notificationParams.with(
		req("level", enum{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}),
		opt("logger", str),
		req("data", anything),
	)),

	opt("notifications/tools/list_changed", notificationParams),
	opt("notifications/prompts/list_changed", notificationParams),
	opt("notifications/resources/list_changed", notificationParams),
	req("notifications/resources/updated", notificationParams.with(req("uri", str))),

	req("notifications/tasks/status", notificationParams.with(task...)).only(nov25),
	req("notifications/elicitation/complete", object{req("elicitationId", str)}).only(nov25),

	req("notifications/subscriptions/acknowledged", notificationParams.with(req("notifications", object{
		opt("toolsListChanged", boolean),
		opt("promptsListChanged", boolean),
		opt("resourcesListChanged", boolean),
		opt("resourceSubscriptions", strs),
	}))).since(jul26),
}

var notificationParams = object{opt("_meta", object{opt(subscriptionID, identifier).since(jul26)})}
