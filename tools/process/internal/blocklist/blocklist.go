// Package blocklist finds commands that should not be run by accident. It is
// no sandbox: a name that is computed, or inside a script, goes unseen.
package blocklist

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Limits that keep the parser's recursion small.
const (
	maxNesting  = 8    // of shells within shells
	maxBrackets = 2000 // that open in one command
)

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

// IsShell reports whether a program reads shell commands.
func IsShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "mksh", "zsh", "fish"}, BaseName(program))
}

// RunsInput reports whether a command line is that of a shell that takes its
// commands from its input. One that has a script reads only data from there.
func RunsInput(words []string) bool {
	if len(words) == 0 || !IsShell(strings.TrimPrefix(words[0], "-")) {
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

var separators = regexp.MustCompile("[;&|\n(){}`]+")

func (l List) find(command string, depth int) (found string) {
	if len(l) == 0 || depth == 0 {
		return ""
	}
	if strings.Count(command, "(")+strings.Count(command, "{") <= maxBrackets {
		if file, err := syntax.NewParser().Parse(strings.NewReader(command), ""); err == nil {
			syntax.Walk(file, func(node syntax.Node) bool {
				if call, ok := node.(*syntax.CallExpr); ok && found == "" {
					words := make([]string, len(call.Args))
					for i, arg := range call.Args {
						words[i] = spell(arg.Parts, false)
					}
					found = l.inCall(words, depth)
				}
				return found == ""
			})
			return found
		}
	}
	// It is another shell's syntax, or unfinished, so go by the separators.
	for _, part := range separators.Split(command, -1) {
		if found = l.inCall(strings.Fields(part), depth); found != "" {
			break
		}
	}
	return found
}

// spell returns a word as the shell would, with a $ for each part that is only known when it runs.
func spell(parts []syntax.WordPart, quoted bool) string {
	var out strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if quoted {
				out.WriteString(strings.ReplaceAll(part.Value, `\"`, `"`))
			} else {
				out.WriteString(strings.ReplaceAll(part.Value, `\`, ""))
			}
		case *syntax.SglQuoted:
			out.WriteString(part.Value)
		case *syntax.DblQuoted:
			out.WriteString(spell(part.Parts, true))
		default:
			out.WriteString("$x")
		}
	}
	return out.String()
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
		name, rest := BaseName(word), words[i+1:]
		switch script := slices.IndexFunc(rest, commandFlag.MatchString) + 1; {
		case slices.Contains(l, name) || strings.HasPrefix(name, "mkfs.") && slices.Contains(l, "mkfs"):
			return name
		case name == "eval":
			return l.find(strings.Join(rest, " "), depth-1)
		case IsShell(name) && script > 0 && script < len(rest):
			return l.find(rest[script], depth-1)
		}
		var isWrapper bool
		if flags, isWrapper = valueFlags(name); !isWrapper {
			break
		}
	}
	return ""
}
