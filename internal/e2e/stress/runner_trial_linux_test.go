package stress

import (
	"bytes"
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/proc"
)

const (
	maxPeakMB = 512
	giveUp    = 3 * time.Minute // only so that a run that never ends is a failure
)

// programs are built without the race detector, whose memory would hide the runner's.
type programs struct{ runner, server string }

// trial is one run against the unruly server.
type trial struct {
	command   string // the runner's words, up to the server
	transport string
	when      string
	fault     string
	status    int
	says      string // a regexp
}

func (tr trial) name() string {
	verb, _, _ := strings.Cut(tr.command, " ")
	return strings.Join([]string{verb, tr.transport, strings.ReplaceAll(tr.when, "/", "-"), tr.fault}, "_")
}

// try checks the verdict, the memory and that no process is left, and returns
// the output. With interrupt it sends SIGINT once the fault has begun.
func (p programs) try(t *testing.T, tr trial, interrupt bool) string {
	t.Helper()
	dir, tag := t.TempDir(), proc.NewTag()
	mark := filepath.Join(dir, "begun")
	args, server := strings.Fields(tr.command), []string{"--", p.server, "-on", tr.when, "-mark", mark}
	if path := map[string]string{"http": "/mcp", "sse": "/sse"}[tr.transport]; path != "" {
		port := freePort(t)
		args = append(args, "--url", "http://127.0.0.1:"+port+path)
		server = append(server, "-port", port)
	}
	ctx, cancel := context.WithTimeout(t.Context(), giveUp)
	defer cancel()
	var out bytes.Buffer
	cmd := exec.CommandContext(ctx, p.runner, append(append(args, server...), tr.fault)...)
	cmd.Dir = dir
	cmd.Stdout = &out
	cmd.Stderr = &out
	cmd.Env = append(cmd.Environ(), tag.Env(), "CLAUDE_CLI_PATH=/bin/false", "GITHUB_ACTIONS=", "GOMEMLIMIT=", "GOGC=")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer tag.Kill()
	if interrupt {
		for !exists(mark) && ctx.Err() == nil {
			time.Sleep(5 * time.Millisecond)
		}
		_ = cmd.Process.Signal(os.Interrupt) // if it has ended, its output says so
	}
	_ = cmd.Wait() // the status is checked next

	if status := cmd.ProcessState.ExitCode(); status != tr.status || !regexp.MustCompile(tr.says).Match(out.Bytes()) {
		t.Errorf("the status is %d; want %d and a match of %q in:\n%s", status, tr.status, tr.says, &out)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
	t.Logf("the peak was %d MB", peak)
	if peak > maxPeakMB {
		t.Errorf("want at most %d MB", maxPeakMB)
	}
	if left := tag.Members(); len(left) > 0 {
		t.Errorf("the processes %v are left", left)
	}
	return out.String()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func freePort(t *testing.T) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	_, port, _ := net.SplitHostPort(l.Addr().String())
	return port
}
