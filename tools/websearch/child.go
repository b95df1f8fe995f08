package websearch

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/proc"
)

// drainWait bounds the wait for pipes that a process outside the group still holds.
const drainWait = 2 * time.Second

// A run is what became of one child.
type run struct {
	stdout   *output
	stderr   head
	state    *os.ProcessState // nil if the child could not be killed
	timedOut bool
}

// execute runs cmd until it has a result, exits, times out or is cancelled. It leaves no process behind.
func (s settings) execute(ctx context.Context, cmd *exec.Cmd, prompt string, timeout time.Duration) (*run, error) {
	r := &run{stdout: newOutput()}
	if timeout <= 0 {
		r.timedOut = true
		return r, nil
	}
	var ends []*os.File
	defer func() { closeAll(ends...) }()
	for range 3 {
		reader, writer, err := os.Pipe()
		if err != nil {
			return nil, fmt.Errorf("making pipes for the CLI: %w", err)
		}
		ends = append(ends, reader, writer)
	}
	cmd.Stdin = ends[0]
	cmd.Stdout = ends[3]
	cmd.Stderr = ends[5]
	stdin := ends[1]
	stdout := ends[2]
	stderr := ends[4]
	group, err := proc.Start(cmd)
	if err != nil {
		return nil, notStarted(err)
	}
	closeAll(ends[0], ends[3], ends[5])

	// A broken pipe means that the child has gone, and its exit says why.
	var streams sync.WaitGroup
	streams.Go(func() { _, _ = io.WriteString(stdin, prompt); closeAll(stdin) })
	streams.Go(func() { r.stdout.read(stdout) })
	streams.Go(func() { _, _ = io.Copy(&r.stderr, stderr) })

	select {
	case <-group.Done():
	case <-r.stdout.settled:
		group.Wait(s.linger)
	case <-time.After(timeout):
		r.timedOut = true
	case <-ctx.Done():
	}
	group.Stop(s.grace)
	r.state = group.State()
	cutOff := time.AfterFunc(drainWait, func() { closeAll(stdin, stdout, stderr) })
	defer cutOff.Stop()
	streams.Wait()
	return r, nil
}

func closeAll(pipes ...*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close() // it may be closed already
	}
}

// A head keeps the start of what is written to it.
type head struct{ kept []byte }

func (h *head) Write(p []byte) (int, error) {
	const limit = 64 << 10
	h.kept = append(h.kept, p[:min(len(p), limit-len(h.kept))]...)
	return len(p), nil
}
