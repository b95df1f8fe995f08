package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/conc/pool"
	"go.uber.org/goleak"
)

func TestFastExitsLoseNoOutput(t *testing.T) {
	e := testEngine(t)
	p := pool.New().WithMaxGoroutines(8)
	for i := range 1000 {
		p.Go(func() {
			s, err := e.start(launch{command: fmt.Sprintf("printf 'out %d '; printf err >&2; exit %d", i, i%100), shell: "/bin/sh", terminal: i%4 == 0})
			if err != nil {
				t.Error(err)
				return
			}
			if st, output := settle(t, s); output != fmt.Sprintf("out %d err", i) || st.ExitCode == nil || *st.ExitCode != i%100 {
				t.Errorf("command %d gave %+v and %q", i, st, output)
			}
		})
	}
	p.Wait()
	if n := len(e.sessions); n > 2*maxFinished {
		t.Errorf("%d finished sessions are remembered", n)
	}
}

// alive reports whether a process exists and is more than a zombie.
func alive(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func openDescriptors(t *testing.T) int {
	t.Helper()
	entries, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		t.Fatal(err)
	}
	return len(entries)
}

func TestAHundredSessionsLeaveNothing(t *testing.T) {
	needLinux(t)
	first := testEngine(t)
	settle(t, begin(t, first, "true", false)) // the runtime opens its own descriptors on first use
	first.close()
	e := testEngine(t)
	descriptors := openDescriptors(t)
	goroutines := goleak.IgnoreCurrent()
	var sessions []*session
	for i := range 100 {
		// One child leaves the process group, and one ignores the polite signal.
		sessions = append(sessions, begin(t, e, `setsid sleep 100 & echo $!; (trap '' TERM HUP; exec sleep 100) & echo $! $$; cat`, i%2 == 0))
	}
	var pids []string
	for _, s := range sessions {
		_, output := settle(t, s)
		pids = append(pids, strings.Fields(output)...)
	}
	if len(pids) != 300 || !alive(pids[0]) {
		t.Fatalf("got the pids %v; want 300 live ones", pids)
	}
	for _, s := range sessions[:10] {
		s.terminate()
	}
	e.close()
	for _, pid := range pids {
		for limit := time.Now().Add(timeout); alive(pid); time.Sleep(time.Millisecond) { // a kill takes a moment
			if time.Now().After(limit) {
				t.Fatalf("process %s is left", pid)
			}
		}
	}
	if now := openDescriptors(t); now != descriptors {
		t.Errorf("%d descriptors are open; want %d", now, descriptors)
	}
	goleak.VerifyNone(t, goroutines)
	if _, err := e.start(launch{command: "true"}); err == nil {
		t.Error("a closed engine started a command")
	}
}

func TestSignalsAreNamed(t *testing.T) {
	if st, _ := settle(t, begin(t, testEngine(t), "kill -TERM $$", false)); st.Signal != "SIGTERM" || st.ExitCode != nil {
		t.Errorf("got %+v; want SIGTERM and no exit code", st)
	}
}

func TestOutputAfterTheExitCanBeRead(t *testing.T) {
	gate := t.TempDir() + "/gate"
	s := begin(t, testEngine(t), fmt.Sprintf("mkfifo %s; cat %[1]s & echo early", gate), false)
	if st, output := settle(t, s); st.State != stateExited || output != "early\n" {
		t.Fatalf("got %+v and %q", st, output)
	}
	if err := os.WriteFile(gate, []byte("late\n"), 0); err != nil {
		t.Fatal(err)
	}
	<-s.closed
	if got := s.take(defaultLines).text; got != "late\n" {
		t.Errorf("got %q; want the child's output", got)
	}
}

func TestInputThatCannotBeDeliveredIsAnError(t *testing.T) {
	e := testEngine(t)
	for _, c := range []struct{ command, input, want string }{
		{"exec <&-; echo ready; sleep 100", "x\n", "closed its input"},
		{"echo ready; sleep 100", strings.Repeat("x", 4<<20), "of the 4194304 bytes in time"},
	} {
		s := begin(t, e, c.command, false)
		readUntil(t, s, "ready")
		if err := s.send(t.Context(), c.input, time.Now().Add(300*time.Millisecond)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v; want %q", c.command, err, c.want)
		}
	}
	s := begin(t, e, "true", true)
	settle(t, s)
	if err := s.send(t.Context(), "x\n", time.Now().Add(timeout)); err == nil || !strings.Contains(err.Error(), "exited") {
		t.Errorf("got %v; want to hear that it has exited", err)
	}
}

func TestInputLargerThanAPipeIsAllAnswered(t *testing.T) {
	needLinux(t)
	s := begin(t, testEngine(t), "cat", false)
	say(t, s, strings.Repeat("x", 1<<20))
	if st, _ := s.await(t.Context(), time.Now().Add(timeout), false); st.State != stateWaiting || s.lookUp(1, 1).next != 1<<20+1 {
		t.Errorf("got %+v with %d bytes of output", st, s.lookUp(1, 1).next)
	}
}

func TestCancellingAWaitKeepsTheOutput(t *testing.T) {
	s := begin(t, testEngine(t), "echo kept; sleep 100", false)
	if _, err := s.await(t.Context(), time.Now().Add(timeout), true); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.await(ctx, time.Now().Add(timeout), false); !errors.Is(err, context.Canceled) || s.take(1).text != "kept\n" {
		t.Errorf("got %v; want the cancellation, and the output still there", err)
	}
}

func TestChildrenDoNotGetTheServersToken(t *testing.T) {
	t.Setenv("MCPCONFORM_TOKEN", "a-secret")
	t.Setenv("OTHER", "kept")
	if _, output := settle(t, begin(t, testEngine(t), `echo "$MCPCONFORM_TOKEN/$OTHER"`, false)); output != "/kept\n" {
		t.Errorf("got %q", output)
	}
}

func TestOnlyOurOwnProcessesAreFound(t *testing.T) {
	e := testEngine(t)
	s := begin(t, e, "echo $$", false)
	_, output := settle(t, s)
	if pid, _ := strconv.Atoi(strings.TrimSpace(output)); e.find(pid) != s || e.find(os.Getpid()) != nil || e.find(-pid) != nil {
		t.Errorf("the lookup by pid is wrong for %d", pid)
	}
}
