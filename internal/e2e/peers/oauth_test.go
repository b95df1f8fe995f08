package peers

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/testkit"
)

// saveProject writes a project file with more keys, and a scenario in which a conversation outlives its token.
func (u *user) saveProject(tool, keys string) {
	d := u.deployment
	u.save("mcpconform.yaml", fmt.Sprintf("version: 1\nurl: %s\nca-cert: %s\nscenarios: [scenarios]\n%s", d.url, d.ca.root, keys))
	u.save("scenarios/outlive.txtar", fmt.Sprintf("connect\ncall %s\npause %v\ncall %[1]s\nprint .text\ngolden reply .text\n", tool, tokenLife))
}

// wantPassed requires that each scenario whose name matches has passed in some revision.
// The exit status tells that none failed, but not that any ran.
func wantPassed(t *testing.T, rep *report.Report, pattern string) {
	t.Helper()
	matches := regexp.MustCompile(pattern).MatchString
	outcomes := map[string][]string{}
	for _, r := range rep.Results {
		if matches(r.Scenario) {
			outcomes[r.Scenario] = append(outcomes[r.Scenario], strings.TrimSpace(string(r.Outcome)+" "+r.Reason))
		}
	}
	if len(outcomes) == 0 {
		t.Errorf("no scenario matches %s", pattern)
	}
	for scenario, got := range outcomes {
		if !slices.Contains(got, string(report.Pass)) {
			t.Errorf("%s never passed: %q", scenario, got)
		}
	}
}

// failOnPurpose has the reports show a conversation and a rerun line, since secrets could be in both.
func (u *user) failOnPurpose(tool string) {
	u.t.Helper()
	u.save("fails.txtar", fmt.Sprintf("connect\ncall %s\nhttp POST 'rpc(\"x\"; \"tools/list\")'\nexpect .status == 0\n", tool))
	result := u.run("failure", 1, "-v", "--revision", legacy, "fails.txtar").Results[0]
	showsWire := func(f report.Finding) bool { return f.Outcome == report.Fail && len(f.Transcript) > 0 }
	if !slices.ContainsFunc(result.Findings, showsWire) || result.Rerun == "" {
		u.t.Errorf("got %+v; want a failure with a transcript and a rerun line", result)
	}
}

func TestOAuthClientCredentialsAtAnOpenIDProvider(t *testing.T) {
	t.Parallel()
	d := deployReference(t, "", "--allow-origin", "http://localhost:6274")
	u := newUser(t, d)
	u.env = append(u.env, "MCPCONFORM_OAUTH_CLIENT_SECRET="+d.clients["ci"], "OTHER_SECRET="+d.clients["other-ci"])
	u.saveProject("test_simple_text", "oauth-issuer: "+d.issuer+`
oauth-client-id: ci
identities:
  other: {oauth-client-id: other-ci, oauth-client-secret: "${OTHER_SECRET}"}
`)

	rep := u.run("report", 0, "--strict", "--update", "--call-read-only")
	t.Logf("verdict: %s %+v", rep.Server.Name, rep.Summary)
	if !slices.Equal(rep.Server.Revisions, []string{modern, legacy}) {
		t.Errorf("judged %v; want one revision of each era", rep.Server.Revisions)
	}
	wantPassed(t, rep, "^outlive$")
	wantPassed(t, rep, "/auth/|/cors$")
	d.wantIssued(t, 2, "access_token", "client_credentials ci mcp "+d.url)
	u.failOnPurpose("test_simple_text")

	old := u.run("sse", 0, "--strict", "--project", "mcpconform.yaml", "--url", strings.TrimSuffix(d.url, "mcp")+"sse",
		"--revision", legacy, "--run", "auth/(challenge|forged-token|session-owner)")
	wantPassed(t, old, "/auth/")
}

func TestOAuthLoginAtAnOpenIDProvider(t *testing.T) {
	browser := testkit.Chromium(t)
	t.Parallel()
	d := deployReference(t, "")
	u := newUser(t, d)
	u.saveProject("test_simple_text", "")

	u.conformance(2, "--ca-cert", "call", "--url", d.url)
	u.conformance(2, "conformance login", "call")
	u.login(browser, "alice", "--oauth-issuer", d.issuer)
	d.wantIssued(t, 1, "code", "")

	rep := u.run("report", 0, "--strict", "--update", "--run", "auth/|outlive")
	wantPassed(t, rep, "^outlive$")
	wantPassed(t, rep, "/auth/(issuer|forged-token|expired-token|query-token)$")
	d.wantIssued(t, 1, "access_token", "refresh_token")
	u.failOnPurpose("test_simple_text")

	u.conformance(0, "", "logout")
	d.wantIssued(t, 1, "revoked", "")
	u.conformance(2, "conformance login", "call")
}

func TestOAuthLoginAtTheTypeScriptRouter(t *testing.T) {
	browser := testkit.Chromium(t)
	t.Parallel()
	d := deployRouter(t)
	u := newUser(t, d)
	u.saveProject("whoami", "identities: {other: {}}\n")
	u.login(browser, "alice")
	u.login(browser, "bob", "--as", "other")
	d.wantIssued(t, 2, "code", "")

	rep := u.run("report", 0, "--update", "--call-read-only")
	t.Logf("verdict: %s %+v", rep.Server.Name, rep.Summary)
	wantPassed(t, rep, "^outlive$")
	wantOutcome(t, rep, "protocol/http/response", report.Warn) // the SDK does not prime its streams
	wantPassed(t, rep, "/auth/(challenge|issuer|every-request|expired-token|query-token|session-owner)$")
	d.wantIssued(t, 1, "access_token", "refresh_token")
	u.failOnPurpose("whoami")

	// The tool repeats the token, so the search for secrets has something to find.
	golden, err := os.ReadFile(filepath.Join(u.dir, "golden", "outlive", "reply.json"))
	if err != nil || !strings.Contains(string(golden), "alice has the token ") {
		t.Errorf("the golden is %s (%v); want the reply to alice", golden, err)
	}
	u.conformance(0, "alice has the token ", "call", "whoami")
	u.conformance(0, "", "lock", "--update", "mcp.lock.json")
	u.conformance(0, "CONFORMS", "fuzz", "-v", "--call", "whoami", "--count", "5", "--seed", "1")
}
