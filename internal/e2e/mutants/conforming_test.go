package mutants

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// conforming is a server that must pass the whole suite.
type conforming struct {
	name      string
	settings  []setting
	behaviour fake.Behaviour
}

func over(settings ...setting) []setting { return settings }

// usualServers are the fake server without a quirk. Some scenarios apply only to a
// server that lacks something, so no one of them can meet all.
func usualServers() []conforming {
	return []conforming{
		{"complete", over(stdio(every), streamable(every), sse(every)), fake.All()},
		{"behind a token", over(streamable("").withToken().inQuickRun(), streamable(jun25).withToken(), sse(nov25).withToken()), fake.Bearer(token)},
		{"behind OAuth", over(streamable("").withUsers()), issuing(0, cors())},
		{"behind OAuth with short tokens", over(streamable(nov25).asClient()), issuing(3 * time.Second)},
		{"with the tasks extension", over(stdio(jul26).inQuickRun(), streamable(jul26).withUsers()), fake.All(fake.Tasks, issuing(0))},
		{"modern only", over(stdio(""), streamable("")), fake.Modern},
		{"without extras", over(stdio(nov25)), fake.Without("tasks", "completions", "resources")},
	}
}

func unusualServers() []conforming {
	const primed = `^id: \w+\ndata:\n\n`
	streaming := func(b ...fake.Behaviour) fake.Behaviour { return fake.All(fake.Streaming, fake.All(b...)) }
	isResponse := func(r *fake.Reply) bool {
		return r.Status == http.StatusOK && len(r.Frames) > 0 && jsonval.Has(r.Frames[0].Value, "result")
	}
	notPing := func(r *fake.Reply) bool { return isResponse(r) && r.Method != "ping" }
	return []conforming{
		{"tasks that lag, limit their polls and are forgotten once read", over(stdio(jul26)), fake.All(fake.Tasks, lagging(), throttled(), forgetful())},
		{"the tasks extension, but never a task", over(stdio(jul26)), fake.All(fake.Tasks, func(s *fake.Server) { s.Tools = fake.New().Tools })},
		{"heavy stderr and a slow start", over(stdio(nov25)), fake.All(
			fake.AtStart(func() { time.Sleep(100 * time.Millisecond) }),
			fake.Always(func(*fake.Reply) { fmt.Fprint(os.Stderr, strings.Repeat("ERROR: all is well\n", 500)) }))},
		{"CRLF and spaces on stdout", over(stdio(nov24)), fake.Respell(`^(.*)\n$`, " $1 \r\n")},
		{"SSE comments, CRLF and data on several lines", over(streamable(""), sse(nov24).inQuickRun()), streaming(
			fake.Respell(`^data: \{`, ": keep-alive\n\nevent: message\ndata:{\ndata: "), fake.Respell(`\n`, "\r\n"))},
		{"a byte order mark, CR and a retry before priming", over(streamable(nov25)), streaming(
			fake.Respell(primed, "\ufeffretry: 500\n\n${0}event: heartbeat\ndata: 1\n\n"), fake.Respell(`\n`, "\r"))},
		{"messages split inside a character", over(stdio(nov25), sse(nov24)), fake.All(func(s *fake.Server) { s.Name = "€" }, fake.Always(splitAtEuro))},
		{"405 for GET and DELETE", over(streamable(nov25)), fake.Intercept(onlyPost)},
		{"no sessions", over(streamable(nov25), streamable(mar25)), func(s *fake.Server) { s.Stateless = true }},
		{"streams are closed early and resumed", over(streamable(nov25).inQuickRun()), func(s *fake.Server) {
			s.Resumes = func(r *fake.Request) bool {
				return r.Param("name") != "test_sampling" && r.Param("name") != "test_elicitation"
			}
		}},
		{"a charset", over(streamable("")), fake.When(
			func(r *fake.Reply) bool { return strings.HasSuffix(r.Method, "/list") }, fake.Header("Content-Type", "Application/JSON; charset=utf-8"))},
		{"large requests are refused", over(streamable(nov25), sse(nov24)), fake.When(func(r *fake.Reply) bool { return r.Request.HTTP.ContentLength > 64<<10 }, fake.Drop, fake.Status(413))},
		{"large requests are cut off unread", over(streamable(nov25)), fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
			if req.ContentLength > 64<<10 {
				panic(http.ErrAbortHandler)
			}
			next.ServeHTTP(w, req)
		})},
		{"unknown notifications are refused", over(streamable("")), fake.On("notifications/mcpconform/unknown",
			fake.Add(`{jsonrpc, error: {code: -32601, message: "no"}}`), fake.Status(400))},
		{"extra members", over(stdio("")), fake.When(notPing, fake.Rewrite(
			`.result |= (.vendor = null | ._meta["org.example/trace"] = 1 | (.tools[]?, .prompts[]?, .resources[]?, .content[]?, .capabilities // empty).vendor = {})`))},
		{"replies out of order", over(stdio(""), sse(nov25)), fake.All(func(s *fake.Server) { s.Concurrent = true }, fake.When(hasOddID, fake.Delay(3*time.Millisecond)))},
		{"notifications between replies", over(stdio(nov25).inQuickRun(), streamable(jun25), sse(nov24)), fake.When(isResponse, fake.Add(
			`select(.id | tostring | startswith("batch") | not) | {jsonrpc, method: "`+toolsChange+`"}, {jsonrpc, method: "`+logged+`", params: {level: "emergency", data: null}}, {jsonrpc, method: "notifications/vendor/tick"}`))},
		{"pings with the ids that the client uses", over(stdio(nov25), streamable(nov25)), pings(isResponse)},
		{"empty lists", over(stdio("")), emptyLists},
		{"no capabilities at all", over(stdio(""), streamable("")), func(s *fake.Server) { s.Capabilities = fake.Object{} }},
		{"an empty cursor, and an empty last page", over(stdio(jul26)), fake.All(
			fake.Misread(`if .params.cursor == "" then .params.cursor = "from-2" elif .params.cursor == "last" then .params |= (del(.cursor) | .last = true) end`),
			fake.Respell(`"from-2"`, `""`), results("prompts/list", `if $request.params.last then .prompts = [] | del(.nextCursor) else .nextCursor //= "last" end`))},
		{"only an older version", over(stdio(""), streamable("")), fake.Speaks("2025-03-26")},
		{"an unknown version is refused, and discovery ignored", over(stdio("")), fake.All(fake.Legacy, fake.On(discover, fake.Drop),
			on("initialize", `if $request.params.protocolVersion == "1999-01-01" then `+failing(-32602)+` end`))},
		{"no id in a parse error, and no progress", over(stdio("")), fake.All(fake.Respell(`"id":null,`, ""), fake.On(progressed, fake.Drop))},
		{"replies after a cancellation", over(stdio(nov25), streamable(nov25)), unserved(cancelled)},
		{"bad arguments get a protocol error, and failures no structure", over(stdio(jun25)), onTool("count", `if .result.isError then `+failing(-32602)+` end`)},
		{"progress in one write with the response", over(stdio("")), fake.All(fake.On(progressed, fake.Drop), fake.OnTool("test_tool_with_progress", fake.Rewrite(
			`[($request.params._meta | select(.progressToken) | {jsonrpc: "2.0", method: "`+progressed+`", params: {progressToken, progress: 0.5}}), . | tojson] | join("\n")`)))},
		{"subscriptions grant nothing and end at once", over(stdio(jul26), streamable(jul26)), fake.All(
			fake.Misread(`if .params.notifications then .params.notifications = {} end`),
			on(acked, `., {jsonrpc, id: $request.id, result: {resultType: "complete", _meta: (.params._meta + {"io.modelcontextprotocol/serverInfo": {name: "fake", version: "1.0"}})}}`))},
		{"a change right after the acknowledgement", over(stdio(jul26)), on(acked,
			`., (select(.params.notifications.toolsListChanged) | {jsonrpc, method: "`+toolsChange+`", params: {_meta: .params._meta}})`)},
		{"tasks are listed oldest first, and forgotten once read", over(stdio(nov25)), fake.All(
			results("tasks/list", `{tasks: [], nextCursor: "more"}`), on("tasks/get", `if .result.status | . == "completed" or . == "cancelled" then `+failing(-32602)+` end`))},
		{"a round with only a state before each resource and prompt", over(stdio(jul26)), fake.All(
			on("resources/read", roundFirst), on("prompts/get", `if $request.params.name | startswith("`+asking+`") then . else `+roundFirst+` end`))},
		{"files are read only for a client with roots", over(stdio(jul26)), on("resources/read", rootsFirst)},
		{"a gateway checks the headers", over(streamable(jul26)), gateway},
		{"CORS is on", over(streamable("")), cors()},
		{"it asks for a token only at a call", over(streamable("").withToken()), locked(asksOnlyAt("tools/call"))},
		{"its resource is spelt in another way", over(streamable(nov25).withToken()), locked(on("metadata", `.resource |= ascii_upcase + "/mcp/"`))},
		{"an issuer only for machines", over(streamable(nov25).withToken()), locked(on("issuer", `{issuer, token_endpoint, response_types_supported: [], grant_types_supported: ["client_credentials"]}`))},
		{"an API key beside an authorization server", over(streamable(nov25).withToken()), apiKeyBesideOAuth},
		{"a gateway wants a tenant", over(streamable(nov25).asClient().asTenant()), issuing(0, tenantGateway("well-known"))},
		{"an API key beside another server's metadata", over(streamable(nov25).withToken()),
			locked(onStatus(401, fake.Header("Www-Authenticate", "ApiKey")), onlyRootMetadata(`.resource += "/other"`))},
		{"an API key, and JSON at every address", over(streamable(nov25).withToken()),
			locked(onStatus(401, fake.Header("Www-Authenticate", "Bearer")), on("metadata", `{status: "ok"}`))},
		{"an API key of its own", over(streamable(nov25).withToken()), fake.All(fake.Bearer(token),
			onStatus(401, fake.Header("Www-Authenticate", "Bearer")), fake.On("metadata", fake.Drop, fake.Status(404)))},
	}
}

