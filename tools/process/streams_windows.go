package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/mcpconform/mcpconform/internal/proc"
	"github.com/mcpconform/mcpconform/tools/process/internal/blocklist"
)

// lastOutput is how long output may still come after an exit. A pipe cannot be
// emptied without waiting here, and a child may keep it open.
const lastOutput = 200 * time.Millisecond

// streams is our side of a command's input and its merged output.
type streams struct {
	in, out    *os.File
	inputLinks []string
	receive    func([]byte)
	ended      chan struct{}
}

// connect gives cmd its streams. After starting it, call started.
func connect(cmd *exec.Cmd, withTerminal bool, receive func([]byte)) (s *streams, started func(), err error) {
	if withTerminal {
		return nil, nil, errors.New("pty is not available on Windows")
	}
	if blocklist.BaseName(cmd.Path) == "cmd" {
		if err := proc.GiveLine(cmd, cmd.Args[len(cmd.Args)-1]); err != nil {
			return nil, nil, err
		}
	}
	stdin, in, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	out, stdout, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, stdin.Close(), in.Close())
	}
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	cmd.Stderr = stdout
	return &streams{in: in, out: out, receive: receive, ended: make(chan struct{})}, func() { stdin.Close(); stdout.Close() }, nil
}

func (s *streams) pump() {
	defer close(s.ended)
	for buffer := make([]byte, 32<<10); ; {
		n, err := s.out.Read(buffer)
		if err != nil {
			return
		}
		s.receive(buffer[:n])
	}
}

func (s *streams) checkInputFits(string) error { return nil }
func (s *streams) drain()                      {}
func (s *streams) inputPending() bool          { return false }

func (s *streams) finish() {
	s.in.Close()
	select {
	case <-s.ended:
	case <-time.After(lastOutput):
	}
}

// write can be interrupted only by closing the pipe, since it has no deadlines.
func (s *streams) write(ctx context.Context, text string) (int, error) {
	defer context.AfterFunc(ctx, func() { s.in.Close() })()
	return s.in.WriteString(text)
}

func (s *streams) close() {
	s.in.Close()
	s.out.Close()
}
