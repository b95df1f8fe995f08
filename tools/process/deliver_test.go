package process

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/tooltest"
)

func TestRepliesFitAndLoseNothing(t *testing.T) {
	needLinux(t)
	for name, piece := range map[string]string{
		"binary":     "\x00\x01\xff\x02",
		"escapes":    "\"\\<\x1f\u2028",
		"characters": "€😀é",
		"lines":      "a line of a build\n",
	} {
		for _, limits := range []struct{ flag, call, want, bytes int }{
			{want: usualReply, bytes: 100_000},
			{call: 4096, want: 4096, bytes: 6000},
			{flag: 8192, call: 1 << 30, want: 8192, bytes: 6000},
		} {
			t.Run(fmt.Sprint(name, limits), func(t *testing.T) {
				written := strings.Repeat(piece, limits.bytes/len(piece))
				file := filepath.Join(t.TempDir(), "output")
				err := os.WriteFile(file, []byte(written), 0o600)
				if err != nil {
					t.Fatal(err)
				}
				c := client{t, tooltest.Serve(t, Register, tools.Config{MaxReply: limits.flag})}
				more := `,"verbose_timing":true`
				if limits.call > 0 {
					more += fmt.Sprintf(`,"maxBytes":%d`, limits.call)
				}
				want := string([]rune(written))
				a := c.start("cat "+file+"; read a", more)
				var got strings.Builder
				for ; ; a = c.read(a.PID, more) {
					if a.size > limits.want || a.Output == "" {
						t.Fatalf("a reply of %d bytes has %d of output; want some, within %d", a.size, len(a.Output), limits.want)
					}
					got.WriteString(a.Output)
					if a.Truncated != (a.Tail != "") || !strings.HasSuffix(want[min(got.Len(), len(want)):], a.Tail) {
						t.Fatalf("truncated is %t, and the tail %q; want the end of what is left", a.Truncated, a.Tail)
					}
					if !a.Truncated {
						break
					}
				}
				if got.String() != want {
					t.Errorf("the pages have %d bytes, and differ from the %d written", got.Len(), len(want))
				}
			})
		}
	}
}

func TestALongListIsPaged(t *testing.T) {
	needLinux(t)
	c := client{t, tooltest.Serve(t, Register, tools.Config{MaxReply: tools.MinReply})}
	const sessions = 20
	for range sessions {
		c.start("read a # "+strings.Repeat("\x01", 300), "")
	}
	seen := map[int]bool{}
	for offset, pages := 0, 0; pages == 0 || offset > 0; pages++ {
		a := c.call("list_sessions", `"offset":%d`, offset)
		var list sessionList
		err := json.Unmarshal([]byte(a.data), &list)
		if err != nil || a.size > tools.MinReply {
			t.Fatalf("got %v and a reply of %d bytes", err, a.size)
		}
		for _, s := range list.Sessions {
			seen[s.PID] = true
		}
		offset = list.NextOffset
	}
	if len(seen) != sessions {
		t.Errorf("%d sessions were listed; want %d", len(seen), sessions)
	}
}
