package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/cmd/server/internal/serve"
	"github.com/mcpconform/mcpconform/tools"
)

// asker returns a function that gives the response of a server with these families, as JSON.
func asker(t *testing.T, families string) func(method, params string) string {
	t.Helper()
	dispatcher := serve.NewDispatcher("n", "1")
	stop, err := register(dispatcher, families, tools.Config{Roots: []string{t.TempDir()}, Data: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return func(method, params string) string {
		request := `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":` + params + `}`
		response, err := json.Marshal(dispatcher.HandleMessage(t.Context(), []byte(request)))
		if err != nil {
			t.Fatal(err)
		}
		return string(response)
	}
}

func TestTheListOfToolsKeepsToItsBudget(t *testing.T) {
	const budget = 15_900 // bytes
	list := asker(t, "")("tools/list", `{}`)
	if len(list) > budget || !strings.Contains(list, `"name":"update_memory"`) {
		t.Errorf("the list has %d bytes; want all tools in %d", len(list), budget)
	}
}

func TestLimitsThatAreNotListedStillHold(t *testing.T) {
	ask := asker(t, "search")
	for arguments, cause := range map[string]string{
		`{"sessionId":"s","sesion":1}`:                     "sesion",
		`{"sessionId":"` + strings.Repeat("s", 201) + `"}`: "200",
	} {
		got := ask("tools/call", `{"name":"stop_search","arguments":`+arguments+`}`)
		if !strings.Contains(got, `"isError":true`) || !strings.Contains(got, cause) {
			t.Errorf("got %s; want a refusal that names %s", got, cause)
		}
	}
}

func TestInstructionsAreShortAndAboutTheFamiliesInUse(t *testing.T) {
	const kept = 2048 // characters, by Claude Code
	all := instructions(defaultFamilies())
	if len(all) > kept {
		t.Errorf("they have %d characters; want at most %d", len(all), kept)
	}
	got := asker(t, "memory")("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}`)
	if !strings.Contains(got, "Memories: ") || strings.Contains(got, "start_search") {
		t.Errorf("a server of memories alone says %s", got)
	}
}
