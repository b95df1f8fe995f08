package clientfile

import (
	"strings"
	"testing"
)

const (
	desktopFile  = "claude_desktop_config.json"
	codeFile     = "p/.mcp.json"
	cursorFile   = "p/.cursor/mcp.json"
	vsCodeFile   = "p/.vscode/mcp.json"
	windsurfFile = ".codeium/windsurf/mcp_config.json"
	geminiFile   = "p/.gemini/settings.json"
	codexFile    = ".codex/config.toml"
	zedFile      = "p/.zed/settings.json"
	opencodeFile = "p/opencode.json"
)

// inFile puts an entry's keys where the file's client keeps them. A text that is a whole file stays as it is.
func inFile(file, keys string) string {
	section := map[string]string{vsCodeFile: "servers", zedFile: "context_servers", opencodeFile: "mcp"}[file]
	switch {
	case strings.HasPrefix(strings.TrimPrefix(keys, "\ufeff"), "{"):
		return keys
	case strings.HasSuffix(file, ".toml"):
		return "[mcp_servers.s]\n" + keys
	case section == "":
		section = "mcpServers"
	}
	return `{"` + section + `": {"s": {` + keys + `}}}`
}

func TestEachFaultIsNotedAndItsRemedyIsNot(t *testing.T) {
	dir := home(t)
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	const x, url = `"command": "x"`, `"url": "http://h"`
	const local = `"type": "local", "command": ["x"]`
	for _, tc := range []struct{ file, faulty, note, mended string }{
		{desktopFile, url, "Claude Desktop skips an entry that has url and no command", `"command": "npx", "args": ["mcp-remote", "http://h"]`},
		{desktopFile, x + `, "env": {"API_KEY": "${GIVEN}", "B": "${GIVEN}${EMPTY}"}`, "does not expand ${NAME} in env.API_KEY and env.B; write the value itself",
			x + `, "args": ["A:${OWN}"], "env": {"OWN": "pa$SWORD"}`},
		{desktopFile, x + `, "args": ["-c", "~/a"]`, "does not expand ~ in args[1]; write the full path", `"command": "sh", "args": ["-c", "~/a ${GIVEN}"]`},
		{desktopFile, x + `, "args": ["~", "~", "~", "~", "~", "~", "~"]`, "args[4] and 2 more", x},
		{desktopFile, x + `, "args": ["bad.env"]`, "the relative path in args[0]", x + `, "args": ["@a/b", "a.b", "--directory", "HOME/p", "./a"]`},
		{desktopFile, x + `, "args": ["."]`, "the relative path in args[0]", x + `, "args": ["HOME/p"]`},
		{desktopFile, "\n// a,\n" + x, "cannot read a file with comments; remove them, from line 2 on", x + `, "args": ["// a,"]`},
		{desktopFile, "\ufeff" + inFile(desktopFile, x), "byte order mark", x},

		{codeFile, url, `Claude Code refuses an entry that has url and no type; add "type": "http"`, url + `, "type": "http"`},
		{codeFile, url + `, "type": "streamableHttp"`, `does not know the type "streamableHttp"`, url + `, "type": "streamable-http"`},
		{codeFile, x + `, "args": ["${CLAUDE_PROJECT_DIR}/a"]`, "does not expand it in args[0]; write ${CLAUDE_PROJECT_DIR:-.}", x + `, "args": ["${CLAUDE_PROJECT_DIR:-.}/a", "./a"]`},
		{codeFile, x + `, "env": {"A": "${env:GIVEN}"}`, "expands ${env:NAME} in env.A; write ${NAME}", x + `, "env": {"A": "${GIVEN}"}`},
		{codeFile, url + `, "type": "sse", "headers": {"Authorization": "Bearer $GIVEN"}`, "$NAME in headers.Authorization; write ${NAME}", x},
		{codeFile, x + `, "args": ["${workspaceFolder}"]`, "${workspaceFolder} in args[0]; write ${CLAUDE_PROJECT_DIR:-.}", x},
		{codeFile, `"command": "~/x"`, "does not expand ~ in command; write ${HOME}", `"command": "${HOME}/x"`},
		{codeFile, x + `, "cwd": "sub"`, "has no key cwd", x + `, "cwd": ""`},
		{codeFile, x + ",\n", "a comma after the last item; remove the one in line 1", x},
		{codeFile, `{"servers": {"s": {` + url + `}}}`, "looks for servers under mcpServers, and this one is under servers", x},
		{codeFile, `{"mcpServers": {"workspace": {` + x + `}}}`, `skips a server called "workspace"`, x},
		{".claude.json", x + `, "args": ["./a"]`, "in whichever folder you use it in", x + `, "args": ["."]`},
		{".claude.json", `{"mcpServers": {"s": {` + x + `}}, "projects": {"HOME/p/sub": {"disabledMcpServers": ["s"]}}}`, "disabledMcpServers names it",
			`{"mcpServers": {"s": {` + x + `}}, "projects": {"HOME/": {"disabledMcpServers": ["s"]}}}`},

		{cursorFile, x + `, "env": {"A": "${GIVEN}"}`, "Cursor does not say that it expands ${NAME} in env.A; write ${env:NAME}",
			x + `, "args": ["${workspaceFolder}${/}a", "${userHome}"], "env": {"A": "${env:GIVEN}"}`},
		{cursorFile, `"serverUrl": "http://h"`, "has no key serverUrl; write url", url},
		{vsCodeFile, x + `, "env": {"A": "${UNSET:-a}"}`, "VS Code does not expand ${NAME:-default} in env.A; write ${env:NAME}", x + `, "env": {"A": "${input:api-key}", "N": 1},`},
		{vsCodeFile, x + `, "env": {"A": "~/a"}`, "does not expand ~ in env.A; write ${userHome}", x + `, "args": ["~/a"]`},
		{vsCodeFile, inFile(codeFile, x), "looks for servers under servers", x},
		{windsurfFile, x + `, "args": ["{file:~/token}"]`, "Windsurf does not say that it expands {file:PATH} in args[0]; write ${file:PATH}", x + `, "args": ["${file:~/token}"]`},
		{windsurfFile, x + `, "disabled": true`, "marked as disabled", x + `, "disabled": false`},

		{geminiFile, x + `, "env": {"A": "${env:GIVEN}"}`, "Gemini CLI does not expand ${env:NAME} in env.A; write ${NAME}", x + `, "env": {"A": "$GIVEN"}`},
		{geminiFile, x + `, "env": {"A": "$UNSET"}`, "would find no value here for the variable in env.A", x + `, "args": ["./a"]`},
		{geminiFile, x + ",", "a comma after the last item", x + "/* a, */"},
		{geminiFile, x + `, "env": {"N": 1}`, "wants text in env.N", x + `, "env": {"N": "1"}`},
		{geminiFile, x + ", " + url, "uses url and passes over command", `"httpUrl": "http://h"`},
		{geminiFile, `{"mcp": {"excluded": ["s"]}, "mcpServers": {"s": {` + x + `}}}`, "mcp.excluded names it", x},
		{geminiFile, `{"mcp": {"allowed": ["t"]}, "mcpServers": {"s": {` + x + `}}}`, "mcp.allowed does not name it", `{"mcp": {"allowed": ["s"]}, "mcpServers": {"s": {` + x + `}}}`},

		{codexFile, "command = 'x'\nenabled = false", "Codex does not start this server, since enabled is false", "command = 'x'\nenabled = true"},
		{codexFile, "command = 'x'\nenv.API_KEY = '${GIVEN}'", "does not expand ${NAME} in env.API_KEY; write the value itself, or pass", "command = 'x'\nenv_vars = ['GIVEN']"},
		{codexFile, "command = 'x'\nargs = [80]", "wants text in args[0]", "command = 'x'\nargs = ['80']"},
		{codexFile, "url = 'http://h'\nenv = {}", "refuses env beside url", "url = 'http://h'"},
		{codexFile, "command = 'x'\nurl = 'http://h'", "refuses url beside command", "command = 'x'"},
		{codexFile, "url = 'http://h'\nbearer_token = 'hunter2'", "refuses bearer_token", "url = 'http://h'\nbearer_token_env_var = 'GIVEN'"},
		{codexFile, "url = 'http://h'\nheaders.A = 'hunter2'", "has no key headers; write http_headers", "url = 'http://h'\nhttp_headers.A = 'b'"},
		{codexFile, "url = 'http://h'\nhttp_headers.A = 'Bearer $GIVEN'", "name the variable in bearer_token_env_var", "url = 'http://h'"},
		{codexFile, "url = 'http://h'\nenv_http_headers.A = 'hunter2'", "leaves out the header of env_http_headers.A", "url = 'http://h'\nenv_http_headers.A = 'GIVEN'"},

		{zedFile, url + `, "headers": {"A": "${GIVEN}"}`, "Zed does not expand ${NAME} in headers.A", x + `, "args": ["${GIVEN}"],`},
		{zedFile, x + `, "enabled": false`, "enabled is false", `"command": {"path": "x"}`},
		{zedFile, x + `, "cwd": "sub"`, "has no key cwd", x},
		{zedFile, inFile(codeFile, x), "looks for servers under context_servers", x},
		{opencodeFile, `"command": ["x"]`, `opencode refuses an entry that has command and no type; add "type": "local"`, local},
		{opencodeFile, url + `, "type": "http"`, "write one of local, remote", url + `, "type": "remote"`},
		{opencodeFile, x + `, "type": "local"`, "wants a list in command", local},
		{opencodeFile, local + `, "env": {"A": "b"}`, "has no key env; write environment", local + `, "environment": {"A": "b"}`},
		{opencodeFile, local + `, "environment": {"A": "${GIVEN}"}`, "in environment.A; write {env:NAME}", local + `, "environment": {"A": "{env:GIVEN}"}`},
		{opencodeFile, local + `, "enabled": false`, "enabled is false", local + `, "enabled": true`},
	} {
		notes := notesOf(t, dir, tc.file, tc.faulty)
		if len(notes) != 1 || !strings.Contains(notes[0], tc.note) || strings.Contains(notes[0], "hunter2") {
			t.Errorf("%s with %s: got %q; want one note, with %q and no value", tc.file, tc.faulty, notes, tc.note)
		}
		if notes := notesOf(t, dir, tc.file, tc.mended); len(notes) > 0 {
			t.Errorf("%s with %s: got %q; want no note", tc.file, tc.mended, notes)
		}
	}
}

