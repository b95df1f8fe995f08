package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

// behaviours are the servers that the scripts start by name.
func behaviours() fake.Catalogue {
	const longer = 5 * time.Minute // than any test, yet an end to a process that a failing one leaves
	crash := fake.Exit(3, "panic: out of cheese")
	all := withPlanted(fake.Catalogue{
		"legacy":    fake.Legacy,
		"modern":    fake.Modern,
		"streaming": fake.Streaming,
		"upstream":  withUpstream,
		"old":       fake.Speaks("2025-03-26", "2024-11-05"),
		"future":    fake.Speaks("2999-01-01"),
		"slow":      fake.AtStart(func() { time.Sleep(1200 * time.Millisecond) }),

		"ignores-discover": fake.On("server/discover", fake.Drop),
		"dies-at-discover": fake.On("server/discover", crash),
		"empty-discover":   fake.On("server/discover", fake.Rewrite(`del(.error) | .result = {}`)),
		"broken-discover":  fake.On("server/discover", fake.Rewrite(`del(.result) | .error = {code: -32603, message: "broken"}`)),
		"refuses-hello":    fake.On("initialize", fake.Rewrite(`del(.result) | .error = {code: -32603, message: "broken"}`)),

		"exits":     fake.AtStart(func() { fake.Exit(3, "config.json is missing")(nil) }),
		"silent":    fake.Always(fake.Drop),
		"parrot":    fake.AtStart(func() { _, _ = io.Copy(os.Stdout, os.Stdin) }),
		"usage":     fake.All(fake.AtStart(func() { fmt.Println("usage: fake FILE") }), fake.AtStart(func() { os.Exit(0) })),
		"web-page":  fake.Always(fake.Drop, fake.Add(`"<html>Welcome</html>"`), fake.Status(200), fake.Header("Content-Type", "text/html")),
		"redirects": fake.Always(fake.Drop, fake.Status(301), fake.Header("Location", "/elsewhere")),
		"locked":    fake.Bearer("a-token-that-nobody-has"),

		"banner":       fake.AtStart(func() { fmt.Println("Server started \x1b[32mOK") }),
		"pretty":       fake.Always(fake.Reframe(indent)),
		"unterminated": fake.Always(fake.Reframe(func(text string) string { return text })),
		"text-plain":   fake.Always(fake.Header("Content-Type", "text/plain")),
		"chatty":       fake.AtStart(func() { os.Stderr.Write(bytes.Repeat([]byte("a line of log\n"), 1<<16)) }),

		"wrong-code":   fake.On("mcpconform/unknown", fake.Rewrite(`.error.code = -32603`)),
		"any-cursor":   fake.Misread(`if .params.cursor | tostring | startswith("mcpconform") then del(.params.cursor) end`),
		"cursor-loop":  fake.Misread(`del(.params.cursor)`),
		"echo-twice":   fake.OnTool("echo", fake.Rewrite(`., .`)),
		"echo-crash":   fake.OnTool("echo", crash),
		"echo-hangs":   deafAfterEcho(false),
		"echo-deafens": deafAfterEcho(true),
		"echo-logs":    fake.OnTool("echo", logCause, fake.Rewrite(`.result.isError = true`)),
		"echo-asks":    fake.OnTool("echo", fake.Rewrite(`.result |= {_meta, resultType: "input_required", requestState: "again"}`)),
		"echo-header":  fake.OnTool("echo", echoHeader),
		"one-life":     fake.All(fake.AtStart(startOnce), fake.On("mcpconform/unknown", func(r *fake.Reply) { touch("died"); crash(r) })),

		"hostile":      hostile,
		"hostile-exit": fake.AtStart(func() { fake.Exit(1, poison+"\xff"+echoes(os.Getenv("API_TOKEN")))(nil) }),

		"no-prompts":    fake.Without("prompts"),
		"reworded":      fake.On("tools/list", fake.Rewrite(`.result.tools[].description += "\u009b"`)),
		"new-argument":  fake.On("tools/list", fake.Rewrite(`.result.tools[].inputSchema.properties.more = {}`)),
		"list-argument": fake.On("tools/list", fake.Rewrite(`.result.tools[].inputSchema.properties.tasks = {type: "array", items: {type: "object", required: ["title"], properties: {title: {type: "string"}}}}`)),
		"list-fails":    fake.On("prompts/list", fake.Rewrite(`del(.result) | .error = {code: -32603, message: "broken"}`)),
		"list-silent":   fake.On("prompts/list", fake.Drop),
		"page-lost":     fake.On("tools/list", fake.Rewrite(`if .result.nextCursor then del(.result.tools) end`)),
		"tells-its-key": fake.On("tools/list", fake.Rewrite(`.result.tools[].title = "key hunter2-given"`)),

		"family":        fake.AtStart(func() { notePid(os.Getpid()); spawn("parent") }),
		"parent":        fake.AtStart(func() { spawn("child"); time.Sleep(longer) }),
		"child":         fake.AtStart(func() { signal.Ignore(os.Interrupt, syscall.SIGTERM); fmt.Println(); time.Sleep(longer) }),
		"deaf":          fake.AtStart(func() { signal.Ignore(os.Interrupt) }),
		"stuck":         fake.AtStart(func() { touch("ready"); time.Sleep(longer) }),
		"stuck-at-echo": fake.OnTool("echo", func(*fake.Reply) { touch("ready") }, fake.Drop),
	})
	return withTasks(withOverviews(withOAuth(all)))
}

