package websearch

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/tools"
)

func TestArguments(t *testing.T) {
	const (
		both   = "--tools=WebSearch,WebFetch|--allowed-tools=WebSearch,WebFetch"
		stream = "|--output-format=stream-json|--verbose|--include-partial-messages|"
	)
	for _, c := range []struct {
		args arguments
		env  []string
		want string
	}{
		{arguments{"model": " "}, nil, both + stream + "--model=sonnet|--fallback-model=haiku|--effort=medium"},
		{arguments{"model": "haiku"}, []string{"CLAUDE_SEARCH_TOOLS="}, "--tools=" + stream + "--model=haiku|--effort=medium"},
		{
			nil,
			[]string{"CLAUDE_SEARCH_MODEL=a", "CLAUDE_DEFAULT_MODEL=b", "CLAUDE_FALLBACK_MODEL=b, a,c", "CLAUDE_MAX_BUDGET_USD=1e-7", "CLAUDE_SEARCH_EFFORT=low", "CLAUDE_SEARCH_TOOLS=WebFetch"},
			"--tools=WebFetch|--allowed-tools=WebFetch" + stream + "--model=a|--fallback-model=b,c|--max-budget-usd=0.0000001|--effort=low",
		},
		{
			arguments{"model": "--bare", "effort": "$(id); x", "sessionId": "-c", "maxBudgetUsd": 2.0, "noSessionPersistence": true},
			[]string{"CLAUDE_FALLBACK_MODEL=none", "CLAUDE_MAX_BUDGET_USD=1"},
			both + stream + "--model=--bare|--max-budget-usd=2|--effort=$(id); x|--resume=-c|--no-session-persistence",
		},
	} {
		if got := strings.Join(echo(t, c.args, c.env...).Args, "|"); got != "-p|--setting-sources=|--strict-mcp-config|"+c.want {
			t.Errorf("%v %v: got %s", c.args, c.env, got)
		}
	}
}

func TestPromptAndEnvironment(t *testing.T) {
	const query = "/clear --help @notes.txt `id`\n\"é\""
	env := []string{"ANTHROPIC_API_KEY=" + token, "MCPCONFORM_TOKEN=x", "TERM=", "HTTPS_PROXY=http://me:p%40ssword@127.0.0.1:1"}
	got := echo(t, arguments{"query": query, "maxResponseLength": 70.0}, env...)
	if !strings.HasPrefix(got.Prompt, "Search") || !strings.Contains(got.Prompt, query) || !strings.Contains(got.Prompt, "under 70 words") {
		t.Errorf("got the prompt %q", got.Prompt)
	}
	all := "\n" + strings.Join(got.Env, "\n")
	for entry, want := range map[string]bool{
		"NO_COLOR=1": true, "CLAUDE_CODE_DISABLE_ATTACHMENTS=1": true, "HTTPS_PROXY=http://[REDACTED]@127.0.0.1:1": true,
		"ANTHROPIC_API_KEY=": false, "MCPCONFORM_TOKEN=": false, "TERM=": false,
	} {
		if strings.Contains(all, "\n"+entry) != want {
			t.Errorf("%s: want present = %v", entry, want)
		}
	}
	if got := echo(t, nil, append(env, "CLAUDE_BRIDGE_USE_API_KEY=1")...); !slices.Contains(got.Env, "ANTHROPIC_API_KEY=[REDACTED]") {
		t.Error("the key was not passed on, or not redacted")
	}
}

func TestARelativeProgramIsFoundFromTheServer(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Chdir(filepath.Dir(self))
	if got := echo(t, arguments{"workingDirectory": dir}, "CLAUDE_CLI_PATH=./"+filepath.Base(self)); got.Dir != dir {
		t.Errorf("ran in %s", got.Dir)
	}
}

func TestBatchFilesGetNoShellSyntax(t *testing.T) {
	must(t, checkBatch("claude.cmd", settings{}.arguments(request{model: "sonnet[1m]", budget: 0.5})))
	for _, value := range []string{"a&b", "%PATH%", `"`, "a\n", "!x!"} {
		must(t, checkBatch("claude.exe", []string{value}))
		if checkBatch("claude.CMD", []string{value}) == nil {
			t.Errorf("%q was let through", value)
		}
	}
}

