package process

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/conc/pool"

	"github.com/mcpconform/mcpconform/tools/process/internal/kernel"
)

// step is an input, none for the start, and what the program is known to do next.
type step struct {
	input  string
	state  state
	output string // must be among what it prints; never part of the input, which a terminal echoes
}

func waits(output string) step          { return step{"", stateWaiting, output} }
func works(output string) step          { return step{"", stateRunning, output} }
func exits(output string) step          { return step{"", stateExited, output} }
func on(input string, next step) step   { next.input = input; return next }
func steps(all ...step) []step          { return all }
func python(script string) string       { return "python3 -u -c '" + script + "'" }
func node(script string) string         { return "node -e '" + script + "'" }
func (s step) String() string           { return fmt.Sprintf("%q, then %s with %q", s.input, s.state, s.output) }
func over(pipes, terminal bool) [2]bool { return [2]bool{pipes, terminal} }

type program struct {
	needs   string
	command string
	over    [2]bool
	steps   []step
}

func programs() []program {
	both := over(true, true)
	pipes := over(true, false)
	terminal := over(false, true)
	const bash = "bash --norc --noprofile"
	return []program{
		{"", "cat", both, steps(waits(""), on("hello", waits("hello")))},
		{"", "cat | cat | tr a-z A-Z", terminal, steps(waits(""), on("hello", waits("HELLO")))},
		{"", "head -n 2", both, steps(waits(""), on("a", waits("")), on("b", exits("b")))},
		{"", "sort", both, steps(waits(""), on("b", waits("")))},
		{"awk", "awk '{ print }'", both, steps(waits(""))},
		{"", `printf 'Name: '; read n; echo "hi $n"`, both, steps(waits("Name: "), on("Ada", exits("hi Ada")))},
		{"", `read a; read b; echo $((a*b))`, both, steps(waits(""), on("6", waits("")), on("7", exits("42")))},
		{"", `printf 'Go on'; sleep 0.1; printf '?'; read a`, both, steps(waits("Go on?"))},
		{"", `printf '\033[1;32mok>\033[0m '; read a`, both, steps(waits("ok> "))},
		{"", `echo 'Press Enter.'; read a`, both, steps(waits("Press Enter."))},
		{"", `sleep 100 & read a`, both, steps(waits(""))},
		{"", `exec 3<&0 </dev/null; read a <&3; echo got-$a`, both, steps(waits(""), on("it", exits("got-it")))},
		{"", `x=$(head -n 1); echo "<$x>"`, both, steps(waits(""), on("it", exits("<it>")))},
		{"", `printf 'Secret: '; read a </dev/tty`, terminal, steps(waits("Secret: "))},
		{"", "sh", both, steps(waits(""), on("x=21", waits("")), on("echo $((x*2))", waits("42")), on("exit", exits("")))},
		{"", "sh -i", both, steps(waits(""), on("sleep 0.2; echo $((6*7))", waits("42")), on("echo $((6*8)); sleep 100", works("48")))},
		{"", `sh -c 'sh -c "sh; true"; true'`, both, steps(waits(""), on("sh", waits("")), on("cat", waits("")), on("deep", waits("deep")))},
		{"", `printf 'Loading... '; sleep 100`, both, steps(works("Loading... "))},
		{"", `printf '> '; sleep 100`, both, steps(works("> "))},
		{"", `printf 'Password: '; sleep 100`, both, steps(works("Password: "))},
		{"", `echo 'Error: x'; echo 'Exit code: 1'; sleep 100`, both, steps(works("Exit code"))},
		{"", `(echo '$ '; sleep 100) | cat`, both, steps(works("$ "))},
		{"", `cat | { read a; echo got-$a; sleep 100; }`, both, steps(waits(""), on("it", works("got-it")))},
		{"", `echo started; tail -f /dev/null`, both, steps(works("started"))},
		{"", `printf '>>> '; kill -STOP $$`, both, steps(works(">>> "))},
		{"", `sleep 100 & echo left`, both, steps(exits("left"))},
		{"bash", bash, both, steps(waits(""), on("if true", waits("")), on("then echo $((6*7)); fi", waits("42")))},
		{"bash", bash + " -i", both, steps(waits(""), on("sleep 100 &", waits("")), on("echo $((6*7)); wait", works("42")))},
		{"bash", `bash -c 'read -t 100 -p "Sure? " a'`, both, steps(waits(""))},
		{"bash", `bash -c 'select x in a b; do echo chose-$x; break; done'`, both, steps(waits("#? "), on("2", exits("chose-b")))},
		{"bash", `bash -c 'echo began; while :; do printf "\r%s" $((n++)); read -t 0.01; done'`, pipes, steps(works("began"))},
		{"less", `seq 500 | LESS= less -d`, terminal, steps(waits("49"), on("q", exits("")))},
		{"bash python3", bash, both, steps(waits(""), on("python3 -i -q", waits(">>> ")), on("6*7", waits("42")), on("exit()", waits("")))},
		{"python3", "python3 -i -q", both, steps(waits(">>> "), on("x = 6\nimport time; time.sleep(0.2)\nx * 7", waits("42")), on("exit(4)", exits("")))},
		{"python3", "python3 -i -q", both, steps(waits(">>> "), on("def f():", waits("... ")), on("  1/0\n\nf()", waits("ZeroDivisionError")))},
		{"python3", "python3 -u -i -q", both, steps(waits(">>> "), on(`print(">" * 4, end=" "); __import__("time").sleep(100)`, works(">>>> ")))},
		{"python3", python(`print("hi", input("Name: "))`), both, steps(waits("Name: "), on("Ada", exits("hi Ada")))},
		{"python3", python(`import getpass; getpass.getpass()`), both, steps(waits("Password:"))},
		{"python3", python(`import sys; sys.stdin.read()`), both, steps(waits(""), on("more", waits("")))},
		{"python3", python(`import select; select.select([0], [], [])`), both, steps(waits(""))},
		{"python3", python(`import select; p = select.poll(); p.register(0, select.POLLIN); p.poll()`), both, steps(waits(""))},
		{"python3", python(`import selectors; s = selectors.EpollSelector(); s.register(0, 1); s.select()`), both, steps(waits(""))},
		{"python3", python(`import threading; threading.Thread(target=input).start()`), both, steps(waits(""))},
		{"python3", python(`import threading, time; print("50% "); threading.Thread(target=input).start(); time.sleep(100)`), both, steps(works("50%"))},
		{"python3", python(`import os; print("$ ", end=""); os.read(os.pipe()[0], 1)`), both, steps(works("$ "))},
		{"python3", python(`import asyncio; print("Traceback"); asyncio.run(asyncio.sleep(100))`), both, steps(works("Traceback"))},
		{"python3", python(`print("> ", end=""); any(iter(int, 1))`), pipes, steps(works("> "))},
		{"python3", python(`import pdb; x = 6; pdb.set_trace(); x`), both, steps(waits("(Pdb) "), on("p x * 7", waits("42")))},
		{"node", "node -i", both, steps(waits("> "), on("let x = 6", waits("")), on("x * 7", waits("42")), on(".exit", exits("")))},
		{"node", "node -i", both, steps(waits("> "), on("console.log(6 * 7); await new Promise(r => setTimeout(r, 1e5))", works("42")))},
		{"node", "node -i", both, steps(waits("> "), on("await new Promise(r => setTimeout(r, 500, 6 * 7))", waits("42")), on("[", waits("")))},
		{"node", node(`const r = require("readline").createInterface(process.stdin, process.stdout); r.question("Name? ", n => r.question("Age of " + n + "? ", () => process.exit()))`),
			both, steps(waits("Name? "), on("Ada", waits("Age of Ada? ")), on("36", exits("")))},
		{"node", node(`process.stdin.on("data", d => console.log(d * 7))`), both, steps(waits(""), on("6", waits("42")))},
		{"node", node(`process.stdout.write("> "); setTimeout(() => {}, 1e5)`), both, steps(works("> "))},
		{"sqlite3", "sqlite3", both, steps(waits(""), on("select 6 *", waits("")), on("7;", waits("42")), on(".quit", exits("")))},
		{"sqlite3", "sqlite3", pipes, steps(waits(""), on("select 6 * 7;\n.shell sleep 100", works("42")))},
		{"gdb", "gdb -q -nx", both, steps(waits("(gdb) "), on("print 6 * 7", waits("42")), on("shell echo $((6*8)); sleep 100", works("48")))},
		{"perl", `perl -e '$| = 1; print "n=", <STDIN> * 7'`, both, steps(waits(""), on("6", exits("n=42")))},
	}
}

