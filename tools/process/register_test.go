package process

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/sourcegraph/conc"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/reply"
	"github.com/mcpconform/mcpconform/tools/internal/tooltest"
)

// client calls the tools through a server that validates both ways, and blocks only seq and factor.
type client struct {
	t      *testing.T
	server *server.MCPServer
}

func newClient(t *testing.T) client { return newClientBlocking(t, "factor, SEQ") }

func newClientBlocking(t *testing.T, names string) client {
	needLinux(t)
	t.Setenv("SHELL", "/bin/sh")
	t.Setenv("MCPCONFORM_BLOCKED_COMMANDS", names)
	return client{t, tooltest.Serve(t, Register, tools.Config{})}
}

type answer struct {
	result
	prose, data string
	isError     bool
	size        int // of the encoded result
}

func (c client) call(tool, format string, args ...any) (a answer) {
	c.t.Helper()
	r, err := tooltest.Call(c.t.Context(), c.server, tool, fmt.Sprintf(format, args...))
	if err != nil {
		c.t.Error(err)
		return a
	}
	if data, ok := r.StructuredContent.(json.RawMessage); ok {
		if err := json.Unmarshal(data, &a.result); err != nil {
			c.t.Error(err)
		}
		a.data = string(data)
	}
	a.prose = r.Content[0].(mcp.TextContent).Text
	a.isError = r.IsError
	a.size = reply.Size(r)
	return a
}

func quoted(text string) []byte {
	data, _ := json.Marshal(text) // a string always encodes
	return data
}

// start, send and read take further arguments as JSON members, each after a comma.
func (c client) start(command, more string) answer {
	c.t.Helper()
	return c.call("start_process", `"command":%s,"timeout_ms":60000%s`, quoted(command), more)
}

func (c client) send(pid int, input, more string) answer {
	c.t.Helper()
	return c.call("interact_with_process", `"pid":%d,"input":%s,"timeout_ms":60000%s`, pid, quoted(input), more)
}

func (c client) read(pid int, more string) answer {
	c.t.Helper()
	return c.call("read_process_output", `"pid":%d%s`, pid, more)
}

// match compares with a layout in which {n} is any number and {*} any text.
func (c client) match(got, layout string) {
	c.t.Helper()
	pattern := strings.NewReplacer(`\{n\}`, `\d+`, `\{\*\}`, `.*`).Replace(regexp.QuoteMeta(layout))
	if !regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(got) {
		c.t.Errorf("got\n%s\nwant\n%s", got, layout)
	}
}

func (c client) want(a answer, prose, data string) {
	c.t.Helper()
	c.match(a.prose, prose)
	c.match(a.data, data)
}

func (c client) wantError(a answer, prose string) {
	c.t.Helper()
	c.match(a.prose, prose)
	if !a.isError {
		c.t.Errorf("%q is not marked as an error", a.prose)
	}
}

const started = "Process started with PID {n} (shell: /bin/sh)\nInitial output:\n"

func TestADialogueKeepsItsLayouts(t *testing.T) {
	c := newClient(t)
	a := c.start(`printf 'Name: '; read a; printf 'Last Name: '; read b; read c; echo "$a $b"; exit 3`, "")
	c.want(a, started+"Name: \n🔄 Process {n} is waiting for input (detected: \"Name:\")",
		`{"pid":{n},"state":"waiting","prompt":"Name: ","detectedBy":"kernel","output":"Name: ","totalLines":1}`)
	c.want(c.call("list_sessions", ""), "PID: {n}, Blocked: true, Runtime: {n}s",
		`{"sessions":[{"pid":{n},"state":"waiting","prompt":"Name: ","detectedBy":"kernel","command":"printf {*}","runtimeMs":{n}}]}`)
	c.want(c.send(a.PID, "Ada", ""), "✅ Input executed in process {n}:\n\n📤 Output:\nLast Name: \n\n🔄 Process {n} is waiting for input (detected: \"Last Name:\")",
		`{"pid":{n},"state":"waiting","prompt":"Last Name: ","detectedBy":"kernel","output":"Last Name: ","totalLines":1}`)
	c.want(c.send(a.PID, "King\n", ""), "✅ Input executed in process {n}.\n📭 (No output produced)\n\n🔄 {*}",
		`{"pid":{n},"state":"waiting","detectedBy":"kernel","output":"","totalLines":1}`)
	c.want(c.send(a.PID, "", ""), "{*}Ada King\n\n\n✅ Process {n} has finished execution\n✅ Process completed with exit code 3 (runtime: {n}.{n}s)",
		`{"pid":{n},"state":"exited","exitCode":3,"output":"Ada King\n","totalLines":1}`)
	c.want(c.call("list_sessions", ""), "No active sessions", `{"sessions":[]}`)
	c.wantError(c.send(a.PID, "x", ""), "Error: Failed to send input to process {n}. The cause: it has exited.")
}