func TestBadSettingsAndArgumentsAreNamed(t *testing.T) {
	for _, pair := range []string{
		"CLAUDE_MAX_BUDGET_USD=1,50", "CLAUDE_MAX_BUDGET_USD=NaN", "CLAUDE_MAX_BUDGET_USD=-1", "CLAUDE_MAX_CONCURRENT=0",
		"CLAUDE_HEARTBEAT_MS=1s", "CLAUDE_SEARCH_TOOLS=WebSearch Bash", "CLAUDE_CLI_PATH=" + filepath.Join(t.TempDir(), "none"),
	} {
		name, _, _ := strings.Cut(pair, "=")
		if text, result := call(t.Context(), t, serve(t, "", pair), "search", nil); !result.IsError || !strings.Contains(text, name) {
			t.Errorf("%s: got %s", pair, text)
		}
	}
	for name, value := range map[string]string{"workingDirectory": "register.go", "model": "a\x00"} {
		if text, _ := call(t.Context(), t, serve(t, ""), "search", arguments{name: value}); !strings.HasPrefix(text, "Error: "+name) {
			t.Errorf("%s: got %s", name, text)
		}
	}
}

func TestOutcomes(t *testing.T) {
	failure := func(subtype string) play {
		return play{Out: `{"type":"result","subtype":"` + subtype + `","errors":["why","` + token + `"],` + paid + "}", Exit: 1}
	}
	s := serve(t, t.TempDir(), "CLAUDE_CODE_OAUTH_TOKEN="+token)
	for want, p := range map[string]play{
		"é 日本": {Out: started + success, Exit: 1},
		"Error: the search reached its limit of turns (error_max_turns): why; [REDACTED]": failure("error_max_turns"),
		"Error: the search reached its budget":                                            failure("error_max_budget_usd"),
		"Error: the search failed during execution":                                       failure("error_during_execution"),
		"Error: the search ran out of retries":                                            failure("error_max_structured_output_retries"),
		"Error: the search failed (error_new)":                                            failure("error_new"),
		"Error: a rate limit or quota was reached; try again later (API status 429): no": {
			Out: `{"type":"result","subtype":"success","is_error":true,"api_error_status":429,"result":"no",` + paid + "}",
		},
		"Error: the CLI exited with code 1: plain\nbad [REDACTED]": {Out: "plain", Err: "\x1b[31mbad " + token, Exit: 1},
		"Error: the CLI exited without a result":                   {Out: started + delta("half")},
	} {
		text, result := call(t.Context(), t, s, "search", arguments{"query": p.String()})
		if !strings.HasPrefix(text, want) || result.IsError != strings.HasPrefix(want, "Error: ") {
			t.Errorf("got %q, want %q", text, want)
		}
		meta := result.Meta.AdditionalFields
		if diff := cmp.Diff(arguments{
			"durationMs": meta["durationMs"], "model": "sonnet", "sessionId": "s-1", "totalCostUsd": 0.25,
			"inputTokens": int64(1), "outputTokens": int64(2), "cacheReadTokens": int64(0),
		}, meta); diff != "" && strings.Contains(p.Out, paid) {
			t.Errorf("%s: %s", want, diff)
		}
	}
}

func TestTimeoutIsClamped(t *testing.T) {
	var req mcp.CallToolRequest
	req.Params.Arguments = arguments{"timeout": 1e300}
	if got := requestOf(req).timeout; got != 10*time.Minute {
		t.Errorf("got %v", got)
	}
	text, result := call(t.Context(), t, serve(t, ""), "search", arguments{"timeout": -5.0})
	if text != "Query timed out after 0s."+timeoutMark || result.IsError || result.Meta.AdditionalFields["timedOut"] != true {
		t.Errorf("got %+v", result)
	}
}

func TestALongAnswerIsCutToFit(t *testing.T) {
	result, err := fitted(answer{text: strings.Repeat("é\x01", 5000)}, nil, time.Now(), tools.MinReply)
	must(t, err)
	encoded, err := json.Marshal(result)
	must(t, err)
	if len(encoded) > tools.MinReply || len(encoded) < tools.MinReply/2 || !strings.Contains(string(encoded), "of 15000 bytes") {
		t.Errorf("the reply has %d bytes: %s", len(encoded), encoded)
	}
}
