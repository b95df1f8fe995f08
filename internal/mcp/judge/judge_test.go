package judge

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
)

// judgeLines judges a stdio transcript, in which > starts what was sent and < what was received.
func judgeLines(rev spec.Revision, lines ...string) (rules []string) {
	var log wire.Transcript
	for _, line := range lines {
		kind := wire.Received
		if line[0] == '>' {
			kind = wire.Sent
		}
		log.Add(&wire.Event{Kind: kind, Data: []byte(line[1:])})
	}
	events, _ := log.Since(0)
	for _, f := range New(spec.Builtin(), rev, spec.Stdio, Known{}).Review(events, true) {
		rules = append(rules, f.Rule.ID)
	}
	return rules
}

func TestEachFaultDrawsItsOwnRule(t *testing.T) {
	const (
		ping = `>{"jsonrpc":"2.0","id":1,"method":"ping"}`
		pong = `<{"jsonrpc":"2.0","id":1,"result":{}}`
		list = `>{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	)
	for _, c := range []struct {
		want  string
		lines []string
	}{
		{"", []string{ping, pong}},
		{"stdio.stdout-clean", []string{ping, "<listening on stdio", pong}},
		{"jsonrpc.version", []string{ping, `<{"id":1,"result":{}}`}},
		{"jsonrpc.id-echo", []string{ping, `<{"jsonrpc":"2.0","id":"1","result":{}}`}},
		{"jsonrpc.one-response", []string{ping, pong, pong}},
		{"message.result", []string{list, pong}},
		{"tools.name", []string{list, `<{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"a b","inputSchema":{"type":"object","properties":{}}}]}}`}},
	} {
		if got := strings.Join(judgeLines(spec.V20251125, c.lines...), " "); got != c.want {
			t.Errorf("%q draws %q; want %q", c.lines, got, c.want)
		}
	}
}

func TestARuleIsReportedOnlyWhereItBinds(t *testing.T) {
	got := judgeLines(spec.V20250618,
		`>{"jsonrpc":"2.0","id":1,"method":"tools/list"}`,
		`<{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"a b","inputSchema":{"type":"object","properties":{}}}]}}`)
	if slices.Contains(got, "tools.name") {
		t.Errorf("got %q in a revision that has no rule on names", got)
	}
}
