package mutants

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

func stdioMutants() []mutant {
	reframe := func(f func(string) string) fake.Behaviour { return fake.Always(fake.Reframe(f)) }
	return []mutant{
		{"stdio.stdout-clean", "a banner", stdio(nov25), "stdio/stdout", fake.AtStart(func() { fmt.Println("Server running on stdio") })},
		{"stdio.stdout-clean", "a JSON logger", stdio(jul26), "stdio/stdout", fake.On("tools/list", fake.Add(`{level: "error", msg: "slow", id: 3}`))},
		{"stdio.stdout-clean", "an empty line", stdio(nov24), "stdio/stdout", fake.Respell(`\n$`, "\n\n")},
		{"stdio.stdout-clean", "a goodbye", stdio(nov25), "stdio/stdout", fake.AtEnd(func() { fmt.Println("Shutting down") })},
		{"stdio.stdout-clean", "a goodbye without a newline", stdio(nov25), "stdio/stdout", fake.AtEnd(func() { fmt.Print("bye") })},
		{"stdio.stdout-clean", "a log on the line of a reply", stdio(nov25).silently(), "stdio/stdout", fake.On(unknown, fake.Reframe(func(s string) string { return "working..." + s + "\n" }))},
		{"stdio.framing", "indented JSON", stdio(nov25).silently(), "stdio/stdout", fake.On(unknown, fake.Reframe(indented))},
		{"stdio.framing", "length headers", stdio(nov25), "stdio/stdout", reframe(func(s string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s\n", len(s), s) })},
		{"stdio.framing", "no newline", stdio(nov25).silently(), "stdio/stdout", fake.On(unknown, fake.Reframe(strings.TrimSpace))},
		{"stdio.framing", "two messages on a line", stdio(nov25).silently(), "stdio/stdout", fake.On(unknown, fake.Reframe(func(s string) string { return s + s + "\n" }))},
		{"stdio.framing", "a reply cut short", stdio(nov25).silently(), "stdio/stdout", fake.On(unknown, fake.Reframe(func(s string) string { return s[:len(s)-2] + "\n" }))},
		{"stdio.exit", "a timer keeps it alive", stdio(jul26), "stdio/stdout", fake.AtEnd(sleepAMinute)},
		{"client.exit", "a timer keeps it alive", stdio(nov25), "stdio/stdout", fake.AtEnd(sleepAMinute)},
		{"client.orphans", "its helper is left running", stdio(nov25).onLinux(), "stdio/stdout", fake.AtEnd(startSleeper)},
	}
}

func indented(text string) string {
	var out bytes.Buffer
	if err := json.Indent(&out, []byte(text), "", "  "); err != nil {
		panic(err)
	}
	return out.String() + "\n"
}

// startSleeper leaves a child for the runner to find, and to end.
func startSleeper() {
	if err := exec.Command(os.Args[0], os.Args[1], "sleeper").Start(); err != nil {
		panic(err)
	}
}

func jsonrpcMutants() []mutant {
	answersNotices := fake.On("notifications/mcpconform/unknown", fake.Add(`{jsonrpc: "2.0", id: null, error: {code: -32601, message: "no"}}`))
	inBatch := func(id string) fake.Behaviour { return onID(id, fake.Rewrite(failing(-32600))) }
	return []mutant{
		{"jsonrpc.json", "NaN in a body", streamable(nov25), "jsonrpc/unknown-method", fake.On(unknown, fake.Rewrite(`tojson | sub("-32601"; "NaN")`))},
		{"jsonrpc.json", "a status object as an event", sse(nov24), "http/sse-stream", fake.On("ping", fake.Add(`{status: "connected"}`))},
		{"jsonrpc.utf8", "Latin-1 output", stdio(nov25), "tools/list", fake.Respell("Fails", "\xc9choue")},
		{"jsonrpc.version", "no jsonrpc member", stdio(nov25), "jsonrpc/burst|tools/list-changed", fake.Always(fake.Rewrite(`del(.jsonrpc)`))},
		{"jsonrpc.version", "a number", streamable(jul26), "jsonrpc/burst", fake.Always(fake.Rewrite(`.jsonrpc = 2`))},
		{"jsonrpc.envelope", "a null error beside the result", stdio(nov25), "jsonrpc/burst", on("ping", `if .result then .error = null end`)},
		{"jsonrpc.envelope", "a null result beside the error", stdio(jul26), "jsonrpc/unknown-method", on(unknown, `.result = null`)},
		{"jsonrpc.envelope", "an empty result is omitted", stdio(nov25), "lifecycle/ping", on("ping", `del(.result)`)},
		{"jsonrpc.envelope", "a notification without a method", stdio(nov25), "progress/tokens", on(progressed, `del(.method)`)},
		{"jsonrpc.error-object", "a bare string", stdio(nov25), "jsonrpc/(id-on-error|unknown-method)", on(unknown, `.error |= .message`)},
		{"jsonrpc.error-object", "the code as a string", stdio(jul26), "jsonrpc/(id-on-error|unknown-method)", on(unknown, `.error.code |= tostring`)},
		{"jsonrpc.error-object", "no message", stdio(nov24), "jsonrpc/id-on-error", on(unknown, `del(.error.message)`)},
		{"jsonrpc.id-echo", "ids become strings", stdio(nov25), "jsonrpc/id-types", on("ping", `.id |= tostring`)},
		{"jsonrpc.id-echo", "digits become a number", streamable(jul26), "jsonrpc/id-types", on(discover, `if .id == "700" then .id = 700 end`)},
		{"jsonrpc.id-echo", "zero becomes null", stdio(nov25).silently(), "jsonrpc/id-types", on("ping", `if .id == 0 then .id = null end`)},
		{"jsonrpc.id-echo", "a constant id", streamable(nov25), "jsonrpc/id-types", on("ping", `.id = 1`)},
		{"jsonrpc.id-echo", "errors have a null id", stdio(nov25).silently(), "jsonrpc/id-on-error", on(unknown, `.id = null`)},
		{"jsonrpc.decoding", "each read is decoded alone", stdio(nov25).silently(), "jsonrpc/split-input", fake.Respell("€", "\ufffd\ufffd")},
		{"jsonrpc.id-echo", "escapes are not decoded", streamable(nov25), "jsonrpc/spelling", fake.Respell(`spelt/`, `spelt\\/`)},
		{"jsonrpc.id-echo", "a response to nothing", stdio(jul26), "jsonrpc/unknown-method", fake.On(unknown, fake.Add(`{jsonrpc: "2.0", id: "ready", result: {}}`))},
		{"jsonrpc.response", "unknown methods are dropped", stdio(nov25).silently(), "jsonrpc/unknown-method", fake.On(unknown, fake.Drop)},
		{"jsonrpc.response", "zero is taken for no id", stdio(jul26).silently(), "jsonrpc/id-types", fake.Misread(`if .id == 0 then del(.id) end`)},
		{"jsonrpc.response", "one of a burst is lost", stdio(nov25).silently(), "jsonrpc/burst", losesNinthPing},
		{"jsonrpc.response", "one line of each read", stdio(nov25).silently(), "stdio/one-write", onID("second-line", fake.Drop)},
		{"jsonrpc.response", "a parser that knows no escapes", stdio(nov25), "jsonrpc/spelling", onID("spelt/\n", fake.Rewrite(failing(-32700)+` | .id = null`))},
		{"jsonrpc.response", "an error page", streamable(nov25), "jsonrpc/unknown-method", fake.On(unknown, fake.Rewrite(`"Internal Server Error"`), fake.Status(500))},
		{"jsonrpc.response", "a crash at a declined form", stdio(nov25), "input/declined", fake.When(func(r *fake.Reply) bool { return strings.Contains(fmt.Sprint(r.Request.Message["result"]), "decline") }, crash)},
		{"jsonrpc.response", "a stream that cannot be resumed", streamable(nov25), "http/resume", fake.OnTool("test_reconnection", fake.Drop)},
		{"jsonrpc.one-response", "two handlers answer", stdio(nov25), "jsonrpc/burst", on("ping", `., .`)},
		{"jsonrpc.one-response", "an error follows the result", streamable(jul26), "tools/list", on("tools/list", `., `+failing(-32603))},
		{"jsonrpc.one-response", "a late cancellation is answered", stdio(nov25), "cancel/finished", fake.On(cancelled, fake.Add(`select(.params.requestId == "finished") | {jsonrpc, id: "finished", error: {code: -32800, message: "cancelled"}}`))},
		{"jsonrpc.notification-reply", "unknown ones get an error", stdio(nov25), "jsonrpc/notifications", answersNotices},
		{"jsonrpc.notification-reply", "initialized gets a result", stdio(nov24), "lifecycle/initialize|jsonrpc/not-json", fake.On("notifications/initialized", fake.Add(`{jsonrpc, result: {}}`))},
		{"jsonrpc.notification-reply", "an error with status 200", streamable(nov25), "jsonrpc/notifications", fake.All(answersNotices, fake.On("notifications/mcpconform/unknown", fake.Status(200)))},
		{"jsonrpc.notification-reply", "an error on the stream", sse(nov24), "jsonrpc/notifications", answersNotices},
		{"jsonrpc.notification-id", "a null id", stdio(nov25), "progress/tokens", on(progressed, `.id = null`)},
		{"jsonrpc.request-id", "a constant id", stdio(nov25), "input/sampling", on(sampling, `{jsonrpc, id: 1, method: "ping"}, .`)},
		{"jsonrpc.request-id", "a null id", stdio(nov25), "lifecycle/ping", fake.On("ping", fake.Add(`{jsonrpc: "2.0", id: null, method}`))},
		{"jsonrpc.unknown-method", "an internal error", stdio(nov25), "jsonrpc/unknown-method", throws(unknown)},
		{"jsonrpc.unknown-method", "an empty result", stdio(nov24), "jsonrpc/unknown-method", lenient(unknown, `{}`)},
		{"jsonrpc.no-batch", "replies in an array", stdio(jun25), "jsonrpc/burst", on("ping", `[.]`)},
		{"jsonrpc.batch", "refused", streamable(mar25), "jsonrpc/batch", fake.All(inBatch("batch-1"), inBatch("batch-2"))},
		{"jsonrpc.batch", "only the first is read", stdio(mar25), "jsonrpc/batch|stdio/one-write", onID("batch-2", fake.Drop)},
		{"message.error-data", "no requested version", stdio(jul26), "discovery/unsupported-version", on(discover, `del(.error.data.requested)`)},
		{"message.error-data", "no required capabilities", stdio(jul26), "input/missing-capability", onTool("test_missing_capability", `del(.error.data)`)},
		{"errors.reserved", "a retired code", stdio(jul26), "tools/unknown", onTool("mcpconform_no_such_tool", failing(-32002))},
		{"errors.reserved", "a code of its own", stdio(jul26), "tools/unknown", onTool("mcpconform_no_such_tool", failing(-32050))},
		{"errors.legacy-range", "the old server error", stdio(jul26), "tools/unknown", onTool("mcpconform_no_such_tool", failing(-32000))},
		{"meta.key-format", "a space in a result", stdio(jun25), "tools/list", results("tools/list", `._meta["trace id"] = 1`)},
		{"meta.key-format", "an underscore first in a tool", stdio(nov25), "tools/list", firstTool(`._meta._vendor = 1`)},
		{"meta.key-format", "a URL in a notification", stdio(jul26), "progress/tokens", on(progressed, `.params._meta["https://example.org/x"] = 1`)},
		{"meta.unknown-keys", "a closed schema", stdio(nov25), "jsonrpc/extra-members", on("ping", `if $request.params._meta.traceparent then `+failing(-32602)+` end`)},
		{"meta.unknown-keys", "a closed schema for discovery", stdio(jul26), "jsonrpc/extra-members", on(discover, `if $request.params._meta.traceparent then `+failing(-32602)+` end`)},
		{"meta.unknown-keys", "only strings as progress tokens", stdio(nov25), "progress/quick-request", on("ping", `if $request.params._meta.progressToken == 77 then `+failing(-32602)+` end`)},
	}
}

func robustMutants() []mutant {
	const invalid = "jsonrpc/invalid-request"
	unusable := func(holds func(fake.Object) bool, edit fake.Edit) fake.Behaviour {
		return fake.When(func(r *fake.Reply) bool { return r.Status == 400 && holds(r.Request.Message) }, edit)
	}
	noObject := func(m fake.Object) bool { return m == nil }
	objectID := func(m fake.Object) bool { _, is := m["id"].(fake.Object); return is }
	return []mutant{
		{"robust.parse-error", "silence", stdio(nov25), "jsonrpc/not-json", on("", `select(.error.code != -32700)`)},
		{"robust.parse-error", "an internal error", stdio(jul26), "jsonrpc/not-json", fake.Respell("-32700", "-32603")},
		{"robust.invalid-request", "a number is a method", stdio(nov25), invalid, onID("numeric-method", fake.Rewrite(failing(-32601)))},
		{"robust.invalid-request", "an object for an id is ignored", stdio(nov25), invalid, unusable(objectID, fake.Drop)},
		{"robust.invalid-request", "a scalar is ignored", stdio(jul26), invalid, unusable(noObject, fake.Rewrite(`select(.error.code != -32600)`))},
		{"robust.invalid-params", "a call without a name succeeds", stdio(nov25), invalid, onID("nameless-call", fake.Rewrite(`{jsonrpc, id, result: {content: []}}`))},
		{"robust.stray-response", "it is answered", stdio(nov25), invalid, onID("never-asked", fake.Add(failing(-32600)))},
		{"robust.reply-id", "a large id is rounded", stdio(nov25), invalid, fake.Respell("9007199254740993", "9007199254740992")},
		{"robust.reply-id", "a large id is rounded over HTTP", streamable(jul26), invalid, fake.Respell("9007199254740993", "9007199254740992")},
		{"robust.survival", "a crash at text", stdio(nov25), "jsonrpc/not-json", unusable(noObject, crash)},
		{"robust.survival", "a crash at a missing name", stdio(jul26), invalid, onID("nameless-call", crash)},
		{"robust.survival", "a crash at a long line", stdio(nov25), "jsonrpc/large-message", onID("large", crash)},
		{"robust.large-message", "a long line is dropped", stdio(nov25).silently(), "jsonrpc/large-message", onID("large", fake.Drop)},
	}
}

// losesNinthPing leaves the ninth of a row of pings unanswered.
func losesNinthPing(s *fake.Server) {
	row := 0
	fake.When(func(r *fake.Reply) bool {
		row++
		if r.Method != "ping" {
			row = 0
		}
		return row == 9
	}, fake.Drop)(s)
}
