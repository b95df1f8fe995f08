//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

func isolate(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// A new session is already a new group, and asking for both fails.
	cmd.SysProcAttr.Setpgid = !cmd.SysProcAttr.Setsid
	dieWithParent(cmd.SysProcAttr)
}

func (g *Group) isEmpty() bool { return syscall.Kill(-g.Pid(), 0) != nil }

// The only failure of these is that nothing is left to signal.
func (g *Group) terminate() { _ = syscall.Kill(-g.Pid(), syscall.SIGTERM) }
func (g *Group) kill()      { _ = syscall.Kill(-g.Pid(), syscall.SIGKILL) }
