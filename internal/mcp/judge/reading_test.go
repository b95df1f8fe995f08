package judge

import (
	"net/http"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
)

func TestWhatAModernResultDraws(t *testing.T) {
	const (
		call = `>{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t","_meta":{"` + spec.MetaVersion + `":"2026-07-28","` + spec.MetaCapabilities + `":CAPABILITIES}}}`
		meta = `"_meta":{"` + spec.MetaServerInfo + `":{"name":"s","version":"1"}`
		done = `"resultType":"complete","content":[],`
	)
	for _, c := range []struct{ capabilities, result, want string }{
		{`{}`, `"resultType":"success","content":1,` + meta + `}`, "result.type message.result"},
		{`{}`, `"resultType":null,"content":[{"type":"text","text":"","_meta":{"a b":1}}],` + meta + `}`, "result.type meta.key-format"},
		{`{}`, `"resultType":"task","taskId":"t",` + meta + `}`, "result.type"},
		{`{"extensions":{"io.modelcontextprotocol/tasks":{}}}`, `"resultType":"task","taskId":"t",` + meta + `}`, ""},
		{`{"extensions":{"io.modelcontextprotocol/tasks":{}}}`, `"resultType":"job","content":[],` + meta + `}`, "result.type"},
		{`{}`, done + meta + `,"tracestate":"a=1,, b=2"}`, ""},
		{`{}`, done + meta + `,"tracestate":"a"}`, "meta.trace"},
		{`{}`, done + meta + `,"baggage":"a=1,,b=2"}`, "meta.trace"},
		{`{}`, done + meta + `,"text":"\ud83d\uDE00 \\ud83d"}`, ""},
		{`{}`, done + meta + `,"text":"\ude00"}`, "client.surrogate"},
	} {
		got := judgeLines(spec.NewestModern, strings.Replace(call, "CAPABILITIES", c.capabilities, 1), `<{"jsonrpc":"2.0","id":1,"result":{`+c.result+`}}`)
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s draws %q; want %q", c.result, got, c.want)
		}
	}
}

// judgeExchanges judges POSTs of one request, each with its headers, that all get one response in an event with the id 1.
func judgeExchanges(request, response string, headers ...http.Header) (rules []string) {
	var log wire.Transcript
	for _, header := range headers {
		seq := log.Add(&wire.Event{Kind: wire.Sent, Verb: http.MethodPost, Header: header, Data: []byte(request), HandMade: true}).Seq
		log.Add(&wire.Event{Kind: wire.Status, Exchange: seq, Code: http.StatusOK, Header: http.Header{"Content-Type": {wire.MediaStream}}})
		log.Add(&wire.Event{Kind: wire.Received, Exchange: seq, Data: []byte(response), SSE: &wire.StreamEvent{ID: "1"}})
	}
	events, _ := log.Since(0)
	for _, f := range New(spec.Builtin(), spec.NewestLegacy, spec.HTTP, Known{}).Review(events, true) {
		rules = append(rules, f.Rule.ID)
	}
	return rules
}

func TestEventIDsAreUniqueOnlyWithinASession(t *testing.T) {
	for second, want := range map[string]string{"a": "http.event-id", "b": ""} {
		got := judgeExchanges(`{"jsonrpc":"2.0","id":1,"method":"ping"}`, `{"jsonrpc":"2.0","id":1,"result":{}}`,
			http.Header{spec.HeaderSession: {"a"}}, http.Header{spec.HeaderSession: {second}})
		if strings.Join(got, " ") != want {
			t.Errorf("the sessions a and %s draw %q; want %q", second, got, want)
		}
	}
}

func TestAShortTaskIDIsAFaultOnlyForAnAnonymousClient(t *testing.T) {
	const task = `{"taskId":"1","status":"working","createdAt":"2026-01-01T00:00:00Z","lastUpdatedAt":"2026-01-01T00:00:00Z","ttl":null}`
	for header, want := range map[string]string{"Accept": "tasks.id-entropy", "X-Api-Key": "", "Authorization": "", "Cookie": ""} {
		got := judgeExchanges(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t","task":{}}}`,
			`{"jsonrpc":"2.0","id":1,"result":{"task":`+task+`}}`, http.Header{header: {"x"}})
		if strings.Join(got, " ") != want {
			t.Errorf("a call with %s draws %q; want %q", header, got, want)
		}
	}
}

func TestAWrongIDIsNotLaidOnAnOlderRequest(t *testing.T) {
	var log wire.Transcript
	log.Add(&wire.Event{Kind: wire.Sent, HandMade: true, Data: []byte(`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen"}`)})
	log.Add(&wire.Event{Kind: wire.Sent, HandMade: true, Data: []byte(`{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}`)})
	log.Add(&wire.Event{Kind: wire.Received, Data: []byte(`{"jsonrpc":"2.0","id":9007199254740992,"result":{}}`)})
	events, _ := log.Since(0)
	findings := New(spec.Builtin(), spec.NewestModern, spec.Stdio, Known{}).Review(events, true)
	if len(findings) != 1 || findings[0].Rule.ID != "robust.reply-id" {
		t.Errorf("the findings are %+v; want only robust.reply-id", findings)
	}
}

func TestAnEmptyAnswerNeedsNoLabelOnceTheRequestIsCancelled(t *testing.T) {
	for cancelledID, want := range map[string]string{"1": "", "2": "http.content-type"} {
		var log wire.Transcript
		call := log.Add(&wire.Event{Kind: wire.Sent, Verb: http.MethodPost, Data: []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)})
		log.Add(&wire.Event{Kind: wire.Sent, Verb: http.MethodPost, Data: []byte(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":` + cancelledID + `}}`)})
		log.Add(&wire.Event{Kind: wire.Status, Exchange: call.Seq, Code: http.StatusOK})
		events, _ := log.Since(0)
		var got []string
		for _, f := range New(spec.Builtin(), spec.V20251125, spec.HTTP, Known{}).Review(events, false) {
			got = append(got, f.Rule.ID)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("after the request %s is cancelled, the findings are %q; want %q", cancelledID, got, want)
		}
	}
}
