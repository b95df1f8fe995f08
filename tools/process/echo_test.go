package process

import (
	"strings"
	"sync/atomic"
	"testing"
)

func TestTheEchoOfALongLineIsNotItsAnswer(t *testing.T) {
	typed := "make " + strings.Repeat("target ", 40) + "&& echo ready\r\n"
	scrolled := "\r<" + typed[len(typed)-100:]
	for name, c := range map[string]struct{ echo, answer string }{
		"as typed": {typed, "ready"},
		"scrolled": {typed[:190] + scrolled, "ready"},
		"no echo":  {"", "ready\r\n"},
	} {
		h := history{inAll: new(atomic.Int64)}
		search := textSearch{text: "ready", echo: typed}
		for i := range len(c.echo) {
			h.append([]byte{c.echo[i]})
			if search.foundIn(&h) {
				t.Fatalf("%s: the text was found in the echo %q", name, c.echo[:i+1])
			}
		}
		h.append([]byte(c.answer))
		if !search.foundIn(&h) {
			t.Errorf("%s: the answer was not found", name)
		}
	}
}
