package mutants

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
)

func httpMutants() []mutant {
	const response, notices = "http/response", "jsonrpc/notifications"
	streaming := func(b fake.Behaviour) fake.Behaviour { return fake.All(fake.Streaming, b) }
	label := func(media string) fake.Behaviour { return fake.On("ping", fake.Header("Content-Type", media)) }
	trustsOrigin := func(when func(*http.Request) bool) fake.Behaviour {
		return rehead(func(req *http.Request) {
			if when(req) {
				req.Header.Del("Origin")
			}
		})
	}
	always := func(*http.Request) bool { return true }
	return []mutant{
		{"http.content-type", "plain text", streamable(nov25), response, label("text/plain")},
		{"http.content-type", "a stream labelled JSON", streamable(nov25), response, streaming(label("application/json"))},
		{"http.content-type", "JSON labelled a stream", streamable(mar25), response, label("text/event-stream")},
		{"http.notification-status", "200", streamable(nov25), notices, onStatus(202, fake.Status(200))},
		{"http.notification-status", "204", streamable(jul26), notices, onStatus(202, fake.Status(204))},
		{"http.notification-status", "a body", streamable(mar25), notices, onStatus(202, fake.Add(`"Accepted"`))},
		{"http.notification-status", "the connection is dropped", streamable(nov25), notices, fake.On("notifications/mcpconform/unknown", func(*fake.Reply) { panic(http.ErrAbortHandler) })},
		{"sse.framing", "no blank line", streamable(jun25), response, streaming(fake.On("ping", fake.Reframe(func(s string) string { return "data: " + s + "\n" })))},
		{"sse.framing", "no blank line on the one stream", sse(nov24).silently(), "http/sse-stream", fake.On("ping", fake.Reframe(func(s string) string { return "data: " + s + "\n" }))},
		{"sse.framing", "an event called response", streamable(jul26), "tools/list", streaming(fake.On("tools/list", fake.Reframe(func(s string) string { return "event: response\ndata: " + s + "\n\n" })))},
		{"sse.content-type", "plain text", sse(nov24), "http/sse-stream", fake.On("GET", fake.Header("Content-Type", "text/plain"))},
		{"http.error-status", "an unknown method gets 200", streamable(jul26), "http/unknown-method", onCode(-32601, fake.Status(200))},
		{"http.error-status", "a missing capability gets 200", streamable(jul26), "input/missing-capability", onCode(-32021, fake.Status(200))},
		{"http.related", "progress goes to the other call", streamable(jul26), "progress/tokens", on(progressed, `if .params.progressToken == 456 then .params.progressToken = "123" | .params.progress += 10 end`)},
		{"http.no-buffering", "left out", streamable(jul26), "subscriptions/acknowledge", fake.Always(fake.Header("X-Accel-Buffering"))},
		{"http.priming", "left out", streamable(nov25), response, streaming(fake.Respell(`^id: \w+\ndata:\n\n`, ""))},
		{"http.event-id", "each stream counts from 1", streamable(nov25), response, streaming(fake.Respell(`^id: \w+\ndata:`, "id: 1\ndata:"))},
		{"http.stream-ends", "left open", streamable(nov25), response, streaming(fake.Intercept(leaveOpen))},
		{"http.get", "404", streamable(nov25), "http/get", fake.On("GET", fake.Status(404))},
		{"http.get", "a web page", streamable(mar25), "http/get", fake.Intercept(homePage)},
		{"http.get-no-response", "responses are broadcast", streamable(nov25), "http/get", fake.On("ping", fake.OnGetStream)},
		{"http.one-stream", "progress is broadcast", streamable(nov25), "http/one-stream", fake.On(progressed, fake.OnGetStream)},
		{"http.replay", "the whole session is replayed", streamable(nov25), "http/resume", onTool("test_reconnection", `{jsonrpc, id: 1, result: {}}, .`)},
		{"http.retry", "left out", streamable(nov25), "http/resume", fake.Respell(`retry: \d+\n`, "")},
		{"http.origin", "not checked", streamable(nov25), "http/origin.*", trustsOrigin(always)},
		{"http.origin", "not checked on the stream", sse(nov24), "http/origin.*", trustsOrigin(always)},
		{"http.origin", "checked only at the start", streamable(nov25), "http/origin.*", trustsOrigin(func(req *http.Request) bool { return req.Header.Get(sessionHeader) != "" })},
		{"http.origin-status", "400", streamable(jul26), "http/origin", onStatus(403, fake.Status(400))},
		{"http.version-header", "never read", streamable(jun25), "http/version-header", rehead(func(req *http.Request) {
			if req.Header.Get(sessionHeader) != "" {
				req.Header.Del(versionHeader)
			}
		})},
	}
}

func leaveOpen(w http.ResponseWriter, req *http.Request, next http.Handler) {
	next.ServeHTTP(w, req)
	if w.Header().Get("Content-Type") == "text/event-stream" && req.Header.Get(versionHeader) != "" {
		<-req.Context().Done()
	}
}

func homePage(w http.ResponseWriter, req *http.Request, next http.Handler) {
	if req.Method == http.MethodGet && req.Header.Get("Last-Event-Id") == "" {
		fmt.Fprint(w, "<html>It works</html>")
		return
	}
	next.ServeHTTP(w, req)
}

