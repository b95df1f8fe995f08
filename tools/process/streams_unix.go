//go:build unix

package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// maxDrain is the most that a pipe can hold. More than that was written after the drain began.
const maxDrain = 1 << 20

// maxTerminalLine is the longest line that Linux collects for a program without line editing.
const maxTerminalLine = 4095

// streams is our side of a command's input and its merged output.
type streams struct {
	in, out    *os.File
	terminal   *os.File // the command's side, if it has one
	inputLinks []string
	receive    func([]byte)

	reading sync.Mutex // makes a read and its delivery one step
	buffer  []byte
}

// connect gives cmd its streams, in a session of its own. After starting it, call started.
func connect(cmd *exec.Cmd, withTerminal bool, receive func([]byte)) (s *streams, started func(), err error) {
	s = &streams{receive: receive, buffer: make([]byte, 32<<10)}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: withTerminal}
	if withTerminal {
		if err := s.openTerminal(); err != nil {
			return nil, nil, fmt.Errorf("no terminal can be had: %w", err)
		}
		cmd.Stdin = s.terminal
		cmd.Stdout = s.terminal
		cmd.Stderr = s.terminal
		return s, func() {}, nil
	}
	stdin, in, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	out, stdout, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, stdin.Close(), in.Close())
	}
	s.in = in
	s.out = out
	if info, err := in.Stat(); err == nil {
		s.inputLinks = []string{fmt.Sprintf("pipe:[%d]", info.Sys().(*syscall.Stat_t).Ino)}
	}
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	cmd.Stderr = stdout
	return s, func() { stdin.Close(); stdout.Close() }, nil
}

func (s *streams) openTerminal() error {
	master, terminal, err := pty.Open()
	if err != nil {
		return err
	}
	defer master.Close()
	// Wide, so that programs do not wrap their lines.
	err = pty.Setsize(master, &pty.Winsize{Rows: 50, Cols: 200})
	// pty leaves the master in blocking mode, where it has no deadlines.
	fd, dupErr := unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if dupErr == nil {
		err = errors.Join(err, unix.SetNonblock(fd, true))
		s.in = os.NewFile(uintptr(fd), master.Name())
	}
	s.out = s.in
	s.terminal = terminal
	s.inputLinks = []string{terminal.Name(), "/dev/tty"}
	if err = errors.Join(err, dupErr); err != nil {
		s.close()
	}
	return err
}

// control runs f on a file's descriptor, unless the file has been closed.
func control(file *os.File, f func(fd int)) {
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { f(int(fd)) })
	}
}

// read delivers one chunk of output without waiting.
func (s *streams) read(fd int) (n int, ended bool) {
	s.reading.Lock()
	defer s.reading.Unlock()
	n, err := unix.Read(fd, s.buffer)
	for errors.Is(err, unix.EINTR) {
		n, err = unix.Read(fd, s.buffer)
	}
	if n > 0 {
		s.receive(s.buffer[:n])
	}
	return max(n, 0), n <= 0 && !errors.Is(err, unix.EAGAIN)
}

// pump delivers output until it ends or the streams are closed.
func (s *streams) pump() {
	raw, err := s.out.SyscallConn()
	for ended := false; err == nil && !ended; {
		err = raw.Read(func(fd uintptr) bool {
			var n int
			n, ended = s.read(int(fd))
			return n > 0 || ended
		})
	}
}

// drain delivers all that has been written so far.
func (s *streams) drain() {
	control(s.out, func(fd int) {
		for total, n := 0, 1; n > 0 && total < maxDrain; total += n {
			n, _ = s.read(fd)
		}
	})
}

// finish is for when the command has exited.
func (s *streams) finish() {
	s.drain()
	if s.terminal != nil {
		s.terminal.Close()
	} else {
		s.in.Close()
	}
}

// inputPending reports whether some input has not been read yet.
func (s *streams) inputPending() (pending bool) {
	if s.terminal == nil {
		control(s.in, func(fd int) { pending = unreadInPipe(fd) })
		return pending
	}
	// Unlike FIONREAD, poll also waits for input that is on its way through the terminal.
	control(s.terminal, func(fd int) {
		ready := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		_, err := unix.Poll(ready, 0)
		pending = errors.Is(err, unix.EINTR) || ready[0].Revents&unix.POLLIN != 0
	})
	return pending
}

// checkInputFits returns an error for input of which a terminal would silently drop a part.
func (s *streams) checkInputFits(input string) (err error) {
	if s.terminal == nil {
		return nil
	}
	for _, line := range strings.FieldsFunc(input, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if len(line) <= maxTerminalLine {
			continue
		}
		control(s.terminal, func(fd int) {
			if collectsLines(fd) {
				err = fmt.Errorf("its terminal would cut a line of %d bytes at %d, so nothing was sent; use shorter lines or no pty", len(line), maxTerminalLine)
			}
		})
		break
	}
	return err
}

func (s *streams) write(ctx context.Context, text string) (int, error) {
	if err := s.in.SetWriteDeadline(time.Time{}); err != nil {
		return 0, err
	}
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(interrupted)
		_ = s.in.SetWriteDeadline(time.Now()) // a closed file ends the write too
	})
	n, err := s.in.WriteString(text)
	if !stop() {
		<-interrupted
	}
	return n, err
}

func (s *streams) close() {
	s.in.Close()
	s.out.Close()
	s.terminal.Close()
}
