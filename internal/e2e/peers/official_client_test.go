package peers

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

const (
	// adapterVar names the runner, and makes the test binary the client that the official suite starts.
	adapterVar = "MCPCONFORM_TEST_ADAPTER"
	// browsingVar makes it that client's browser.
	browsingVar = "MCPCONFORM_TEST_BROWSING"

	machineScenario = "auth/client-credentials-basic"
	// maxLogins is how often the user signs in before giving up.
	maxLogins = 3
)

func TestOfficialSuitePassesOurClient(t *testing.T) {
	suite := npm(t, "conformance", "client")
	runner := product.Build(t, product.Runner)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for revision, want := range map[string]int{legacy: 15, modern: 25} {
		names := slices.DeleteFunc(requiredScenarios(t, revision).Client, func(name string) bool { return !strings.HasPrefix(name, "auth/") })
		if revision == legacy {
			names = append(names, machineScenario) // it is run with the others, although it is not scored
		}
		t.Run(revision, func(t *testing.T) {
			results := t.TempDir()
			cmd := exec.CommandContext(t.Context(), suite[0], slices.Concat(suite[1:], []string{"--requirements", revision, "--command", self, "--timeout", "120000", "--output-dir", results})...)
			cmd.Env = append(os.Environ(), adapterVar+"="+runner, "TMPDIR="+t.TempDir())
			// Its status also covers the scenarios that are not about authorization, in which the adapter takes no part.
			out, _ := cmd.CombinedOutput()
			passed := 0
			for _, name := range names {
				if officialPass(t, filepath.Join(results, name)) {
					passed++
				}
			}
			t.Logf("verdict: %d of %d", passed, len(names))
			if passed != want || len(names) != want {
				t.Errorf("%d of %d scenarios passed; want %d of %[3]d\n%s", passed, len(names), want, out)
			}
		})
	}
}

// adapterMain does not return in a process that is the adapter or its browser.
func adapterMain() {
	address := os.Args[len(os.Args)-1]
	switch {
	case os.Getenv(browsingVar) != "":
		resp, err := http.Get(address)
		if err != nil {
			log.Fatal(err)
		}
		resp.Body.Close()
	case os.Getenv(adapterVar) != "":
		if err := actAsUser(os.Getenv(adapterVar), address); err != nil {
			log.Fatal(err)
		}
	default:
		return
	}
	os.Exit(0)
}

var loginAdvice = regexp.MustCompile(`run: conformance login .*?(?:--oauth-scope '?([^'\n]*)'?)?\n`)

// actAsUser calls a tool with the runner's own commands, and signs in whenever the runner says so.
func actAsUser(runner, url string) error {
	scenario := os.Getenv("MCP_CONFORMANCE_SCENARIO")
	if !strings.HasPrefix(scenario, "auth/") {
		return nil
	}
	var given struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
	}
	_ = json.Unmarshal([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")), &given) // most scenarios give nothing
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		return err
	}
	run := func(args ...string) (string, error) {
		cmd := exec.Command(runner, append(args, "--url", url)...)
		cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CONFIG_HOME="+home, "BROWSER="+os.Args[0], browsingVar+"=1", auth.SecretVariable+"="+given.Secret)
		cmd.Stdin = strings.NewReader("y\n")
		out, err := cmd.CombinedOutput()
		fmt.Printf("%v\n%s", args, out)
		return string(out), err
	}
	call := []string{"call", "test-tool", "--revision", os.Getenv("MCP_CONFORMANCE_PROTOCOL_VERSION")}
	if scenario == machineScenario {
		out, _ := run(append(call, "--oauth-client-id", given.ID)...) // it stops, to ask about the issuer
		issuer := regexp.MustCompile(`tokens come from "([^"]*)"|$`).FindStringSubmatch(out)[1]
		_, err := run(append(call, "--oauth-client-id", given.ID, "--oauth-issuer", issuer)...)
		return err
	}
	for logins := 0; ; logins++ {
		out, err := run(call...)
		advice := loginAdvice.FindStringSubmatch(out)
		if advice == nil || logins == maxLogins {
			return err
		}
		_, err = run("login", "--oauth-scope", advice[1], "--oauth-client-id", given.ID, "--oauth-client-metadata", "https://conformance-test.local/client-metadata.json")
		if err != nil {
			return err
		}
	}
}
