package product

import (
	"bufio"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Listen runs the reference server's command on a loopback port until the test ends,
// and returns its origin. Without a token or an issuer it serves anyone.
func Listen(tb testing.TB, token string, command ...string) (origin string) {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), command[0], command[1:]...)
	cmd.Args = append(cmd.Args, "--http", "127.0.0.1:0", "--root", tb.TempDir(), "--data", tb.TempDir())
	cmd.Env = append(cmd.Environ(), "MCPCONFORM_TOKEN="+token)
	if token == "" && !slices.Contains(command, "--oauth-issuer") {
		cmd.Args = append(cmd.Args, "--no-auth")
	}
	log, err := cmd.StderrPipe()
	if err != nil {
		tb.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = cmd.Wait() }) // the context has killed it
	line, err := bufio.NewReader(log).ReadString('\n')
	address, ok := strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	if !ok {
		tb.Fatalf("the server said %q (%v); want its address", line, err)
	}
	go func() { _, _ = io.Copy(io.Discard, log) }() // a full pipe would stop the server; Wait closes it
	return strings.TrimSuffix(address, "/mcp")
}