const (
	roundFirst = `if $request.params.requestState then . else {jsonrpc, id, result: {resultType: "input_required", requestState: "again",
		_meta: {"io.modelcontextprotocol/serverInfo": {name: "fake", version: "1.0"}}}} end`
	rootsFirst = `if ($request.params.uri | startswith("file:")) and ($request | ` + clientHas + `.roots) == null
		then {jsonrpc, id, error: {code: -32021, message: "no", data: {requiredCapabilities: {roots: {}}}}} end`
)

func emptyLists(s *fake.Server) {
	s.Tools = nil
	s.Prompts = nil
	s.Resources = nil
	s.Templates = nil
}

func splitAtEuro(r *fake.Reply) {
	if len(r.Frames) != 1 {
		return
	}
	text := r.Frames[0].String() + "\n"
	if r.Request.HTTP != nil {
		text = "data: " + text + "\n"
	}
	if i := strings.Index(text, "€"); i >= 0 && (r.Request.HTTP == nil || r.Request.HTTP.URL.Path == "/sse") {
		r.Frames = []fake.Frame{{Text: text[:i+1], Unframed: true}, {Text: text[i+1:], Unframed: true, Pause: 2 * time.Millisecond}}
	}
}

func onlyPost(w http.ResponseWriter, req *http.Request, next http.Handler) {
	if req.Method != http.MethodPost && req.Header.Get("Last-Event-Id") == "" {
		// The TypeScript SDK refuses with this body, which must not pass for the reply to a request.
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusMethodNotAllowed)
		_, _ = w.Write([]byte(`{"jsonrpc":"2.0","error":{"code":-32000,"message":"Method not allowed."},"id":null}`))
		return
	}
	next.ServeHTTP(w, req)
}

