package main

import (
	"os/exec"
	"syscall"
)

// leaveGroup makes a daemon of cmd, which a signal to the process group would miss.
func leaveGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
