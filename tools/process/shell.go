package process

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/tools/process/internal/blocklist"
)

func defaultShell() string {
	if runtime.GOOS == "windows" {
		return cmp.Or(os.Getenv("COMSPEC"), "cmd.exe")
	}
	// A service account's shell may be one that only refuses.
	if shell := os.Getenv("SHELL"); shell != "" && !slices.Contains([]string{"nologin", "false"}, blocklist.BaseName(shell)) {
		if _, err := exec.LookPath(shell); err == nil {
			return shell
		}
	}
	return "/bin/sh"
}

// shellCommand runs command in the server's directory and environment, less the
// token that lets clients into the server.
func shellCommand(shell, command string) *exec.Cmd {
	flags := []string{"-c"}
	switch blocklist.BaseName(shell) {
	case "cmd":
		flags = []string{"/d", "/c"}
	case "powershell", "pwsh":
		flags = []string{"-NoLogo", "-Command"}
	}
	if strings.HasPrefix(command, "-") || strings.HasPrefix(command, "+") {
		command = " " + command // or the shell would take it for an option
	}
	cmd := exec.Command(shell, append(flags, command)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "MCPCONFORM_TOKEN=") })
	return cmd
}
