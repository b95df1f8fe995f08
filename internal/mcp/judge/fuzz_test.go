package judge

import (
	"bytes"
	"net/http"
	"reflect"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
)

// transcriptOf takes each line as a frame from the server, or after > from the client.
// Over HTTP the server's frames answer the client's latest.
func transcriptOf(text []byte, over spec.Transport) []*wire.Event {
	var log wire.Transcript
	exchange := 0
	for line := range bytes.SplitSeq(text, []byte("\n")) {
		switch frame, sent := bytes.CutPrefix(line, []byte(">")); {
		case sent && over == spec.HTTP:
			exchange = log.Add(&wire.Event{Kind: wire.Sent, Data: frame, Verb: http.MethodPost}).Seq
			log.Add(&wire.Event{Kind: wire.Status, Exchange: exchange, Code: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}})
		case sent:
			log.Add(&wire.Event{Kind: wire.Sent, Data: frame})
		case over == spec.Stdio || exchange > 0:
			log.Add(&wire.Event{Kind: wire.Received, Exchange: exchange, Data: frame})
		}
	}
	events, _ := log.Since(0)
	return events
}

// The same frames give the same findings, also with schemas remembered, and each is about a rule of the catalogue.
func FuzzReview(f *testing.F) {
	for _, text := range []string{
		`>{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}
{"jsonrpc":"2.0","id":"1","result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}}}}`,
		`>{"jsonrpc":"2.0","id":1,"method":"tools/list"}
{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"a b","inputSchema":{"type":"object","properties":{"x":1}},"outputSchema":{"required":["y"]}}]}}
>{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"a b","_meta":{"progressToken":1}}}
{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":1,"progress":1}}
{"jsonrpc":"2.0","id":2,"result":{"content":[{"type":"image"}],"structuredContent":{},"_meta":{"a b":1,"/":2}}}`,
		`>{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{"_meta":{"` + spec.MetaVersion + `":"2026-07-28"}}}
[{"jsonrpc":"2.0","id":1,"result":{"resultType":"input_required","inputRequests":{"a":{"method":"roots/list"},"b":{}}}}]
{"jsonrpc":"2.0","id":1,"method":"sampling/createMessage","params":{"messages":[{"content":{"type":"tool_use"}}]}}
{"jsonrpc":`,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, over := range []spec.Transport{spec.Stdio, spec.HTTP} {
			events, known := transcriptOf(text, over), Known{Schemas: new(Schemas)}
			for _, rev := range []spec.Revision{spec.V20250326, spec.NewestLegacy, spec.NewestModern} {
				findings := New(spec.Builtin(), rev, over, known).Review(events, true)
				if again := New(spec.Builtin(), rev, over, known).Review(events, true); !reflect.DeepEqual(findings, again) {
					t.Errorf("%s over %s: first %+v, then %+v", rev, over, findings, again)
				}
				for _, found := range findings {
					if spec.Builtin().Lookup(found.Rule.ID) == nil || found.Message == "" {
						t.Errorf("%s over %s: %+v says nothing", rev, over, found)
					}
				}
			}
		}
	})
}