// trial is a program over pipes or a terminal.
type trial struct {
	program
	terminal bool
}

func runTrials(t *testing.T, all []program, test func(*testing.T, trial)) {
	t.Helper()
	p := pool.New().WithMaxGoroutines(6) // they mostly wait
	for i, prog := range all {
		for mode, name := range []string{"pipes", "terminal"} {
			if prog.over[mode] {
				p.Go(func() {
					t.Run(fmt.Sprintf("%d %s", i, name), func(t *testing.T) { test(t, trial{prog, mode == 1}) })
				})
			}
		}
	}
	p.Wait()
}

// play holds a program to its steps.
func (tr trial) play(t *testing.T, e *engine, detectedBy string) {
	t.Helper()
	needPrograms(t, tr.needs)
	t.Log(tr.command)
	s := begin(t, e, "export HOME="+t.TempDir()+"; "+tr.command, tr.terminal)
	defer s.group.Stop(0)
	for i, want := range tr.steps {
		if i > 0 {
			say(t, s, want.input)
		}
		if want.state == stateRunning {
			readUntil(t, s, want.output)
			if st, _ := s.await(t.Context(), time.Now().Add(longQuiet+quiet), false); st.State != stateRunning || !st.TimedOut {
				t.Fatalf("got %+v; want %v", st, want)
			}
			continue
		}
		st, output := settle(t, s)
		if st.State != want.state || !strings.Contains(output, want.output) || st.State == stateWaiting && st.DetectedBy != detectedBy {
			t.Fatalf("got %+v and %q; want %v", st, output, want)
		}
	}
}

