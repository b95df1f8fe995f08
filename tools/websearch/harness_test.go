package websearch

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/tooltest"
)

const (
	started = `{"type":"system","subtype":"init","session_id":"s-1"}` + "\n"
	paid    = `"session_id":"s-1","total_cost_usd":0.25,"usage":{"input_tokens":1,"output_tokens":2,"cache_read_input_tokens":0}`
	success = `{"type":"result","subtype":"success","result":"é 日本",` + paid + "}\n"
	token   = "oat-0123456789abcdef"
)

func delta(text string) string {
	return fmt.Sprintf(`{"type":"stream_event","event":{"type":"content_block_delta","delta":{"type":"text_delta","text":%q}}}`+"\n", text)
}

// A play is what the stand-in does. It travels as the query.
type play struct {
	Out, Err string
	Exit     int
	Echo     bool   // answer with what was received
	Hang     bool   // never exit, and ignore SIGTERM
	Child    string // start a process that holds the pipes, and write both ids to this file
}

func (p play) String() string {
	text, _ := json.Marshal(p)
	return string(text)
}

type received struct {
	Args, Env   []string
	Prompt, Dir string
}

func TestMain(m *testing.M) {
	switch {
	case slices.Contains(os.Args, "-p"):
		syscall.Exit(standIn()) // under -race, os.Exit sleeps for a second
	case slices.Contains(os.Args, "descendant"):
		signal.Ignore(syscall.SIGTERM)
		time.Sleep(time.Minute)
	default:
		os.Exit(m.Run())
	}
}

func standIn() int {
	prompt, _ := io.ReadAll(os.Stdin)
	_, query, _ := strings.Cut(string(prompt), "Question:\n")
	var p play
	if json.Unmarshal([]byte(query), &p) != nil || p.Echo {
		dir, _ := os.Getwd()
		seen, _ := json.Marshal(received{os.Args[1:], os.Environ(), string(prompt), dir})
		out, _ := json.Marshal(map[string]string{"type": "result", "result": string(seen)})
		p.Out = string(out)
	}
	if p.Hang {
		signal.Ignore(syscall.SIGTERM)
	}
	fmt.Print(p.Out)
	fmt.Fprint(os.Stderr, p.Err)
	if p.Child != "" {
		child := exec.Command(os.Args[0], "descendant")
		child.Stdout = os.Stdout
		if child.Start() != nil || os.WriteFile(p.Child, fmt.Appendf(nil, "%d %d\n", os.Getpid(), child.Process.Pid), 0o600) != nil {
			return 99
		}
	}
	if p.Hang {
		time.Sleep(time.Minute)
	}
	return p.Exit
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// environment binds the stand-in, clears the user's own settings, and sets NAME=value pairs.
func environment(t *testing.T, pairs ...string) {
	t.Helper()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "CLAUDE_") || strings.HasPrefix(name, "ANTHROPIC_") {
			t.Setenv(name, "")
			must(t, os.Unsetenv(name))
		}
	}
	self, err := os.Executable()
	must(t, err)
	t.Setenv("CLAUDE_CLI_PATH", self)
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
}

func serve(t *testing.T, data string, pairs ...string) *server.MCPServer {
	t.Helper()
	environment(t, pairs...)
	return tooltest.Serve(t, Register, tools.Config{Data: data})
}

type arguments = map[string]any

func call(ctx context.Context, t *testing.T, s *server.MCPServer, tool string, args arguments) (string, *mcp.CallToolResult) {
	t.Helper()
	var req mcp.CallToolRequest
	req.Params.Arguments = args
	result, err := s.GetTool(tool).Handler(ctx, req)
	must(t, err)
	if len(result.Content) != 1 {
		t.Fatalf("got %d blocks", len(result.Content))
	}
	return mcp.GetTextFromContent(result.Content[0]), result
}

func echo(t *testing.T, args arguments, pairs ...string) received {
	t.Helper()
	text, _ := call(t.Context(), t, serve(t, filepath.Join(t.TempDir(), "data"), pairs...), "search", args)
	var r received
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		t.Fatal(text)
	}
	return r
}

// await polls for what another process or goroutine does.
func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !happened(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
