package mutants

import (
	"fmt"
	"os"
	"sync/atomic"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// statelessMutants let one message change how later ones are served, which 2026-07-28 forbids.
func statelessMutants() []mutant {
	const stateless, remembered = "discovery/stateless", "discovery/nothing-remembered"
	isDiscovery := func(r *fake.Request) bool { return r.Method() == discover }
	isOtherRequest := func(r *fake.Request) bool { return !isDiscovery(r) && r.Message["id"] != nil }
	isBareNotification := func(r *fake.Request) bool { return r.Method() == cancelled && r.Param("_meta") == nil }
	namesLevel := func(r *fake.Request) bool { return r.Param("_meta", "io.modelcontextprotocol/logLevel") != nil }
	hasRoots := func(r *fake.Request) bool {
		return r.Param("_meta", "io.modelcontextprotocol/clientCapabilities", "roots") != nil
	}
	perProcess := func(list string) fake.Behaviour {
		return results(list+"/list", fmt.Sprintf(`.%s[0].name += "%d"`, list, os.Getpid()))
	}
	return []mutant{
		{"discover.optional", "nothing is served before discovery", stdio(jul26), stateless, after(isDiscovery, func(seen bool, r *fake.Reply) {
			if !seen {
				fake.Rewrite(`if ($request | ` + version + `) == "2026-07-28" then ` + failing(-32600) + ` end`)(r)
			}
		})},
		{"meta.notification", "it turns legacy", stdio(jul26), stateless, after(isBareNotification, func(seen bool, r *fake.Reply) {
			if seen && r.Method == discover {
				fake.Rewrite(failing(-32601))(r)
			}
		})},
		{"discover.unsupported-version", "checked only until a request has been served", stdio(jul26), "discovery/unsupported-version", func(s *fake.Server) {
			var served atomic.Bool
			fake.Before(func(r *fake.Request) {
				if meta := jsonval.Map(r.Param("_meta")); served.Load() && meta != nil {
					meta["io.modelcontextprotocol/protocolVersion"] = string(jul26)
				}
				served.CompareAndSwap(false, isOtherRequest(r))
			})(s)
		}},
		{"lists.same-for-all", "tools are named for the process", stdio(jul26), stateless, perProcess("tools")},
		{"lists.same-for-all", "prompts are named for the process", stdio(jul26), stateless, perProcess("prompts")},
		{"logging.opt-in", "the level outlives its request", stdio(jul26), remembered, after(namesLevel, func(seen bool, r *fake.Reply) {
			if seen && r.Method == "tools/call" && !namesLevel(r.Request) {
				fake.Add(`{jsonrpc, method: "` + logged + `", params: {level: "debug", data: "calling"}}`)(r)
			}
		})},
		{"input.declared", "a capability outlives its request", stdio(jul26), remembered, after(hasRoots, func(seen bool, r *fake.Reply) {
			if seen && r.Method == "prompts/get" && !hasRoots(r.Request) {
				fake.Rewrite(`{jsonrpc, id, result: {resultType: "input_required", inputRequests: {where: {method: "roots/list"}}, _meta: {"io.modelcontextprotocol/serverInfo": {name: "fake", version: "1.0"}}}}`)(r)
			}
		})},
	}
}

// after edits each reply, knowing whether a message that matches has come yet.
func after(matches func(*fake.Request) bool, edit func(seen bool, r *fake.Reply)) fake.Behaviour {
	return func(s *fake.Server) {
		var seen atomic.Bool
		fake.Before(func(r *fake.Request) { seen.CompareAndSwap(false, matches(r)) })(s)
		fake.Always(func(r *fake.Reply) { edit(seen.Load(), r) })(s)
	}
}

// everydayMutants fail what an ordinary client does, though a minimal one gets by.
func everydayMutants() []mutant {
	const realClient = "lifecycle/real-client"
	refuses := func(method, condition string) fake.Behaviour {
		return on(method, `if $request | `+condition+` then `+failing(-32602)+` end`)
	}
	throwsAlways := func(method string) fake.Behaviour { return on(method, `if .result then `+failing(-32603)+` end`) }
	return []mutant{
		{"lifecycle.initialize", "elicitation must be empty", stdio(nov25), realClient, refuses("initialize", `.params.capabilities.elicitation.form`)},
		{"lifecycle.initialize", "elicitation must be empty over HTTP", streamable(nov25), realClient, refuses("initialize", `.params.capabilities.elicitation.form`)},
		{"client.counter-offer", "a newer version is refused", stdio(nov25), realClient, refuses("initialize", `.params.protocolVersion > "2026-07-28"`)},
		{"meta.capabilities", "elicitation must be empty", stdio(jul26), "discovery/unknown-capabilities", refuses(discover, clientHas+`.elicitation.form`)},
		{"client.internal-error", "every prompt throws", stdio(nov25), "prompts/get", throwsAlways("prompts/get")},
		{"client.internal-error", "every read throws", stdio(jul26), "resources/read", throwsAlways("resources/read")},
		{"client.internal-error", "completion throws", stdio(nov25), "completion/complete", throwsAlways("completion/complete")},
		{"robust.invalid-request", "a request without jsonrpc is ignored", stdio(nov25), "jsonrpc/invalid-request", onID("unversioned", fake.Drop)},
		{"subscriptions.listen", "refused over HTTP", streamable(jul26), "subscriptions/.*", unserved("subscriptions/listen")},
		{"subscriptions.listen", "refused where only resources can be watched", stdio(jul26), "subscriptions/acknowledge", fake.All(
			func(s *fake.Server) { s.Capabilities = fake.Object{"resources": fake.Object{"subscribe": true}} }, unserved("subscriptions/listen"))},
		{"subscriptions.filter", "another resource is granted", stdio(jul26), "subscriptions/one-resource", on(acked, `.params.notifications.resourceSubscriptions += ["fake://notes/b"]`)},
		{"subscriptions.filter", "list changes come with a resource", streamable(jul26), "subscriptions/one-resource", on(acked, `.params.notifications.toolsListChanged = true`)},
	}
}