// notesOf returns the notes as they are shown, with the entry's secrets hidden.
func notesOf(t *testing.T, dir, file, keys string) (notes []string) {
	t.Helper()
	s, err := Load(save(t, dir, file, inFile(file, keys)), "", Overrides{})
	if err != nil {
		t.Fatalf("%s: %v", keys, err)
	}
	for _, note := range s.Notes {
		notes = append(notes, s.Secrets().Redact(note))
	}
	return notes
}

func TestNothingIsClaimedOfAFileWithoutAKnownOwner(t *testing.T) {
	dir := home(t)
	for _, file := range []string{"mcp.json", "settings.json", "p/.vscode/settings.json", ".gemini/antigravity/mcp_config.json", ".qwen/settings.json"} {
		if notes := notesOf(t, dir, file, `"url": "http://h", "headers": {"A": "${GIVEN} {env:GIVEN}"},`); len(notes) > 0 {
			t.Errorf("%s: got %q", file, notes)
		}
	}
	if notes := notesOf(t, dir, ".other/config.toml", "command = 'x'\nenv.A = '${GIVEN}'"); len(notes) > 0 {
		t.Errorf("got %q", notes)
	}
}

func TestClaudeCodeGoesByTheFilesPlaceAndNeighbours(t *testing.T) {
	dir := home(t)
	const entry = `"command": "${CLAUDE_PROJECT_DIR}/x"`
	save(t, dir, "plugin/.claude-plugin/plugin.json", "{}")
	if notes := notesOf(t, dir, "plugin/.mcp.json", entry); len(notes) > 0 {
		t.Errorf("a plugin's file: got %q", notes)
	}
	save(t, dir, "plugin/.claude/settings.local.json", `{"disabledMcpjsonServers": ["s"]}`)
	for file, want := range map[string]string{"plugin/.mcp.json": "in .claude/settings.local.json names it", "p/.claude/settings.json": "does not look for servers in the folder"} {
		if notes := notesOf(t, dir, file, entry); len(notes) != 1 || !strings.Contains(notes[0], want) {
			t.Errorf("%s: got %q; want %q", file, notes, want)
		}
	}
}

func TestAnErrorHasTheNotesThatMayExplainIt(t *testing.T) {
	_, err := Load(save(t, home(t), desktopFile, inFile(desktopFile, `"command": "${UNSET}"`)), "", Overrides{})
	if err == nil || !strings.Contains(err.Error(), "UNSET is not set\nnote: Claude Desktop does not expand") {
		t.Errorf("got %v", err)
	}
}
