// Package blocklist finds commands that should not be run by accident. It is
// no sandbox: a name that is computed, or inside a script, goes unseen.
package blocklist

import (
	"regexp"
	"slices"
	"strings"
)

// maxNesting bounds shells within shells.
const maxNesting = 8

// List is the names of blocked programs, in lower case.
type List []string

// Default blocks what changes disks, users, privileges, the firewall or the machine's power.
func Default() List {
	return strings.Fields(`mkfs fdisk sfdisk parted wipefs dd mount umount format diskpart
		sudo su doas pkexec runas passwd chsh visudo adduser useradd userdel usermod groupadd
		iptables nft netsh bcdedit shutdown reboot halt poweroff init`)
}

// Parse reads names that are separated by commas or spaces.
func Parse(text string) List {
	return strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " ")))
}

// isShell reports whether a program reads shell commands.
func isShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "mksh", "zsh", "fish"}, BaseName(program))
}

func isWindowsShell(program string) bool {
	return slices.Contains([]string{"cmd", "powershell", "pwsh"}, BaseName(program))
}

// RunsInput reports whether a command line is that of a shell that takes its
// commands from its input. One that has a script reads only data from there.
func RunsInput(words []string) bool {
	if len(words) > 0 && isWindowsShell(words[0]) {
		return !slices.ContainsFunc(words[1:], windowsScriptOnly.MatchString)
	}
	if len(words) == 0 || !isShell(strings.TrimPrefix(words[0], "-")) {
		return false
	}
	for i := 1; i < len(words); i++ {
		switch word := words[i]; {
		case !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "+"):
			return false
		case strings.HasPrefix(word, "--"):
			if word == "--rcfile" || word == "--init-file" {
				i++
			}
		case strings.ContainsAny(word, "cs"):
			return !strings.Contains(word, "c")
		case strings.ContainsAny(word, "oO"):
			i++
		}
	}
	return true
}

// BaseName returns a program's name in lower case, without its folder or .exe.
func BaseName(program string) string {
	return strings.TrimSuffix(strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:]), ".exe")
}

// Find returns the first blocked program that command would run, or "".
func (l List) Find(command string) string { return l.find(command, maxNesting) }

func (l List) find(command string, depth int) string {
	if len(l) == 0 || depth == 0 {
		return ""
	}
	for _, words := range calls(command) {
		if found := l.inCall(words, depth); found != "" {
			return found
		}
	}
	return ""
}

// valueFlags returns, for a program that runs the rest of its arguments, its short options that take a value.
func valueFlags(program string) (flags string, isWrapper bool) {
	flags, isWrapper = map[string]string{
		"env": "uC", "command": "", "builtin": "", "exec": "a", "nohup": "", "nice": "n", "time": "fo", "timeout": "ks",
		"xargs": "IndPLsEa", "setsid": "", "stdbuf": "ioe", "busybox": "", "sudo": "ugCh", "doas": "u", "do": "", "then": "", "else": "",
	}[program]
	return flags, isWrapper
}

var (
	assignmentOrNumber = regexp.MustCompile(`^\w+=|^[\d.]+[smhd]?$`)
	commandFlag        = regexp.MustCompile(`^-[a-z]*c$`)
	windowsCommandFlag = regexp.MustCompile(`(?i)^(/[ck]|-c|-command)$`)
	windowsScriptOnly  = regexp.MustCompile(`(?i)^(/c|-c|-command|-f|-file|.*\.ps1)$`)
)

func (l List) inCall(words []string, depth int) string {
	flags := ""
	for i := 0; i < len(words); i++ {
		word := words[i]
		if strings.HasPrefix(word, "-") || assignmentOrNumber.MatchString(word) {
			if i > 0 && words[i-1] == "command" && strings.EqualFold(word, "-v") {
				return "" // it only looks the name up
			}
			if len(word) == 2 && word[0] == '-' && strings.Contains(flags, word[1:]) {
				i++
			}
			continue
		}
		name := BaseName(word)
		rest := words[i+1:]
		switch {
		case slices.Contains(l, name) || strings.HasPrefix(name, "mkfs.") && slices.Contains(l, "mkfs"):
			return name
		case name == "eval":
			return l.find(strings.Join(rest, " "), depth-1)
		case isWindowsShell(name): // which takes all the words after the flag
			return l.find(strings.Join(rest[slices.IndexFunc(rest, windowsCommandFlag.MatchString)+1:], " "), depth-1)
		case isShell(name):
			if script := slices.IndexFunc(rest, commandFlag.MatchString) + 1; script > 0 && script < len(rest) {
				return l.find(rest[script], depth-1)
			}
		}
		var isWrapper bool
		flags, isWrapper = valueFlags(name)
		if !isWrapper {
			break
		}
	}
	return ""
}