func TestTimeoutsLeaveTheProcessToForceTerminate(t *testing.T) {
	c := newClient(t)
	a := c.call("start_process", `"command":"sleep 100","timeout_ms":0,"verbose_timing":true`)
	const timedOut = `{"pid":{n},"state":"running","timedOut":true,"output":"","totalLines":0}`
	c.want(a, started+"\n⏳ Process is running. {*}Exit Reason: timeout\n  Total Duration: {n}ms", timedOut)
	c.want(c.call("interact_with_process", `"pid":%d,"input":"x","timeout_ms":1`, a.PID), "{*}\n\n⏱️ Response may be incomplete (timeout reached)", timedOut)
	c.want(c.read(a.PID, `,"timeout_ms":1`), "[Reading 0 new lines (total: 0 lines)]\n\n(No output in requested range)", timedOut)
	c.want(c.call("force_terminate", `"pid":%d`, a.PID), "Successfully initiated termination of session {n}", `{"pid":{n},"found":true,"state":"exited","signal":"SIGTERM"}`)
	c.match(c.read(a.PID, "").prose, "{*}exit code null, ended by SIGTERM (runtime: {*}s)")
	c.want(c.call("force_terminate", `"pid":-7`), "No active session found for PID -7", `{"pid":-7,"found":false}`)
}

func TestOutputIsPaged(t *testing.T) {
	c := newClientBlocking(t, "")
	a := c.start("seq 1004; printf end", "")
	c.want(a, "{*}\n1000\n\n⚠️ Output truncated: showing 1000 of 1005 lines (5 hidden). {*}", `{*}"truncated":true,"remainingLines":5,"totalLines":1005}`)
	for _, read := range [][2]string{
		{`,"length":2`, "[Reading 2 new lines from line 1000 (total: 1005 lines, 3 remaining)]\n\n1001\n1002\n"},
		{`,"offset":1,"length":2`, "[Reading 2 lines from line 1 (total: 1005 lines, 1002 remaining)]\n\n2\n3\n"},
		{`,"offset":-1`, "[Reading last 1 lines (total: 1005 lines)]\n\nend"},
		{`,"offset":-9999,"length":1`, "[Reading last 1 lines (total: 1005 lines)]\n\n1\n"},
		{`,"offset":9999`, "[Reading 0 lines from line {n} (total: 1005 lines, 0 remaining)]\n\n(No output in requested range)"},
		{"", "[Reading 3 new lines (total: 1005 lines)]\n\n1003\n1004\nend"},
		{"", "[Reading 0 new lines (total: 1005 lines)]\n\n(No output in requested range)"},
	} {
		c.match(c.read(a.PID, read[0]).prose, read[1]+"\n✅ Process completed with exit code 0 (runtime: {n}.{n}s)")
	}
}

func TestVerboseTimingSaysWhyTheWaitEnded(t *testing.T) {
	c := newClient(t)
	const verbose, head = `,"verbose_timing":true`, "{*}\n\n📊 Timing Information:\n  Exit Reason: "
	a := c.start("echo hi; read a; read b", verbose)
	c.match(a.prose, head+"early_exit_quick_pattern\n  Total Duration: {n}ms\n  Time to First Output: {n}ms\n  Output Window: {n}ms\n  [1] +{n}ms | stdout | 3b")
	c.want(c.send(a.PID, "a", `,"wait_for_prompt":false`+verbose), "✅ Input sent to process {n}. "+head+"no_wait\n  Total Duration: {n}ms",
		`{"pid":{n},"state":"running","output":"","totalLines":1}`)
	c.match(c.send(a.PID, "b", verbose).prose, head+"process_exit\n  Total Duration: {n}ms")
	c.match(c.read(a.PID, verbose).prose, "{*}\n\n📊 Timing: {n}ms")
}

