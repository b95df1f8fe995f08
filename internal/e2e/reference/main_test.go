// Package reference_test holds the reference server to every built-in scenario.
package reference_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) {
	if err := os.Setenv("CLAUDE_CLI_PATH", filepath.Join(os.TempDir(), "no-such-claude")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	goleak.VerifyTestMain(m)
}
