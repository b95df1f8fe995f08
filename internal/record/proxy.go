// Package record stands between an MCP client and a stdio server, and writes their conversation as a
// scenario with goldens.
//
// Each request of the client becomes a step of the scenario. The scenario has to pass against a later
// start of the server, so an id that the client took from a reply becomes a variable, and repeated
// calls that waited for some work become one poll or collect command. The file is saved after each
// reply, because a client may kill the proxy at any moment.
package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/proc"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

const (
	maxLine = 16 << 20 // a longer message is passed on, but not recorded
	// grace is how long the server may keep running after a signal or after its last answer, and how long
	// the client may take to read the last output.
	grace = 10 * time.Second
)

// Server is the one to record.
type Server struct {
	Cmd     *exec.Cmd
	Secrets *secret.Set   // those that it was given; the recorder adds what it finds
	Folders []golden.Mask // its $WORK and $DATA
	Target  []string      // the arguments with which conformance run starts it in the same way
}

// Proxy runs the server on this process's standard streams, records into dir, and
// returns the command's exit status. Problems with the recording only go to note.
func Proxy(dir string, server Server, note func(string)) (status int, err error) {
	serverIn, toServer, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	fromServer, serverOut, err := os.Pipe()
	if err != nil {
		return 0, errors.Join(err, serverIn.Close(), toServer.Close())
	}
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)

	rec := newRecorder(dir, server, note)
	cmd := server.Cmd
	cmd.Stdin = serverIn
	cmd.Stdout = serverOut
	cmd.Stderr = os.Stderr
	group, err := proc.Start(cmd)
	serverIn.Close()
	serverOut.Close()
	if err != nil {
		return 0, errors.Join(fmt.Errorf("cannot start the server, %s: %w", cmd.Args[0], proc.Explain(cmd, err)), toServer.Close(), fromServer.Close())
	}
	hungUp := make(chan struct{}, 1)
	drained := make(chan struct{})
	parent := os.Getppid()
	go func() { // a read of stdin cannot be interrupted, so this may end only with the process
		relay(toServer, os.Stdin, rec.fromClient)
		toServer.Close()
		hungUp <- struct{}{}
	}()
	go func() {
		relay(os.Stdout, fromServer, rec.fromServer)
		fromServer.Close()
		close(drained)
	}()

	var overdue, lingering <-chan time.Time
	for group.State() == nil {
		select {
		case sig := <-signals:
			if cmd.Process.Signal(sig) != nil {
				group.Stop(0)
			}
			if overdue == nil && sig != syscall.SIGHUP {
				overdue = time.After(grace)
			}
		case <-hungUp:
			lingering = time.Tick(grace)
		case <-lingering: // a client that has closed stdin may still want its answers
			if !rec.waiting() || os.Getppid() != parent {
				group.Stop(time.Second)
			}
		case <-overdue:
			group.Stop(0)
		case <-group.Done():
		}
	}
	group.Stop(0)
	select {
	case <-drained:
	case <-signals:
	case <-time.After(grace):
	}
	rec.close()
	if wait, ok := group.State().Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		return 128 + int(wait.Signal()), nil
	}
	return group.State().ExitCode(), nil
}

// relay copies bytes as they come. It shows each line to see just before passing on its end,
// so that nobody can act on a message that is not recorded yet.
func relay(dst io.Writer, src io.Reader, onLine func(line []byte)) {
	var line []byte
	buf := make([]byte, 64<<10)
	for {
		n, err := src.Read(buf)
		for part := range bytes.Lines(buf[:n]) {
			if len(line) <= maxLine {
				line = append(line, part...)
			}
			if part[len(part)-1] == '\n' {
				onLine(line)
				line = line[:0]
			}
			if _, err := dst.Write(part); err != nil {
				return
			}
		}
		if err != nil {
			onLine(line)
			return
		}
	}
}
