package process

import (
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestBackgroundJobsAreListedAndEnded(t *testing.T) {
	needPrograms(t, "nohup setsid")
	c := newClient(t)
	for _, prefix := range []string{"", "nohup", "setsid", "env -i"} {
		for _, byOwnPID := range []bool{false, true} {
			a := c.start(prefix+` sh -c 'trap "echo asked; exit" TERM; sleep 100 & echo $$ up; wait' &`, `,"wait_for":" up\n"`)
			pid, _, _ := strings.Cut(a.Output, " ")
			for c.read(a.PID, "").State != stateExited {
				time.Sleep(time.Millisecond)
			}
			c.want(c.call("list_sessions", ""), "PID: {*}\n  In the background: process "+pid+` "sh -c trap {*}"`,
				`{"sessions":[{"pid":{n},"state":"exited",{*},"background":[{"pid":`+pid+`,"command":"sh -c trap {*} wait"}]}]}`)
			target := strconv.Itoa(a.PID)
			if byOwnPID {
				target = pid
			}
			c.match(c.call("force_terminate", `"pid":%s`, target).data, `{*}"found":true{*}`)
			c.match(c.read(a.PID, `,"wait_for":"asked"`).Output, "{*}asked\n")
			c.match(c.call("list_sessions", "").prose, "No active sessions")
		}
	}
}

func TestASessionWithAJobIsNotForgotten(t *testing.T) {
	c := newClient(t)
	plain := c.start("true", "").PID
	withJob := c.start("sleep 100 >/dev/null 2>&1 &", "").PID
	for range maxFinished + 2*forgetEvery {
		c.start("true", "")
	}
	c.wantError(c.read(plain, ""), "No session found for PID {n}")
	c.match(c.call("list_sessions", "").prose, "PID: "+strconv.Itoa(withJob)+", {*}")
}

func TestASignalReachesTheForegroundJobOfATerminal(t *testing.T) {
	c := newClient(t)
	pid := c.start("sh -i", `,"pty":true`).PID
	// The echo of this input holds the text too, and must not end the wait.
	c.match(c.send(pid, `sh -c 'sleep 0.1; echo begun; exec sleep 100'`, `,"wait_for":"begun"`).Output, "{*}\nbegun{*}")
	c.match(c.call("interact_with_process", `"pid":%d,"signal":"SIGKILL","timeout_ms":60000`, pid).data, `{*}"state":"waiting"{*}`)
}
