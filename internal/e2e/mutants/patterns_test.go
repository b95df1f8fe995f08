package mutants

import (
	"encoding/json"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

func notificationMutants() []mutant {
	const tokens = "progress/tokens"
	cancels := func(id string) fake.Behaviour {
		return fake.On(unknown, fake.Add(`select(.id) | {jsonrpc, method: "`+cancelled+`", params: {requestId: `+id+`}}`))
	}
	crashAt := func(holds func(id any) bool) fake.Behaviour {
		return fake.When(func(r *fake.Reply) bool { return r.Method == cancelled && holds(r.Request.Param("requestId")) }, crash)
	}
	return []mutant{
		{"progress.token", "made a string", stdio(nov25), tokens, on(progressed, `.params.progressToken |= tostring`)},
		{"progress.token", "the request's id stands in", stdio(jul26), "progress/unasked", fake.Misread(`if .params.name == "test_tool_with_progress" then .params._meta.progressToken //= .id end`)},
		{"progress.increases", "it stands still", stdio(nov25), tokens, on(progressed, `.params.progress = 1`)},
		{"progress.increases", "it counts down", streamable(jul26), "tools/allowed", on(progressed, `.params.progress |= 3 - .`)},
		{"progress.stops", "100% after the response", stdio(nov25), tokens, onTool("test_tool_with_progress", `., ($request.params._meta | select(.progressToken) | {jsonrpc: "2.0", method: "`+progressed+`", params: {progressToken, progress: 3}})`)},
		{"message.notification", "progress without a token", stdio(nov25), tokens, on(progressed, `del(.params.progressToken)`)},
		{"message.notification", "progress as a string", stdio(jul26), tokens, on(progressed, `.params.progress |= tostring`)},
		{"message.notification", "a level called warn", stdio(nov25), "logging/(messages|level)", on(logged, `.params.level = "warn"`)},
		{"logging.declared", "logs all the same", stdio(nov25), "logging/messages", undeclared("logging")},
		{"logging.opt-in", "a default level", stdio(jul26), "logging/unasked", fake.Misread(`if .params.name == "test_tool_with_logging" then ` + logLevel + ` //= "info" end`)},
		{"logging.opt-in", "a default level over HTTP", streamable(jul26), "logging/unasked", fake.Misread(`if .params.name == "test_tool_with_logging" then ` + logLevel + ` //= "info" end`)},
		{"logging.level", "setLevel does nothing", stdio(nov25), "logging/level", fake.Misread(`if .params.level == "emergency" then .params.level = "debug" end`)},
		{"logging.level", "any level means all", stdio(jul26), "logging/level", fake.Misread(`if ` + logLevel + ` == "emergency" then ` + logLevel + ` = "debug" end`)},
		{"logging.invalid-level", "setLevel takes anything", stdio(nov25), "logging/invalid-level", lenient("logging/setLevel", `{}`)},
		{"logging.invalid-level", "_meta takes anything", stdio(jul26), "logging/invalid-level", fake.Misread(`if ` + logLevel + ` == "loud" then del(` + logLevel + `) end`)},
		{"cancel.own-requests", "it cancels the client's", stdio(nov25), "jsonrpc/unknown-method", cancels(".id")},
		{"cancel.own-requests", "it cancels what is no subscription", stdio(jul26), "jsonrpc/unknown-method", cancels(".id")},
		{"cancel.race", "a crash at a finished request", stdio(nov25), "cancel/finished", crashAt(func(id any) bool { return id == "finished" })},
		{"cancel.race", "a crash at a quick request", stdio(jul26), "cancel/at-once", crashAt(isNumber)},
		{"cancel.race", "a crash at a running call", stdio(nov25), "cancel/running", crashAt(isNumber)},
		{"cancel.race", "a crash at a subscription", stdio(jul26), "subscriptions/acknowledge", crashAt(isNumber)},
		{"cancel.unknown", "a crash", stdio(nov25), "cancel/unknown", crashAt(func(id any) bool { return id == "never-sent" })},
		{"cancel.stops", "a subscription lives on", stdio(jul26), "subscriptions/cancel", unserved(cancelled)},
	}
}

func isNumber(id any) bool {
	_, is := id.(json.Number)
	return is
}

func subscriptionMutants() []mutant {
	const changed, acknowledge = "tools/list-changed", "subscriptions/acknowledge"
	const change = `{jsonrpc, method: "` + toolsChange + `", params: {_meta: .params._meta}}`
	return []mutant{
		{"lists.changed", "tools change in silence", stdio(nov25).silently(), changed, fake.On(toolsChange, fake.Drop)},
		{"lists.changed", "prompts change in silence", streamable(jul26).silently(), "prompts/list-changed", fake.On("notifications/prompts/list_changed", fake.Drop)},
		{"subscriptions.listen", "not implemented", stdio(jul26), "subscriptions/acknowledge|tools/list-changed", unserved("subscriptions/listen")},
		{"subscriptions.listen", "never acknowledged", stdio(jul26).silently(), acknowledge, fake.On(acked, fake.Drop)},
		{"subscriptions.ack-first", "a change comes first", stdio(jul26), acknowledge, on(acked, `(select(.params.notifications.toolsListChanged) | `+change+`), .`)},
		{"subscriptions.id", "left out", streamable(jul26), changed, on(toolsChange, `del(.params)`)},
		{"subscriptions.id", "made a string", stdio(jul26), "prompts/list-changed|" + acknowledge, on(acked, subscriptionID+` |= tostring`)},
		{"subscriptions.filter", "every change is sent", stdio(jul26), "subscriptions/filter", fake.All(
			fake.Misread(`if .params.notifications then .params.asked = .params.notifications | .params.notifications.toolsListChanged = true end`),
			on(acked, `.params.notifications = $request.params.asked`))},
		{"subscriptions.filter", "more is granted than was asked for", stdio(jul26), "subscriptions/filter", on(acked, `.params.notifications.resourcesListChanged = true`)},
		{"subscriptions.filter", "changes are broadcast", streamable(jul26), changed, fake.OnTool("test_trigger_tool_change", fake.Add(`{jsonrpc, method: "`+toolsChange+`"}`))},
		{"subscriptions.filter", "a change without a subscription", stdio(jul26), "tools/text", fake.OnTool("test_simple_text", fake.Add(`{jsonrpc, method: "`+toolsChange+`"}`))},
	}
}

func inputMutants() []mutant {
	const roundTrip, retry = "input/round-trip", "input/incomplete-retry"
	const urlMode = `{mode: "url", message: "Sign in", url: "https://example.invalid", elicitationId: "e"}`
	asks := func(kind, program string) fake.Behaviour {
		return results("tools/call", `(.inputRequests.`+kind+` | select(.)).params |= (`+program+`)`)
	}
	const toolUse = `{type: "tool_use", id: "u", name: "t", input: {}}`
	urlOnly := func(params string) fake.Behaviour {
		return onTool(asking+"capabilities", `.result |= {_meta, resultType: "input_required", inputRequests: {e: {method: "`+eliciting+`", params: `+params+`}}}`)
	}
	unasked := func(answered, program string) fake.Behaviour {
		return onTool(asking+"elicitation", `if $request.params.inputResponses | .never_asked and (has("elicitation") == `+answered+`) then `+program+` end`)
	}
	return []mutant{
		{"message.request", "sampling without maxTokens", stdio(nov25), "input/sampling", on(sampling, `del(.params.maxTokens)`)},
		{"message.request", "a nested form", stdio(jun25), "input/elicitation", on(eliciting, `.params.requestedSchema.properties.address = {type: "object"}`)},
		{"message.result", "an input request without a message", stdio(jul26), roundTrip, asks("elicitation", `del(.message)`)},
		{"message.result", "a prompt asks for nothing", stdio(jul26), "input/prompt", results("prompts/get", `del(.inputRequests)`)},
		{"input.no-requests", "it still pings", stdio(jul26), "tools/text", fake.OnTool("test_simple_text", fake.Add(`{jsonrpc, id: "p", method: "ping"}`))},
		{"input.declared", "it asks without looking", stdio(jul26), "input/undeclared", fake.Misread(`if .params.name == "` + asking + `capabilities" then ` + clientHas + `.sampling = {} end`)},
		{"elicitation.mode", "a URL in a request", stdio(nov25), "input/elicitation", on(eliciting, `.params = `+urlMode)},
		{"elicitation.mode", "a URL in a result", stdio(jul26), roundTrip, asks("elicitation", urlMode)},
		{"sampling.tools", "tools are offered", stdio(nov25), "input/sampling", on(sampling, `.params.tools = [{name: "t", inputSchema: {type: "object"}}]`)},
		{"sampling.tools", "only a toolChoice", stdio(jul26), roundTrip, asks("sampling", `.toolChoice = {mode: "auto"}`)},
		{"sampling.context", "all servers", stdio(nov25), "input/sampling", on(sampling, `.params.includeContext = "allServers"`)},
		{"input.missing-capability", "it is assumed", stdio(jul26), "input/missing-capability", fake.Misread(`if .params.name == "test_missing_capability" then ` + clientHas + `.sampling = {} end`)},
		{"input.missing-capability", "another code", stdio(jul26), "input/missing-capability", fake.Respell("-32021", "-32602")},
		{"sampling.tool-turns", "a use without its result", stdio(nov25), "input/sampling", on(sampling, `.params.messages += [{role: "assistant", content: `+toolUse+`}]`)},
		{"sampling.tool-turns", "a result beside text", stdio(jul26), roundTrip, asks("sampling", `.messages += [{role: "assistant", content: `+toolUse+`},
			{role: "user", content: [{type: "tool_result", toolUseId: "u", content: []}, {type: "text", text: "and"}]}]`)},
		{"elicitation.mode", "a form for a client of URLs", stdio(jul26), "input/url-only", urlOnly(`{message: "Name?", requestedSchema: {type: "object", properties: {}}}`)},
		{"elicitation.url", "a bare path", stdio(jul26), "input/url-only", urlOnly(`{mode: "url", message: "Sign in", url: "/login"}`)},
		{"input.unique-keys", "one key twice", stdio(jul26), "input/incomplete-retry", fake.Respell(`"inputRequests":\{"elicitation"`, `"inputRequests":{"elicitation":{},"elicitation"`)},
		{"input.bad-answer", "a number will do", stdio(jul26), "input/refused", fake.Misread(`if .id == "malformed-answer" then .params.inputResponses[] = {action: "accept"} end`)},
		{"input.retry", "the roots are never read", stdio(jul26), roundTrip, fake.Misread(`del(.params.inputResponses.roots)`)},
		{"input.retry", "its own state is refused", stdio(jul26), "input/state", fake.Misread(`if .params.requestState == "1" then .params.requestState = "lost" end`)},
		{"input.retry", "a prompt never reads its answers", stdio(jul26), "input/prompt", fake.Misread(`if .method == "prompts/get" then del(.params.inputResponses) end`)},
		{"input.state-integrity", "not verified", stdio(jul26), "input/tampered-state", fake.Misread(`if .params.requestState then .params.requestState |= rtrimstr("-TAMPERED") end`)},
		{"input.ask-again", "a missing answer is an error", stdio(jul26), retry, unasked("false", failing(-32602))},
		{"input.ask-again", "any answer will do", stdio(jul26), retry, unasked("false", `.result |= {_meta, resultType: "complete", content: []}`)},
		{"input.ask-again", "an extra answer starts it over", stdio(jul26), retry, fake.Misread(`if .params.inputResponses.never_asked then del(.params.inputResponses) end`)},
	}
}
