package websearch

import (
	"io"
	"strings"
	"testing"
)

type pieces struct {
	io.Reader
	size int
}

func (p pieces) Read(b []byte) (int, error) { return p.Reader.Read(b[:min(len(b), p.size)]) }

// However the stream is cut, and whatever came before, a result on a line of its own is found.
func FuzzOutput(f *testing.F) {
	for _, seed := range []string{started + delta("a"), "[warn] old\n{\n  \"a\": [", "\x1b]0;title\a\x1b[32m{}", `{"type":"assist`, "[\n" + started} {
		f.Add(seed, uint8(3))
	}
	f.Fuzz(func(t *testing.T, before string, size uint8) {
		stream := before + "\n" + success
		whole := newOutput()
		cut := newOutput()
		whole.read(strings.NewReader(stream))
		cut.read(pieces{strings.NewReader(stream), int(size) + 1})
		if whole.result == nil || cut.result == nil {
			t.Fatalf("in one piece got %+v, and in pieces %+v", whole.result, cut.result)
		}
		if !strings.Contains(before, "result") && (whole.result.Result != "é 日本" || cut.result.Result != "é 日本") {
			t.Errorf("in one piece got %+v, and in pieces %+v", whole.result, cut.result)
		}
	})
}
