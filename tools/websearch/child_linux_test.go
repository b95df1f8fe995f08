package websearch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestNoProcessOutlivesASearch(t *testing.T) {
	for name, c := range map[string]struct {
		play
		want string
	}{
		"cancel":     {play{Hang: true}, "context canceled"},
		"shutdown":   {play{Hang: true}, "the server is stopping"},
		"timeout":    {play{Hang: true, Out: started + delta("half")}, "s-1 half" + timeoutMark},
		"lingering":  {play{Hang: true, Out: strings.TrimSpace(success)}, "s-1 é 日本"},
		"descendant": {play{Out: strings.TrimSpace(success)}, "s-1 é 日本"},
	} {
		t.Run(name, func(t *testing.T) {
			environment(t)
			e := newEngine(t.TempDir())
			defer e.close()
			e.grace = 10 * time.Millisecond
			e.linger = time.Second
			c.Child = filepath.Join(t.TempDir(), "pids")
			r := request{query: c.String(), timeout: 30 * time.Second}
			if name == "timeout" {
				r.timeout = 3 * time.Second
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			outcome := make(chan string, 1)
			go func() {
				a, err := e.search(ctx, r)
				outcome <- fmt.Sprintln(a.sessionID, a.text, err)
			}()
			var pids []byte
			await(t, "the descendant runs", func() bool { pids, _ = os.ReadFile(c.Child); return len(pids) > 0 })
			switch name {
			case "cancel":
				cancel()
			case "shutdown":
				e.close()
			}
			if got := <-outcome; !strings.Contains(got, c.want) || len(e.queue.running) > 0 {
				t.Errorf("got %q with %d slots taken, want %q", got, len(e.queue.running), c.want)
			}
			for pid := range strings.FieldsSeq(string(pids)) {
				await(t, pid+" is gone", func() bool {
					line, _ := os.ReadFile("/proc/" + pid + "/cmdline") // a zombie's is empty
					return len(line) == 0
				})
			}
		})
	}
}
