package record

import (
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// play holds the property of both targets: after each message, the scenario lints and has its goldens.

func FuzzMessagesMakeAScenario(f *testing.F) {
	f.Add(strings.Join([]string{
		`>{"id":0,"method":"tools/list"}`, `<{"id":0,"result":{"tools":[{"name":"a"}]}}`,
		`>{"id":1,"method":"prompts/get","params":{"name":"a"}}`, call(2, "ask", `{}`),
		`<{"id":1,"method":"roots/list"}`, `>{"id":1,"result":{"roots":[]}}`, says(2, "ok"), `<{"id":1,"error":{"message":"no"}}`,
	}, "\n"))
	f.Fuzz(func(t *testing.T, conversation string) {
		play(t, []string{"server"}, strings.FieldsFunc(conversation, func(r rune) bool { return r == '\n' })...)
	})
}

func FuzzCallsMakeAScenario(f *testing.F) {
	f.Add("create", `{"id":"a-17","status":"running"}`, `{"id":"a-17"}`, `{"status":"done"}`)
	f.Add("start", "Started PID 7 in /tmp/a.b", `{"pid":7,"path":"/tmp/a.b/it's"}`, "running")
	f.Add("find", `{"id":"s-771","state":"running","hits":[],"nextOffset":0}`, `{"id":"s-771","offset":0}`, `{"state":"done","hits":[1]}`)
	f.Fuzz(func(t *testing.T, tool, reply, args, result string) {
		request := func(id, args string) string {
			return `>{"id":` + id + `,"method":"tools/call","params":{"name":` + jsonval.Key(tool) + `,"arguments":` + args + `}}`
		}
		play(t, []string{"server"}, request("1", `{}`), says(1, reply), request("2", args), says(2, reply), request("3", args), says(3, result))
	})
}
