package main

import (
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"
)

// interrupt runs conformance, and signals it alone: the server must not depend
// on getting the signal too.
func interrupt(ts *testscript.TestScript, args []string) {
	signals := map[string]os.Signal{"INT": os.Interrupt, "TERM": syscall.SIGTERM}
	ready := ts.MkAbs("ready")
	ts.Check(os.RemoveAll(ready))
	cmd := exec.Command("conformance", args[1:]...)
	cmd.Dir = ts.MkAbs(".")
	cmd.Stdout = ts.Stdout()
	cmd.Stderr = ts.Stderr()
	for _, name := range []string{"PATH", "TMPDIR", "GORACE", "GOCOVERDIR", "CLAUDE_CLI_PATH"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	ts.Check(cmd.Start())
	defer func() { _ = cmd.Process.Kill() }() // if the wait below fails
	eventually(ts, "the file ready", func() bool {
		_, err := os.Stat(ready)
		return err == nil
	})
	ts.Check(cmd.Process.Signal(signals[args[0]]))
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 2 {
		ts.Fatalf("conformance ended with %v; want status 2", err)
	}
}

// gone needs Linux. A zombie has ended, and has no command line.
func gone(ts *testscript.TestScript, args []string) {
	pids := strings.Fields(ts.ReadFile(args[0]))
	if len(pids) < 2 {
		ts.Fatalf("%s lists %v; want a process and its child at least", args[0], pids)
	}
	for _, pid := range pids {
		eventually(ts, "process "+pid+" to end", func() bool {
			command, _ := os.ReadFile("/proc/" + pid + "/cmdline")
			return len(command) == 0
		})
	}
	ts.Check(os.Remove(ts.MkAbs(args[0])))
}
