package claudecli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// arity is how many values a flag takes.
type arity int

const (
	none arity = iota
	one
	maybeOne
	several
)

// version is that of the Claude Code whose documentation the stand-in follows.
const version = "2.1.299"

// documented lists the flags in its CLI reference.
func documented() map[string]arity {
	all := map[string]arity{}
	for takes, names := range map[arity]string{
		none: `allow-dangerously-skip-permissions ax-screen-reader background bare chrome continue dangerously-skip-permissions
			desktop disable-slash-commands exclude-dynamic-system-prompt-sections fork-session forward-subagent-text help ide include-hook-events
			include-partial-messages init init-only maintenance no-chrome no-session-persistence print prompt-suggestions
			replay-user-messages restricted safe-mode strict-mcp-config tmux verbose version`,
		one: `advisor agent agents append-subagent-system-prompt append-system-prompt append-system-prompt-file autocompact debug-file
			effort environment exec fallback-model input-format json-schema max-budget-usd max-turns model name output-format
			permission-mode permission-prompt-tool plugin-dir plugin-url ref remote-control-session-name-prefix session-id
			setting-sources settings system-prompt system-prompt-file teammate-mode
			append-subagent-system-prompt-file permission-prompts system-prompt-snapshot`,
		maybeOne: `cloud debug from-pr remote remote-control resume teleport worktree`,
		several:  `add-dir allowed-tools betas channels dangerously-load-development-channels disallowed-tools mcp-config tools`,
	} {
		for name := range strings.FieldsSeq(names) {
			all["--"+name] = takes
		}
	}
	return all
}

func aliases() map[string]string {
	return map[string]string{
		"-c": "--continue", "-h": "--help", "-n": "--name", "-p": "--print", "-r": "--resume", "-v": "--version", "-w": "--worktree",
		"--allowedTools": "--allowed-tools", "--disallowedTools": "--disallowed-tools", "--bg": "--background", "--rc": "--remote-control",
	}
}

// flags are the values of each flag, by its long name without the dashes.
type flags map[string][]string

func (f flags) has(name string) bool { return f[name] != nil }

func (f flags) last(name string) string {
	if values := f[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// parse returns the flags, and the arguments that are no flag's. Lists of tools are split.
func parse(args []string) (found flags, rest []string, err error) {
	found = flags{}
	known, short := documented(), aliases()
	isValue := func() bool { return len(args) > 0 && (args[0] == "-" || !strings.HasPrefix(args[0], "-")) }
	for len(args) > 0 {
		if args[0] == "--" {
			return found, append(rest, args[1:]...), nil
		}
		if isValue() {
			rest, args = append(rest, args[0]), args[1:]
			continue
		}
		name, value, joined := strings.Cut(args[0], "=")
		name, args = cmp.Or(short[name], name), args[1:]
		takes, ok := known[name]
		values := []string{}
		switch {
		case !ok || joined && takes == none:
			return found, rest, fmt.Errorf("unknown option %q", name)
		case joined:
			values = append(values, value)
		case takes == maybeOne && isValue(), (takes == one || takes == several) && len(args) > 0:
			for first := true; first || takes == several && isValue(); first = false {
				values, args = append(values, args[0]), args[1:]
			}
		case takes == one || takes == several:
			return found, rest, fmt.Errorf("option %q needs a value", name)
		}
		if strings.HasSuffix(name, "tools") {
			values = strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' || r == ' ' })
		}
		found[name[2:]] = append(append([]string{}, found[name[2:]]...), values...)
	}
	return found, rest, nil
}

// check refuses the values and combinations that the documentation rules out.
func (f flags) check() error {
	for _, choice := range [][2]string{
		{"effort", "low medium high xhigh max ultracode"},
		{"output-format", "text json stream-json"},
		{"permission-prompts", "host none"},
		{"input-format", "text stream-json"},
		{"permission-mode", "default acceptEdits plan auto dontAsk bypassPermissions manual"},
	} {
		if name := choice[0]; f.has(name) && !slices.Contains(strings.Fields(choice[1]), f.last(name)) {
			return fmt.Errorf("--%s is %q; want one of: %s", name, f.last(name), choice[1])
		}
	}
	budget, _ := strconv.ParseFloat(f.last("max-budget-usd"), 64) // 0 if it is no number
	streams := f.last("output-format") == "stream-json"
	switch {
	case !f.has("print"):
		return errors.New("without --print, the CLI would be interactive")
	case f.has("max-budget-usd") && budget <= 0:
		return errors.New("--max-budget-usd must be a positive number")
	case streams && !f.has("verbose"):
		return errors.New("--output-format stream-json needs --verbose")
	case f.has("include-partial-messages") && !streams:
		return errors.New("--include-partial-messages needs --output-format stream-json")
	}
	return nil
}
