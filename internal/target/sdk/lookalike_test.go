package sdk_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/fuzz"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/starter/try"
	"github.com/mcpconform/mcpconform/internal/suite"
)

const (
	typeScript = "TypeScript SDK 1.x"

	// Envelopes, for an id and a result.
	resultFirst = `{"result":%[2]s,"jsonrpc":"2.0","id":%[1]s}`
	resultLast  = `{"jsonrpc":"2.0","id":%[1]s,"result":%[2]s}`

	info       = `"serverInfo":{"name":"FastMCP on @modelcontextprotocol/sdk","version":"1.32.3"}`
	plainTool  = `{"name":"greet","inputSchema":{"type":"object","properties":{}}}`
	listedTool = `{"name":"greet","inputSchema":{"type":"object","properties":{}},"execution":{"taskSupport":"forbidden"}}`
)

// imitation is a server whose bytes are written by hand. It serves any Origin, gives its events no ids,
// and has a result for an unknown tool and for any cursor, as several SDKs do.
type imitation struct {
	envelope string
	answers  map[string]string // by the kind of request: a result, or "!" and an error
	cors     bool

	mu    sync.Mutex
	asked []string
}

// asMcpServer gives the bytes of McpServer, but for the changes.
func asMcpServer(changes map[string]string) *imitation {
	answers := map[string]string{
		"initialize":    `{"protocolVersion":"2025-11-25","capabilities":{"tools":{"listChanged":true}},` + info + `}`,
		"ping":          `{}`,
		"task ping":     `!{"code":-32603,"message":"Server does not support task creation (required for ping)"}`,
		"tools/list":    `{"tools":[` + listedTool + `]}`,
		"number cursor": `!{"code":-32603,"message":"[\n  {\n    \"message\": \"Invalid input: expected string, received number\"\n  }\n]"}`,
		"tools/call":    `{"content":[{"type":"text","text":"Hello"}]}`,
		"unknown tool":  toolError("MCP error -32602: Tool mcpconform_no_such_tool not found"),
	}
	maps.Copy(answers, changes)
	return &imitation{envelope: resultFirst, answers: answers}
}

// inUsualOrder writes the members of its envelope as most servers do.
func inUsualOrder(changes map[string]string) *imitation {
	server := asMcpServer(changes)
	server.envelope = resultLast
	return server
}

func toolError(text string) string {
	return fmt.Sprintf(`{"content":[{"type":"text","text":%q}],"isError":true}`, text)
}

type request struct {
	ID     json.RawMessage
	Method string
	Params map[string]any
}

func (r request) kind() string {
	switch {
	case r.Params["cursor"] == 0.0:
		return "number cursor"
	case r.Params["cursor"] != nil && r.Params["cursor"] != "2":
		return "made-up cursor"
	case r.Params["cursor"] == "2":
		return "second page"
	case r.Method == "ping" && r.Params["task"] != nil:
		return "task ping"
	case r.Method == "tools/call" && r.Params["name"] != "greet":
		return "unknown tool"
	}
	return r.Method
}

