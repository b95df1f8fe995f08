package peers

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

var startedPID = regexp.MustCompile(`Process started with PID (\d+)`)

// startProcess returns the pid, from the prose that both servers share.
func (d *driver) startProcess(command string, wait time.Duration) int {
	d.tb.Helper()
	reply := d.call("start_process", arguments{"command": command, "shell": "/bin/sh", "timeout_ms": wait.Milliseconds()})
	match := startedPID.FindSubmatch(reply)
	if match == nil {
		d.tb.Fatalf("no pid in %.500s", reply)
	}
	pid, err := strconv.Atoi(string(match[1]))
	must(d.tb, err)
	return pid
}

// cpuTime returns how long all the server's threads have run. It needs Linux.
func (d *driver) cpuTime() (total time.Duration) {
	d.tb.Helper()
	dir := fmt.Sprintf("/proc/%d/task/", d.group.Pid())
	threads, err := os.ReadDir(dir)
	must(d.tb, err)
	for _, thread := range threads {
		stat, _ := os.ReadFile(dir + thread.Name() + "/schedstat") // the thread may have ended
		var ns int64
		if _, err := fmt.Sscan(string(stat), &ns); err == nil {
			total += time.Duration(ns)
		}
	}
	return total
}

// BenchmarkREPL times one line sent to a REPL and its answer, beside Desktop
// Commander, and reports the medians. It then watches the idle sessions.
func BenchmarkREPL(b *testing.B) {
	server := product.Build(b, product.Server)
	for name, repl := range map[string]string{"python": "python3 -i -q", "node": "node -i"} {
		b.Run(name, func(b *testing.B) {
			if _, err := exec.LookPath(strings.Fields(repl)[0]); err != nil {
				b.Skip(err)
			}
			drivers := []*driver{driveReference(b, server, "process", b.TempDir()), driveDesktopCommander(b, b.TempDir())}
			var pids []int
			for _, d := range drivers {
				pids = append(pids, d.startProcess(repl, time.Minute))
			}
			var ms [2][]float64
			for n := 1000; b.Loop(); n++ {
				for i, d := range drivers {
					began := time.Now()
					reply := d.call("interact_with_process", arguments{"pid": pids[i], "input": fmt.Sprintf("%d * 7", n)})
					ms[i] = append(ms[i], time.Since(began).Seconds()*1000)
					if !bytes.Contains(reply, []byte(strconv.Itoa(n*7))) || !bytes.Contains(reply, []byte("is waiting for input")) {
						b.Fatalf("%d * 7 gave %s", n, reply)
					}
				}
			}
			const idle = 3 * time.Second
			before := drivers[0].cpuTime()
			time.Sleep(idle)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ms[0]), "ms")
			b.ReportMetric(median(ms[0])/median(ms[1]), "ours/desktop-commander")
			b.ReportMetric(100*float64(drivers[0].cpuTime()-before)/float64(idle), "idle-cpu-%")
		})
	}
}

func TestAGigabyteOfOutputFitsInMemory(t *testing.T) {
	testkit.SkipUnlessFull(t)
	if runtime.GOOS != "linux" {
		t.Skip("peak memory is read from Linux's /proc")
	}
	const size, limit = 1_000_000_000, 200e6
	d := driveReference(t, product.Build(t, product.Server), "process", t.TempDir())
	pid := d.startProcess(fmt.Sprintf("read go; yes %s | head -c %d", strings.Repeat("x", 99), size), time.Minute)
	d.call("interact_with_process", arguments{"pid": pid, "input": "", "wait_for_prompt": false})

	// Reading the tail moves no cursor, and shows that the server answers meanwhile.
	answersDuring, slowest := 0, time.Duration(0)
	for ; ; time.Sleep(10 * time.Millisecond) {
		began := time.Now()
		state, _ := member[string](d.call("read_process_output", arguments{"pid": pid, "offset": -1}), "state")
		slowest = max(slowest, time.Since(began))
		if state == "exited" {
			break
		}
		answersDuring++
	}
	reply := d.call("read_process_output", arguments{"pid": pid})
	dropped, _ := member[int](reply, "droppedBytes")
	lines, _ := member[int](reply, "totalLines")
	if dropped < size*9/10 || lines != size/100 || !bytes.Contains(reply, fmt.Appendf(nil, "%d earlier bytes were dropped", dropped)) {
		t.Errorf("%d lines, of which %d bytes dropped, in %.300s", lines, dropped, reply)
	}
	peak := float64(d.peakMemory())
	t.Logf("peak resident memory: %.0f MB; %d answers during the flood, the slowest in %v", peak/1e6, answersDuring, slowest)
	if peak >= limit || answersDuring == 0 {
		t.Errorf("want less than %.0f MB, and answers before the end", limit/1e6)
	}
}
