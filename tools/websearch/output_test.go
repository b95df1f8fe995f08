package websearch

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestTheResultIsFoundInEveryLayout(t *testing.T) {
	pretty := func(text string) string {
		var b bytes.Buffer
		must(t, json.Indent(&b, []byte(text), "", "  "))
		return b.String()
	}
	array := "[" + strings.TrimSpace(started) + "," + strings.TrimSpace(success) + "]"
	for _, text := range []string{
		success, strings.TrimSpace(success), pretty(success), array, pretty(array), "[\n" + strings.TrimSpace(started) + ",\n" + success + "]",
		"\ufeff" + strings.ReplaceAll(pretty(success), "\n", "\r\n"),
		"\x1b]0;title\a\x1b[32m" + success + "\x1b[0m",
		"[warn] old\n{\n" + `{"type":"user","message":{"content":"text"}}` + "\n" + success + "bye\n",
		`{"type":"assist` + "\n" + success,
	} {
		o := newOutput()
		o.read(iotest.OneByteReader(strings.NewReader(text)))
		if o.result == nil || o.result.Result != "é 日本" {
			t.Errorf("%q: got %+v", text, o.result)
		}
	}
}

func TestAResultNeedsNoEndOfLine(t *testing.T) {
	for _, text := range []string{strings.TrimSpace(success) + "\x1b[0m", "{\n  \"type\": \"result\"\n}"} {
		o := newOutput()
		reader, writer := io.Pipe()
		go o.read(reader)
		_, err := io.WriteString(writer, text)
		must(t, err)
		<-o.settled
		must(t, writer.Close())
	}
}

func TestAHugeMessageIsPassedOver(t *testing.T) {
	o := newOutput()
	o.read(strings.NewReader(strings.Repeat("x", maxMessage+1) + "\n" + success))
	if !o.skipped || o.result == nil {
		t.Errorf("skipped = %v, result = %v", o.skipped, o.result)
	}
}

func TestPartialText(t *testing.T) {
	const url = "https://example.com/task-scheduling-0123456789abcdef0123456789abcdef01234567/tacos"
	start := func(id string) string {
		return `{"type":"stream_event","event":{"type":"message_start","message":{"id":"` + id + `"}}}` + "\n"
	}
	whole := func(id, text string) string {
		return fmt.Sprintf(`{"type":"assistant","message":{"id":%q,"content":[{"type":"text","text":%q}]}}`+"\n", id, text)
	}
	for stream, want := range map[string]string{
		delta("a") + delta("b"):           "ab",
		whole("1", "a") + whole("2", "a"): "a\n\na",
		start("1") + delta("a") + delta("b") + whole("1", "ab") + start("2") + delta("c"):     "ab\n\nc",
		start("1") + delta("a") + delta("b") + whole("1", "a") + whole("1", "b") + delta("c"): "abc",
		delta("a") + `{"type":"system","subtype":"api_retry"}` + "\n" + delta("ab"):           "ab",
		delta(token[:5]) + delta(token[5:]) + delta(" "+token[:9]):                            "[REDACTED] [REDACTED]",
		delta(url): url,
	} {
		o := newOutput()
		o.read(strings.NewReader(stream))
		if got := o.partial(newSecrets([]string{token})); got != want {
			t.Errorf("%s: got %q, want %q", stream, got, want)
		}
	}
}
