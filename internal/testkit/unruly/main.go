// Unruly is a server that conforms until a request sets off its fault:
//
//	unruly [-port N] [-on WHEN] FAULT
//
// WHEN is a method, "any" for every request, or "later" for all but the greeting.
package main

import (
	"bufio"
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

type server struct {
	*fake.Server
	when  string
	fault func(*turn) // nil if the name is that of a burden
	mark  string
}

func main() {
	port := flag.String("port", "", "serve HTTP on this loopback port")
	s := &server{Server: fake.New(ordinary)}
	flag.StringVar(&s.when, "on", "later", "what sets off the fault")
	flag.StringVar(&s.mark, "mark", "", "a file to make when the fault begins")
	flag.Parse()
	name := flag.Arg(0)
	s.fault = faults()[name]
	burden := burdens()[name]
	switch {
	case burden != nil:
		burden(s.Server)
	case s.fault == nil:
		log.Fatalf("no fault %q", name)
	}
	if *port != "" {
		log.Fatal(http.ListenAndServe(net.JoinHostPort("127.0.0.1", *port), s.handler()))
	}
	s.serveStdio()
	if strings.HasPrefix(name, "stubborn") {
		hang(context.Background())
	}
}

// ordinary leaves out the test_* tools, as a server in the wild does.
func ordinary(s *fake.Server) {
	s.Tools = slices.DeleteFunc(s.Tools, func(t fake.Tool) bool { return strings.HasPrefix(t.Name, "test_") })
}

// setsOff returns the turn for a request that the fault answers, or else nil.
func (s *server) setsOff(data []byte) *turn {
	request, _ := jsonval.Decode(data) // the conforming server deals with what is not JSON
	method := jsonval.String(request, "method")
	later := method != "initialize" && method != "server/discover"
	if s.fault == nil || method == "" || !jsonval.Has(request, "id") || s.when != "any" && s.when != method && (s.when != "later" || !later) {
		return nil
	}
	if s.mark != "" {
		_ = os.WriteFile(s.mark, nil, 0o600) // the test notices if it is missing
	}
	return &turn{request: request}
}

func (s *server) serveStdio() {
	in, forward := io.Pipe()
	go func() {
		defer forward.Close()
		for lines := bufio.NewReader(os.Stdin); ; {
			line, err := lines.ReadBytes('\n')
			if t := s.setsOff(line); t != nil {
				t.ctx = context.Background()
				t.out = os.Stdout
				t.frame = "%s\n"
				s.fault(t)
			} else {
				_, _ = forward.Write(line) // the reader stays
			}
			if err != nil {
				return
			}
		}
	}()
	s.ServeStdio(in, os.Stdout)
}

func (s *server) handler() http.Handler {
	conforming := s.Handler()
	var stream atomic.Pointer[openStream] // the newest of HTTP+SSE
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body) // a part of one is not JSON
		req.Body = io.NopCloser(bytes.NewReader(body))
		if req.URL.Path == "/sse" {
			if req.Method == http.MethodGet {
				conn, _, err := http.NewResponseController(w).Hijack()
				if err != nil {
					return
				}
				defer conn.Close()
				ctx, cancel := context.WithCancel(context.Background())
				go func() {
					defer cancel()
					_, _ = io.Copy(io.Discard, conn) // until the client leaves
				}()
				fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
				f := &openStream{Writer: conn, ctx: ctx}
				stream.Store(f)
				w = f
				req = req.WithContext(ctx)
			}
			conforming.ServeHTTP(w, req)
			return
		}
		t := s.setsOff(body)
		switch {
		case t == nil:
			conforming.ServeHTTP(w, req)
		case req.URL.Path == "/messages":
			open := stream.Load()
			t.ctx = open.ctx
			t.out = open
			t.frame = "data: %s\n\n"
			go s.fault(t)
			w.WriteHeader(http.StatusAccepted)
		default:
			w.Header().Set("Content-Type", "text/event-stream")
			w.Header().Set("X-Accel-Buffering", "no")
			t.ctx = req.Context()
			t.out = w
			t.frame = "data: %s\n\n"
			t.response = w
			s.fault(t)
		}
	})
}

// openStream is a response whose head has been sent, and to which several goroutines may write.
type openStream struct {
	io.Writer
	ctx context.Context
}

func (*openStream) Header() http.Header { return http.Header{} }
func (*openStream) WriteHeader(int)     {}