func hasOddID(r *fake.Reply) bool {
	id, _ := jsonval.Int(r.Request.Message, "id")
	return id%2 == 1
}

func pings(before func(*fake.Reply) bool) fake.Behaviour {
	var n atomic.Int64
	return fake.When(before, func(r *fake.Reply) {
		ping := fake.Object{"jsonrpc": "2.0", "id": int(n.Add(1)), "method": "ping"}
		r.Frames = append([]fake.Frame{{Value: ping}}, r.Frames...)
	})
}

// trial is a conforming server in one of its settings.
type trial struct {
	conforming
	setting setting
}

func trials(servers []conforming) (all []trial) {
	for _, server := range servers {
		for _, s := range server.settings {
			all = append(all, trial{server, s})
		}
	}
	return all
}

func (tr trial) title() string { return tr.name + "/" + tr.setting.String() }

func (tr trial) passes(t *testing.T) *mcpconform.Report {
	t.Helper()
	tr.setting.skipUnlessChosen(t)
	cfg := tr.setting.config(t, tr.name, tr.behaviour)
	cfg.Strict = true
	rep := run(t, cfg)
	if rep.ExitCode() != 0 {
		t.Errorf("a conforming server is blamed:%s", describe(rep, false))
	}
	return rep
}

func TestUnusualServersPass(t *testing.T) {
	t.Parallel()
	each(t, trials(unusualServers()), trial.title, func(t *testing.T, tr trial) { tr.passes(t) })
}

// A scenario that always skips, or always fails, proves nothing.
func TestEveryScenarioPassesOnTheCleanFake(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	all := trials(usualServers())
	tried := 0
	passed := map[string]bool{loopbackScenario: true}
	each(t, all, trial.title, func(t *testing.T, tr trial) {
		rep := tr.passes(t)
		mu.Lock()
		defer mu.Unlock()
		tried++
		for _, r := range rep.Results {
			passed[r.Scenario] = passed[r.Scenario] || r.Outcome == mcpconform.Pass
		}
	})
	if tried < len(all) {
		return // a quick run, or -run, left out the servers that some scenarios need
	}
	for _, s := range scenarios(t) {
		if !passed[s.Name] {
			t.Errorf("%s never passes", s.Name)
		}
	}
}
