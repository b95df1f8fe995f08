package process

import (
	"cmp"
	"fmt"
	"maps"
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

// launch says how to run a command.
type launch struct {
	command  string
	shell    string // empty for the user's
	dir      string // empty for the server's
	env      map[string]string
	terminal bool
}

func (l launch) shellCommand() (*exec.Cmd, error) {
	shell, command := l.shell, l.command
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
	cmd.Dir = l.dir
	var err error
	cmd.Env, err = l.environment(cmd.Environ())
	return cmd, err
}

// environment returns the server's variables, less the token that lets clients into the
// server, and then the call's. Of two entries with one name, the later counts.
func (l launch) environment(inherited []string) ([]string, error) {
	env := slices.DeleteFunc(inherited, func(entry string) bool { return strings.HasPrefix(entry, "MCPCONFORM_TOKEN=") })
	if l.terminal {
		// Programs then draw no menus and move no cursor, which a reader of text could not follow.
		env = append(env, "TERM=dumb")
		env = append(env, pagers(env, cmp.Or(l.env["PAGER"], "cat"))...)
	}
	for _, name := range slices.Sorted(maps.Keys(l.env)) {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			return nil, fmt.Errorf("env has the name %.50q; a name cannot be empty, or hold = or NUL", name)
		}
		if strings.Contains(l.env[name], "\x00") {
			return nil, fmt.Errorf("the value of %.50q in env holds NUL", name)
		}
		env = append(env, name+"="+l.env[name])
	}
	return env, nil
}

// pagers returns the entries that make programs use one pager. PAGER is not
// enough, since a program's own variable or settings file comes before it.
func pagers(inherited []string, pager string) (env []string) {
	names := []string{"PAGER", "GIT_PAGER", "GH_PAGER", "MANPAGER", "SYSTEMD_PAGER", "AWS_PAGER", "BAT_PAGER"}
	for _, entry := range inherited {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasSuffix(name, "_PAGER") {
			names = append(names, name)
		}
	}
	for _, name := range names {
		env = append(env, name+"="+pager)
	}
	return env
}
