package wire

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// eventData reads a whole stream at once, by the words of the HTML standard.
func eventData(stream string) (events []string) {
	lines := regexp.MustCompile(`\r\n|\r|\n`).Split(strings.TrimPrefix(stream, "\ufeff"), -1)
	var data []string
	for _, line := range lines[:len(lines)-1] {
		if field, value, _ := strings.Cut(line, ":"); field == "data" {
			data = append(data, strings.TrimPrefix(value, " "))
		}
		if line == "" {
			events, data = append(events, strings.Join(data, "\n")), nil
		}
	}
	return events
}

func FuzzStreamParser(f *testing.F) {
	f.Add("\ufeffdata: a\r\ndata\r\n\r\n: hi\nid: 7\nretry: 5\nevent: e\ndata:b\r\rdata: c", uint8(0))
	f.Add("{}\n\nid: a\x00\n\n\ndata:\n\n", uint8(3))
	f.Fuzz(func(t *testing.T, stream string, size uint8) {
		parse := func(size int) (data []string, fields []StreamEvent, rest string) {
			var p streamParser
			for chunk := range slices.Chunk([]byte(stream), size) {
				p.feed(chunk, func(d []byte, e StreamEvent) { data, fields = append(data, string(d)), append(fields, e) })
			}
			return data, fields, string(p.unfinished())
		}
		data, fields, rest := parse(len(stream) + 1)
		if d, f, r := parse(int(size) + 1); !slices.Equal(d, data) || !slices.Equal(f, fields) || r != rest {
			t.Fatalf("in pieces: %q %v %q; whole: %q %v %q", d, f, r, data, fields, rest)
		}
		empty := func(s string) bool { return s == "" }
		if got, want := slices.DeleteFunc(data, empty), slices.DeleteFunc(eventData(stream), empty); !slices.Equal(got, want) {
			t.Fatalf("the data is %q; want %q", got, want)
		}
	})
}

func FuzzStdioLines(f *testing.F) {
	f.Add([]byte("{\"id\":1}\r\n\nlog\n[{},\"\\\"{\"]\n{\"cut"), uint8(2))
	f.Fuzz(func(t *testing.T, output []byte, size uint8) {
		var c Stdio
		for chunk := range slices.Chunk(output, int(size)+1) {
			c.split(chunk)
			_ = append(c.Unfinished(0), '!') // what a caller does with it must not reach the line
		}
		if c.log.Overflowed() {
			return // it is nested too deeply
		}
		var rebuilt []byte
		events, _ := c.log.Since(0)
		for _, e := range events {
			if _, err := jsonval.Decode(e.Data); bytes.Contains(e.Data, []byte("\n")) || (err == nil) != (e.Bad == nil) {
				t.Fatalf("the line %q has the error %v", e.Data, e.Bad)
			}
			rebuilt = append(append(rebuilt, e.Data...), '\n')
		}
		rebuilt = append(rebuilt, c.Unfinished(0)...)
		if !bytes.Equal(rebuilt, output) {
			t.Fatalf("the lines add up to %q; want %q", rebuilt, output)
		}
	})
}