// deafAfterEcho loses every reply after a call of echo, as when a tool's child reads the server's stdin.
func deafAfterEcho(answers bool) fake.Behaviour {
	var deaf atomic.Bool
	return fake.When(func(r *fake.Reply) bool {
		if r.Method != "tools/call" || r.Request.Param("name") != "echo" {
			return deaf.Load()
		}
		logCause(r)
		deaf.Store(true)
		return !answers
	}, fake.Drop)
}

// logCause leaves the runner time to read the line, since stderr and stdout have no common order.
func logCause(*fake.Reply) {
	fmt.Fprintln(os.Stderr, "the cause is in the log")
	time.Sleep(300 * time.Millisecond)
}

func indent(text string) string {
	var out bytes.Buffer
	must(json.Indent(&out, []byte(text), "", "  "))
	return out.String() + "\n"
}

// echoHeader answers with the Authorization header, escaped as Go escapes JSON.
func echoHeader(r *fake.Reply) {
	text, err := json.Marshal(fake.Object{
		"jsonrpc": "2.0", "id": r.Request.Message["id"],
		"result": fake.Failure("bad credentials: " + r.Request.HTTP.Header.Get("Authorization")),
	})
	must(err)
	r.Frames = []fake.Frame{{Text: string(text)}}
}

// startOnce refuses to start after a crash, as a server with a stale lock file does.
func startOnce() {
	if _, err := os.Stat("died"); err == nil {
		fake.Exit(1, "the lock file is stale")(nil)
	}
}

// spawn starts a descendant, and waits until the youngest has said that it is there.
func spawn(behaviour string) {
	cmd := exec.Command("fake", behaviour)
	leaveGroup(cmd)
	out, err := cmd.StdoutPipe()
	must(err)
	must(cmd.Start())
	notePid(cmd.Process.Pid)
	_, err = out.Read(make([]byte, 1))
	must(err)
	if behaviour == "child" {
		fmt.Println()
	}
}

func notePid(pid int) {
	f, err := os.OpenFile("pids", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	must(err)
	defer f.Close()
	fmt.Fprintln(f, pid)
}

func touch(name string) { must(os.WriteFile(name, nil, 0o666)) }

func must(err error) {
	if err != nil {
		panic(err)
	}
}
