package clientfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// home makes a home folder with the project p in it, and goes to p/sub.
func home(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{"HOME": dir, "USERPROFILE": dir, "GIVEN": "hunter2-given", "EMPTY": "", "MCP_INPUT_API_KEY": "hunter2-typed"} {
		t.Setenv(name, value)
	}
	save(t, dir, "p/sub/.env", "# note\n\nexport A = a$b # note\nB=\"two\nlines\\n\"\nC='#'\nD= # none\nF=#fff\nE=file\nGONE=1")
	save(t, dir, "p/sub/bad.env", "A=1\nhunter2\n")
	save(t, dir, "token", "\ufeffhunter2-file\r\n")
	t.Chdir(filepath.Join(dir, "p", "sub"))
	return dir
}

func save(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := textfile.Write(path, []byte(strings.ReplaceAll(text, "HOME/", filepath.ToSlash(dir)+"/"))); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEachClientsFile(t *testing.T) {
	type l = []string
	dir := home(t)
	for _, tc := range []struct {
		file, text string
		want       Server
	}{
		{"claude_desktop_config.json", `{"mcpServers": {"bad": 1, "unset": {"url": "${UNSET}"}, "s": {"command": "~/x", "args": [1.50, "", "${OWN}", "$A ${1} ${A%b}"],
			"env": {"OWN": true, "N": 8080}, "alwaysAllow": []}}}`,
			Server{Command: l{"HOME/x", "1.50", "", "${OWN}", "$A ${1} ${A%b}"}, Env: l{"N=8080", "OWN=true"}}},
		{"p/.mcp.json", `{"mcpServers": {"s": {"command": "x", "args": ["${GIVEN:-no}", "${EMPTY:-a:b}", "${UNSET:-${GIVEN}}", "${UNSET:-}", "${EMPTY}"]}}}`,
			Server{Command: l{"x", "hunter2-given", "a:b", "hunter2-given", "", ""}, Dir: "HOME/p"}},
		{".claude.json", `{"mcpServers": {"s": {"command": "user"}}, "projects": {"HOME/p": {"mcpServers": {"s": {"command": "near"}}},
			"HOME/": {"mcpServers": {"s": {"command": "far"}}}, "HOME/p/su": {"mcpServers": {"s": {"command": "other"}}}}}`,
			Server{Command: l{"near"}, Dir: "HOME/p"}},
		{".cursor/mcp.json", `{"mcpServers": {"s": {"command": "x", "args": ["${workspaceFolder}", "${userHome}${/}y"]}}}`,
			Server{Command: l{"x", "HOME/p/sub", "HOME/y"}}},
		{"p/.vscode/mcp.json", `{"servers": {"s": {"type": "stdio", "command": "x", "args": ["${workspaceFolderBasename}"], "cwd": "sub",
			"envFile": "${workspaceFolder}/sub/.env", "env": {"E": "${env:GIVEN}", "GONE": null,},},},} // end`,
			Server{Command: l{"x", "p"}, Dir: "HOME/p/sub", Env: l{"A=a$b", "B=two\nlines\n", "C=#", "D=", "F=#fff", "E=file", "E=hunter2-given"}, Unset: l{"GONE"}}},
		{"settings.json", `{"mcp": {"inputs": [{"id": "port", "default": "81"}], "servers": {"s": {"type": "streamable-http",
			"url": "http://127.0.0.1:${input:port}/mcp", "headers": {"X-Key": "${input:api-key}"}}}}}`,
			Server{URL: "http://127.0.0.1:81/mcp", Header: l{"X-Key: hunter2-typed"}}},
		{"flat.json", `{"mcp.servers": {"s": {"url": "http://127.0.0.1/", "env": {"A": "${UNSET}"}}}}`, Server{URL: "http://127.0.0.1/"}},

		{"p/.codex/config.toml", "\ufeff" + strings.ReplaceAll(`model = "m" # note
			[projects."/a"]
			trust_level = "trusted"
			[mcp_servers.s]
			type = "sse"
			command = 'x'
			args = ['C:\tools', "${GIVEN}", "~/a", 1.5,]
			env_vars = ["GIVEN", {name = "FAR", source = "remote"}]
			[mcp_servers.s.env]
			N = 80`, "\n", "\r\n"),
			Server{Command: l{"x", `C:\tools`, "${GIVEN}", "~/a", "1.5"}, Dir: "HOME/p", Env: l{"N=80"}}},
		{".codex/config.toml", `mcp_servers.s = {command = "x", cwd = "HOME/p"}`, Server{Command: l{"x"}, Dir: "HOME/p"}},
		{".codex/config.toml", `mcp_servers.s = {command = "x", cwd = "."}`, Server{Command: l{"x"}, Dir: "HOME/p/sub"}},
		{"p/.gemini/settings.json", `{"mcpServers": {"s": {"command": "x", "cwd": "."}}}`, Server{Command: l{"x"}, Dir: "HOME/p"}},
		{"codex.example", `[mcp_servers.s]
			url = "http://127.0.0.1/mcp"
			bearer_token_env_var = "GIVEN"
			http_headers = {A = "${GIVEN}", B = "old", authorization = "old"}
			env_http_headers = {B = "GIVEN", C = "UNSET", D = "EMPTY"}`,
			Server{URL: "http://127.0.0.1/mcp", Header: l{"A: ${GIVEN}", "B: hunter2-given", "Authorization: Bearer hunter2-given"}}},
		{"json.toml", `{"servers": {"s": {"command": "x"}}}`, Server{Command: l{"x"}}},
		{"p/.gemini/settings.json", `{"mcp": {"allowed": ["s"]}, "mcpServers": {"s": {"command": "x", "args": ["$GIVEN/a", "pa$UNSET", "$1"], "env": {"A": "$GIVEN"}}}}`,
			Server{Command: l{"x", "hunter2-given/a", "pa$UNSET", "$1"}, Env: l{"A=hunter2-given"}}},
		{"p/.gemini/settings.json", `{"mcpServers": {"s": {"command": "x", "args": ["sub/.env"]}}}`, Server{Command: l{"x", "sub/.env"}, Dir: "HOME/p"}},
		{"copy.json", `{"mcpServers": {"s": {"httpUrl": "http://127.0.0.1/", "headers": {"A": "Bearer $GIVEN"}}}}`,
			Server{URL: "http://127.0.0.1/", Header: l{"A: Bearer hunter2-given"}}},
		{".codeium/windsurf/mcp_config.json", `{"mcpServers": {"s": {"serverUrl": "http://127.0.0.1/", "headers": {"A": "${file:~/token}", "B": "$GIVEN {env:GIVEN}"}}}}`,
			Server{URL: "http://127.0.0.1/", Header: l{"A: hunter2-file", "B: $GIVEN {env:GIVEN}"}}},
		{"p/.zed/settings.json", `// note
			{"theme": "t", "context_servers": {"e": {"settings": {}}, "s": {"source": "custom", "command": "x", "args": ["${GIVEN}"], "env": null, "cwd": "sub"},},}`,
			Server{Command: l{"x", "${GIVEN}"}, Dir: "HOME/p"}},
		{".config/zed/settings.json", `{"context_servers": {"s": {"command": {"path": "x", "args": ["a"], "env": {"A": "b"}}, "settings": {}}}}`,
			Server{Command: l{"x", "a"}, Env: l{"A=b"}}},
		{"p/opencode.jsonc", `{"mcp": {"s": {"type": "local", "command": ["x", "{env:GIVEN}", "${GIVEN}"], "environment": {"A": "{file:../token}"}, "env": {"B": "c"}}}}`,
			Server{Command: l{"x", "hunter2-given", "${GIVEN}"}, Dir: "HOME/p", Env: l{"A=hunter2-file"}}},
		{"p/.opencode/opencode.json", `{"mcp": {"timeout": 5, "servers": {"s": {"type": "local", "command": ["x"]}}}}`, Server{Command: l{"x"}, Dir: "HOME/p"}},
		{".config/opencode/opencode.json", `{"mcp": {"s": {"type": "local", "command": ["x"]}}}`, Server{Command: l{"x"}}},
		{"opencode.json", `{"mcp": {"s": {"type": "remote", "url": "http://127.0.0.1/", "headers": {"A": "Bearer {env:GIVEN}"}}}}`,
			Server{URL: "http://127.0.0.1/", Header: l{"A: Bearer hunter2-given"}}},
	} {
		got, err := Load(save(t, dir, tc.file, tc.text), "s", Overrides{})
		if err != nil {
			t.Errorf("%s: %v", tc.file, err)
			continue
		}
		portable := cmp.Transformer("home", func(s string) string { return filepath.ToSlash(strings.ReplaceAll(s, dir, "HOME")) })
		if diff := cmp.Diff(&tc.want, got, portable, cmpopts.IgnoreFields(Server{}, "Private", "Added", "Notes"), cmpopts.IgnoreUnexported(Server{})); diff != "" {
			t.Errorf("%s: -want +got\n%s", tc.file, diff)
		}
	}
}

func TestFaultsAreNamedWithoutTheirValues(t *testing.T) {
	dir := home(t)
	one := func(entry string) string { return `{"mcpServers": {"s": {` + entry + `}}}` }
	table := func(keys string) string { return "[mcp_servers.s]\n" + keys }
	save(t, dir, "large", strings.Repeat("a", maxReferredFile+1))
	for text, want := range map[string]string{
		`{"context_servers": {"s": {"settings": {"key": "hunter2"}}}}`:         "only an extension of Zed",
		`{"mcp": {"s": {"type": "local", "command": ["npx hunter2"]}}}`:        `"command": ["npx", "-y"`,
		`{"mcp": {"s": {"type": "local", "command": ["x", "{env:UNSET}"]}}}`:   "command[1]: the environment variable UNSET is not set",
		`{"mcp": {"s": {"type": "local", "command": ["x", "{file:absent}"]}}}`: "command[1]: open ",
		`{"mcp": {"s": {"type": "local", "command": ["x", "{file:large}"]}}}`:  "limit of 64 KiB",
		table(`command = hunter2`):                                  "line 2, column 11: this is no value of TOML",
		table(`command = "C:\Users\hunter2"`):                       "single quotes",
		table(`command = “hunter2”`):                                "typographic quotes",
		table(`command = "hunter2`):                                 "line 2",
		table("hunter2 = 1\nhunter2 = 2"):                           "line 3, column 1: this key or table comes twice",
		table("[mcp_servers.s]"):                                    "comes twice",
		table("<<<<<<< a\n=======\n>>>>>>> b"):                      "conflict",
		table("#" + strings.Repeat("a", maxTOML)):                   "limit of 1 MiB",
		table(strings.Repeat("a = 1\n", maxTOMLKeys)):               "limit of 20000 keys",
		table(`command = "npx hunter2"`):                            `args = ["-y"`,
		table("command = 'x'\nenv = ['A=hunter2']"):                 `write {NAME = "value"}`,
		table("command = 'x'\nenv_vars = ['A=hunter2']"):            "env_vars is not a list of names",
		table("url = 'http://h'\nbearer_token_env_var = 'UNSET'"):   "UNSET is not set",
		table("url = 'http://h'\nbearer_token_env_var = 'EMPTY'"):   "EMPTY is empty",
		table("url = 'http://h'\nbearer_token_env_var = 'hunter2'"): "and not the token",
		`[]`:                              "names no server",
		`{"servers": {"b": {}, "a": {}}}`: `--server: "a", "b"`,
		`{"servers": {"s": "hunter2"}}`:   "not an object",
		`{"projects": {"/a": {"mcpServers": {"s": {}}}, "/b": {"mcpServers": {"s": {}}}}}`: "several projects",
		one(``):                                                     `neither "command" nor "url"`,
		one(`"type": "ws"`):                                         `its type is "ws"`,
		one(`"url": "hunter2"`):                                     "not an http",
		one(`"command": "npx --key hunter2"`):                       "move them",
		one(`"command": "C:\tools\node"`):                           "Windows path",
		one(`"command": "C:\Users\hunter2"`):                        "line 1, column 34: this text has a backslash",
		one(`"command": ["x"]`):                                     "command is a list",
		one(`"command": "x", "args": "hunter2"`):                    "args is not a list",
		one(`"command": "x", "env": ["A=hunter2"]`):                 "env is not an object",
		one(`"command": "x", "env": {"A": "hunter2${UNSET}"}`):      "env.A: the environment variable UNSET is not set",
		one(`"command": "x", "args": ["${input:db.pass}"]`):         "set the environment variable MCP_INPUT_DB_PASS",
		one(`"command": "${command:python.interpreterPath}"`):       "only the editor knows",
		one(`"command": "x", "cwd": "missing"`):                     "not a folder",
		one(`"command": "x", "envFile": "bad.env"`):                 "bad.env:2: not NAME=VALUE",
		one(`"url": "http://h", "headers": {"A": "b ${EMPTY}"}`):    "EMPTY is empty",
		one(`"url": "http://h", "headers": {"A": "hunter2\nB"}`):    "line break",
		one(`"url": "http://h", "headers": {"A": "hunter2\u001b"}`): "control character",
		one(`"url": "http://h", "headers": {"A: hunter2": "b"}`):    "no header's name",
	} {
		_, err := Load(save(t, dir, "a.json", text), "", Overrides{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.200s: got %v; want %q and no value", text, err, want)
		}
	}
}

func TestOnlyPlainValuesAreShown(t *testing.T) {
	dir := home(t)
	t.Setenv("SOME_TOKEN", "tiny")
	s, err := Load(save(t, dir, "a.json", `{"servers": {"s": {"command": "x",
		"args": ["--api-key", "hunter2-flag", "db://me:hunter2-url@host", "${SOME_TOKEN}", "${input:api-key}", "ghp_hunter2hunter2hunter2"],
		"env": {"NODE_ENV": "production", "STORE": "HOME/p/new.json", "DB_PASS": "development", "MY_ENV": "hunter2-odd",
			"HOOK_PATH": "/hunter2/T0/B0", "BLOB": "/hunter2base64", "PART": "x ${GIVEN}", "LINE": "Bearer hunter2-bare"}}}}`), "", Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	secrets := s.Secrets()
	for _, value := range strings.Fields("hunter2-flag hunter2-url tiny hunter2-typed ghp_hunter2hunter2hunter2 development hunter2-odd /hunter2/T0/B0 /hunter2base64 hunter2-given hunter2-bare") {
		if got := secrets.Redact(value); got != "[redacted]" {
			t.Errorf("%s is shown as %s", value, got)
		}
	}
	for _, value := range []string{"production", filepath.ToSlash(dir) + "/p/new.json"} {
		if got := secrets.Redact(value); got != value {
			t.Errorf("%s is shown as %s", value, got)
		}
	}
}

func TestSecretsFromVariablesAndFilesAreHidden(t *testing.T) {
	dir := home(t)
	for text, value := range map[string]string{
		"[mcp_servers.s]\ncommand = 'x'\nenv_vars = ['GIVEN']":                         "hunter2-given",
		"[mcp_servers.s]\nurl = 'http://h'\nbearer_token_env_var = 'GIVEN'":            "hunter2-given",
		"[mcp_servers.s]\nurl = 'http://h'\nenv_http_headers = {A = 'GIVEN'}":          "hunter2-given",
		`{"mcpServers": {"s": {"httpUrl": "http://h", "headers": {"A": "b $GIVEN"}}}}`: "hunter2-given",
		`{"mcp": {"s": {"command": ["x"], "environment": {"A": "b {env:GIVEN}"}}}}`:    "hunter2-given",
		`{"mcp": {"s": {"command": ["x", "{file:token}"]}}}`:                           "hunter2-file",
		`{"mcpServers": {"s": {"serverUrl": "http://h/${file:token}"}}}`:               "hunter2-file",
	} {
		s, err := Load(save(t, dir, "a.json", text), "", Overrides{})
		if err != nil {
			t.Fatal(err)
		}
		if got := s.Secrets().Redact(value); got != "[redacted]" {
			t.Errorf("%s: the value is shown as %s", text, got)
		}
	}
}

func TestOtherShapesDoNotHideAnOnlyServer(t *testing.T) {
	path := save(t, home(t), "a.json", `{"mcpServers": {"a": {"command": "a"}}, "context_servers": {"z": {"command": "z"}}}`)
	for name, want := range map[string]string{"": "a", "z": "z"} {
		s, err := Load(path, name, Overrides{})
		if err != nil || s.Command[0] != want {
			t.Errorf("%q: got %v (%v); want %s", name, s, err, want)
		}
	}
}

func TestOnlyAClientsFileCanReferToAFile(t *testing.T) {
	home(t)
	got, _, err := ExpandHeader("${file:~/token}")
	if err == nil {
		t.Errorf("got %q; want an error", got)
	}
}

func TestProgramIsFoundInTheServersPath(t *testing.T) {
	dir := home(t)
	program := save(t, dir, "my bin/my tool.exe", "")
	if err := os.Chmod(program, 0o700); err != nil {
		t.Fatal(err)
	}
	s, err := Load(save(t, dir, "a.json", `{"servers": {"s": {"command": "my tool.exe", "env": {"PATH": "HOME/my bin"}}}}`), "", Overrides{})
	if err != nil || s.Command[0] != program {
		t.Errorf("got %v (%v); want %s", s, err, program)
	}
}

func TestHeaderReferences(t *testing.T) {
	t.Setenv("T", " tok\r\n")
	t.Setenv("C", "c")
	for value, want := range map[string][2]string{
		" ${T}":              {"tok", "${T}"},
		" Bearer $C":         {"Bearer c", "Bearer ${C}"},
		"Token ${env:C}":     {"Token c", "Token ${env:C}"},
		"a=${C}; b=${C}":     {"a=c; b=c", "a=${C}; b=${C}"},
		"a=hunter2; b=${C}":  {"a=hunter2; b=c", "[redacted]${C}"},
		"${UNSET:-hunter2}":  {"hunter2", "${UNSET}"},
		"Bearer pa$C":        {"Bearer pa$C", "[redacted]"},
		"Bearer $aact_12345": {"Bearer $aact_12345", "[redacted]"},
	} {
		expanded, _, err := ExpandHeader(value)
		if got := [2]string{expanded, ShowHeader(value)}; err != nil || got != want {
			t.Errorf("%q: got %q (%v); want %q", value, got, err, want)
		}
	}
}
