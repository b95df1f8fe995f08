package roles

import (
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

const everything = 1 << 30

// proseRunner waits until the streams have ended, and tells of the status only if it is not 0.
func proseRunner(l *launcher) fake.Behaviour {
	return l.serve(declare("run_command command:string cwd?:string", "Run a shell command.", func(r *fake.Request, a callArgs) fake.Object {
		j, err := l.start(a.text("command"), a.text("cwd"), false)
		if err != nil {
			return fake.Failure(err.Error())
		}
		if !j.finish(r, time.Minute, j.ended) {
			return fake.Failure("Gave up.")
		}
		stdout, stderr := j.streams()
		switch {
		case l.fault == hidesAllFailure && j.status() == 127, l.fault == dropsStderrOnSuccess && j.status() == 0:
			return fake.Text("STDOUT:\n" + stdout + "\nSTDERR:\n")
		case j.status() == 0:
			return fake.Text("STDOUT:\n" + stdout + "\nSTDERR:\n" + stderr)
		case l.fault == hidesStatus:
			return fake.Failure("Command failed: " + a.text("command") + "\n" + stdout + stderr)
		}
		return fake.Failure(fmt.Sprintf("Command failed with exit code %d.\n%s%s", j.status(), stdout, stderr))
	}))
}

// jsonRunner has the same members in every reply, and none of its replies is an error.
func jsonRunner(l *launcher) fake.Behaviour {
	const signature = "execute command:string timeout?:number directory?:string"
	return l.serve(declare(signature, "Execute a command. The timeout is in seconds.", func(r *fake.Request, a callArgs) fake.Object {
		began := time.Now()
		data := fake.Object{"request": fake.Object(a), "stdout": "", "stderr": "", "returncode": -1, "timed_out": false}
		j, err := l.start(a.text("command"), a.text("directory"), false)
		if err != nil {
			return asciiJSON(data)
		}
		inTime := j.finish(r, time.Duration(a.number("timeout", 30))*time.Second, j.exited)
		data["stdout"], data["stderr"] = j.streams()
		data["duration_ms"] = int(time.Since(began).Milliseconds())
		data["timed_out"] = !inTime && l.fault != hidesTimeout
		switch {
		case inTime:
			data["returncode"] = j.status()
		case l.fault == hidesTimeout:
			data["returncode"] = 0
		case l.fault == dropsOutputAtTimeout:
			data["stdout"] = ""
		}
		return asciiJSON(data)
	}))
}

// clippingRunner speaks Spanish, and keeps the head and the tail of long output.
func clippingRunner(l *launcher) fake.Behaviour {
	return l.serve(declare("bash cmd:string timeoutMs?:integer", "Run a bash command.", func(r *fake.Request, a callArgs) fake.Object {
		j, err := l.start(a.text("cmd"), "", false)
		if err != nil {
			return fake.Failure(err.Error())
		}
		inTime := j.finish(r, time.Duration(a.number("timeoutMs", 30000))*time.Millisecond, j.ended)
		text, _ := j.from(0, everything)
		if len(text) > 4000 {
			text = strings.ToValidUTF8(text[:2000]+"\n[... se omite una parte ...]\n"+text[len(text)-2000:], "")
		}
		if !inTime {
			return fake.Text(fmt.Sprintf("$ %s\n%s\n(tiempo agotado)", a.text("cmd"), text))
		}
		return fake.Text(fmt.Sprintf("$ %s\n%s\n(código de salida: %d)", a.text("cmd"), text, j.status()))
	}))
}

// terminal is the part that all servers with sessions share.
type terminal struct {
	*launcher
	newID func() string
	// hasPaused says whether to reply before the command has ended or the time is up. Without it, replies come at once.
	hasPaused func(*job) bool
	reply     func(id string, j *job, a callArgs) fake.Object

	byID sync.Map
}

// tools takes the signatures of start, input, read and stop. The first argument of each is
// the command or the handle, and the second of input is the text.
func (t *terminal) tools(start, input, read, stop string) fake.Behaviour {
	argument := func(signature string, place int) string {
		name, _, _ := strings.Cut(strings.Fields(signature)[place], ":")
		return name
	}
	withJob := func(act func(*fake.Request, string, *job, callArgs) fake.Object) func(*fake.Request, callArgs) fake.Object {
		return func(r *fake.Request, a callArgs) fake.Object {
			id := fmt.Sprint(a[argument(read, 1)])
			j, exists := t.byID.Load(id)
			switch {
			case exists:
				return act(r, id, j.(*job), a)
			case t.fault == hidesUnknownCommand:
				return fake.Text("")
			}
			return fake.Failure("No session " + id)
		}
	}
	return t.serve(
		declare(start, "Start a command in a new session.", func(r *fake.Request, a callArgs) fake.Object {
			return t.open(r, a.text(argument(start, 1)), a)
		}),
		declare(input, "Send input to a session.", withJob(func(r *fake.Request, id string, j *job, a callArgs) fake.Object {
			if t.fault == sendsInputToNewest {
				j = t.last()
			}
			j.send(a.text(argument(input, 2)))
			return t.answer(r, id, j, a)
		})),
		declare(read, "Read the output of a session.", withJob(t.answer)),
		declare(stop, "Stop a session.", withJob(func(_ *fake.Request, _ string, j *job, _ callArgs) fake.Object {
			j.kill()
			return fake.Text("Stopped.")
		})),
	)
}

func (l *launcher) last() *job {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.jobs[len(l.jobs)-1]
}

func (t *terminal) open(r *fake.Request, command string, a callArgs) fake.Object {
	j, err := t.start(command, a.text("cwd"), true)
	if err != nil {
		return fake.Failure(err.Error())
	}
	id := t.newID()
	t.byID.Store(id, j)
	result := t.answer(r, id, j, a)
	if r.Context().Err() != nil {
		j.kill() // nobody will learn its id
	}
	return result
}

func (t *terminal) answer(r *fake.Request, id string, j *job, a callArgs) fake.Object {
	if t.hasPaused != nil {
		limit := time.Duration(a.number("timeout_ms", 8000)) * time.Millisecond
		waitUntil(r.Context(), limit, func() bool { return j.ended() || t.hasPaused(j) })
	}
	return t.reply(id, j, a)
}

func numbersFrom(first int) func() string {
	var ids counter
	return func() string { return strconv.Itoa(first - 1 + ids.next()) }
}

// instantTerminal never waits. It answers in prose, and has small numbers for handles.
func instantTerminal(l *launcher) fake.Behaviour {
	t := &terminal{launcher: l, newID: numbersFrom(1), reply: func(id string, j *job, a callArgs) fake.Object {
		switch {
		case a["command"] != nil:
			return fake.Text("Started process " + id + ".")
		case a["input"] != nil:
			return fake.Text("Sent " + strconv.Quote(a.text("input")))
		}
		state := "still running"
		if j.ended() {
			state = fmt.Sprint("exited with code ", j.status())
		}
		text, _ := j.from(-1, everything)
		return fake.Text(fmt.Sprintf("%s\n[process %s %s]", text, id, state))
	}}
	return t.tools("spawn command:string cwd?:string", "write_stdin id:integer input:string", "read_output id:integer", "kill id:integer")
}

// quietTerminal replies once the output has paused. It answers in prose, and never says whether a command runs.
func quietTerminal(l *launcher) fake.Behaviour {
	t := &terminal{
		launcher:  l,
		newID:     func() string { return "term_" + strings.ToLower(rand.Text()[:6]) },
		hasPaused: func(j *job) bool { return j.quiet() > 400*time.Millisecond },
		reply: func(id string, j *job, _ callArgs) fake.Object {
			var status string
			if j.ended() {
				status = fmt.Sprintf("\n$? = %d", j.status())
			}
			text, _ := j.from(-1, everything)
			return fake.Text("Session ID: " + id + "\n" + text + status)
		},
	}
	return t.tools("open_session command:string timeout_ms?:integer", "send_input session_id:string text:string timeout_ms?:integer",
		"read_session session_id:string timeout_ms?:integer", "close_session session_id:string")
}

// promptTerminal takes output that ends like a prompt for one, and says so in JSON.
func promptTerminal(l *launcher, prompt string) fake.Behaviour {
	if l.fault != promptAnywhere {
		prompt += "$"
	}
	re := regexp.MustCompile(prompt)
	isPrompting := func(j *job) bool {
		j.mu.Lock()
		defer j.mu.Unlock()
		if l.waitsInSilence && len(j.both) == 0 {
			return time.Since(j.lastOutput) > 2*time.Second
		}
		return re.Match(j.both[max(0, len(j.both)-500):]) && time.Since(j.lastOutput) > 100*time.Millisecond
	}
	t := &terminal{
		launcher: l, newID: numbersFrom(4100),
		hasPaused: func(j *job) bool { return l.fault != seesNoPrompt && isPrompting(j) },
		reply: func(id string, j *job, _ callArgs) fake.Object {
			pid, _ := strconv.Atoi(id) // newID made it
			ended := j.ended()
			data := fake.Object{"pid": pid, "running": !ended, "waiting": !ended && (isPrompting(j) || l.fault == alwaysSaysWaiting)}
			if ended {
				data["exitCode"] = j.status()
			}
			data["output"], _ = j.from(-1, everything)
			return fake.Data(data)
		},
	}
	return t.tools("start_process command:string timeout_ms?:integer cwd?:string", "interact pid:integer input:string timeout_ms?:integer",
		"read_process pid:integer timeout_ms?:integer", "terminate pid:integer")
}

func stateOf(j *job) fake.Object {
	if j.ended() {
		return fake.Object{"status": "exited", "exit_code": j.status()}
	}
	return fake.Object{"status": "running", "exit_code": nil}
}

// cumulativeTerminal gives all the output so far in each reply, after a short and fixed wait.
func cumulativeTerminal(l *launcher) fake.Behaviour {
	t := &terminal{launcher: l, newID: rand.Text, reply: func(id string, j *job, _ callArgs) fake.Object {
		time.Sleep(300 * time.Millisecond)
		data := stateOf(j)
		data["stdout"], data["stderr"] = j.streams()
		return asciiJSON(fake.Object{"job": fake.Object{"id": id}, "result": data})
	}}
	return t.tools("job_start command:string", "job_write job_id:string data:string", "job_output job_id:string", "job_kill job_id:string")
}

// tailTerminal gives the last lines of the output, and does not say so. Its schema has
// a default of 200 for one argument, which may or may not be the number of those lines.
func tailTerminal(l *launcher, argument string) fake.Behaviour {
	const lines = 200
	t := &terminal{launcher: l, newID: rand.Text, reply: func(id string, j *job, a callArgs) fake.Object {
		if a["command"] != nil || a["data"] != nil {
			return fake.Data(fake.Object{"job_id": id})
		}
		data := stateOf(j)
		text, _ := j.from(0, everything)
		all := strings.Split(text, "\n")
		data["tail"] = strings.Join(all[max(len(all)-lines, 0):], "\n")
		return fake.Data(data)
	}}
	read := "job_output job_id:string " + argument + "?:integer=" + strconv.Itoa(lines)
	return t.tools("job_start command:string", "job_write job_id:string data:string", read, "job_kill job_id:string")
}

// ringTerminal keeps only the last lines, and gives them in pages of 100. The schema of its start has a default number of lines too.
// A read with an offset names the next one, unless its page is the last. Other reads give each line once.
func ringTerminal(l *launcher, kept, declared int) fake.Behaviour {
	var given atomic.Int64
	t := &terminal{launcher: l, newID: rand.Text, reply: func(id string, j *job, a callArgs) fake.Object {
		if a["command"] != nil {
			given.Store(0)
			waitUntil(context.Background(), time.Minute, j.ended)
			return fake.Data(fake.Object{"job_id": id, "next_offset": 0})
		}
		text, _ := j.from(0, everything)
		all := strings.Split(text, "\n")
		offset := a.number("offset", int(given.Load()))
		page := stretch(all[max(len(all)-kept, 0):], offset, 100)
		given.Add(int64(len(page)))
		data := stateOf(j)
		data["output"] = strings.Join(page, "\n")
		data["next_offset"] = nil
		if offset+100 < min(len(all), kept) {
			data["next_offset"] = offset + 100
		}
		return fake.Data(data)
	}}
	return t.tools("job_start command:string lines?:integer="+strconv.Itoa(declared), "job_write job_id:string data:string",
		"job_output job_id:string offset?:integer lines?:integer=100", "job_kill job_id:string")
}

// offsetTerminal keeps a log, which is read by the byte, 64 KB at a time.
func offsetTerminal(l *launcher) fake.Behaviour {
	t := &terminal{launcher: l, newID: rand.Text, reply: func(id string, j *job, a callArgs) fake.Object {
		if a["command"] != nil || a["text"] != nil {
			return fake.Data(fake.Object{"handle": id})
		}
		data := stateOf(j)
		data["data"], data["next_offset"] = j.from(a.number("offset", 0), 1<<16)
		return fake.Data(data)
	}}
	return t.tools("proc_start command:string", "proc_input handle:string text:string", "proc_log handle:string offset?:integer", "proc_stop handle:string")
}
