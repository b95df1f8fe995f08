package peers

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/suite"
)

const (
	legacy = "2025-11-25"
	modern = "2026-07-28"
)

func TestEverythingOverStdio(t *testing.T) {
	cfg := mcpconform.Config{Command: npm(t, "mcp-server-everything", "stdio")}
	cfg.Call = []string{"echo", "get-structured-content", "get-tiny-image", "simulate-research-query"}
	judge(t, "everything", cfg, "stdio", legacy)
}

func TestEverythingOverHTTP(t *testing.T) {
	rep := judge(t, "everything", everythingListening(t, "streamableHttp", "/mcp"), "http", legacy)
	wantOutcome(t, rep, "protocol/http/loopback", report.Warn)
}

func TestEverythingOverSSE(t *testing.T) {
	judge(t, "everything", everythingListening(t, "sse", "/sse"), "sse", legacy)
}

func everythingListening(t *testing.T, mode, path string) mcpconform.Config {
	command := npm(t, "mcp-server-everything", mode)
	needNamespace(t)
	address := freeAddress(t)
	_, port, _ := strings.Cut(address, ":")
	return mcpconform.Config{Command: command, URL: "http://" + address + path, Env: []string{"PORT=" + port}}
}

func TestFilesystem(t *testing.T) {
	cfg := mcpconform.Config{Command: npm(t, "mcp-server-filesystem", t.TempDir()), CallReadOnly: true}
	judge(t, "filesystem", cfg, "stdio", legacy)
}

func TestMemory(t *testing.T) {
	cfg := mcpconform.Config{
		Command:  npm(t, "mcp-server-memory"),
		Env:      []string{"MEMORY_FILE_PATH=" + filepath.Join(t.TempDir(), "memory.jsonl")},
		Revision: "all", CallReadOnly: true,
	}
	judge(t, "memory", cfg, "stdio", legacy, "2025-06-18", "2025-03-26", "2024-11-05")
}

func TestGoSDKOverStdio(t *testing.T) {
	cfg := mcpconform.Config{Command: []string{installed(t, "bin/everything-server")}}
	judge(t, "go-sdk", cfg, "stdio", modern, legacy)
}

func TestGoSDKOverStatelessHTTP(t *testing.T) {
	cfg := goSDKListening(t, "-stateless=true")
	cfg.Revision = modern
	wantOutcome(t, judge(t, "go-sdk", cfg, "http", modern), "protocol/http/loopback", report.Pass)
}

func TestGoSDKOverHTTPWithSessions(t *testing.T) {
	judge(t, "go-sdk", goSDKListening(t, "-stateless=false"), "http", legacy)
}

func goSDKListening(t testing.TB, mode string) mcpconform.Config {
	server, address := installed(t, "bin/everything-server"), freeAddress(t)
	return mcpconform.Config{Command: []string{server, "-http=" + address, mode}, URL: "http://" + address + "/mcp"}
}

func TestMCPGo(t *testing.T) {
	server, address := installed(t, "bin/conformance"), freeAddress(t)
	cfg := mcpconform.Config{Command: []string{server}, URL: "http://" + address + "/mcp", Env: []string{"CONFORMANCE_ADDR=" + address}}
	judge(t, "mcp-go", cfg, "http", modern, legacy)
}

func TestDesktopCommander(t *testing.T) {
	judge(t, "desktop-commander", desktopCommander(t), "stdio", legacy)
}

// The goldens are those that the reference server passes. Test fails if the
// isolation proof does, since every scenario is then skipped.
func TestDesktopCommanderSearch(t *testing.T) {
	cfg := desktopCommander(t)
	cfg.Suites, cfg.Baseline = []string{"search", "timeouts"}, baseline("desktop-commander")
	cfg.Run = "search"
	mcpconform.Test(t, cfg)
}

// Most of the time goes in timeouts that the server should not have waited out,
// so several scenarios run at once.
func TestDesktopCommanderProcess(t *testing.T) {
	cfg := desktopCommander(t)
	cfg.Suites, cfg.Baseline = []string{"process", "timeouts"}, baseline("desktop-commander")
	cfg.Run, cfg.Parallel = "process", 3
	mcpconform.Test(t, cfg)
}

func desktopCommander(t *testing.T) mcpconform.Config {
	command := npm(t, "desktop-commander", "--no-onboarding")
	needNamespace(t)
	return mcpconform.Config{Command: command, Profile: "desktop-commander"}
}

// judge runs the protocol suite. The server must be recognised as speaking the
// revisions over the transport, and fail just what its baseline lists.
func judge(t *testing.T, name string, cfg mcpconform.Config, transport string, revisions ...string) *report.Report {
	t.Helper()
	rep := verdict(t, config.Config{
		Command: cfg.Command, URL: cfg.URL, Env: cfg.Env, Revision: cfg.Revision, Profile: cfg.Profile,
		Call: cfg.Call, CallReadOnly: cfg.CallReadOnly, Timeout: cfg.Timeout, Suites: []string{"protocol"}, Baseline: baseline(name),
	})
	if got := rep.Server; got.Transport != transport || !slices.Equal(got.Revisions, revisions) {
		t.Errorf("judged %v over %s; want %v over %s", got.Revisions, got.Transport, revisions, transport)
	}
	return rep
}

// verdict runs what cfg selects. The server must fail just what the baseline lists.
func verdict(t *testing.T, cfg config.Config) *report.Report {
	t.Helper()
	plan, err := suite.Load(mcpconform.Files(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	rep, err := plan.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, res := range rep.Results {
		if res.Outcome == report.Fail || res.Outcome == report.Error {
			report.Text{Out: t.Output()}.WriteResult(res)
		}
	}
	for _, line := range rep.Stale {
		t.Error(line)
	}
	t.Logf("verdict: %s %s %+v", rep.Server.Name, rep.Server.Version, rep.Summary)
	if code := rep.ExitCode(); code != 0 {
		t.Errorf("the run's exit status is %d; want 0", code)
	}
	return rep
}

func wantOutcome(t *testing.T, rep *report.Report, scenario string, want report.Outcome) {
	t.Helper()
	if !slices.ContainsFunc(rep.Results, func(r report.Result) bool { return r.Scenario == scenario && r.Outcome == want }) {
		t.Errorf("%s does not have the outcome %s", scenario, want)
	}
}

// baseline returns a server's file of known failures, or "" if it has none.
func baseline(name string) string {
	file := filepath.Join("..", "..", "..", "golden", "baselines", name+".yaml")
	if _, err := os.Stat(file); err != nil {
		return ""
	}
	return file
}

// npm returns the command for a package's program, under the pinned Node.
func npm(t testing.TB, program string, args ...string) []string {
	t.Helper()
	return append([]string{installed(t, "conda/bin/node"), installed(t, "node_modules/.bin/"+program)}, args...)
}

func freeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}
