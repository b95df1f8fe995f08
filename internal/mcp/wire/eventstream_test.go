package wire

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestStreamParser(t *testing.T) {
	type event struct {
		Data string
		StreamEvent
	}
	for _, tc := range []struct {
		name, stream string
		want         []event
		unfinished   string
	}{
		{"one", "data: a\n\n", []event{{Data: "a"}}, ""},
		{"line ends", "data: a\r\n\r\ndata: b\r\rdata: c\n\r\n", []event{{Data: "a"}, {Data: "b"}, {Data: "c"}}, ""},
		{"several lines", "data: a\ndata\ndata: b\n\n", []event{{Data: "a\n\nb"}}, ""},
		{"one space goes", "data:a\n\ndata:  b: c\n\n", []event{{Data: "a"}, {Data: " b: c"}}, ""},
		{"byte order mark", "\ufeffdata: é\n\n", []event{{Data: "é"}}, ""},
		{"comments", ": hi\n\ndata: a\n: hi\n\n: unfinished", []event{{Data: "a"}}, ""},
		{"fields", "event: e\nid: 7\nretry: 20\nother: x\ndata: a\n\ndata: b\n\n",
			[]event{{"a", StreamEvent{"e", "7", true, 20 * time.Millisecond, true}}, {Data: "b"}}, ""},
		{"priming", "id: 7\ndata:\n\n", []event{{"", StreamEvent{ID: "7", HasID: true}}}, ""},
		{"ignored values", "id: a\x00b\nretry: -1\nretry: soon\ndata: a\n\n", []event{{Data: "a"}}, ""},
		{"no blank line", "data: a\ndata: b", nil, "data: a\ndata: b"},
		{"no field name", "{}\n\n", nil, "{}\n"},
	} {
		// Where the network cuts the stream must not matter.
		for size := 1; size <= len(tc.stream); size++ {
			var p streamParser
			var got []event
			for chunk := range slices.Chunk([]byte(tc.stream), size) {
				p.feed(chunk, func(data []byte, e StreamEvent) { got = append(got, event{string(data), e}) })
			}
			if diff := cmp.Diff(tc.want, got); diff != "" || string(p.unfinished()) != tc.unfinished {
				t.Errorf("%s, in reads of %d: unfinished is %q, want %q; events (-want +got):\n%s", tc.name, size, p.unfinished(), tc.unfinished, diff)
				break
			}
		}
	}
}
