package stress

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

var stressFor = flag.Duration("stress", 3*time.Second, "how long TestServerUnderLoad keeps up its load")

const (
	stressClients = 200
	stressToken   = "stress-0123456789abcdef"
	itemsPerFile  = 50
	replyTimeout  = 2 * time.Minute // for one reply, on a machine that is busy with other tests too

	maxMiB = 512
	// What a server at rest may hold. One leak for each client would be far more.
	restingFiles, restingGoroutines = 20, 50
)

func TestServerUnderLoad(t *testing.T) {
	testkit.SkipUnlessFull(t)
	s := startTarget(t)
	storeBulk(t, s)
	ctx, cancel := context.WithTimeout(t.Context(), *stressFor)
	defer cancel()
	var load sync.WaitGroup
	repeat := func(name string, step func(round int) error, pause time.Duration) {
		for round := 0; round == 0 || ctx.Err() == nil; round++ {
			if err := step(round); err != nil {
				t.Errorf("%s, round %d: %.600v", name, round, err.Error())
				cancel()
			}
			time.Sleep(pause)
		}
	}
	for i := range stressClients {
		load.Go(func() {
			c, err := s.connect(transport(i % transports))
			if err != nil {
				t.Errorf("client %d: %v", i, err)
				return
			}
			defer c.leave()
			repeat(fmt.Sprint("client ", i), func(round int) error { return c.work(i, round) }, 0)
		})
	}
	for name, step := range s.carelessClients() {
		load.Go(func() { repeat(name, step, 10*time.Millisecond) })
	}
	samples := s.watch(ctx)
	load.Wait()
	t.Logf("served: %v", s.counts)
	t.Logf("over time: %v", samples)
	checkMemory(t, samples)
	if exists(s.trace()) {
		t.Error("a command ran without the token")
	}
	s.checkAtRest(t)
}

// A target is the server under load, in a process of its own.
type target struct {
	cmd        *exec.Cmd
	addr, root string
	stderr     chan string // all that follows the first line, once the server has exited

	mu     sync.Mutex
	counts map[string]int
}

func startTarget(t *testing.T) *target {
	program := product.Build(t, product.Server)
	s := &target{root: t.TempDir(), stderr: make(chan string, 1), counts: map[string]int{}}
	for client := range stressClients {
		source := "package p\n"
		for item := range itemsPerFile {
			source += fmt.Sprintf("func %s() {}\n", itemName(client, item))
		}
		must(t, os.WriteFile(filepath.Join(s.root, fileName(client)), []byte(source), 0o600))
	}
	s.cmd = exec.Command(program, "--http", "127.0.0.1:0", "--root", s.root, "--data", t.TempDir(), "--tools", "search,memory,symbols,process")
	s.cmd.Env = append(os.Environ(), "MCPCONFORM_TOKEN="+stressToken, "CLAUDE_CLI_PATH="+os.DevNull, "SHELL=/bin/sh", "GOGC=")
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // in case the test is killed
	pipe, err := s.cmd.StderrPipe()
	must(t, err)
	must(t, s.cmd.Start())
	t.Cleanup(func() {
		_ = s.cmd.Process.Kill() // it has exited, unless the test failed early
		_ = s.cmd.Wait()
	})
	stderr := bufio.NewReader(pipe)
	line, _ := stderr.ReadString('\n')
	s.addr = regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(line)
	if s.addr == "" {
		t.Fatalf("the server said %q", line)
	}
	go func() {
		rest, _ := io.ReadAll(stderr)
		s.stderr <- string(rest)
	}()
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileName(client int) string       { return fmt.Sprintf("client%d.go", client) }
func itemName(client, item int) string { return fmt.Sprintf("Client%dItem%d", client, item) }

func (s *target) count(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[what]++
}

// usage is what the server holds at one moment.
type usage struct{ mib, files, children int }

func (u usage) String() string {
	return fmt.Sprintf("(%d MiB, %d files, %d children)", u.mib, u.files, u.children)
}

func (s *target) usage() (u usage) {
	dir := fmt.Sprint("/proc/", s.cmd.Process.Pid)
	statm, _ := os.ReadFile(dir + "/statm")
	if fields := strings.Fields(string(statm)); len(fields) > 1 {
		pages, _ := strconv.Atoi(fields[1])
		u.mib = pages * os.Getpagesize() >> 20
	}
	files, _ := os.ReadDir(dir + "/fd")
	lists, _ := filepath.Glob(dir + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		u.children += len(strings.Fields(string(children)))
	}
	u.files = len(files)
	return u
}

// watch takes about a dozen samples, until ctx ends.
func (s *target) watch(ctx context.Context) (samples []usage) {
	ticks := time.Tick(*stressFor / 12)
	for ctx.Err() == nil {
		select {
		case <-ticks:
		case <-ctx.Done():
		}
		samples = append(samples, s.usage())
	}
	return samples
}

func checkMemory(t *testing.T, samples []usage) {
	peak := func(samples []usage) (mib int) {
		for _, u := range samples {
			mib = max(mib, u.mib)
		}
		return mib
	}
	if peak(samples) > maxMiB {
		t.Errorf("the server took %d MiB; want at most %d", peak(samples), maxMiB)
	}
	// A shorter run is still filling the tables of sessions and finished commands.
	if late := len(samples) * 2 / 3; *stressFor >= time.Minute && peak(samples[late:]) > peak(samples[:late])*6/5 {
		t.Errorf("memory does not level off: %d MiB, and then %d", peak(samples[:late]), peak(samples[late:]))
	}
}

// checkAtRest ends the server with SIGQUIT, on which Go lists its goroutines.
func (s *target) checkAtRest(t *testing.T) {
	u := s.usage()
	for deadline := time.Now().Add(replyTimeout); u.files > restingFiles || u.children > 0; u = s.usage() {
		time.Sleep(20 * time.Millisecond)
		if time.Now().After(deadline) {
			t.Errorf("with every client gone the server still holds %v", u)
			break
		}
	}
	must(t, s.cmd.Process.Signal(syscall.SIGQUIT))
	complaints, dump, found := strings.Cut(<-s.stderr, "SIGQUIT: quit")
	if complaints != "" || !found {
		t.Errorf("the server died or complained: %.4000s", complaints)
	}
	// The runtime's own come by the number of cores.
	ours := slices.DeleteFunc(strings.Split(dump, "\n\ngoroutine "), func(stack string) bool {
		return !strings.Contains(stack, "\ncreated by ") || strings.Contains(stack, "\ncreated by runtime.")
	})
	if len(ours) == 0 || len(ours) > restingGoroutines {
		t.Errorf("%d goroutines are left: %.8000s", len(ours), strings.Join(ours, "\n\n"))
	}
	t.Logf("at rest: %v, %d goroutines", u, len(ours))
}
