package shape_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape"
)

const (
	nov24 = spec.V20241105
	mar25 = spec.V20250326
	jun25 = spec.V20250618
	nov25 = spec.V20251125
	jul26 = spec.V20260728
)

func decode(t *testing.T, s string) any {
	t.Helper()
	v, err := jsonschema.UnmarshalJSON(strings.NewReader(s))
	if err != nil {
		t.Fatalf("%s: %v", s, err)
	}
	return v
}

func check(rev spec.Revision, k kind, message obj) (problems []shape.Problem, defined bool) {
	params, hasParams := message["params"]
	switch k.class {
	case "notification":
		return shape.Notification(rev, k.name, params, hasParams)
	case "request":
		return shape.Request(rev, k.name, params, hasParams)
	case "error":
		code, _ := strconv.ParseInt(k.name, 10, 64)
		data, hasData := dig(message, "error")["data"]
		return shape.ErrorData(rev, code, data, hasData), true
	}
	return shape.Result(rev, k.name, message["result"]), true
}

func TestProblems(t *testing.T) {
	const task = `{"taskId":"t","status":"working","createdAt":"c","lastUpdatedAt":"u","ttl":null}`
	form := func(field string) string {
		return `{"message":"m","requestedSchema":{"type":"object","properties":{"a":` + field + `}}}`
	}
	for _, tt := range []struct {
		name string
		rev  spec.Revision
		kind string
		body string // Empty if absent.
		want string // The messages, one a line.
	}{
		{"nil slice", nov25, "result tools/list", `{"tools":null}`, `result.tools is null; want an array`},
		{"null result", nov24, "result ping", `null`, `result is null; want an object`},
		{"each fault once", jun25, "result tools/list", `{"tools":[{"inputSchema":{"type":"array"}}],"nextCursor":null}`,
			"result.nextCursor is null; want a string\nresult.tools[0].name is missing; want a string\n" +
				`result.tools[0].inputSchema.type is "array"; want "object"`},
		{"unknown member", nov25, "result tools/list", `{"tools":[],"x":null}`, ``},
		{"member of a later revision", mar25, "result prompts/list", `{"prompts":[{"name":"p","title":1}]}`, ``},
		{"member in its revision", jun25, "result prompts/list", `{"prompts":[{"name":"p","title":1}]}`, `result.prompts[0].title is 1; want a string`},
		{"unknown method", nov25, "result x/y", `{"tools":1,"_meta":[]}`, `result._meta is an array; want an object`},

		{"content by its tag", nov25, "result tools/call", `{"content":[{"type":"image","data":"AA=="}]}`, `result.content[0].mimeType is missing; want a string`},
		{"content without a tag", nov24, "result tools/call", `{"content":[{"text":"t"}]}`, `result.content[0].type is missing; want "text", "image" or "resource"`},
		{"content of a later revision", nov24, "result tools/call", `{"content":[{"type":"audio"}]}`,
			`result.content[0].type is "audio", which is new in 2025-03-26 and not part of 2024-11-05; want "text", "image" or "resource"`},
		{"data URL for base64", nov25, "result resources/read", `{"contents":[{"uri":"u","blob":"data:,A"}]}`,
			`result.contents[0].blob is "data:,A", which does not decode at byte 4; want base64 in the standard alphabet, with padding`},
		{"wrapped base64", nov25, "result resources/read", `{"contents":[{"uri":"not a URI","blob":"AAAA\nAA==\n"}]}`, ``},
		{"no text or blob", nov25, "result resources/read", `{"contents":[{"uri":"u"}]}`, `result.contents[0].text is missing; want a member named text or blob`},
		{"blob beside null text", nov25, "result resources/read", `{"contents":[{"uri":"u","text":null,"blob":""}]}`, ``},
		{"priority", nov24, "result tools/call", `{"content":[{"type":"text","text":"","annotations":{"priority":1e999}}]}`,
			`result.content[0].annotations.priority is 1e999; want a number from 0 to 1`},
		{"structured array, early", nov25, "result tools/call", `{"content":[],"structuredContent":[]}`, `result.structuredContent is an array; want an object`},
		{"structured array", jul26, "result tools/call", `{"resultType":"complete","content":[],"structuredContent":[]}`, ``},
		{"100 completions", nov24, "result completion/complete", `{"completion":{"values":[""` + strings.Repeat(`,""`, 99) + `]}}`, ``},
		{"101 completions", nov24, "result completion/complete", `{"completion":{"values":[""` + strings.Repeat(`,""`, 100) + `]}}`,
			`result.completion.values has 101 items; want at most 100`},

		{"task", nov25, "result tools/call", `{"task":` + task + `}`, ``},
		{"task, early", jun25, "result tools/call", `{"task":` + task + `}`, `result.content is missing; want an array`},
		{"task beside content", nov25, "result tools/call", `{"task":1,"content":[]}`, ``},

		{"no resultType", jul26, "result tools/call", `{"content":[]}`, `result.resultType is missing; want a string`},
		{"an extension's resultType", jul26, "result tools/call", `{"resultType":"task"}`, ``},
		{"caching", jul26, "result tools/list", `{"resultType":"complete","tools":[],"ttlMs":-1}`,
			"result.ttlMs is -1; want an integer, 0 or more\n" + `result.cacheScope is missing; want "public" or "private"`},
		{"state only", jul26, "result resources/read", `{"resultType":"input_required","requestState":"s"}`, ``},
		{"nothing asked", jul26, "result tools/call", `{"resultType":"input_required"}`,
			`result.inputRequests is missing; want a member named inputRequests or requestState`},
		{"a list cannot ask", jul26, "result tools/list", `{"resultType":"input_required","requestState":"s"}`, `result.resultType is "input_required"; want "complete"`},
		{"input request", jul26, "result prompts/get", `{"resultType":"input_required","inputRequests":{"a b":{"method":"elicitation/create","params":{"mode":"url","message":"m"}}}}`,
			`result.inputRequests["a b"].params.url is missing; want a string`},

		{"no params", nov25, "notification notifications/progress", ``, `params is missing; want an object`},
		{"optional params", nov25, "notification notifications/tools/list_changed", ``, ``},
		{"null params", nov25, "notification notifications/tools/list_changed", `null`, `params is null; want an object`},
		{"null log data", nov25, "notification notifications/message", `{"level":"info","data":null}`, ``},
		{"control characters", nov25, "notification notifications/progress", `{"progressToken":1,"progress":"\u001b[2J\n"}`, `params.progress is "\x1b[2J\n"; want a number`},

		{"sampling array, early", jun25, "request sampling/createMessage", `{"maxTokens":1,"messages":[{"role":"user","content":[]}]}`,
			`params.messages[0].content is an array, which is new in 2025-11-25 and not part of 2025-06-18; want an object`},
		{"nested form", jun25, "request elicitation/create", form(`{"type":"object"}`),
			`params.requestedSchema.properties.a.type is "object"; want "string", "number", "integer" or "boolean"`},
		{"form format", nov25, "request elicitation/create", form(`{"type":"string","format":"uuid"}`),
			`params.requestedSchema.properties.a.format is "uuid"; want "email", "uri", "date" or "date-time"`},

		{"no error data", jul26, "error -32022", ``, `error.data is missing; want an object`},
		{"a server's own code", nov25, "error -32022", `1`, ``},
		{"capabilities", jul26, "error -32021", `{"requiredCapabilities":["sampling"]}`, `error.data.requiredCapabilities is an array; want an object`},
		{"elicitations", nov25, "error -32042", `{"elicitations":[{"mode":"url","message":"m","url":"u"}]}`, `error.data.elicitations[0].elicitationId is missing; want a string`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			class, name, _ := strings.Cut(tt.kind, " ")
			message := obj{}
			if tt.body != "" {
				body := decode(t, tt.body)
				message = obj{"result": body, "params": body, "error": obj{"data": body}}
			}
			problems, defined := check(tt.rev, kind{class, name}, message)
			var lines []string
			for _, p := range problems {
				lines = append(lines, p.Message)
				if !strings.HasPrefix(p.Message, p.Path+" ") {
					t.Errorf("%q does not start with its path, %q", p.Message, p.Path)
				}
			}
			if got := strings.Join(lines, "\n"); got != tt.want || !defined {
				t.Errorf("defined = %v\n got %s\nwant %s", defined, got, tt.want)
			}
		})
	}
}

