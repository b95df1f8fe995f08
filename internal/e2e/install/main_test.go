// Package install tests the ways in which the project reaches its users: release
// archives, go install, the GitHub Action and clients' configuration.
package install

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

const (
	module   = "github.com/mcpconform/mcpconform"
	peersVar = "MCPCONFORM_TEST_PEERS"
)

func behaviours() fake.Catalogue {
	return fake.Catalogue{
		"modern":     fake.Modern,
		"wrong-code": fake.On("mcpconform/unknown", fake.Rewrite(`.error.code = -32603`)),
	}
}

func TestMain(m *testing.M) {
	behaviours().Main()
	m.Run()
}

// needs skips a test unless this is a full run, on Linux, with the programs installed.
func needs(t *testing.T, programs ...string) {
	t.Helper()
	testkit.SkipUnlessFull(t)
	if runtime.GOOS != "linux" {
		t.Skip("this has been written for Linux")
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program + " is not installed")
		}
	}
	t.Parallel()
}

// checkout returns a path in the working tree.
func checkout(t *testing.T, name string) string {
	t.Helper()
	return filepath.Join(product.Source(t), name)
}

// A shell runs programs in a folder, with additions to the environment.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func (s shell) try(command ...string) (output string, status int) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), command[0], command[1:]...)
	cmd.Dir = s.dir
	// Runs made here must not annotate the job that tests this project.
	cmd.Env = append(cmd.Environ(), "GITHUB_ACTIONS=", "GORACE=atexit_sleep_ms=0", "CLAUDE_CLI_PATH="+filepath.Join(s.dir, "no-such-claude"))
	cmd.Env = append(cmd.Env, s.env...)
	out, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return string(out), exit.ExitCode()
	}
	must(s.t, err)
	return string(out), 0
}

func (s shell) run(command ...string) string {
	s.t.Helper()
	out, status := s.try(command...)
	if status != 0 {
		s.t.Fatalf("%q exited with %d:\n%s", command, status, out)
	}
	return out
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o777))
}

func wantMatch(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("no match for %s in:\n%s", pattern, text)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
