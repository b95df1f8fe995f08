package mcpconform_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

// counting is a server whose tool "next" gives its variable DB and how often it has been called.
func counting(getenv func(string) string) *fake.Server {
	var calls atomic.Int32
	return fake.New(func(s *fake.Server) {
		s.Tools = append(s.Tools, fake.Tool{Name: "next", Call: func(*fake.Request, fake.Object) fake.Object {
			return fake.Text(getenv("DB") + strings.Repeat("+", int(calls.Add(1))))
		}})
	})
}

func TestEachScenarioGetsANewServerInProcess(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, name := range []string{"a", "b"} {
		write(t, filepath.Join(dir, name+".txtar"), "connect\ncall next\nexpect .text == '$DATA + \"/db+\"'\n")
	}
	write(t, filepath.Join(dir, "env.txtar"), "env DB=own\nconnect\ncall next\nexpect .text == own+\n")
	var open atomic.Int32
	contexts := make(chan context.Context, 100)
	for name, cfg := range map[string]mcpconform.Config{
		"http": {Handler: func(ctx context.Context, getenv func(string) string) (http.Handler, error) {
			contexts <- ctx
			return counting(getenv).Handler(), nil
		}},
		"stdio": {Streams: func(_ context.Context, getenv func(string) string, in io.ReadCloser, out io.WriteCloser) error {
			open.Add(1)
			defer open.Add(-1)
			counting(getenv).ServeStdio(in, out)
			return nil
		}},
	} {
		cfg.Paths = []string{dir}
		cfg.Env = []string{"DB=$DATA/db"}
		rep, err := mcpconform.Run(t.Context(), cfg)
		if err != nil {
			t.Fatal(err)
		}
		if rep.Summary != (mcpconform.Summary{Pass: 6}) || rep.Server.Transport != name {
			t.Errorf("over %s: got %+v; want three scenarios to pass in both eras", name, rep.Results)
		}
	}
	close(contexts)
	for ctx := range contexts {
		if ctx.Err() == nil {
			t.Error("a handler was not told that it is done")
		}
	}
	if open.Load() != 0 {
		t.Errorf("%d servers still run", open.Load())
	}
}

// The runner cannot tell the children of a function from others, as on macOS it cannot see those of a program.
func TestSurvivorsThatCannotBeSeenAreASkip(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "exit.txtar"), "connect\nhangup\nexpect .exited == true\n")
	write(t, filepath.Join(dir, "orphans.txtar"), "connect\nhangup\nexpect .survivors == []\n")
	serve := func(_ context.Context, _ func(string) string, in io.ReadCloser, out io.WriteCloser) error {
		fake.New(fake.Modern).ServeStdio(in, out)
		return nil
	}
	rep, err := mcpconform.Run(t.Context(), mcpconform.Config{Streams: serve, Paths: []string{dir}})
	if err != nil {
		t.Fatal(err)
	}
	if rep.Summary != (mcpconform.Summary{Pass: 1, Skip: 1}) || !strings.Contains(rep.Results[1].Reason, "processes that outlive") {
		t.Errorf("got %+v; want the exit to pass, and the orphans to be skipped", rep.Results)
	}
}

func TestAPanicInProcessIsTheServersFailure(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "echo.txtar"), "connect\ncall echo\n")
	panics := func(context.Context, func(string) string) (http.Handler, error) {
		handler := fake.New(fake.Modern).Handler()
		return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			if req.Header.Get("Mcp-Name") == "echo" {
				panic("out of cheese")
			}
			handler.ServeHTTP(w, req)
		}), nil
	}
	rep, err := mcpconform.Run(t.Context(), mcpconform.Config{Handler: panics, Paths: []string{dir}})
	if err != nil || rep.ExitCode() != 1 || !strings.Contains(rep.Results[0].Findings[0].Stderr, "panic: out of cheese") {
		t.Errorf("got %v and %+v; want a failure that shows the panic", err, rep.Results)
	}
}

func TestAServerInProcessThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	for _, cfg := range []mcpconform.Config{
		{Handler: func(context.Context, func(string) string) (http.Handler, error) {
			return nil, errors.New("no database")
		}},
		{Handler: func(context.Context, func(string) string) (http.Handler, error) { panic("no database") }},
		{Streams: func(context.Context, func(string) string, io.ReadCloser, io.WriteCloser) error {
			return errors.New("no database")
		}},
		{Streams: func(context.Context, func(string) string, io.ReadCloser, io.WriteCloser) error { panic("no database") }},
	} {
		if _, err := mcpconform.Run(t.Context(), cfg); err == nil || !strings.Contains(err.Error(), "no database") {
			t.Errorf("got %v; want the server's own error", err)
		}
	}
}

func TestAnHTTPClientCarriesTheRequests(t *testing.T) {
	t.Parallel()
	server := httptest.NewTLSServer(fake.New(fake.Modern).Handler())
	defer server.Close()
	mcpconform.Test(t, mcpconform.Config{URL: server.URL + "/mcp", HTTPClient: server.Client(), Run: "jsonrpc/id-types$"})
}
