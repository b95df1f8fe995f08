package mcpconform_test

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform"
)

func TestReferenceServer(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", dir, "./cmd/server").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	const token = "token-for-this-test"
	for families, list := range map[string]string{"default": "", "exercise": "search,exercise"} {
		command := []string{filepath.Join(dir, "server"), "--tools=" + list}
		for name, way := range map[string]struct{ path, token string }{
			"stdio":     {},
			"mcp":       {path: "/mcp"},
			"sse":       {path: "/sse"},
			"mcp-token": {"/mcp", token},
			"sse-token": {"/sse", token},
		} {
			t.Run(families+"-"+name, func(t *testing.T) {
				t.Parallel()
				cfg := mcpconform.Config{Strict: true, Revision: "all", CallReadOnly: true}
				if way.path == "" {
					cfg.Command = command
				} else {
					// A server each, since a scenario changes its lists.
					cfg.URL = listen(t, command, way.token) + way.path
				}
				if way.token != "" {
					cfg.Header = []string{"Authorization: Bearer " + way.token}
				}
				mcpconform.Test(t, cfg)
			})
		}
	}
}

// listen starts the reference server on a port of the system's choosing.
func listen(t *testing.T, command []string, token string) (origin string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Args = append(cmd.Args, "--http", "127.0.0.1:0", "--root", t.TempDir(), "--data", t.TempDir())
	cmd.Env = append(cmd.Environ(), "MCPCONFORM_TOKEN="+token)
	if token == "" {
		cmd.Args = append(cmd.Args, "--no-auth")
	}
	log, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the context has killed it
	line, err := bufio.NewReader(log).ReadString('\n')
	address, ok := strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	if !ok {
		t.Fatalf("the server said %q (%v); want its address", line, err)
	}
	return strings.TrimSuffix(address, "/mcp")
}
