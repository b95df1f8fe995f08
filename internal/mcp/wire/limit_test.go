package wire

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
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

func TestOnlyNestingBeyondTheLimitOverflows(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for name, c := range map[string]struct {
		frame string
		want  bool
	}{
		"at the limit":         {nested(maxDepth), false},
		"beyond it":            {nested(maxDepth + 1), true},
		"brackets in a string": {`["\"` + strings.Repeat("[", 2*maxDepth) + `" x`, false},
		"brackets in a log":    {"log " + nested(2*maxDepth), false},
	} {
		var log Transcript
		log.Add(&Event{Kind: Received, Data: []byte(c.frame)})
		if got := log.Overflowed() && IsLimit(log.End().Err); got != c.want {
			t.Errorf("%s: reached a limit is %t; want %t", name, got, c.want)
		}
	}
}

func TestHugeHeadersAreALimit(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Filler", strings.Repeat("a", 2*maxHeader))
	}))
	defer server.Close()
	address, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	conn := NewHTTP(address, Route{})
	defer conn.Close()
	sent := conn.Send(Frame{Data: []byte("{}")})
	events, more := conn.Log().Since(sent.Seq)
	if len(events) == 0 {
		<-more
	}
	if end := conn.Log().End(); end == nil || !IsLimit(end.Err) {
		t.Errorf("the connection ended with %+v; want a limit", end)
	}
}