func TestRealProgramsAreJudgedRight(t *testing.T) {
	needLinux(t)
	e := testEngine(t)
	runTrials(t, programs(), func(t *testing.T, tr trial) { tr.play(t, e, byKernel) })
}

func TestTextServesWhereTheKernelIsClosed(t *testing.T) {
	e := testEngine(t)
	both := over(true, true)
	e.probe = func(int, []string) kernel.Reading { return kernel.Reading{Verdict: kernel.Unknown} }
	runTrials(t, []program{
		{"", `while printf 'calc> '; read x; do echo $(($x)); done`, both, steps(waits("calc> "), on("6*7", waits("42")))},
		{"", `printf '\033[1mName:\033[0m '; read n; echo "hi $n"`, both, steps(waits("Name: "), on("Ada", exits("hi Ada")))},
		{"", `printf 'Go? '; read a; printf 'Loading... '; sleep 100`, both, steps(waits("Go? "), on("y", works("Loading... ")))},
		{"", `printf 'Go? '; read a; echo $((6*7)); sleep 100`, both, steps(waits("Go? "), on("y", works("42")))},
		{"", `echo 'Error: x'; sleep 100`, both, steps(works("Error"))},
	}, func(t *testing.T, tr trial) { tr.play(t, e, byText) })
}

func TestPromptsAreToldFromProgress(t *testing.T) {
	for _, line := range []string{">>> ", "... ", "$ ", "user@host:~# ", "host% ", "Name:", "(gdb) ", "db=# ", "Sure? [y/N] ", "Overwrite (y/n) ", "Port: [8080] ", "❯ ", "+ "} {
		if !looksLikePrompt(line) {
			t.Errorf("%q is not taken for a prompt", line)
		}
	}
	for _, line := range []string{"", "Loading... ", "50% ", "50% done", "[3/10] ", "[=====> ", "######", "Compiling main.go", "a + b"} {
		if looksLikePrompt(line) {
			t.Errorf("%q is taken for a prompt", line)
		}
	}
}

func TestASlowStartIsNotSilence(t *testing.T) {
	s := &session{active: time.Now().Add(-2 * time.Hour)}
	s.quietFor(kernel.Busy, "")
	if got := s.quietFor(kernel.Listening, ""); got > time.Hour {
		t.Errorf("got %v of silence from a program that has only begun to listen", got)
	}
	if got := s.quietFor(kernel.Listening, "> "); got < time.Hour {
		t.Errorf("got %v of silence after an old prompt", got)
	}
}

func TestAREPLWithAComputingThreadWaits(t *testing.T) {
	needLinux(t)
	needPrograms(t, "python3")
	s := begin(t, testEngine(t), "python3 -i -q", false)
	settle(t, s)
	say(t, s, `import threading, hashlib; threading.Thread(target=hashlib.pbkdf2_hmac, args=("sha1", b"", b"", 2**31 - 1)).start()`)
	if st, output := settle(t, s); st.State != stateWaiting || output != ">>> " {
		t.Errorf("got %+v and %q; want it waiting at its prompt", st, output)
	}
}
