package mutants

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// resultDefinitions names the official schema's definition of each method's result.
var resultDefinitions = map[string]string{
	"initialize": "InitializeResult", discover: "DiscoverResult", "completion/complete": "CompleteResult",
	"tools/list": "ListToolsResult", "tools/call": "CallToolResult",
	"prompts/list": "ListPromptsResult", "prompts/get": "GetPromptResult",
	"resources/list": "ListResourcesResult", templates: "ListResourceTemplatesResult", "resources/read": "ReadResourceResult",
	"tasks/get": "GetTaskResult", "tasks/list": "ListTasksResult", "tasks/cancel": "CancelTaskResult", "tasks/result": "CallToolResult",
}

// askingScenarios draw, between them, a result of every kind.
var askingScenarios = []string{
	"tools/list", "tools/text", "tools/content", "tools/audio", "tools/failure", "tools/allowed", "prompts/list", "prompts/get",
	"resources/list", "resources/templates", "resources/read", "resources/fixtures", "completion/complete",
	"tasks/lifecycle", "tasks/cancel", "input/round-trip", "input/state",
}

// ornate is a conforming server of one revision that also sends most optional members.
func ornate(rev spec.Revision) fake.Behaviour {
	const (
		labels = `{title: "T", description: "D", icons: [{src: "data:image/png;base64,AAEC", mimeType: "image/png", sizes: ["any"], theme: "dark"}]}`
		notes  = `{annotations: {audience: ["user"], priority: 1, lastModified: "2025-11-25T00:00:00Z"}, _meta: {}}`
		hints  = `{title: "T", destructiveHint: false, idempotentHint: true, openWorldHint: false}`
	)
	return fake.All(fake.Speaks(string(rev)), func(s *fake.Server) { s.PageSize = max(len(s.Tools)-1, 1) },
		results("initialize", `.instructions = "I" | .serverInfo += `+labels+` + {websiteUrl: "https://example.org"}`),
		results(discover, `.instructions = "I"`),
		results("tools/list", `(.tools[] | select(.name == "count")) |= (. + `+labels+` | .annotations += `+hints+`)`),
		results("prompts/list", `.prompts[0] += `+labels),
		results("resources/list", `.resources[0] += `+labels+` + `+notes+` + {size: 1}`),
		results(templates, `.resourceTemplates[0] += `+labels+` + `+notes),
		onTool("test_simple_text", `if .result then .result.content[0] += `+notes+` end`))
}

// answer is a result that the server gave, and what it was asked.
type answer struct {
	question   string
	definition string
	method     string
	result     fake.Object
}

// answerIn returns the result in a reply, if the official schema defines it.
func answerIn(r *fake.Reply) (answer, bool) {
	if len(r.Frames) != 1 {
		return answer{}, false
	}
	a := answer{method: r.Method, definition: resultDefinitions[r.Method], result: jsonval.Map(r.Frames[0].Value, "result")}
	switch {
	case a.result["resultType"] == "input_required":
		a.definition = "InputRequiredResult"
	case a.result["task"] != nil:
		a.definition = "CreateTaskResult"
	}
	a.question = fmt.Sprint(r.Method, a.definition, r.Request.Param("name"), r.Request.Param("uri"), r.Request.Param("cursor"))
	return a, a.result != nil && a.definition != ""
}

// damage is one change to one member of one result.
type damage struct {
	rev      spec.Revision
	scenario string
	answer   answer
	pointer  string
	how      string // "drop", "null" or "retype"
}

var itemIndex = regexp.MustCompile(`/\d+`)

// name is the same for the same member of like items.
func (d damage) name() string {
	owner := jsonval.At(d.answer.result, d.pointer[:strings.LastIndex(d.pointer, "/")])
	return fmt.Sprintf("%s %s %s %s %s%s", d.rev, d.how, d.answer.method, d.answer.definition, jsonval.String(owner, "type"), itemIndex.ReplaceAllString(d.pointer, "/N"))
}

// applyTo returns a damaged copy of a result.
func (d damage) applyTo(result fake.Object) any {
	damaged := jsonval.Canonical(result)
	steps := jsonval.Steps(d.pointer)
	key := steps[len(steps)-1]
	owner := jsonval.Map(jsonval.At(damaged, d.pointer[:strings.LastIndex(d.pointer, "/")]))
	_, isString := owner[key].(string)
	switch {
	case !jsonval.Has(owner, key):
	case d.how == "drop":
		delete(owner, key)
	case d.how == "null":
		owner[key] = nil
	case isString:
		owner[key] = true
	default:
		owner[key] = "text"
	}
	return damaged
}