func sessionMutants() []mutant {
	const ids = "http/session-id"
	// Beneath the ids that these show, the server keeps no sessions.
	issues := func(id func(n int64) string) fake.Behaviour {
		return func(s *fake.Server) {
			var n atomic.Int64
			s.SessionID = func() string { return id(n.Add(1)) }
		}
	}
	// refusal changes the status with which a POST is refused, by the form of its session id.
	refusal := func(from, to, idLength int) fake.Behaviour {
		return fake.When(func(r *fake.Reply) bool {
			return r.Method == http.MethodPost && r.Status == from && len(r.Request.HTTP.Header.Get(sessionHeader)) == idLength
		}, fake.Status(to))
	}
	const issued, invented = 26, 36
	return []mutant{
		{"http.session-id", "a space", streamable(nov25), ids, issues(func(n int64) string { return fmt.Sprintf("session %020d", n) })},
		{"http.session-secure", "a constant", streamable(nov25).inTurn(), ids, issues(func(int64) string { return "the-one-and-only-session" })},
		{"http.session-secure", "a counter", streamable(mar25), ids, issues(func(n int64) string { return fmt.Sprint(n) })},
		{"http.session-missing", "500", streamable(nov25), "http/session-missing", refusal(400, 500, 0)},
		{"http.session-ended", "400", streamable(nov25), "http/session-ended", refusal(404, 400, issued)},
		{"http.session-ended", "DELETE does nothing", streamable(mar25), "http/session-ended", fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
			if req.Method != http.MethodDelete {
				next.ServeHTTP(w, req)
			}
		})},
		{"robust.unknown-session", "served", streamable(nov25), "http/session-invented", refusal(404, 200, invented)},
	}
}

func routingMutants() []mutant {
	const rule, legacy = "http.routing-headers", "http/legacy-traffic"
	// excuses replaces one wrong value of a header with what the body says.
	excuses := func(header, wrong string, path ...string) fake.Behaviour {
		return fake.Before(func(r *fake.Request) {
			if right := jsonval.String(r.Message, path...); r.HTTP.Header.Get(header) == wrong && right != "" {
				r.HTTP.Header.Set(header, right)
			}
		})
	}
	inMeta := []string{"params", "_meta", "io.modelcontextprotocol/protocolVersion"}
	modern := func(b fake.Behaviour) fake.Behaviour { return fake.All(fake.Modern, b) }
	// encoded hides a header in base64 from the server's decoder.
	encoded := func(header string) fake.Behaviour {
		return rehead(func(req *http.Request) { req.Header.Set(header, strings.Replace(req.Header.Get(header), "=?", "?", 1)) })
	}
	return []mutant{
		{rule, "another method", streamable(jul26), "http/method-header", excuses("Mcp-Method", "tools/list", "method")},
		{rule, "no method", streamable(jul26), "http/method-header", excuses("Mcp-Method", "", "method")},
		{rule, "the method in any case", streamable(jul26), "http/method-header", excuses("Mcp-Method", "SERVER/DISCOVER", "method")},
		{rule, "another name", streamable(jul26), "http/name-header", excuses("Mcp-Name", "mcpconform_another_name", "params", "name")},
		{rule, "no name", streamable(jul26), "http/name-header", excuses("Mcp-Name", "", "params", "name")},
		{"http.header-encoding", "the name is not decoded", streamable(jul26), "http/name-header", encoded("Mcp-Name")},
		{rule, "another argument", streamable(jul26), "http/argument-header", excuses("Mcp-Param-Region", "south", "params", "arguments", "region")},
		{rule, "no argument", streamable(jul26), "http/argument-header", excuses("Mcp-Param-Region", "", "params", "arguments", "region")},
		{"http.header-encoding", "the argument is not decoded", streamable(jul26), "http/argument-header", encoded("Mcp-Param-Region")},
		{rule, "a header is due without its argument", streamable(jul26), "http/argument-header", fake.Misread(`if .id == "mirrored" then .params.arguments.region //= "north" end`)},
		{rule, "the prefix alone marks base64", streamable(jul26), "http/argument-header", rehead(func(req *http.Request) {
			if req.Header.Get("Mcp-Param-Region") == "=?base64?bm9ydGg=" {
				req.Header.Set("Mcp-Param-Region", "north")
			}
		})},
		{rule, "an argument need not be encoded", streamable(jul26), "http/argument-header", rehead(func(req *http.Request) {
			if req.Header.Get("Mcp-Param-Region") == "Zürich" {
				req.Header.Set("Mcp-Param-Region", "=?base64?WsO8cmljaA==?=")
			}
		})},
		{rule, "another version", streamable(jul26), "http/version-mismatch", excuses(versionHeader, "2999-01-01", inMeta...)},
		{rule, "no version", streamable(jul26), "http/version-missing", modern(excuses(versionHeader, "", inMeta...))},
		{"http.legacy-traffic", "GET gets 404", streamable(jul26), legacy, modern(fake.On("GET", fake.Status(404)))},
		{"http.legacy-traffic", "DELETE gets 200", streamable(jul26), legacy, modern(fake.On("DELETE", fake.Status(200)))},
		{"http.legacy-traffic", "the session id is echoed", streamable(jul26), legacy, modern(onID("left-over", fake.Header(sessionHeader, "left-over")))},
	}
}
