package serve

import (
	"bytes"
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"
)

// Whatever arrives, each message that is owed a reply gets one line of JSON under its own id.
func FuzzFrame(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1.0e2,"method":"ping","params":{"_meta":null}}`, `{"jsonrpc":"2.0","id":"\u0061<","method":"x","params":[]}`,
		` [{"jsonrpc":"2.0","method":"x"},1,{"id":null,"result":{}},{"jsonrpc":"2.0","id":1.5,"method":"x"}]`, "[]", "null", "{", "\"\xff\"",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		frame := parseFrame(data)
		if n := len(frame.messages); n == 0 || n > maxBatch || n > 1 && !frame.batch {
			t.Fatalf("got %d messages", n)
		}
		fault := frame.messages[0].fault
		if isJSON := json.Valid(data) && utf8.Valid(data); isJSON == (fault != nil && fault.Code == mcp.PARSE_ERROR) {
			t.Fatalf("JSON: %t, but the fault is %+v", isJSON, fault)
		}
		for _, m := range frame.messages {
			var reply []byte
			switch {
			case m.fault != nil:
				reply = encodeError(m.id, modern, m.fault)
			case m.kind == malformed, m.kind == request && m.id == nil:
				t.Fatalf("%+v cannot be answered", m)
			case m.kind == request:
				reply = resultFrame(m.id, object{}).whole().data
			default:
				continue
			}
			echo := parseMessage(reply)
			sent, _ := idKey(m.id)
			if got, _ := idKey(echo.id); echo.kind != response || got != sent || bytes.ContainsAny(reply, "\r\n") {
				t.Fatalf("id %s is answered with %s", m.id, reply)
			}
		}
	})
}
