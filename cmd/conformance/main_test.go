package main

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"conformance": main,
		"fake":        func() { behaviours().Run(os.Args[1:]) },
		"browser":     func() { browse(os.Args[1]) },
	})
}

// TestScripts runs testdata/*.txtar. Beside testscript's own commands they have:
//
//	status N PROGRAM ARG...   run a program, which must exit with N
//	fake [-port N] NAME...    a program: the fake server with these behaviours
//	serve NAME...             the same on loopback, at the origin $URL
//	oauth LIFE NAME...        serve, wanting tokens from its own issuer that last for LIFE
//	issued N                  that issuer has given out at least N access tokens
//	discreet FILE...          no file, nor any in a folder, holds a secret of that issuer's
//	browser URL               a program: follow redirects, as a user who agrees to everything
//	freeport                  set $PORT to a port at which nothing listens
//	json FILE JQ              JQ must be true of the file
//	same JQ FILE FILE         JQ must give the same for both files
//	windows FILE...           save files again with a byte order mark and CRLF
//	interrupt SIGNAL ARG...   signal conformance once the file ready exists
//	gone FILE                 the processes that the file lists have ended
//	harmless FILE...          valid by its extension, and holds nothing of the hostile server's that acts
func TestScripts(t *testing.T) { runScripts(t, "testdata") }

func runScripts(t *testing.T, dir string) {
	deadline, _ := t.Deadline()
	testscript.Run(t, testscript.Params{
		Dir: dir, Deadline: deadline, RequireUniqueNames: true,
		Setup: func(e *testscript.Env) error {
			// These wait for many hangs and restarts of a server.
			if tb := e.T().(testing.TB); slices.Contains([]string{"fuzz-sequences", "fuzz-hangs", "fuzz-tasks", "call-silence"}, path.Base(tb.Name())) {
				testkit.SkipUnlessFull(tb)
			}
			e.Setenv("CLAUDE_CLI_PATH", filepath.Join(e.WorkDir, "no-such-claude"))
			e.Values[issuerKey{}] = &fake.Issuer{}
			e.Setenv("GORACE", "atexit_sleep_ms=0") // else each of many processes takes a second to exit
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": positive(status), "serve": positive(serve), "freeport": positive(freePort), "windows": positive(saveOnWindows),
			"oauth": positive(serveOAuth), "issued": positive(issued), "discreet": positive(discreet),
			"interrupt": positive(interrupt), "gone": positive(gone), "harmless": positive(harmless),
			"same": positive(func(ts *testscript.TestScript, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs("both.json"), []byte("["+ts.ReadFile(args[1])+","+ts.ReadFile(args[2])+"]"), 0o666))
				checkJSON(t, ts, "both.json", "map(["+args[0]+"]) | if .[0] == .[1] then true else [.[0] - .[1], .[1] - .[0]] | tojson[:2000] end")
			}),
			"json": positive(func(ts *testscript.TestScript, args []string) { checkJSON(t, ts, args[0], args[1]) }),
		},
	})
}

func positive(run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot follow !")
		}
		run(ts, args)
	}
}

func status(ts *testscript.TestScript, args []string) {
	got, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d; want %s", got, args[0])
	}
}

func serve(ts *testscript.TestScript, names []string) { serveWith(ts, names, fake.All()) }

func serveWith(ts *testscript.TestScript, names []string, more fake.Behaviour) {
	behaviour, err := behaviours().Find(names...)
	ts.Check(err)
	origin := fake.Listen(ts.Defer, behaviour, more)
	ts.Setenv("URL", origin)
	ts.Setenv("HOST", strings.TrimPrefix(origin, "http://"))
}

func freePort(ts *testscript.TestScript, _ []string) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	ts.Setenv("PORT", strconv.Itoa(l.Addr().(*net.TCPAddr).Port))
	ts.Check(l.Close())
}

func checkJSON(t *testing.T, ts *testscript.TestScript, file, src string) {
	text := ts.ReadFile(file)
	value, err := jsonval.Decode([]byte(text))
	ts.Check(err)
	// each is false of a scenario that has no result; ends also looks for a message or a reason.
	const prelude = `
		def ran($name): .results[] | select(.scenario == $name);
		def each($name; cond): [ran($name) | cond] | length > 0 and all;
		def ends($name; $outcome; $re): each($name; .outcome == $outcome and any(.reason // empty, .findings[].message; test($re)));`
	program, err := jq.Compile(prelude, src, nil)
	ts.Check(err)
	if got, err := program.One(t.Context(), value, nil); got != true {
		ts.Fatalf("got %v (%v) of %s", got, err, jsonval.Clip(text, 3000))
	}
}

func saveOnWindows(ts *testscript.TestScript, files []string) {
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte("\ufeff"+strings.ReplaceAll(ts.ReadFile(file), "\n", "\r\n")), 0o666))
	}
}

// eventually waits for what another process does, which gives no other sign.
func eventually(ts *testscript.TestScript, what string, holds func() bool) {
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("still waiting for %s", what)
		}
	}
}

// A misreading in a library that both programs used would hide itself.
func TestRunnerStandsApartFromTheServer(t *testing.T) {
	t.Parallel()
	product.Build(t, product.Runner) // which is built without cgo
	out, err := exec.Command("go", "list", "-buildvcs=false", "-deps", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	const module = "github.com/mcpconform/mcpconform"
	packages := strings.Fields(string(out))
	if !slices.Contains(packages, module+"/internal/mcp/wire") {
		t.Fatalf("go list gave %v", packages)
	}
	for _, pkg := range packages {
		for _, banned := range []string{module + "/tools", module + "/cmd/server", module + "/internal/testkit", "mcp-go", "sqlite"} {
			if strings.Contains(pkg, banned) {
				t.Errorf("the runner imports %s", pkg)
			}
		}
	}
}
