//go:build unix

package process

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/mcpconform/mcpconform/internal/proc"
)

// signalNamed takes a name such as SIGINT.
func signalNamed(name string) (syscall.Signal, error) {
	signal := unix.SignalNum(name)
	if signal == 0 {
		return 0, fmt.Errorf("this system has no signal %s; use a name such as SIGINT, SIGTERM or SIGHUP", name)
	}
	return signal, nil
}

// signal reaches what Ctrl-C would: the command's process group, or the job in the foreground of its
// terminal. Once the command has exited, it reaches what that left running.
func (s *session) signal(signal syscall.Signal) error {
	if s.group.State() != nil {
		return s.signalLeftovers(signal)
	}
	group := s.pid
	if s.terminal {
		control(s.streams.in, func(fd int) {
			foreground, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
			if err == nil && foreground > 1 {
				group = foreground
			}
		})
	}
	return unix.Kill(-group, signal)
}

func (s *session) signalLeftovers(signal syscall.Signal) error {
	left := proc.Descendants(s.group)[s.group]
	if len(left) == 0 {
		return errExited
	}
	for _, d := range left {
		if d.Pid == s.pid { // it stands for the whole group, where the system names no members
			d.Pid = -d.Pid
		}
		_ = unix.Kill(d.Pid, signal) // it may have exited since
	}
	return nil
}

func signalName(state *os.ProcessState) string {
	status, ok := state.Sys().(syscall.WaitStatus)
	if !ok || !status.Signaled() {
		return ""
	}
	if name := unix.SignalName(status.Signal()); name != "" {
		return name
	}
	return fmt.Sprintf("SIG%d", status.Signal())
}
