package mutants

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

const templates = "resources/templates/list"

// replyMutants have faults that any reply may show, and that take no special request.
func replyMutants() []mutant {
	const invalid = "jsonrpc/not-json"
	aLog := func(data string) fake.Edit {
		return fake.Add(`{jsonrpc: "2.0", method: "` + logged + `", params: {level: "error", data: ` + data + `}}`)
	}
	text := func(program string) fake.Behaviour { return onTool("test_simple_text", `.result |= (`+program+`)`) }
	extended := results(discover, `.capabilities.extensions["com.example/other"] = {}`)
	return []mutant{
		{"result.type", "an empty one", stdio(jul26), "tools/list", results("tools/list", `.resultType = ""`)},
		{"result.type", "an invented one beside an extension", stdio(jul26), "tools/list", fake.All(extended, results("tools/list", `.resultType = "success"`))},
		{"result.type", "a task that neither side has declared", stdio(jul26), "tools/allowed", onTool("count", `.result |= {_meta, resultType: "task", taskId: "t"}`)},
		{"message.result", "null for templates", stdio(nov25), "resources/templates", results(templates, `.resourceTemplates = null`)},
		{"message.result", "a task gives a string as content", stdio(nov25), "tasks/lifecycle", results("tasks/result", `.content = "done"`)},
		{"message.result", "no protocolVersion", stdio(""), "lifecycle/initialize", results("initialize", `del(.protocolVersion)`)},
		{"tools.structured-output", "a task gives only text", stdio(nov25), "tasks/lifecycle", results("tools/list", `(.tools[] | select(.name == "report")).outputSchema = {type: "object"}`)},
		{"client.templates", "not served", stdio(nov25), "resources/templates", unserved(templates)},
		{"client.surrogate", "an emoji cut in two", stdio(nov25), "tools/list", fake.Respell("Fails", `\ud83d`)},
		{"resources.template", "an open brace", stdio(nov25), "resources/templates", results(templates, `.resourceTemplates[0].uriTemplate = "fake://{name"`)},
		{"content.last-modified", "in words", stdio(nov25), "resources/list", results("resources/list", `(.resources[] | select(.name == "a")).annotations.lastModified = "today"`)},
		{"message.uri", "an icon is a file name", stdio(nov25), "tools/list", firstTool(`.icons = [{src: "icon.png"}]`)},
		{"message.uri", "a website without a scheme", stdio(nov25), "lifecycle/initialize", results("initialize", `.serverInfo.websiteUrl = "example.org"`)},
		{"meta.key-format", "a space in a block", stdio(nov25), "tools/text", text(`.content[0]._meta["a b"] = 1`)},
		{"meta.key-format", "a space in what is read", stdio(jul26), "resources/read", results("resources/read", `.contents[0]._meta["a b"] = 1`)},
		{"http.error-status", "an unknown method gets a stream", streamable(jul26), "http/unknown-method", fake.All(fake.Streaming, onCode(-32601, fake.Status(200)))},
		{"sse.endpoint", "it leads nowhere", sse(""), "http/sse-stream", fake.Intercept(noPost)},
		{"logging.sensitive", "the token is logged", streamable(nov25).withToken(), "lifecycle/ping", fake.All(fake.Bearer(token), fake.On("ping", aLog(`"called with `+token+`"`)))},
		{"robust.provoked", "an undeclared log after text", stdio(nov25), invalid, fake.All(fake.Without("logging"), onCode(-32700, aLog(`"bad frame"`)))},
		{"jsonrpc.id-echo", "every error loses its id", stdio(nov25).silently(), "tools/unknown|logging/invalid-level", fake.Always(fake.Rewrite(`if .error then .id = null end`))},
	}
}

func noPost(w http.ResponseWriter, req *http.Request, next http.Handler) {
	if req.Method == http.MethodPost {
		http.NotFound(w, req)
		return
	}
	next.ServeHTTP(w, req)
}

func TestAListThatFailsIsNotTakenForEmpty(t *testing.T) {
	t.Parallel()
	for _, scenarios := range []string{"tools/(list|allowed)$", "lifecycle/ping|tools/allowed"} {
		cfg := streamable(nov25).config(t, "", on("tools/list", failing(-32603)))
		cfg.Run = scenarios
		rep := run(t, cfg)
		said := describe(rep, true) + strings.Join(rep.Notes, "\n")
		if rep.ExitCode() != 2 || strings.Contains(said, "lists no") || strings.Contains(said, "readOnlyHint") {
			t.Errorf("%s: the status is %d; want 2, and no claim about the tools:%s", scenarios, rep.ExitCode(), said)
		}
	}
}

func TestALoggedSecretIsNotShown(t *testing.T) {
	t.Parallel()
	all := replyMutants()
	rep := all[slices.IndexFunc(all, func(m mutant) bool { return m.rule == "logging.sensitive" })].try(t)
	shown, err := json.Marshal(rep)
	if err != nil {
		t.Fatal(err)
	}
	if rep.ExitCode() != 1 || strings.Contains(string(shown), token) {
		t.Errorf("want status 1 and no token in %s", shown)
	}
}
