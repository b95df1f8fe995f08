package install

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/starter"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/quote"
)

const published = "mcpconform/mcpconform/" + actionPath + "@main"

type inputs = map[string]string

func (j job) want(status int, with inputs) outcome {
	j.t.Helper()
	o := j.use(with)
	if o.status != status || o.outputs["status"] != strconv.Itoa(status) {
		j.t.Fatalf("with %q the Action exited with %d and set %q; want %d\n%s", with, o.status, o.outputs, status, o.log)
	}
	return o
}

func TestAction(t *testing.T) {
	needs(t, "bash", "xargs")
	temp := t.TempDir() // shared, so that the runner is linked once
	newJob := func(t *testing.T) job { return job{t, t.TempDir(), temp} }
	good, bad := fake.Command(t, "modern"), fake.Command(t, "modern", "wrong-code")
	const few = "--run protocol/jsonrpc"

	t.Run("a server that conforms", func(t *testing.T) {
		j := newJob(t)
		o := j.want(0, inputs{"command": quote.Shell(good...), "args": few, "json": "my reports/r.json"})
		if rep := readReport(t, j.workspace, "my reports", "r.json"); rep.Summary.Pass == 0 {
			t.Errorf("nothing passed: %+v", rep.Summary)
		}
		wantMatch(t, shell{t: t, dir: j.workspace}.run(o.outputs["program"], "--version"), "^conformance version")
	})

	t.Run("the example's shards, on a server that does not", func(t *testing.T) {
		j, example := newJob(t), read(t, checkout(t, ".github/examples/sharded.yml"))
		merge := usesOfTheAction(t, example, "verdict")[0]
		wantMatch(t, j.want(2, merge).log, "::error::.*matches no file")
		var statuses []int
		for _, shard := range []string{"1", "2", "3"} {
			with := usesOfTheAction(t, strings.ReplaceAll(example, "${{ matrix.shard }}", shard), "shard")[0]
			with["command"] = quote.Shell(bad...)
			with["args"] = few
			statuses = append(statuses, j.use(with).status)
		}
		if slices.Max(statuses) != 1 {
			t.Errorf("the shards exited with %v; want a 1", statuses)
		}
		wantMatch(t, j.want(1, merge).log, "(?m)^::error")
		wantMatch(t, read(t, j.workspace, merge["junit"]), "<failure")
		wantMatch(t, read(t, j.workspace, merge["html"]), "(?i)<html")
		wantMatch(t, read(t, temp, "summary"), "jsonrpc")
		passed := "shard-" + strconv.Itoa(slices.Index(statuses, 0)+1) + ".json"
		wantMatch(t, j.want(2, inputs{"merge": passed + "\n"}).log, "missing")
	})

	t.Run("the workflow of init", func(t *testing.T) {
		j := newJob(t)
		// The server starts only if its arguments arrive as they were given.
		const check = `[ "$1|$2|$3" = 'it'\''s "so"||$(exit) *' ] && shift 3 && exec "$@"`
		_, err := starter.Write(j.workspace, starter.Server{Command: append([]string{"sh", "-c", check, "sh", `it's "so"`, "", "$(exit) *"}, good...)})
		must(t, err)
		for _, with := range usesOfTheAction(t, read(t, j.workspace, ".github/workflows/mcpconform.yml"), "conformance") {
			if len(with) > 0 {
				t.Errorf("the step has the inputs %v; want it to leave all to the project file", with)
			}
			wantMatch(t, j.want(0, inputs{"args": "--run 'first|id-types'"}).log, `(?m)^user, `)
		}
	})

	t.Run("a URL and a configuration file", func(t *testing.T) {
		j := newJob(t)
		behaviour, err := behaviours().Find("modern")
		must(t, err)
		j.want(0, inputs{"url": fake.Listen(t.Cleanup, behaviour) + "/mcp", "args": few})
		args, err := json.Marshal(good[1:])
		must(t, err)
		write(t, filepath.Join(j.workspace, "sub", "mcp.json"),
			`{"mcpServers": {"other": {"command": "false"}, "mine": {"command": `+strconv.Quote(good[0])+`, "args": `+string(args)+`}}}`)
		j.want(0, inputs{"working-directory": "sub", "config": "mcp.json", "server": "mine", "args": few})
	})

	t.Run("bad inputs", func(t *testing.T) {
		j := newJob(t)
		wantMatch(t, j.want(2, nil).log, "no server to test")
		wantMatch(t, j.want(2, inputs{"command": "node 'server.js"}).log, "the input command has a quote that is not closed")
		wantMatch(t, j.want(2, inputs{"command": "node", "merge": "*.json"}).log, "merge runs no server")
		const code = "$(touch ran) `touch ran`; touch ran"
		j.want(2, inputs{"command": code, "args": code, "paths": code, "shard": code, "config": code})
		j.want(2, inputs{"merge": code})
		if _, err := os.Stat(filepath.Join(j.workspace, "ran")); err == nil {
			t.Error("an input was run as shell code")
		}
	})
}

func TestWorkflowsPassActionlint(t *testing.T) {
	needs(t, "git")
	peers := os.Getenv(peersVar)
	if peers == "" {
		t.Skip(peersVar + " is unset; it names the folder that .ci/install prints")
	}
	sh := shell{t: t, dir: t.TempDir()}
	bin := filepath.Join(peers, "linters", "bin")
	sh.run("git", "init", "--quiet")
	must(t, os.CopyFS(filepath.Join(sh.dir, ".github"), os.DirFS(checkout(t, ".github"))))
	// actionlint checks an action and its inputs only if it is in the same repository.
	add := func(name, workflow string) {
		write(t, filepath.Join(sh.dir, ".github", "workflows", name+".yml"), strings.ReplaceAll(workflow, published, "./"+actionPath))
	}
	example := read(t, checkout(t, ".github/examples/sharded.yml"))
	add("example", example)
	for name, server := range map[string]starter.Server{
		"command": {Command: []string{"npm", "start"}},
		"secret":  {URL: "http://127.0.0.1:3000/mcp", Header: []string{"Authorization: Bearer ${TOKEN}"}},
	} {
		dir := t.TempDir()
		_, err := starter.Write(dir, server)
		must(t, err)
		add(name, read(t, dir, ".github/workflows/mcpconform.yml"))
	}
	lint := []string{filepath.Join(bin, "actionlint"), "-shellcheck", filepath.Join(bin, "shellcheck")}
	sh.run(lint...)

	add("misspelt", strings.Replace(example, "command:", "program:", 1))
	out, _ := sh.try(lint...)
	wantMatch(t, out, `input "program" is not defined`)
}
