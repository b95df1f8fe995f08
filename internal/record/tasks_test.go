package record

import (
	"fmt"
	"strings"
	"testing"
)

func TestATaskIsRecordedAsAPlainCall(t *testing.T) {
	const (
		modern   = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}`
		build    = `>{"id":1,"method":"tools/call","params":{"name":"build","arguments":{},` + modern + `}}`
		made     = `<{"id":1,"result":{"resultType":"task","taskId":"T1","status":"working"}}`
		done     = `"status":"completed","result":{"content":[{"type":"text","text":"built"}]}`
		question = `"status":"input_required","inputRequests":{"k":{"method":"elicitation/create","params":{"message":"Sure?"}}}`
	)
	ask := func(id int, method, more string) string {
		return fmt.Sprintf(`>{"id":%d,"method":"tasks/%s","params":{"taskId":"T1"%s}}`, id, method, more)
	}
	state := func(id int, members string) string {
		return fmt.Sprintf(`<{"id":%d,"result":{"taskId":"T1",%s}}`, id, members)
	}
	other := []string{call(9, "echo", `{}`), says(9, "hello")}
	for name, c := range map[string]conversation{
		"polled to its end": {
			lines: []string{build, made, ask(2, "get", ""), state(2, `"status":"working"`), ask(3, "get", ""), state(3, done), ask(4, "get", ""), state(4, done)},
			want:  []string{"\ncall build\ngolden -varying build ", "built"}, not: []string{"T1", "tasks/", "build-2"},
		},
		"heard of by notification": {
			lines: []string{build, made, `<{"method":"notifications/tasks","params":{"taskId":"T1",` + done + `}}`},
			want:  []string{"\ncall build\n", "built"},
		},
		"failed": {
			lines: []string{build, made, ask(2, "get", ""), state(2, `"status":"failed","error":{"code":-32603,"message":"no disk"}`)},
			want:  []string{"\n! call build\n", "no disk"},
		},
		"with a question that is listed twice": {
			lines: []string{
				build, made, ask(2, "get", ""), state(2, question), ask(3, "get", ""), state(3, question),
				ask(4, "update", `,"inputResponses":{"k":{"action":"accept"}}`), `<{"id":4,"result":{}}`, ask(5, "get", ""), state(5, question), ask(6, "get", ""), state(6, done),
			},
			want: []string{"answer elicitation ", "\ncall build\n", "asked elicitation", "Sure?"}, not: []string{"Left out"},
		},
		"cancelled": {
			lines: append([]string{build, made, ask(2, "cancel", ""), `<{"id":2,"result":{}}`}, other...),
			want:  []string{"# Left out: build, which was cancelled."}, not: []string{"call build"},
		},
		"overtaken by another call": {
			lines: []string{build, made, other[0], other[1], ask(2, "get", ""), state(2, done)},
			want:  []string{"call -bg bg1 build", "await bg1"},
		},
		"of 2025-11-25": {
			lines: []string{
				`>{"id":1,"method":"tools/call","params":{"name":"build","task":{}}}`, `<{"id":1,"result":{"task":{"taskId":"T1"}}}`,
				ask(2, "get", ""), state(2, `"status":"completed"`), ask(3, "result", ""), says(3, "built"),
			},
			want: []string{"\ncall build\n", "built"}, not: []string{"T1"},
		},
	} {
		got := play(t, []string{"server"}, c.lines...)
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s: the recording lacks %q:\n%s", name, want, got)
			}
		}
		for _, not := range c.not {
			if strings.Contains(got, not) {
				t.Errorf("%s: the recording holds %q:\n%s", name, not, got)
			}
		}
	}
}
