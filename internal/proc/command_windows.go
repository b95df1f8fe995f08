package proc

import (
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// Shell returns the command that runs a line of the system's shell.
func Shell(line string) (*exec.Cmd, error) {
	shell, err := systemCmd()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(shell)
	return cmd, GiveLine(cmd, line)
}

// GiveLine makes cmd, whose program is a cmd.exe, run line. That shell does not read quotes as Go writes them.
func GiveLine(cmd *exec.Cmd, line string) error {
	whole, err := cmdLine(filepath.FromSlash(cmd.Path), line)
	attributes(cmd).CmdLine = whole
	return err
}

// KeepArguments makes sure that the arguments of cmd reach its program as text, or says why they cannot.
// Windows runs a batch file through cmd.exe, which would take an & in one for the start of another command.
// Start calls it. The directory and the environment of cmd must be set by then.
func KeepArguments(cmd *exec.Cmd) error {
	program := locate(cmd)
	if !isBatch(program) {
		return nil
	}
	line, err := batchLine(program, cmd.Args[1:])
	if err != nil {
		return err
	}
	cmd.Path, err = systemCmd()
	if err != nil {
		return err
	}
	cmd.Env = append(cmd.Environ(), percentVariable+"=%")
	return GiveLine(cmd, line)
}

// locate returns the file that cmd would start, with the extension that Windows adds, or "" if there is none.
func locate(cmd *exec.Cmd) string {
	path := cmd.Path
	if cmd.Err != nil || path == "" {
		return ""
	}
	if filepath.VolumeName(path) == "" && path[0] != '\\' && path[0] != '/' {
		path = filepath.Join(cmd.Dir, path)
	}
	path, _ = filepath.Abs(path)  // LookPath fails if this does
	path, _ = exec.LookPath(path) // Start reports a program that is missing
	return path
}

// systemCmd does not go by ComSpec, which may name a shell with other rules.
func systemCmd() (string, error) {
	folder, err := windows.GetSystemDirectory()
	return filepath.Join(folder, "cmd.exe"), err
}

func attributes(cmd *exec.Cmd) *syscall.SysProcAttr {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	return cmd.SysProcAttr
}
