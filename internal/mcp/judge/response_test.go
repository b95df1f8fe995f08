package judge

import (
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
)

// A real server loses this race only now and then, so the transcript is written out.
func TestAnErrorAfterCancellationIsNoFault(t *testing.T) {
	for cancelled, want := range map[bool]int{true: 0, false: 1} {
		var log wire.Transcript
		log.Add(&wire.Event{Kind: wire.Sent, Data: []byte(`{"jsonrpc":"2.0","id":1,"method":"server/discover","params":{"_meta":{"` + spec.MetaVersion + `":"2026-07-28"}}}`)})
		if cancelled {
			log.Add(&wire.Event{Kind: wire.Abandoned, Exchange: 1, ByClient: true})
		}
		log.Add(&wire.Event{Kind: wire.Received, Data: []byte(`{"jsonrpc":"2.0","id":1,"error":{"code":0,"message":"cancelled"}}`)})
		events, _ := log.Since(0)
		if got := New(spec.Builtin(), spec.NewestModern, spec.Stdio, Known{}).Review(events, true); len(got) != want {
			t.Errorf("cancelled: %v: got %+v; want %d findings", cancelled, got, want)
		}
	}
}
