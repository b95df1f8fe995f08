package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
	"github.com/mcpconform/mcpconform/internal/text/quote"
)

func TestMain(m *testing.M) {
	fake.Catalogue{"modern": fake.Modern}.Main()
	m.Run()
}

// setting is what a page leaves to its reader.
type setting struct {
	files         []string // a name for each block that is not shell; "" for one that another test covers
	before, after string   // shell commands around the page's own
}

// conversation makes one call, and stays until that has been recorded.
const conversation = `{ printf '%s\n' '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{"text":"hi"},` +
	`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}'
	for _ in $(seq 600); do grep -qs '^call' recordings/*.txtar && break; sleep 0.1; done; }`

// runSaved runs the scenarios that a page has saved, none of which may be skipped.
const runSaved = `conformance run --update --json r.json s -- server; grep -q '"skip": 0' r.json`

// loads is a command that fails if a profile is refused.
func loads(profile string) string {
	return "conformance run --profile " + profile + " --run lifecycle/ping -- server"
}

func settings() map[string]setting {
	return map[string]setting{
		"../README.md": {
			files:  []string{"scenarios/todo.txtar", "test.go"},
			before: `echo '{"mcpServers": {"notes": {"command": "node"}}}' >.mcp.json`,
			after: `test -s golden/todo/rows.json
				{ echo 'package example; import ("testing"; "github.com/mcpconform/mcpconform")'; cat test.go; } >example.go
				echo "{\"Replace\": {\"$CLONE/docs/example/example.go\": \"$PWD/example.go\"}}" >overlay.json
				go build -C "$CLONE" -overlay "$PWD/overlay.json" ./docs/example`,
		},
		"ci.md":            {files: []string{"", "", ""}},
		"authorization.md": {files: []string{"users.yaml", "s/users.txtar"}, after: `conformance list --project users.yaml s`},
		"configuration.md": {files: []string{".vscode/mcp.json"}},
		"go.md":            {files: []string{""}},
		"project.md":       {files: []string{""}},
		"profiles.md":      {files: []string{"my-server.yaml"}},
		"record.md": {
			files:  []string{"client.json"},
			before: conversation + ` | eval "$(sed 's/"command"://; s/"args"://; s/[][{},]//g' client.json)"`,
		},
		"reports.md": {files: []string{"report.json"}, after: `conformance report report.json || test $? = 1`},
		"running.md": {
			files:  []string{"known.yaml"},
			before: `for i in 2 3; do conformance run --shard $i/3 --json $i.json -- node; done`,
			after:  `test -s report.html; conformance run --run id-types --baseline known.yaml -- node`,
		},
		"scenarios.md": {
			files: []string{"s/paging.txtar"}, after: runSaved,
		},
		"roles/README.md":   {files: []string{"bound.yaml", "s/guide.txtar"}, after: loads("bound.yaml") + "; " + runSaved},
		"roles/paging.md":   {files: []string{"p.yaml"}, after: loads("p.yaml")},
		"roles/search.md":   {files: []string{"p.yaml"}, after: loads("p.yaml")},
		"roles/process.md":  {files: []string{"p.yaml"}, after: loads("p.yaml")},
		"roles/timeouts.md": {files: []string{"p.yaml"}, after: loads("p.yaml")},
		"roles/ranking.md":  {files: []string{"p.yaml", "s/help.txtar"}, after: runSaved + `; conformance run --profile p.yaml s -- server`},
		"secrets.md":        {before: `export TOKEN=a-long-enough-token`},
		"stand-in.md":       {files: []string{"cli.yaml", "s/cli.txtar"}, after: `conformance run --profile cli.yaml s -- server`},
		"tutorial.md":       {files: []string{"known.yaml", "scenarios/todo.txtar"}, before: `mkdir project`, after: `test -s ../golden/todo/rows.json; test -s report.html`},
		"server/search.md":  {files: []string{""}},
		"server/README.md":  {files: []string{"", "", "", ""}, before: `mkdir project`},
	}
}

var (
	block = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	// The other commands build, install, test or serve, as CI and other tests do.
	runnable = regexp.MustCompile(`^(bin/)?(conformance|server (index|--root)) |^cd project\n`)
	// These need a third-party server or an issuer, which internal/e2e/peers and cmd/conformance have.
	testedElsewhere = regexp.MustCompile(`mcp-ripgrep|conformance login|--oauth-|--token-command`)
	address         = regexp.MustCompile(`--url \S+`)
)

func pages(t *testing.T) []string {
	t.Helper()
	names, err := filepath.Glob("*.md")
	must(t, err)
	nested, err := filepath.Glob("*/*.md")
	must(t, err)
	return slices.Concat(names, nested, []string{"../README.md"})
}

// TestExamplesWork runs each page's commands in order. Wherever they name the reader's server, there is a fake one.
func TestExamplesWork(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are for a POSIX shell")
	}
	clone := product.Source(t)
	bin := t.TempDir()
	must(t, os.Symlink(product.Build(t, product.Runner), filepath.Join(bin, "conformance")))
	must(t, os.Symlink(product.Build(t, product.Server), filepath.Join(bin, "server")))
	for _, name := range []string{"node", "desktop-commander", "my-server"} {
		must(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\nexec "+quote.Shell(fake.Command(t, "modern")...)), 0o700))
	}
	for _, page := range pages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			if page == "tutorial.md" { // it runs the whole protocol suite four times
				testkit.SkipUnlessFull(t)
			}
			t.Parallel()
			dir := t.TempDir()
			must(t, os.Symlink(bin, filepath.Join(dir, "bin")))
			must(t, os.Symlink("bin/my-server", filepath.Join(dir, "my-server")))
			cmd := exec.CommandContext(t.Context(), "sh", "-exc", scriptOf(t, page, dir))
			cmd.Dir = dir
			cmd.Env = append(cmd.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), "CLONE="+clone,
				"MCPCONFORM_DATA="+t.TempDir(), "CLAUDE_CLI_PATH="+os.DevNull, "GITHUB_ACTIONS=", "GORACE=atexit_sleep_ms=0")
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

// scriptOf saves a page's files in dir, and returns its commands.
func scriptOf(t *testing.T, page, dir string) string {
	t.Helper()
	data, err := os.ReadFile(page)
	must(t, err)
	given := settings()[filepath.ToSlash(page)]
	text := strings.NewReplacer("~/project", "project", "/project", dir).Replace(string(data))
	script := []string{given.before}
	for _, match := range block.FindAllStringSubmatch(text, -1) {
		switch language, body := match[1], match[2]; {
		case language == "sh":
			for line := range strings.Lines(body) {
				if runnable.MatchString(line) && !testedElsewhere.MatchString(line) {
					if command, fails := strings.CutSuffix(line, "# exits with 1\n"); fails {
						line = "status=0; " + command + "|| status=$?; test $status = 1"
					}
					script = append(script, address.ReplaceAllStringFunc(line, func(string) string { return "--url " + fake.Listen(t.Cleanup, fake.Modern) + "/mcp" }))
				}
			}
		case len(given.files) == 0:
			t.Fatalf("nothing runs this example; add it to settings:\n%s", body)
		default:
			if name := given.files[0]; name != "" {
				must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
				must(t, os.WriteFile(filepath.Join(dir, name), []byte(body), 0o600))
			}
			given.files = given.files[1:]
		}
	}
	return strings.Join(append(script, given.after), "\n")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