func (s *imitation) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	var r request
	if json.NewDecoder(req.Body).Decode(&r) != nil {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	if r.ID == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	s.mu.Lock()
	s.asked = append(s.asked, r.kind())
	s.mu.Unlock()
	answer := s.answers[r.kind()]
	if answer == "" {
		answer = s.answers[r.Method]
	}
	message := fmt.Sprintf(s.envelope, r.ID, answer)
	if failure, failed := strings.CutPrefix(answer, "!"); failed {
		message = fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":%s}`, r.ID, failure)
	}
	if s.cors {
		w.Header().Set("Access-Control-Allow-Origin", "*")
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache")
	fmt.Fprintf(w, "event: message\ndata: %s\n\n", message)
}

func (s *imitation) listen(t *testing.T) config.Config {
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return config.Config{URL: server.URL, Revision: "2025-11-25"}
}

var project = os.DirFS("../../..")

func run(t *testing.T, cfg config.Config) *report.Report {
	t.Helper()
	plan, err := suite.Load(project, cfg)
	if err != nil {
		t.Fatal(err)
	}
	rep, err := plan.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return rep
}

// whose returns the SDK of each rule that a report has a finding for.
func whose(rep *report.Report) map[string]string {
	byRule := map[string]string{}
	for _, result := range rep.Results {
		for _, f := range result.Findings {
			byRule[f.Rule] = f.SDK
		}
	}
	return byRule
}

func TestLookAlikesKeepTheirOwnFindings(t *testing.T) {
	const cursor, unknown, origin, priming = "pagination.invalid-cursor", "tools.unknown", "http.origin", "http.priming"
	all := []string{cursor, unknown, origin, priming}
	withCORS := asMcpServer(nil)
	withCORS.cors = true
	for _, c := range []struct {
		name   string
		server *imitation
		own    []string // the rest are the TypeScript SDK's
	}{
		{"just the SDK's bytes", asMcpServer(nil), nil},

		{"the SDK's words in another order", inUsualOrder(nil), all},
		{"the SDK's order without its validation", asMcpServer(map[string]string{"number cursor": ""}), all},
		{"the SDK's order with another validation", asMcpServer(map[string]string{"number cursor": `!{"code":-32603,"message":"Expected string, received number"}`}), all},
		{"Python's greeting without its validation", inUsualOrder(map[string]string{
			"initialize":   `{"protocolVersion":"2025-11-25","capabilities":{"experimental":{},"tools":{"listChanged":false}},` + info + `}`,
			"unknown tool": toolError("Unknown tool: mcpconform_no_such_tool"),
		}), all},
		{"go-sdk's greeting and its word for a bad cursor", inUsualOrder(map[string]string{
			"initialize":     `{"capabilities":{"tools":{}},"protocolVersion":"2025-11-25",` + info + `}`,
			"made-up cursor": `!{"code":-32603,"message":"invalid params"}`,
		}), all},
		{"mcp-go's tools without its cursors", inUsualOrder(map[string]string{
			"tools/list": `{"tools":[{"annotations":{},"inputSchema":{"properties":{},"type":"object"},"name":"greet"}]}`,
		}), all},

		{"low-level handlers in McpServer's words", asMcpServer(map[string]string{"tools/list": `{"tools":[` + plainTool + `]}`}), []string{cursor, unknown}},
		{"its own answer to an unknown tool", asMcpServer(map[string]string{"unknown tool": toolError("No such tool")}), []string{unknown}},
		{"its own empty page for a bad cursor", asMcpServer(map[string]string{"made-up cursor": `{"tools":[]}`}), []string{cursor}},
		{"its own error for a bad cursor", asMcpServer(map[string]string{"made-up cursor": `!{"code":-32603,"message":"Bad cursor"}`}), []string{cursor}},
		{"its own paging, which starts again", asMcpServer(map[string]string{
			"tools/list": `{"tools":[` + listedTool + `],"nextCursor":"2"}`, "second page": `{"tools":[]}`,
		}), []string{cursor}},
		{"its own invitation to every page", withCORS, []string{origin}},
	} {
		t.Run(c.name, func(t *testing.T) {
			cfg := c.server.listen(t)
			cfg.Run = "protocol/(tools/(unknown|invalid-cursor)|http/origin)$"
			want := map[string]string{}
			for _, rule := range all {
				want[rule] = typeScript
			}
			for _, rule := range c.own {
				want[rule] = ""
			}
			if got := whose(run(t, cfg)); !maps.Equal(got, want) {
				t.Errorf("the findings and their SDKs are\n%q; want\n%q", got, want)
			}
		})
	}
}

// ownScenario returns a run of a user's scenario that only pings.
func ownScenario(t *testing.T, cfg config.Config) config.Config {
	t.Helper()
	file := filepath.Join(t.TempDir(), "own.txtar")
	if err := os.WriteFile(file, []byte("connect\nrequest ping\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg.Paths = []string{file}
	return cfg
}

func TestQuestionsGoOnlyToServersThatLookLikeAnSDK(t *testing.T) {
	const pythonGreeting = `{"protocolVersion":"2025-03-26","capabilities":{"experimental":{},"tools":{"listChanged":false}},` + info + `}`
	const goGreeting = `{"capabilities":{"tools":{}},"protocolVersion":"2025-11-25",` + info + `}`
	for _, c := range []struct {
		name     string
		server   *imitation
		revision string
		want     []string
	}{
		{"the usual order", inUsualOrder(nil), "2025-11-25", nil},
		{"a Python SDK that a number might crash", inUsualOrder(map[string]string{"initialize": pythonGreeting}), "2025-03-26", nil},
		{"go-sdk's order alone", inUsualOrder(map[string]string{"initialize": goGreeting}), "2025-11-25", []string{"made-up cursor"}},
		{"the TypeScript SDK", asMcpServer(nil), "2025-11-25", []string{"number cursor", "task ping"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			cfg := ownScenario(t, c.server.listen(t))
			cfg.Revision = c.revision
			run(t, cfg)
			c.server.mu.Lock()
			defer c.server.mu.Unlock()
			usual := func(kind string) bool { return kind == "initialize" || kind == "tools/list" || kind == "ping" }
			if got := slices.DeleteFunc(c.server.asked, usual); !slices.Equal(got, c.want) {
				t.Errorf("the server was asked %q; want %q", got, c.want)
			}
		})
	}
}

func TestEveryCommandNamesTheSDK(t *testing.T) {
	cfg := asMcpServer(nil).listen(t)
	reports := map[string]*report.Report{"a user's scenario": run(t, ownScenario(t, cfg))}

	settings, err := config.Check(project, cfg)
	if err != nil {
		t.Fatal(err)
	}
	_, reports["call"], err = try.Call(t.Context(), settings, "greet")
	if err != nil {
		t.Fatal(err)
	}
	cfg.Call = []string{"greet"}
	reports["fuzz"], err = fuzz.Run(t.Context(), project, cfg, fuzz.Options{Count: 1, Seed: 1, Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	for command, rep := range reports {
		if got := whose(rep); got["http.priming"] != typeScript {
			t.Errorf("%s has the findings and SDKs %q; want http.priming of %s", command, got, typeScript)
		}
	}
}
