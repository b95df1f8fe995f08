package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// The command leaves one child outside its process group, and one without its environment.
const commandWithChildren = `read a; setsid sh -c 'echo $$ >>pids; exec sleep 100' & env -i sh -c 'echo $$ >>pids; exec sleep 100' & echo $$ >>pids; wait`

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestNoCommandOutlivesTheServer(t *testing.T) {
	program := product.Build(t, product.Server)
	// Under nohup or in the background these signals are ignored, and the server would inherit that. Catching them here prevents it.
	ignored := make(chan os.Signal, 1)
	signal.Notify(ignored, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(ignored)
	// SIGPIPE stands for a client that has stopped reading.
	for sent, status := range map[syscall.Signal]int{syscall.SIGHUP: 0, syscall.SIGQUIT: 0, syscall.SIGPIPE: 1, syscall.SIGKILL: -1} {
		t.Run(sent.String(), func(t *testing.T) {
			root := t.TempDir()
			server := exec.Command(program, "--tools=process", "--root", root, "--data", root)
			server.Dir = root
			in, inErr := server.StdinPipe()
			out, outErr := server.StdoutPipe()
			err := errors.Join(inErr, outErr, server.Start())
			if err != nil {
				t.Fatal(err)
			}
			defer server.Process.Kill() //nolint:errcheck // it has exited, unless the test failed early
			call := func(id int, tool, arguments string) {
				fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{%s}}}`+"\n", id, tool, arguments)
			}
			fmt.Fprint(in, handshake)
			call(1, "start_process", `"shell":"/bin/sh","timeout_ms":0,"command":`+strconv.Quote(commandWithChildren))
			call(2, "interact_with_process", fmt.Sprintf(`"pid":%d,"input":"go","timeout_ms":60000`, startedPID(t, out)))
			var pids []string
			eventually(t, "the children have started", func() bool {
				text, _ := os.ReadFile(filepath.Join(root, "pids"))
				pids = strings.Fields(string(text))
				return len(pids) == 3
			})

			if sent == syscall.SIGPIPE {
				err = out.Close()
				call(3, "list_sessions", "")
			} else {
				err = server.Process.Signal(sent)
			}
			if err != nil {
				t.Fatal(err)
			}
			defer time.AfterFunc(time.Minute, func() { _ = server.Process.Kill() }).Stop() // the status then shows it
			err = server.Wait()
			if server.ProcessState.ExitCode() != status {
				t.Errorf("the server ended with %v; want the status %d", err, status)
			}
			for _, pid := range pids {
				eventually(t, "process "+pid+" has ended", func() bool {
					stat, err := os.ReadFile("/proc/" + pid + "/stat")
					return err != nil || strings.Contains(string(stat), ") Z ")
				})
			}
		})
	}
}

// startedPID reads replies up to that of start_process.
func startedPID(t *testing.T, out io.Reader) int {
	t.Helper()
	var reply struct {
		Result struct{ StructuredContent struct{ PID int } }
	}
	for replies := json.NewDecoder(out); reply.Result.StructuredContent.PID == 0; {
		err := replies.Decode(&reply)
		if err != nil {
			t.Fatal(err)
		}
	}
	return reply.Result.StructuredContent.PID
}
