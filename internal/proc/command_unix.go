//go:build unix

package proc

import "os/exec"

// Shell returns the command that runs a line of the system's shell.
func Shell(line string) (*exec.Cmd, error) { return exec.Command("sh", "-c", line), nil }

// KeepArguments makes sure that no shell reads the arguments of cmd. Here none does.
func KeepArguments(*exec.Cmd) error { return nil }
