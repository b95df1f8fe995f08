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
			"a redirect", streamable(jul26), loginPage, "connect\nhttp -headers '{Origin: \"https://a.invalid\"}' POST greeting\nexpect .status == 403 -else '\\(described)'",
			"HTTP 307 to /login, and there HTTP 418", "POST /mcp ", "HTTP 307 to /login, then HTTP 418 [Content-Type: text/plain; charset=utf-8] log in first",
		},
		{
			"a refused stream", streamable(jul26), refusesListen,
			"connect\nrequest -bg listen -id 77 subscriptions/listen '{notifications: {}}'\nrecv '.method == \"never\"'",
			"never did not come: subscriptions/listen was refused", "subscriptions/listen", "-32603",
		},
		{
			"errors only", streamable(nov25), fake.All(busyWhileStreaming, failsWhileStreaming), "connect\nhttp GET\nalive",
			"no longer serves requests", `"ping"`, "HTTP 500",
		},
		{
			"a refusal in plain text", streamable(nov25), onID("a", fake.Rewrite(`"go away"`), fake.Status(400)), "connect\nsend 'rpc(\"a\"; \"ping\")'\nrecv '.id == \"a\"'",
			"the response to ping did not come: the last request got HTTP 400", `"ping"`, "go away",
		},
		{
			"a message that never comes", streamable(nov25), fake.All(), "connect\nrecv -timeout 50ms .params.never",
			"a message that matches .params.never did not come", "", "",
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

func TestDNSRebindingIsClaimedOnlyIfAForeignHostIsServed(t *testing.T) {
	t.Parallel()
	for checksHost, want := range map[bool]string{true: "A foreign Host is refused", false: "any web page can call the tools"} {
		server := fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
			if checksHost && strings.HasSuffix(req.Host, ".invalid") {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			req.Header.Del("Origin")
			req.Host = "localhost"
			next.ServeHTTP(w, req)
		})
		cfg := streamable(nov25).config(t, "", server)
		cfg.Run = "http/origin$"
		findings := findingsOf(run(t, cfg))
		if len(findings) != 1 || !strings.Contains(findings[0].Message, want) {
			t.Errorf("the findings are %+v; want one that says %q", findings, want)
		}
	}
}
