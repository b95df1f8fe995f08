//go:build !linux

package main

import "os/exec"

// Only on Linux can the runner find a process that has left its group.
func leaveGroup(*exec.Cmd) {}
