package process

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/mcpconform/mcpconform/tools/process/internal/blocklist"
)

// timeout is far more than anything here needs, even on a busy machine.
const timeout = time.Minute

func TestMain(m *testing.M) {
	if err := os.Setenv("CLAUDE_CLI_PATH", os.DevNull); err != nil {
		panic(err)
	}
	goleak.VerifyTestMain(m)
}

func testEngine(t *testing.T) *engine {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("these tests need a POSIX shell")
	}
	e := newEngine(blocklist.Default())
	t.Cleanup(e.close)
	return e
}

func needLinux(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows this")
	}
}

func needPrograms(t *testing.T, names string) {
	t.Helper()
	for _, name := range strings.Fields(names) {
		if _, err := exec.LookPath(name); err != nil {
			t.Skipf("%s is not installed", name)
		}
	}
}

func begin(t *testing.T, e *engine, command string, withTerminal bool) *session {
	t.Helper()
	s, err := e.start(launch{command: command, shell: "/bin/sh", terminal: withTerminal})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// take delivers the output after the cursor.
func (s *session) take(maxLines int) excerpt {
	e := s.unread(maxLines)
	s.markDelivered(e)
	return e
}

// settle waits until the process wants input or has exited, and returns its new output.
func settle(t *testing.T, s *session) (status, string) {
	t.Helper()
	st, err := s.await(t.Context(), time.Now().Add(timeout), false)
	if err != nil {
		t.Error(err)
	}
	return st, s.take(defaultLines).text
}

func say(t *testing.T, s *session, input string) {
	t.Helper()
	if err := s.send(t.Context(), input+"\n", time.Now().Add(timeout)); err != nil {
		t.Fatal(err)
	}
}

// readUntil returns the output up to some text, before which the process must be seen only as running.
func readUntil(t *testing.T, s *session, text string) {
	t.Helper()
	for output := ""; !strings.Contains(output, text); {
		st, err := s.await(t.Context(), time.Now().Add(timeout), true)
		output += s.take(defaultLines).text
		if err != nil || st.State != stateRunning || st.TimedOut {
			t.Fatalf("got %+v, %v and %q; want it running until %q", st, err, output, text)
		}
	}
}
