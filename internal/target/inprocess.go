package target

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/wire"
)

// HandlerFunc makes an HTTP server in the runner's own process. ctx ends when the runner is done with it.
type HandlerFunc = func(ctx context.Context, getenv func(string) string) (http.Handler, error)

// StreamsFunc is a stdio server in the runner's own process.
type StreamsFunc = func(ctx context.Context, getenv func(string) string, in io.ReadCloser, out io.WriteCloser) error

// function is a server that runs on a goroutine.
type function struct {
	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

// startFunction runs serve, and writes why it has failed, if it does, to stderr, which it then closes.
func startFunction(ctx context.Context, cancel context.CancelFunc, stderr io.WriteCloser, serve func() error) *function {
	f := &function{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(f.done)
		defer stderr.Close()
		defer func() {
			if value := recover(); value != nil {
				f.err = fmt.Errorf("panic: %v", value)
				fmt.Fprintf(stderr, "%s%v\n", panicSite(debug.Stack()), f.err)
			}
		}()
		f.err = serve()
		if ctx.Err() != nil {
			f.err = nil // it was told to end
		}
	}()
	return f
}

// panicSite returns the frames of a stack just below the panic, which would not survive in the tail of a log.
func panicSite(stack []byte) string {
	const shown = 8
	lines := slices.Collect(strings.Lines(string(stack)))
	from := 2 + slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "panic(") })
	return strings.Join(lines[from:min(len(lines), from+shown)], "")
}

func (f *function) Done() <-chan struct{} { return f.done }

func (f *function) Wait(d time.Duration) bool {
	select {
	case <-f.done:
		return true
	case <-time.After(d):
		return false
	}
}

// Stop cannot kill a goroutine, so one that ignores its context is left behind.
func (f *function) Stop(grace time.Duration) bool {
	f.cancel()
	return f.Wait(grace)
}

// Survivors cannot tell the function's children from those of the rest of this process.
func (f *function) Survivors() (names []string, seen bool) { return nil, false }

func (f *function) interrupt() { f.cancel() }

func (f *function) ending() (int, string) {
	if f.err != nil {
		return 1, f.err.Error()
	}
	return 0, "its function returned"
}

// getenv looks a variable up as a process of the server would.
func (t *Target) getenv(name string) string {
	for _, entry := range t.environ() {
		if key, value, _ := strings.Cut(entry, "="); sameVariable(key, name) {
			return value
		}
	}
	return ""
}

// serveStreams uses the system's pipes, since those buffer as a process's do.
func (s *Server) serveStreams() error {
	in, out, stderr, err := newPipes()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s.stderr = newTail(stderr.r)
	s.instance = startFunction(ctx, cancel, stderr.w, func() error {
		defer in.r.Close()
		defer out.w.Close()
		return s.target.Streams(ctx, s.target.getenv, in.r, out.w)
	})
	s.stdio = wire.NewStdio(in.w, out.r, s.explainEOF)
	return nil
}

// serveHandler listens on a free loopback port, to which the server's connections lead whatever the URL says.
func (s *Server) serveHandler() error {
	ctx, cancel := context.WithCancel(context.Background())
	handler, err := s.target.newHandler(ctx)
	var listener net.Listener
	if err == nil {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		cancel()
		return err
	}
	transport := wire.NewTransport()
	dial := transport.DialContext
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if address == net.JoinHostPort(s.target.URL.Hostname(), wire.Port(s.target.URL)) {
			address = listener.Addr().String()
		}
		return dial(ctx, network, address)
	}
	s.client = &http.Client{Transport: transport}

	logged, stderr := io.Pipe()
	s.stderr = newTail(logged)
	server := &http.Server{Handler: showingPanics(handler, stderr), ErrorLog: log.New(stderr, "", 0), ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { server.Close() })
	s.instance = startFunction(ctx, cancel, stderr, func() error { return server.Serve(listener) })
	return nil
}

// newHandler calls the user's function. Its panic is the server's failure to start, and must not end the runner.
func (t *Target) newHandler(ctx context.Context) (handler http.Handler, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, panicSite(debug.Stack()))
		}
	}()
	handler, err = t.Handler(ctx, t.getenv)
	if err == nil && handler == nil {
		err = errors.New("it gave no handler")
	}
	return handler, err
}

// showingPanics logs where a handler panicked, and drops the connection as net/http would.
func showingPanics(handler http.Handler, stderr io.Writer) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		defer func() {
			value := recover()
			if value == nil {
				return
			}
			if err, isError := value.(error); !isError || !errors.Is(err, http.ErrAbortHandler) {
				fmt.Fprintf(stderr, "%spanic: %v\n", panicSite(debug.Stack()), value)
			}
			panic(http.ErrAbortHandler)
		}()
		handler.ServeHTTP(w, req)
	})
}
