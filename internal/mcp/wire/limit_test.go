package wire

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func TestARepeatedListIsHeldOnce(t *testing.T) {
	tools := strings.Repeat(`{"name":"a"},`, 999) + "{}"
	for name, same := range map[string]bool{"the same list": true, "lists that differ": false} {
		var log Transcript
		log.reserve(maxMemory - 3*jsonval.DecodedSize([]byte(tools)))
		for id := range 5 {
			version := id
			if same {
				version = 0
			}
			e := log.Add(&Event{Kind: Received, Data: fmt.Appendf(nil, `{"id":%d,"result":{"v":%d,"tools":[%s]}}`, id, version, tools)})
			if got, _ := jsonval.Int(e.Value, "id"); same && (got != int64(id) || len(jsonval.Array(e.Value, "result", "tools")) != 1000) {
				t.Errorf("%s: reply %d became %s", name, id, jsonval.Show(e.Value))
			}
		}
		if log.Overflowed() == same {
			t.Errorf("%s: Overflowed is %v", name, same)
		}
	}
}
