package peers

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// The official suite shares no code with our runner, so it can catch a
// misreading that the runner and the reference server have in common.
func TestOfficialSuitePassesTheReferenceServer(t *testing.T) {
	suite := npm(t, "conformance", "server")
	url := startReference(t)
	// The suite runs these without scoring them. Its tenth for tasks,
	// tasks-status-notifications, skips itself whatever the server does.
	unscored := map[string][]string{
		legacy: {"server-sse-polling"},
		modern: {
			"tasks-lifecycle", "tasks-capability-negotiation", "tasks-wire-fields",
			"tasks-request-state-removal", "tasks-mrtr-input", "tasks-request-headers",
			"tasks-dispatch-and-envelope", "tasks-required-task-error", "tasks-mrtr-composition",
		},
	}
	for revision, want := range map[string]int{legacy: 30, modern: 37} {
		t.Run(revision, func(t *testing.T) {
			results := t.TempDir()
			cmd := exec.CommandContext(t.Context(), suite[0], suite[1:]...)
			cmd.Args = append(cmd.Args, "--url", url, "--requirements", revision, "--output-dir", results)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("the suite ended with %v\n%s", err, out)
			}
			required, passed := requiredScenarios(t, revision).Server, 0
			for _, name := range required {
				if officialPass(t, filepath.Join(results, "server-"+name)) {
					passed++
				}
			}
			t.Logf("verdict: %d of %d", passed, len(required))
			if passed != want || len(required) != want {
				t.Errorf("%d of %d scenarios passed; want %d of %[3]d", passed, len(required), want)
			}
			for _, name := range unscored[revision] {
				officialPass(t, filepath.Join(results, "server-"+name))
			}
			wantMapped(t, results)
		})
	}
}

// requirements names the scored scenarios of a revision.
type requirements struct{ Server, Client []string }

func requiredScenarios(t *testing.T, revision string) (required requirements) {
	t.Helper()
	data, err := os.ReadFile(installed(t, "node_modules/@modelcontextprotocol/conformance/requirements/"+revision+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	if err := yaml.Unmarshal(data, &required); err != nil {
		t.Fatal(err)
	}
	return required
}

// officialPass is stricter than the suite's exit status: a warning, a skipped
// check or a scenario that checked nothing is no pass.
func officialPass(t *testing.T, results string) bool {
	t.Helper()
	scenario := filepath.Base(results)
	files, _ := filepath.Glob(filepath.Join(results+"-[0-9][0-9][0-9][0-9]-*", "checks.json"))
	if len(files) != 1 {
		t.Errorf("%s left %d result files; want 1", scenario, len(files))
		return false
	}
	good, bad := 0, 0
	for _, c := range readChecks(t, files[0]) {
		switch c.Status {
		case "SUCCESS":
			good++
		case "INFO":
		default:
			bad++
			t.Errorf("%s: %s %s: %s", scenario, c.Status, c.ID, c.ErrorMessage)
		}
	}
	if good+bad == 0 {
		t.Errorf("%s checked nothing", scenario)
	}
	return good > 0 && bad == 0
}

type officialCheck struct{ ID, Status, ErrorMessage string }

func readChecks(t *testing.T, file string) (checks []officialCheck) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &checks); err != nil {
		t.Fatal(err)
	}
	return checks
}

// wantMapped keeps the manual complete when a new version of the suite adds a check.
func wantMapped(t *testing.T, results string) {
	t.Helper()
	const name = "docs/official-suite.md"
	page, err := os.ReadFile(filepath.Join(product.Source(t), name))
	if err != nil {
		t.Fatal(err)
	}
	var mapped string
	for line := range strings.Lines(string(page)) {
		cells := strings.Split(line, "|")
		if len(cells) > 2 {
			mapped += cells[2]
		}
	}
	files, _ := filepath.Glob(filepath.Join(results, "*", "checks.json"))
	for _, file := range files {
		for _, c := range readChecks(t, file) {
			if !strings.Contains(mapped, "`"+c.ID+"`") {
				t.Errorf("%s lacks the check %s of %s", name, c.ID, filepath.Base(filepath.Dir(file)))
			}
		}
	}
}

// startReference serves the reference server's fixtures until the test ends.
func startReference(tb testing.TB) (url string) {
	tb.Helper()
	return product.Listen(tb, "", product.Build(tb, product.Server), "--tools", "search,exercise") + "/mcp"
}
