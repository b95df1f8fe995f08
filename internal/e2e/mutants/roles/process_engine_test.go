package roles

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/mcpconform/mcpconform/internal/proc"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

// processFault is a bug of a tool that runs commands.
type processFault int

const (
	soundProcess processFault = iota
	stopsAtBadBytes
	dropsStderrOnSuccess
	readsStderrLast
	hidesStatus
	hidesAllFailure
	ignoresFolder
	cutsSilently
	stopsAtPause
	dropsUnendedOutput
	keepsOldOutput
	leavesStdinOpen
	sharesStdin
	decodesEachChunk
	killsOnlyLeader
	ignoresCancel
	ignoresTimeout
	hidesTimeout
	dropsOutputAtTimeout
	leavesCommandsBehind
	promptAnywhere
	seesNoPrompt
	alwaysSaysWaiting
	sendsInputTwice
	expandsInput
	sendsInputToNewest
	hidesUnknownCommand
	losesBetweenReads
)

// launcher starts commands, and ends them with the server.
type launcher struct {
	noShell        bool
	waitsInSilence bool // a command that prints nothing at all is taken to wait for input
	fault          processFault

	mu   sync.Mutex
	jobs []*job
}

// job is a command that has been started.
type job struct {
	fault  processFault
	group  *proc.Group
	stdin  *os.File
	closed chan struct{} // both streams have ended

	mu                   sync.Mutex
	stdout, stderr, both []byte
	lastOutput           time.Time
	given                int // how much of both has been handed out
}

// serve makes a server of the tools.
func (l *launcher) serve(tools ...fake.Tool) fake.Behaviour {
	if l.fault == leavesCommandsBehind {
		return serving(tools...)
	}
	return fake.All(serving(tools...), fake.AtEnd(l.stopAll))
}

func (l *launcher) stopAll() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, j := range l.jobs {
		j.group.Stop(0)
	}
}

// start starts a command. Unless it is interactive, its input is empty.
func (l *launcher) start(command, dir string, interactive bool) (*job, error) {
	argv := []string{"sh", "-c", command}
	if l.noShell {
		argv = strings.Fields(command)
	}
	if l.fault == leavesCommandsBehind {
		argv[2] += "; exit $?" // the shell stays, so the command is not the server's own child
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	if l.fault != ignoresFolder {
		cmd.Dir = dir
	}
	childIn, stdin := pipe()
	stdout, childOut := pipe()
	stderr, childErr := pipe()
	cmd.Stdout, cmd.Stderr = childOut, childErr
	switch {
	case l.fault == sharesStdin:
		cmd.Stdin = os.Stdin
	case interactive, l.fault == leavesStdinOpen:
		cmd.Stdin = childIn
	}
	group, err := proc.Start(cmd)
	for _, end := range []*os.File{childIn, childOut, childErr} {
		_ = end.Close() // the child has its own
	}
	if err != nil {
		return nil, err
	}
	j := &job{fault: l.fault, group: group, stdin: stdin, closed: make(chan struct{}), lastOutput: time.Now()}
	go j.collect(stdout, stderr)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.fault == keepsOldOutput && len(l.jobs) > 0 {
		old, _ := l.jobs[len(l.jobs)-1].streams()
		j.add(&j.stdout, []byte(old))
	}
	l.jobs = append(l.jobs, j)
	return j, nil
}

func pipe() (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		panic(err)
	}
	return r, w
}

func (j *job) collect(stdout, stderr io.Reader) {
	var streams sync.WaitGroup
	streams.Go(func() { j.copy(&j.stdout, stdout) })
	if j.fault == readsStderrLast {
		streams.Wait()
	}
	streams.Go(func() { j.copy(&j.stderr, stderr) })
	streams.Wait()
	close(j.closed)
}

func (j *job) copy(stream *[]byte, from io.Reader) {
	buffer := make([]byte, 1<<16)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		j.add(stream, buffer[:n])
	}
}

func (j *job) add(stream *[]byte, chunk []byte) {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch {
	case j.fault == decodesEachChunk:
		chunk = bytes.ToValidUTF8(chunk, []byte("\uFFFD"))
	case j.fault == stopsAtPause && len(j.both) > 0 && time.Since(j.lastOutput) > 700*time.Millisecond:
		return
	}
	*stream = append(*stream, chunk...)
	j.both = append(j.both, chunk...)
	j.lastOutput = time.Now()
}

func (j *job) streams() (stdout, stderr string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.decode(j.stdout), j.decode(j.stderr)
}

func (j *job) decode(data []byte) string {
	text := strings.ToValidUTF8(string(data), "\uFFFD")
	switch j.fault {
	case stopsAtBadBytes:
		text, _, _ = strings.Cut(text, "\uFFFD")
	case dropsUnendedOutput:
		text = text[:strings.LastIndexByte(text, '\n')+1]
	case cutsSilently:
		text = text[:min(len(text), 1<<19)]
	}
	return text
}

// from returns at most size bytes of output, from a place or with -1 from the end of the last
// call. It keeps back the start of a character. The second result is the place after them.
func (j *job) from(start, size int) (string, int) {
	ended := j.ended()
	j.mu.Lock()
	defer j.mu.Unlock()
	if start < 0 {
		start = j.given
	}
	start = min(start, len(j.both))
	end := min(start+size, len(j.both))
	for i := max(start, end-utf8.UTFMax); i < end && (!ended || end < len(j.both)); i++ {
		if utf8.RuneStart(j.both[i]) && !utf8.FullRune(j.both[i:end]) {
			end = i
		}
	}
	j.given = end
	if j.fault == losesBetweenReads && start > 0 {
		start = min(start+200, end)
	}
	return j.decode(j.both[start:end]), end
}

// quiet returns for how long there has been no output.
func (j *job) quiet() time.Duration {
	j.mu.Lock()
	defer j.mu.Unlock()
	return time.Since(j.lastOutput)
}

func (j *job) ended() bool {
	select {
	case <-j.closed:
		return j.group.Wait(time.Millisecond)
	default:
		return false
	}
}

// exited is true even while a job in the background holds the streams open.
func (j *job) exited() bool {
	return j.ended() || j.group.State() != nil && j.quiet() > 500*time.Millisecond
}

func (j *job) status() int { return j.group.State().ExitCode() }

func (j *job) kill() {
	if j.fault != killsOnlyLeader {
		j.group.Stop(0)
		return
	}
	leader, err := os.FindProcess(j.group.Pid())
	if err == nil {
		_ = leader.Kill() // it may have ended
	}
	j.group.Wait(time.Second)
}

func (j *job) send(text string) {
	switch j.fault {
	case sendsInputTwice:
		text += text
	case expandsInput:
		text = os.ExpandEnv(text)
	}
	j.mu.Lock()
	j.lastOutput = time.Now()
	j.mu.Unlock()
	_, _ = j.stdin.WriteString(text) // it may have ended
}

// waitUntil reports whether something came true in time.
func waitUntil(ctx context.Context, limit time.Duration, holds func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for !holds() {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(20 * time.Millisecond):
		}
	}
	return true
}

// finish waits until a job is over, or else ends it. It reports whether it was over in time.
func (j *job) finish(r *fake.Request, limit time.Duration, over func() bool) bool {
	if j.fault == ignoresTimeout {
		limit = time.Minute
	}
	if waitUntil(r.Context(), limit, over) {
		return true
	}
	if r.Context().Err() == nil || j.fault != ignoresCancel {
		j.kill()
	}
	return false
}