// memberPointers returns a JSON Pointer to each member of each object in v.
func memberPointers(prefix string, v any) (pointers []string) {
	for i, item := range jsonval.Array(v) {
		pointers = append(pointers, memberPointers(fmt.Sprintf("%s/%d", prefix, i), item)...)
	}
	for _, key := range slices.Sorted(maps.Keys(jsonval.Map(v))) {
		pointer := prefix + "/" + strings.ReplaceAll(key, "/", "~1")
		pointers = append(pointers, pointer)
		pointers = append(pointers, memberPointers(pointer, jsonval.Get(v, key))...)
	}
	return pointers
}

// recordAnswers runs a scenario on the conforming server, and returns the results that it gave.
func recordAnswers(t *testing.T, rev spec.Revision, scenario string) []answer {
	t.Helper()
	var mu sync.Mutex
	var answers []answer
	record := fake.Always(func(r *fake.Reply) {
		mu.Lock()
		defer mu.Unlock()
		if a, ok := answerIn(r); ok {
			answers = append(answers, a)
		}
	})
	cfg := streamable(rev).config(t, "", fake.All(ornate(rev), record))
	cfg.Run = scenario + "$"
	if rep := run(t, cfg); rep.ExitCode() == 1 {
		t.Fatalf("the conforming server is blamed:%s", describe(rep, false))
	}
	mu.Lock()
	defer mu.Unlock()
	return slices.Clone(answers)
}

// faultyDamages returns each damage that the official schema refuses. It notes in methods those whose results it has seen.
func faultyDamages(t *testing.T, data string, rev spec.Revision, methods map[string]bool) (faulty []damage) {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	path := filepath.Join(data, "mcp-schema", string(rev), "schema.json")
	seen := map[string]bool{}
	for _, scenario := range askingScenarios {
		for _, a := range recordAnswers(t, rev, scenario) {
			methods[a.method] = true
			official := compiler.MustCompile(path + "#/$defs/" + a.definition)
			if err := official.Validate(jsonval.Canonical(a.result)); err != nil {
				t.Fatalf("the conforming server's %s does not fit the schema: %v", a.method, err)
			}
			for _, pointer := range memberPointers("", a.result) {
				for _, how := range []string{"drop", "null", "retype"} {
					d := damage{rev, scenario, a, pointer, how}
					if !seen[d.name()] && official.Validate(d.applyTo(a.result)) != nil {
						faulty = append(faulty, d)
					}
					seen[d.name()] = true
				}
			}
		}
	}
	return faulty
}

// The official schema, not the runner's own shapes, says which damage is a fault.
func TestEveryDamagedMemberFailsTheRun(t *testing.T) {
	t.Parallel()
	data := os.Getenv("MCPCONFORM_TEST_DATA")
	if data == "" {
		t.Skip("MCPCONFORM_TEST_DATA is unset; it names the folder that holds mcp-schema/REVISION/schema.json")
	}
	methods := map[string]bool{}
	all := slices.Concat(faultyDamages(t, data, nov25, methods), faultyDamages(t, data, jul26, methods))
	if len(methods) != len(resultDefinitions) {
		t.Errorf("results were seen only for %v", slices.Sorted(maps.Keys(methods)))
	}
	t.Logf("%d damages", len(all))
	const quickShare = 40 // a quick run tries one in so many
	each(t, all, damage.name, func(t *testing.T, d damage) {
		if slices.IndexFunc(all, func(other damage) bool { return other.pointer == d.pointer && other.name() == d.name() })%quickShare != 0 {
			testkit.SkipUnlessFull(t)
		}
		harm := fake.Always(func(r *fake.Reply) {
			if a, ok := answerIn(r); ok && a.question == d.answer.question {
				jsonval.Map(r.Frames[0].Value)["result"] = d.applyTo(a.result)
			}
		})
		cfg := streamable(d.rev).config(t, "", fake.All(ornate(d.rev), harm))
		cfg.Run = d.scenario + "$"
		if rep := run(t, cfg); rep.ExitCode() != 1 {
			t.Errorf("the status is %d; want 1:%s", rep.ExitCode(), describe(rep, true))
		}
	})
}