func TestDefined(t *testing.T) {
	for k, want := range map[kind][]spec.Revision{
		{"request", "ping"}:                                          {nov24, mar25, jun25, nov25},
		{"request", "elicitation/create"}:                            {jun25, nov25},
		{"request", "tools/list"}:                                    nil,
		{"notification", "notifications/initialized"}:                nil,
		{"notification", "notifications/tasks/status"}:               {nov25},
		{"notification", "notifications/subscriptions/acknowledged"}: {jul26},
	} {
		for _, rev := range spec.Revisions() {
			if _, got := check(rev, k, obj{}); got != slices.Contains(want, rev) {
				t.Errorf("%v in %s: defined = %v", k, rev, got)
			}
		}
	}
}

func TestIntegersGoByValue(t *testing.T) {
	for want, numbers := range map[bool]string{
		true:  "0 -0 0.0e-9 7 -7 1.0 1e3 1.5E1 100e-2 0.05e+2 9007199254740993 1e99999999999999999999",
		false: "0.5 -1.5 1e-1 100e-3 0.05e1 1.0000000000000000001 1e-99999999999999999999",
	} {
		for number := range strings.FieldsSeq(numbers) {
			problems, _ := shape.Notification(nov25, "notifications/cancelled", obj{"requestId": decode(t, number)}, true)
			if got := len(problems) == 0; got != want {
				t.Errorf("%s: integer = %v", number, got)
			}
		}
	}
}

func TestReportsAreBounded(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	content := slices.Repeat([]any{obj{"type": long}}, 10_000)
	problems := shape.Result(nov25, "tools/call", obj{"content": content})
	if len(problems) != 20 || len(problems[0].Message) > 200 {
		t.Errorf("got %d problems, the first of %d bytes", len(problems), len(problems[0].Message))
	}
}
