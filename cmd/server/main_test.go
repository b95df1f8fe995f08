package main

import (
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const handshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}` + "\n"

func clearEnv(t *testing.T) {
	for _, name := range []string{"ROOT", "DATA", "TOOLS", "TOKEN"} {
		t.Setenv("MCPCONFORM_"+name, "")
	}
}

func execute(input string, args ...string) (string, error) {
	var out strings.Builder
	cmd := newCommand()
	cmd.SetArgs(append([]string{}, args...))
	cmd.SetIn(strings.NewReader(input))
	cmd.SetOut(&out)
	err := cmd.Execute()
	return out.String(), err
}

func TestBadUsageNamesItsCause(t *testing.T) {
	clearEnv(t)
	for args, want := range map[string]string{
		"--calls-per-minute=-1": "0 for no limit",
		"--text=xml":            "both, prose or json",
		"--tools=search,no":     `no tool family "no"`,
		"--root=no/such":        "root no/such",
		"--root=main.go":        "not a folder",
		"--root=":               "a root is empty",
		"--data=":               "--data is empty",
		"--data=main.go":        "not a folder",
		"--no-auth":             "needs --http",
		"--http=8080":           "HOST:PORT",
		"--http=127.0.0.1:0":    "MCPCONFORM_TOKEN",
	} {
		if _, err := execute("", args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
}

func TestNoAuthIsForLoopbackOnly(t *testing.T) {
	for addr, allowed := range map[string]bool{":0": true, "127.0.0.1:0": true, "[::1]:0": true, "0.0.0.0:0": false, "[::]:0": false} {
		_, err := httpOptions{addr: addr, noAuth: true}.plan("", io.Discard)
		if (err == nil) != allowed {
			t.Errorf("%s: got %v", addr, err)
		}
	}
}

func TestRootFlagOverridesEnvironment(t *testing.T) {
	clearEnv(t)
	a, b := t.TempDir(), t.TempDir()
	t.Setenv("MCPCONFORM_ROOT", a+string(filepath.ListSeparator)+b)
	input := handshake + `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"start_search","arguments":{"pattern":"x","path":` + strconv.Quote(b) + `}}}`
	for want, args := range map[string][]string{"Started file search": nil, "Path not allowed": {"--root", a}} {
		if out, err := execute(input, args...); err != nil || !strings.Contains(out, want) {
			t.Errorf("%v: got %s, %v; want %s", args, out, err, want)
		}
	}
}

func TestCallsPerMinuteLimitsToolCalls(t *testing.T) {
	clearEnv(t)
	const call = `{"jsonrpc":"2.0","id":ID,"method":"tools/call","params":{"name":"test_simple_text"}}` + "\n"
	input := handshake + strings.Replace(call, "ID", "1", 1) + strings.Replace(call, "ID", "2", 1)
	for limit, want := range map[string]int{"0": 0, "1": 1} {
		out, err := execute(input, "--tools=exercise", "--calls-per-minute", limit)
		if err != nil || strings.Count(out, "Rate limit reached") != want {
			t.Errorf("limit %s: got %s, %v; want %d refusals", limit, out, err, want)
		}
	}
}

func TestFixturesAreServedOnlyOnRequest(t *testing.T) {
	clearEnv(t)
	input := handshake + `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	for arg, want := range map[string]bool{"--text=both": false, "--tools=search,exercise": true} {
		out, err := execute(input, arg)
		if err != nil || !strings.Contains(out, "start_search") ||
			strings.Contains(out, "test_simple_text") != want || strings.Contains(out, `"prompts":`) != want {
			t.Errorf("%s: got %s, %v; want fixtures: %t", arg, out, err, want)
		}
	}
}
