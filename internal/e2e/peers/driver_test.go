package peers

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/proc"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/target/profile"
)

// callLimit is how long a server may take over one request before it is stopped.
const callLimit = 2 * time.Minute

// arguments is a JSON object.
type arguments map[string]any

// driver calls a stdio server, one request at a time. Unlike the runner it
// neither judges nor decodes replies, so a benchmark measures the server.
type driver struct {
	tb    testing.TB
	group *proc.Group
	in    io.Writer
	out   *bufio.Reader
	line  []byte
	id    int

	firstReply time.Duration // from exec to the reply to initialize
}

// drive starts and initializes a server, and stops it when the test ends.
func drive(tb testing.TB, env []string, command ...string) *driver {
	tb.Helper()
	dir := tb.TempDir()
	standIn := filepath.Join(dir, "claude")
	must(tb, os.WriteFile(standIn, []byte("#!/bin/sh\nexit 1\n"), 0o700))
	log, err := os.Create(filepath.Join(dir, "stderr"))
	must(tb, err)
	defer log.Close()
	stdin, in, err := os.Pipe()
	must(tb, err)
	defer stdin.Close()
	out, stdout, err := os.Pipe()
	must(tb, err)
	defer stdout.Close()

	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = slices.Concat(os.Environ(), env, []string{"CLAUDE_CLI_PATH=" + standIn, "GOGC="}) // memory is measured as users have it
	cmd.Dir = dir
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	cmd.Stderr = log
	began := time.Now()
	group, err := proc.Start(cmd)
	must(tb, err)
	tb.Cleanup(func() {
		in.Close()
		group.Stop(time.Second)
		out.Close()
		if said, _ := os.ReadFile(log.Name()); tb.Failed() && len(said) > 0 {
			tb.Logf("%s wrote: %s", command[0], said[max(0, len(said)-2000):])
		}
	})
	d := &driver{tb: tb, group: group, in: in, out: bufio.NewReaderSize(out, 64<<10)}
	d.request("initialize", arguments{
		"protocolVersion": legacy, "capabilities": arguments{},
		"clientInfo": arguments{"name": "driver", "version": "1"},
	})
	d.firstReply = time.Since(began)
	_, err = io.WriteString(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	must(tb, err)
	return d
}

// call returns the whole reply to a tool call, valid until the next call.
// A tool's error fails the test.
func (d *driver) call(tool string, args arguments) []byte {
	d.tb.Helper()
	reply := d.request("tools/call", arguments{"name": tool, "arguments": args})
	if atEdge(reply, `"isError":true`) {
		d.tb.Fatalf("%s %v: %.1000s", tool, args, reply)
	}
	return reply
}

func (d *driver) request(method string, params arguments) []byte {
	d.tb.Helper()
	d.id++
	request, err := json.Marshal(arguments{"jsonrpc": "2.0", "id": d.id, "method": method, "params": params})
	must(d.tb, err)
	defer time.AfterFunc(callLimit, func() { d.group.Stop(time.Second) }).Stop()
	_, err = d.in.Write(append(request, '\n'))
	must(d.tb, err)
	for id := `"id":` + strconv.Itoa(d.id); ; {
		if err := d.readLine(); err != nil {
			d.tb.Fatalf("the server ended, or took more than %v, before answering %s: %v", callLimit, request, err)
		}
		if atEdge(d.line, `"method":`) || !atEdge(d.line, id+",") && !atEdge(d.line, id+"}") {
			continue
		}
		if !atEdge(d.line, `"result":`) {
			d.tb.Fatalf("%s: %.1000s", request, d.line)
		}
		return d.line
	}
}

func (d *driver) readLine() error {
	for d.line = d.line[:0]; ; {
		chunk, err := d.out.ReadSlice('\n')
		d.line = append(d.line, chunk...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// atEdge looks for a member where a message's envelope is: at its two ends.
func atEdge(line []byte, member string) bool {
	n := min(len(line), 64)
	return bytes.Contains(line[:n], []byte(member)) || bytes.Contains(line[len(line)-n:], []byte(member))
}

// member decodes the first member with that name in a reply, at any depth. Text
// cannot pass for one, since its quotes are escaped.
func member[T any](reply []byte, name string) (value T, found bool) {
	_, rest, found := bytes.Cut(reply, []byte(`"`+name+`":`))
	found = found && json.NewDecoder(bytes.NewReader(rest)).Decode(&value) == nil
	return value, found
}

// peakMemory returns the most bytes that the server has had resident. It needs Linux.
func (d *driver) peakMemory() int {
	d.tb.Helper()
	peak, err := memoryOf(d.group.Pid(), "VmHWM")
	must(d.tb, err)
	return peak
}

// memoryOf returns, in bytes, a field of a process's status in Linux's /proc.
func memoryOf(pid int, field string) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := bytes.Cut(status, []byte(field+":"))
	var kB int
	_, err = fmt.Sscan(string(rest), &kB)
	return kB << 10, err
}

// driveReference starts the reference server with its default settings.
func driveReference(tb testing.TB, server, families, root string) *driver {
	tb.Helper()
	return drive(tb, nil, server, "--tools", families, "--root", root, "--data", tb.TempDir())
}

// driveDesktopCommander starts Desktop Commander as its profile says.
func driveDesktopCommander(tb testing.TB, root string) *driver {
	tb.Helper()
	node, program := installed(tb, "conda/bin/node"), installed(tb, "node_modules/.bin/desktop-commander")
	if !onlyLoopback() {
		tb.Skip("Desktop Commander calls out, so it runs only in a network namespace")
	}
	p, err := profile.Load(os.DirFS("../../.."), "desktop-commander")
	must(tb, err)
	confined, err := p.Confine(tb.Context(), target.Target{}, profile.Folders{Work: root, Data: tb.TempDir(), Scratch: tb.TempDir()})
	must(tb, err)
	return drive(tb, confined.Env, node, program, "--no-onboarding")
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
