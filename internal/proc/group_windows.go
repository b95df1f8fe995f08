package proc

import (
	"os/exec"
	"strconv"
	"syscall"
)

func isolate(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
}

// Windows has no polite signal for a program without a console.
func (g *Group) terminate() { g.kill() }

// Once the program has exited, its descendants cannot be found by its id.
func (g *Group) isEmpty() bool { return true }

func (g *Group) kill() {
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(g.Pid())).Run() != nil {
		_ = g.cmd.Process.Kill()
	}
}
