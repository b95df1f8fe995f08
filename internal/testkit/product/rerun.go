package product

import (
	"os/exec"
	"strings"
	"testing"
)

// Reproduces runs a rerun line in a shell, as its reader would, and fails the test unless that reports the rule again.
// runner is the program that Build has made.
func Reproduces(tb testing.TB, runner, line, rule string) {
	tb.Helper()
	arguments, isRunner := strings.CutPrefix(line, "conformance ")
	if !isRunner {
		tb.Fatalf("%s has the rerun line %q", rule, line)
	}
	out, _ := exec.CommandContext(tb.Context(), "sh", "-c", `"$0" `+arguments, runner).Output() // the status is not 0 for a failure
	if !strings.Contains(string(out), "\n  "+rule+"  ") {
		tb.Errorf("%s does not reproduce %s:\n%s", line, rule, out)
	}
}
