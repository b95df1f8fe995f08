package mutants

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

// callMutants have faults that show only if an allowed call is followed to its end.
func callMutants() []mutant {
	const stateFirst = `if $request.params.requestState then .result.content = "none" else .result |= {_meta, resultType: "input_required", requestState: "again"} end`
	return []mutant{
		{"message.result", "a result after a round with only a state", stdio(jul26), "tools/allowed", onTool("count", stateFirst)},
		{"http.routing-headers", "a valid call is refused", streamable(jul26), "tools/allowed", fake.OnTool("count", fake.Rewrite(failing(-32020)), fake.Status(400))},
	}
}

func findingsOf(rep *mcpconform.Report) (findings []mcpconform.Finding) {
	for _, r := range rep.Results {
		findings = append(findings, r.Findings...)
	}
	return findings
}

func TestEvidenceShowsTheCause(t *testing.T) {
	t.Parallel()
	// loginPage sends a request from a web page elsewhere, where it gets an error page.
	loginPage := fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		switch {
		case req.URL.Path == "/login":
			http.Error(w, "log in first", http.StatusTeapot)
		case req.Header.Get("Origin") != "":
			http.Redirect(w, req, "/login?state=private", http.StatusTemporaryRedirect)
		default:
			next.ServeHTTP(w, req)
		}
	})
	refusesListen := fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		if req.Header.Get("Mcp-Method") != "subscriptions/listen" {
			next.ServeHTTP(w, req)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"jsonrpc":"2.0","id":77,"error":{"code":-32603,"message":"no"}}`)
	})
	var streams atomic.Int32
	busyWhileStreaming := fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		if req.Method == http.MethodGet {
			streams.Add(1)
			defer streams.Add(-1)
		}
		next.ServeHTTP(w, req)
	})
	failsWhileStreaming := fake.When(func(r *fake.Reply) bool { return streams.Load() > 0 && r.Method != http.MethodGet }, fake.Rewrite(failing(-32603)), fake.Status(500))
	for _, c := range []struct {
		name                    string
		setting                 setting
		behaviour               fake.Behaviour
		scenario                string
		message, sent, received string
	}{
		{
			"a redirect", streamable(jul26), loginPage, "connect\nhttp -headers '{Origin: \"https://a.invalid\"}' POST greeting\nexpect .status == 403",
			"418", "POST /mcp ", "HTTP 307 to /login, then HTTP 418 [Content-Type: text/plain; charset=utf-8] log in first",
		},
		{
			"a refused stream", streamable(jul26), refusesListen,
			"connect\nrequest -bg listen -id 77 subscriptions/listen '{notifications: {}}'\nrecv '.method == \"never\"'",
			"subscriptions/listen was refused", "subscriptions/listen", "-32603",
		},
		{
			"errors only", streamable(nov25), fake.All(busyWhileStreaming, failsWhileStreaming), "connect\nhttp GET\nalive",
			"no longer serves requests", `"ping"`, "HTTP 500",
		},
		{
			"no reply", streamable(nov25), fake.All(), "connect\nnotify notifications/unknown\nrecv -maybe\nexpect .error.code == -32700",
			"no reply came", "", "",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			rep := runScenario(t, c.setting.config(t, "", c.behaviour), c.scenario)
			shows := func(f mcpconform.Finding) bool {
				return strings.Contains(f.Message, c.message) && strings.Contains(f.Sent, c.sent) && strings.Contains(f.Received, c.received)
			}
			if !slices.ContainsFunc(findingsOf(rep), shows) {
				t.Errorf("no finding shows the cause: %+v", findingsOf(rep))
			}
		})
	}
}

func runScenario(t *testing.T, cfg mcpconform.Config, text string) *mcpconform.Report {
	t.Helper()
	file := filepath.Join(t.TempDir(), "case.txtar")
	err := os.WriteFile(file, []byte("# A case.\n\n"+text+"\n"), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	cfg.Suites = nil
	cfg.Paths = []string{file}
	return run(t, cfg)
}
