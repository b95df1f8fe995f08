// Package target starts, reaches and stops the server under test.
package target

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/proc"
)

// Target says how to get at a server: a command, a URL, a command that
// serves the URL, or a function.
type Target struct {
	Command      []string
	Env          []string // NAME=value, added to the caller's environment
	Unset        []string // names taken out of the caller's environment
	Dir          string   // where the command runs; "" for the caller's directory
	URL          *url.URL
	Site         *auth.Site                // nil without a URL
	Identities   map[string]*auth.Identity // by name; "" is the run's own
	Limiter      *rate.Limiter             // may be nil
	Client       *http.Client              // carries the requests to URL; may be nil
	Indirect     bool                      // only the client knows the way there
	Handler      HandlerFunc               // serves URL
	Streams      StreamsFunc
	FillsCommand bool // $WORK and $DATA stand for folders in Command too, as they do in Env
	StartTimeout time.Duration
	StartHint    func(stderr string) string // what else may have kept it from starting; may be nil
	Shutdowns    *ShutdownHistory           // shared by the starts of one run; may be nil
}

// Starts reports whether the runner starts the server, and so decides its environment.
func (t *Target) Starts() bool { return len(t.Command) > 0 || t.InProcess() }

// InProcess reports whether the server is a function of the runner's own process.
func (t *Target) InProcess() bool { return t.Handler != nil || t.Streams != nil }

// MoveTo makes the command run in dir. Its words that are relative paths of
// files become absolute, so that node dist/index.js still works.
func (t *Target) MoveTo(dir string) {
	t.Command = slices.Clone(t.Command)
	for i, word := range t.Command {
		if filepath.IsAbs(word) || i == 0 && filepath.Base(word) == word {
			continue
		}
		path, _ := filepath.Abs(filepath.Join(t.Dir, word)) // Stat fails if this does
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			t.Command[i] = path
		}
	}
	t.Dir = dir
}

// Cmd returns a command with the server's directory and environment. Unless
// changed, those are the caller's, which npx and version managers depend on.
func (t *Target) Cmd(args []string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = t.Dir
	cmd.Env = t.environ()
	return cmd
}

// environ returns the server's environment, in which each name comes once.
func (t *Target) environ() []string {
	inherited := slices.DeleteFunc((&exec.Cmd{Dir: t.Dir}).Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(t.Unset, func(unset string) bool { return sameVariable(unset, name) })
	})
	return (&exec.Cmd{Env: slices.Concat(inherited, t.Env)}).Environ()
}

// sameVariable reports whether two names are those of one variable. Windows ignores their case.
func sameVariable(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}

// Start makes the server available.
func (t *Target) Start(ctx context.Context) (*Server, error) {
	s := &Server{target: t, client: t.Client}
	if t.InProcess() {
		serve := s.serveStreams
		if t.Handler != nil {
			serve = s.serveHandler
		}
		if err := serve(); err != nil {
			return nil, fmt.Errorf("cannot start the server: %w", err)
		}
		return s, nil
	}
	if t.Indirect && len(t.Command) == 0 {
		return s, nil
	}
	if t.URL != nil {
		err := t.dial(ctx)
		switch {
		case len(t.Command) == 0 && err != nil:
			return nil, fmt.Errorf("no server answers at %s: %w", t.URL.Host, err)
		case len(t.Command) == 0:
			return s, nil
		case err == nil:
			return nil, fmt.Errorf("something already listens at %s, and would be judged in place of %s; stop it or choose another port", t.URL.Host, t.Command[0])
		}
	}
	if err := s.launch(); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", t.Command[0], err)
	}
	if t.URL != nil {
		if err := s.awaitPort(ctx); err != nil {
			s.Stop()
			return nil, t.FailedStart(err, s.Stderr())
		}
	}
	return s, nil
}

// FailedStart adds to err what is known of why the server did not come up.
func (t *Target) FailedStart(err error, stderr string) error {
	err = WithStderr(err, stderr)
	if t.StartHint == nil || !t.Starts() {
		return err
	}
	return fmt.Errorf("%w\n%s", err, t.StartHint(stderr))
}

type pipe struct{ r, w *os.File }

func closePipes(pipes ...pipe) {
	for _, p := range pipes {
		p.r.Close()
		p.w.Close()
	}
}

// newPipes makes the three standard streams of a server.
func newPipes() (in, out, log pipe, err error) {
	for _, p := range []*pipe{&in, &out, &log} {
		p.r, p.w, err = os.Pipe()
		if err != nil {
			closePipes(in, out, log)
			break
		}
	}
	return in, out, log, err
}

func (s *Server) launch() error {
	t := s.target
	cmd := t.Cmd(t.Command)
	in, out, log, err := newPipes()
	if err != nil {
		return err
	}
	cmd.Stdin = in.r
	cmd.Stdout = out.w
	cmd.Stderr = log.w
	if t.URL != nil {
		cmd.Stdout = log.w // over HTTP, stdout is only another log
	}
	group, err := proc.Start(cmd)
	if err != nil {
		closePipes(in, out, log)
		return proc.Explain(cmd, err)
	}
	s.instance = process{group}
	in.r.Close()
	out.w.Close()
	log.w.Close()
	s.stderr = newTail(log.r)
	if t.URL != nil {
		out.r.Close()
		s.stdin = in.w // held open: some servers stop when it closes
		return nil
	}
	s.stdio = wire.NewStdio(in.w, out.r, s.explainEOF)
	s.wg.Go(s.watch)
	return nil
}

func (t *Target) dial(ctx context.Context) error {
	dialer := net.Dialer{Timeout: t.StartTimeout}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(t.URL.Hostname(), wire.Port(t.URL)))
	if e, ok := errors.AsType[*net.OpError](err); ok {
		return e.Err
	}
	if err != nil {
		return err
	}
	return conn.Close()
}

func (s *Server) awaitPort(ctx context.Context) error {
	t := s.target
	limited, cancel := context.WithTimeout(ctx, t.StartTimeout)
	defer cancel()
	for pause := 2 * time.Millisecond; t.dial(limited) != nil; pause = min(2*pause, 50*time.Millisecond) {
		select {
		case <-s.instance.Done():
			_, how := s.instance.ending()
			return fmt.Errorf("%s ended (%s) before it listened at %s", t.Command[0], how, t.URL.Host)
		case <-limited.Done():
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return fmt.Errorf("%s did not listen at %s within %v (--start-timeout)", t.Command[0], t.URL.Host, t.StartTimeout)
		case <-time.After(pause):
		}
	}
	return nil
}

// IsProxied reports whether the user has named a proxy.
func (t *Target) IsProxied() bool { return t.Site != nil && t.Site.Proxy != nil }
