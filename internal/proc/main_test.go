package proc

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

// TestMain lets the test's own program play the programs that the tests start.
func TestMain(m *testing.M) {
	role := ""
	if len(os.Args) > 1 {
		role = os.Args[1]
	}
	var err error
	switch role {
	case "echo":
		err = json.NewEncoder(os.Stdout).Encode(os.Args[2:])
	case "linger": // until its input closes
		fmt.Println("lingering")
		_, err = io.Copy(io.Discard, os.Stdin)
		fmt.Println("ended by itself")
	case "abandon":
		err = inheriting("linger").Start()
	case "own", "release":
		err = exitBeforeAGrandchild(role == "release")
	default:
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func self() string {
	path, _ := os.Executable() // starting it fails if this does
	return path
}

func inheriting(role string) *exec.Cmd {
	cmd := exec.Command(self(), role)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	return cmd
}

// exitBeforeAGrandchild is a runner that does not clean up.
func exitBeforeAGrandchild(release bool) error {
	group, err := Start(inheriting("abandon"))
	if err != nil {
		return err
	}
	group.Wait(time.Minute)
	if release {
		group.Release()
	}
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// piped returns a command in a role, and our ends of its streams. Call started once it runs.
func piped(t *testing.T, role string) (cmd *exec.Cmd, in, out *os.File, started func()) {
	stdin, in, err := os.Pipe()
	must(t, err)
	out, stdout, err := os.Pipe()
	must(t, err)
	t.Cleanup(func() {
		in.Close()
		out.Close()
	})
	cmd = exec.Command(self(), role)
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	return cmd, in, out, func() {
		stdin.Close()
		stdout.Close()
	}
}