func TestErrorsNameTheirCause(t *testing.T) {
	c := newClient(t)
	c.wantError(c.start("true", `,"shell":"/no/such/shell"`), "Error: Failed to get process ID. {*}/no/such/shell{*}")
	c.wantError(c.send(-7, "x", ""), "Error: Failed to send input to process -7. The cause: no session has this PID.")
	c.wantError(c.read(-7, ""), "No session found for PID -7")
	c.wantError(c.call("start_process", `"command":"true"`), "{*}timeout_ms{*}")
	pid := c.call("start_process", `"command":"cat; sleep 100","close_stdin":true,"timeout_ms":0`).PID
	c.wantError(c.send(pid, "x", ""), "{*}close_stdin has ended its input.")
	c.wantError(c.call("interact_with_process", `"pid":%d`, pid), "{*}none of input, close_stdin and signal.")
	c.wantError(c.start("true", `,"cwd":"register.go"`), "{*}cwd is not a folder: {*}register.go")
	c.wantError(c.read(1, `,"length":0`), "{*}length{*}")
	c.wantError(c.call("force_terminate", `"pid":"1"`), "{*}pid{*}")
}

func TestTheBlockListHoldsForCommandsAndShellInput(t *testing.T) {
	c := newClient(t)
	const refused = "Error: Command not allowed: {*} (seq is on the server's block list)"
	for _, command := range []string{"seq 1", "true\nseq 1", "for i in 1; do seq 1; done", `"seq" 1`, "env A=1 seq 1", "sh -c 'seq 1'"} {
		c.wantError(c.start(command, ""), refused)
	}
	for _, shell := range []string{"sh", "cd / && sh", "exec sh -e", "env A=1 sh -s x", "sh -o nounset"} {
		pid := c.start(shell, "").PID
		c.wantError(c.send(pid, "true; seq 1", ""), refused)
		c.match(c.send(pid, "echo seq", "").Output, "seq\n")
	}
	c.wantError(c.send(c.call("start_process", `"command":"sh","timeout_ms":0`).PID, "seq 1", ""), refused)
	for _, readsData := range []string{"cat", `read a; echo "$a"`, `sh -c 'read a; echo "$a"'`} {
		c.match(c.send(c.start(readsData, "").PID, "seq 1", "").Output, "seq 1\n")
	}
}

func TestKeysReachATerminalWithoutANewline(t *testing.T) {
	c := newClient(t)
	pid := c.start(`trap 'echo caught' INT; cat; wc -c; read a; echo "got $a"`, `,"pty":true`).PID
	c.match(c.send(pid, "\x03", "").Output, "{*}caught\r\n")
	c.wantError(c.send(pid, strings.Repeat("x", 4096), ""), "{*}would cut a line of 4096 bytes at 4095, so nothing was sent{*}")
	c.send(pid, strings.Repeat("x", 4095), "")
	c.match(c.send(pid, "\x04", "").Output, "{*}4096\r\n")
	c.match(c.send(pid, "it", "").Output, "it\r\ngot it\r\n")
}

func TestConcurrentInputsGetTheirOwnAnswers(t *testing.T) {
	c := newClient(t)
	pid := c.start("sh", "").PID
	var all conc.WaitGroup
	for i := range 8 {
		n := strconv.Itoa(i)
		all.Go(func() { c.match(c.send(pid, "sleep 0.01; echo "+n, "").Output, n+"\n") })
	}
	all.Wait()
}

func TestCancelledCallsLeaveNoWork(t *testing.T) {
	c := newClient(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _ = tooltest.Call(ctx, c.server, "start_process", `"command":"sleep 100","timeout_ms":60000`)
	c.match(c.call("list_sessions", "").prose, "No active sessions")
	pid := c.start("cat", "").PID
	_, _ = tooltest.Call(ctx, c.server, "interact_with_process", fmt.Sprintf(`"pid":%d,"input":"cancelled"`, pid))
	c.match(c.send(pid, "kept", "").Output, "kept\n")
}
