package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

// burdens are the ways to be hard on a runner while answering every request.
func burdens() map[string]fake.Behaviour {
	return map[string]fake.Behaviour{
		"stderr": func(*fake.Server) {
			go (&turn{out: os.Stderr}).flood("a line of the log\n")
		},
		"stubborn": func(*fake.Server) { ignoreSignals() },
		"children": func(*fake.Server) {
			for range 2 {
				child := exec.Command(os.Args[0], "child")
				child.Stdout, child.Stderr = os.Stdout, os.Stderr
				if err := child.Start(); err != nil {
					log.Fatal(err)
				}
			}
		},
		"child": func(*fake.Server) {
			ignoreSignals()
			hang(context.Background())
		},
		"slow":       fake.Always(fake.Delay(150 * time.Millisecond)),
		"many-tools": manyTools,
	}
}

func ignoreSignals() { signal.Ignore(syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGPIPE) }

// manyTools lists 10,000 tools of eight arguments each, on one page.
func manyTools(s *fake.Server) {
	properties := fake.Object{}
	for i := range 8 {
		properties[fmt.Sprint("argument", i)] = fake.Object{"type": "string", "description": strings.Repeat("Some words. ", 4)}
	}
	s.PageSize = 20_000
	for i := range 10_000 {
		schema := fake.Object{"type": "object", "title": fmt.Sprint("Tool ", i), "properties": properties}
		s.Tools = append(s.Tools, fake.Tool{Name: fmt.Sprint("tool", i), Extra: fake.Object{"inputSchema": schema}})
	}
}
