package process

import (
	"bytes"
	"regexp"
	"slices"
	"testing"
	"unicode/utf8"
)

// However output is cut, the same is shown, and never half a character.
func FuzzCleaner(f *testing.F) {
	f.Add([]byte("\x1b[1;31m€\x1b[0m😀\x1b[2K\x1b\x1b[mé\x1b[3"), uint8(2))
	f.Add([]byte("\xe2\x1b[m\x82\xac\xff"), uint8(0))
	colour := regexp.MustCompile(`\x1b\[[0-;]{0,61}m`)
	f.Fuzz(func(t *testing.T, output []byte, size uint8) {
		var c cleaner
		var got []byte
		for chunk := range slices.Chunk(output, int(size)+1) {
			shown := c.clean(bytes.Clone(chunk))
			if utf8.Valid(output) && !utf8.Valid(shown) || len(c.held) >= maxColourCode {
				t.Fatalf("%q is shown, and %q held", shown, c.held)
			}
			got = append(got, shown...)
		}
		if got, want := append(got, c.flush()...), colour.ReplaceAll(output, nil); !bytes.Equal(got, want) {
			t.Errorf("got %q; want %q", got, want)
		}
	})
}
