package mutants

import (
	"fmt"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

func lifecycleMutants() []mutant {
	const offer = "lifecycle/unknown-version"
	answers := func(version string) fake.Behaviour {
		return results("initialize", `if $request.params.protocolVersion == "1999-01-01" then .protocolVersion = "`+version+`" end`)
	}
	return []mutant{
		{"lifecycle.initialize", "always refused", stdio(""), "lifecycle/initialize", fake.All(fake.Legacy, on("initialize", failing(-32603)))},
		{"lifecycle.version", "the offer is echoed", stdio(nov25), offer, answers("1999-01-01")},
		{"lifecycle.version", "its own release number", stdio(nov25), offer, answers("1.0.0")},
		{"lifecycle.version", "a version without a handshake", streamable(nov25), offer, answers("2026-07-28")},
		{"lifecycle.version-latest", "it falls back to its oldest", stdio(nov25), offer, answers("2024-11-05")},
		{"lifecycle.early-request", "it asks for roots at once", stdio(nov25), "lifecycle/probe-first", on("initialize", `., if $request.params.capabilities.roots and .id == "greeting" then {jsonrpc, id: "early", method: "roots/list"} else empty end`)},
		{"lifecycle.ping", "not implemented", stdio(nov25), "lifecycle/ping", unserved("ping")},
		{"lifecycle.ping", "a pong", stdio(nov24), "lifecycle/ping", results("ping", `{status: "pong"}`)},
		{"lifecycle.probe", "a crash at discovery", stdio(nov25), "lifecycle/probe-first", fake.All(fake.Legacy, fake.On(discover, crash))},
		{"lifecycle.probe", "the handshake must come first", stdio(nov25), "lifecycle/probe-first", onID("greeting", fake.Rewrite(failing(-32600)))},
		{"message.result", "no serverInfo", stdio(nov25), "lifecycle/initialize", results("initialize", `del(.serverInfo)`)},
		{"message.result", "a capability is true", stdio(nov24), "lifecycle/initialize", results("initialize", `.capabilities.logging = true`)},
		{"message.result", "a null result for ping", stdio(nov25), "lifecycle/ping", on("ping", `if .result then .result = null end`)},
		{"capabilities.declared", "tools", stdio(nov25), "capabilities/undeclared", undeclared("tools")},
		{"capabilities.declared", "prompts", stdio(jul26), "capabilities/undeclared", undeclared("prompts")},
		{"capabilities.declared", "resources", stdio(nov24), "capabilities/undeclared", undeclared("resources")},
		{"capabilities.served", "no tools list", stdio(nov25), "tools/list", unserved("tools/list")},
		{"capabilities.served", "no prompts list", streamable(jul26), "prompts/list", unserved("prompts/list")},
		{"capabilities.served", "the resources list wants parameters", stdio(nov25), "resources/list", on("resources/list", failing(-32602))},
		{"capabilities.served", "the tools list wants parameters", stdio(jul26), "tools/list", on("tools/list", failing(-32602))},
		{"capabilities.served", "prompts cannot be got", stdio(nov25), "prompts/(get|unknown|missing-argument)", unserved("prompts/get")},
		{"capabilities.served", "resources cannot be read", stdio(nov25), "resources/(read|not-found-legacy|fixtures)", unserved("resources/read")},
		{"capabilities.served", "no completion", stdio(nov25), "completion/.*", unserved("completion/complete")},
		{"client.set-level", "no log level", stdio(nov25), "logging/.*", unserved("logging/setLevel")},
		{"capabilities.served", "no subscribe", stdio(nov25), "resources/subscribe", unserved("resources/subscribe")},
		{"capabilities.served", "no unsubscribe", stdio(nov24), "resources/subscribe", unserved("resources/unsubscribe")},
		{"capabilities.respected", "an undeclared list change", stdio(mar25), "lifecycle/ping", fake.All(fake.Plain, fake.On("ping", fake.Add(`{jsonrpc: "2.0", method: "`+toolsChange+`"}`)))},
		{"capabilities.negotiated", "an undeclared update", stdio(nov25), "lifecycle/ping", fake.All(undeclared("resources.subscribe"), fake.On("ping", fake.Add(`{jsonrpc: "2.0", method: "notifications/resources/updated", params: {uri: "fake://notes/a"}}`)))},
		{"capabilities.negotiated", "it samples without looking", stdio(jun25), "input/undeclared", fake.Misread(`if .method == "initialize" then .params.capabilities.sampling = {} end`)},
	}
}

func discoveryMutants() []mutant {
	const unsupported = "discovery/unsupported-version"
	refuses := func(condition string) fake.Behaviour {
		return on(discover, `if $request | `+condition+` then `+failing(-32602)+` end`)
	}
	return []mutant{
		{"discover.required", "it throws", stdio(jul26), "discovery/.*|jsonrpc/extra-members|progress/quick-request", fake.All(fake.Modern, on(discover, `if .result then `+failing(-32603)+` end`))},
		{"discover.required", "it lists no version", stdio(jul26), "discovery/discover", results(discover, `.supportedVersions = []`)},
		{"meta.anonymous", "it wants clientInfo", stdio(jul26), "discovery/anonymous-client", refuses(`.params._meta | has("io.modelcontextprotocol/clientInfo") | not`)},
		{"meta.capabilities", "it refuses unknown capabilities", stdio(jul26), "discovery/unknown-capabilities", refuses(clientHas + `.extensions`)},
		{"discover.unsupported-version", "any version is served", stdio(jul26), unsupported, fake.Misread(`if ` + version + ` then ` + version + ` = "2026-07-28" end`)},
		{"discover.unsupported-version", "the old code", stdio(jul26), unsupported, fake.Respell("-32022", "-32602")},
		{"discover.unsupported-version", "status 200", streamable(jul26), unsupported, onCode(-32022, fake.Status(200))},
		{"discover.unsupported-version", "it names no version", stdio(jul26), unsupported, onCode(-32022, fake.Rewrite(`.error.data.supported = []`))},
		{"discover.legacy-client", "no version is named", stdio(jul26), "discovery/legacy-client", fake.All(fake.Modern, on("initialize", failing(-32601)))},
		{"discover.extension-id", "no prefix", stdio(jul26), "discovery/discover", results(discover, `.capabilities.extensions.ui = {}`)},
		{"meta.required", "capabilities have a default", stdio(jul26), "discovery/missing-capabilities", fake.Misread(`if ` + version + ` then ` + clientHas + ` //= {} end`)},
		{"meta.required", "missing capabilities get status 200", streamable(jul26), "discovery/missing-capabilities", onID("no-capabilities", fake.Status(200))},
		{"meta.required", "the version has a default", stdio(jul26), "discovery/missing-version", fake.All(fake.Modern, fake.Misread(`if `+clientHas+` then `+version+` //= "2026-07-28" end`))},
		{"meta.required", "the header stands in for the version", streamable(jul26), "discovery/missing-version", fake.Misread(`if ` + clientHas + ` then ` + version + ` //= "2026-07-28" end`)},
		{"meta.required", "a missing version gets status 200", streamable(jul26), "discovery/missing-version", onID("no-version", fake.Status(200))},
		{"meta.required", "_meta has a default", stdio(jul26), "discovery/missing-version", fake.All(fake.Modern, fake.Misread(`if .id == "no-meta" then `+version+` = "2026-07-28" | `+clientHas+` = {} end`))},
		{"meta.server-info", "left out", stdio(jul26), "discovery/discover", fake.Always(fake.Rewrite(`del(.result._meta)`))},
		{"result.type", "left out", stdio(jul26), "tools/list|input/(prompt|incomplete-retry)", fake.Always(fake.Rewrite(`del(.result.resultType)`))},
		{"result.type", "an invented one", stdio(jul26), "tools/list", results("tools/list", `.resultType = "success"`)},
		{"result.type", "a list asks for input", stdio(jul26), "prompts/list", results("prompts/list", `.resultType = "input_required" | .requestState = "x"`)},
		{"caching.hints", "no ttlMs", stdio(jul26), "discovery/discover", results(discover, `del(.ttlMs)`)},
		{"caching.hints", "a negative ttlMs", stdio(jul26), "resources/read", results("resources/read", `.ttlMs = -1`)},
		{"caching.hints", "an invented scope", stdio(jul26), "tools/list", results("tools/list", `.cacheScope = "session"`)},
		{"caching.page-scope", "later pages are public", stdio(jul26), "tools/cursors", results("tools/list", `if $request.params.cursor then .cacheScope = "public" end`)},
	}
}

func listMutants() (all []mutant) {
	for _, list := range []string{"tools", "prompts", "resources"} {
		method, first := list+"/list", `{name: "echo", inputSchema: {type: "object", properties: {}}}`
		if list != "tools" {
			first = `{name: "greet", uri: "fake://notes/a"}`
		}
		secondPage := func(program string) fake.Behaviour {
			return results(method, `if $request.params.cursor == "from-2" then `+program+` end`)
		}
		all = append(all, []mutant{
			{"pagination.ends", list + ": the cursor is never read", stdio(nov25), method, fake.Misread(fmt.Sprintf(`if .method == %q and .params.cursor == "from-2" then del(.params.cursor) end`, method))},
			{"pagination.ends", list + ": pages overlap", stdio(nov25), list + "/cursors", secondPage(`.` + list + ` += [` + first + `]`)},
			{"pagination.ends", list + ": a cursor is an iterator", stdio(jul26), list + "/cursors", secondPage(`.` + list + `[0] |= (.name += "\($request.id)" | .uri = "fake://\($request.id)")`)},
			{"pagination.invalid-cursor", list + ": it starts over", stdio(nov25), list + "/invalid-cursor", lenient(method, `{`+list+`: []}`)},
			{"pagination.invalid-cursor", list + ": an internal error", stdio(jul26), list + "/invalid-cursor", on(method, `if .error and $request.params.cursor then .error.code = -32603 end`)},
			{"message.result", list + ": a nil slice", stdio(nov25), method, results(method, `.`+list+` = null | del(.nextCursor)`)},
		}...)
	}
	return append(all,
		mutant{"message.result", "a null cursor", stdio(nov25), "tools/list", results("tools/list", `.nextCursor //= null`)},
		mutant{"message.result", "a template has a uri", stdio(nov25), "resources/templates", results("resources/templates/list", `.resourceTemplates[] |= {name, uri: .uriTemplate}`)},
	)
}
