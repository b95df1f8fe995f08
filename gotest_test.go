package mcpconform_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

const configVariable = "MCPCONFORM_TEST_CONFIG"

// TestUser is the test that a user would write. The others run it in a process
// of its own, where it may fail.
func TestUser(t *testing.T) {
	var cfg mcpconform.Config
	if json.Unmarshal([]byte(os.Getenv(configVariable)), &cfg) != nil {
		t.Skip("only the other tests run this one")
	}
	mcpconform.Test(t, cfg)
}

// goTest runs the subtests of TestUser that match pattern, and checks how that ends.
func goTest(t *testing.T, cfg mcpconform.Config, pattern string, env []string, wantPass bool, want ...string) string {
	t.Helper()
	config, err := json.Marshal(cfg)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(fake.Command(t)[0], "-test.v", "-test.run", "^TestUser$/"+pattern)
	cmd.Env = append(append(os.Environ(), "MCPCONFORM_UPDATE=", configVariable+"="+string(config)), env...)
	out, err := cmd.CombinedOutput()
	if (err == nil) != wantPass {
		t.Errorf("go test ended with %v; want a pass: %v\n%s", err, wantPass, out)
	}
	for _, text := range want {
		if !strings.Contains(string(out), text) {
			t.Errorf("the output lacks %q:\n%s", text, out)
		}
	}
	return string(out)
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestScenariosAreSubtests(t *testing.T) {
	t.Parallel()
	cfg := mcpconform.Config{Command: fake.Command(t, "wrong-code")}
	out := goTest(t, cfg, "protocol/jsonrpc/id-types$", nil, true, "--- PASS: TestUser/protocol/jsonrpc/id-types")
	if n := strings.Count(out, "=== RUN   TestUser/"); n != 1 {
		t.Errorf("%d subtests ran; want 1:\n%s", n, out)
	}
	goTest(t, cfg, "protocol/jsonrpc/(id-types|unknown-method)$", nil, false,
		"--- PASS: TestUser/protocol/jsonrpc/id-types", "--- FAIL: TestUser/protocol/jsonrpc/unknown-method", "jsonrpc.unknown-method  MUST")
}

func TestWarningsFailOnlyAStrictTest(t *testing.T) {
	t.Parallel()
	cfg := mcpconform.Config{Command: fake.Command(t, "any-cursor"), Run: "tools/invalid-cursor$"}
	goTest(t, cfg, "", nil, true, "WARN protocol/tools/invalid-cursor")
	cfg.Strict = true
	goTest(t, cfg, "", nil, false, "FAIL protocol/tools/invalid-cursor")
}

func TestNoServerFailsTheTest(t *testing.T) {
	t.Parallel()
	out := goTest(t, mcpconform.Config{Command: fake.Command(t, "exits")}, "", nil, false, "did not answer as an MCP server")
	if strings.Contains(out, "--- PASS") {
		t.Errorf("a subtest passed without a server:\n%s", out)
	}
}

func TestAStaleBaselineFailsTheTest(t *testing.T) {
	t.Parallel()
	baseline := write(t, filepath.Join(t.TempDir(), "known.yaml"), "known:\n- scenario: protocol/jsonrpc/unknown-method\n  reason: wrong code\n")
	cfg := mcpconform.Config{Command: fake.Command(t, "wrong-code"), Run: "jsonrpc/unknown-method$", Baseline: baseline}
	goTest(t, cfg, "", nil, true, "KNOWN protocol/jsonrpc/unknown-method")
	cfg.Command = fake.Command(t)
	goTest(t, cfg, "", nil, false, "no longer fails")
}

func TestGoldensAreUpdatedFromGoTest(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	scenario := write(t, filepath.Join(dir, "hello.txtar"), "connect\ncall echo '{text: \"hi\"}'\ngolden said .text\n")
	cfg := mcpconform.Config{Command: fake.Command(t), Paths: []string{scenario}, Golden: filepath.Join(dir, "golden")}
	goTest(t, cfg, "", nil, false, "does not exist", "MCPCONFORM_UPDATE=1")
	goTest(t, cfg, "", []string{"MCPCONFORM_UPDATE=1"}, true, "created ")
	goTest(t, cfg, "hello", nil, true, "--- PASS: TestUser/hello")
	if got, err := os.ReadFile(filepath.Join(cfg.Golden, "hello", "said.json")); string(got) != "\"hi\"\n" {
		t.Errorf("the golden holds %q (%v)", got, err)
	}
}

func TestAVerboseTestShowsReplies(t *testing.T) {
	t.Parallel()
	file := write(t, filepath.Join(t.TempDir(), "show.txtar"), "connect\ncall echo '{text: \"hi\"}'\nprint '.text + \"!\"'\n")
	cfg := mcpconform.Config{Command: fake.Command(t), Paths: []string{file}}
	goTest(t, cfg, "", nil, true, `line 2  call echo {"text":"hi"}`, `| {"content":[{"text":"hi"`, "| hi!")
}
