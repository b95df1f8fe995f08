//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestSlowToolsRunAsTasksWhoseCommandsEndWithTheServer(t *testing.T) {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientCapabilities":{"extensions":{"io.modelcontextprotocol/tasks":{}}}}`
	for tool, arguments := range map[string]string{
		"start_process": `{"command":"\"$CLAUDE_CLI_PATH\"","timeout_ms":600000}`,
		"search":        `{"query":"q"}`,
	} {
		t.Run(tool, func(t *testing.T) {
			clearEnv(t)
			dir := t.TempDir()
			// The command holds this pipe open for as long as it lives.
			alive := filepath.Join(dir, "alive")
			err := syscall.Mkfifo(alive, 0o600)
			if err != nil {
				t.Fatal(err)
			}
			standIn := filepath.Join(dir, "stand-in")
			err = os.WriteFile(standIn, fmt.Appendf(nil, "#!/bin/sh\nexec sleep 3600 3>'%s'\n", alive), 0o700)
			if err != nil {
				t.Fatal(err)
			}
			t.Setenv("CLAUDE_CLI_PATH", standIn)

			in, client := io.Pipe()
			var out strings.Builder
			cmd := newCommand()
			cmd.SetArgs([]string{"--tools=process,websearch", "--data", dir})
			cmd.SetIn(in)
			cmd.SetOut(&out)
			exited := make(chan error)
			go func() { exited <- cmd.Execute() }()
			fmt.Fprintf(client, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s,%s}}`+"\n", tool, arguments, meta)
			command, err := os.Open(alive)
			if err != nil {
				t.Fatal(err)
			}
			defer command.Close()
			client.Close()
			err = <-exited
			if err != nil || !strings.Contains(out.String(), `"resultType":"task"`) || strings.Contains(out.String(), "progress") {
				t.Errorf("got %s, %v; want a task and nothing else", out.String(), err)
			}
			_, err = io.ReadAll(command)
			if err != nil {
				t.Error(err)
			}
		})
	}
}
