package script

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// command is one command of the language. The lint, the run and the reference
// all read this one description.
type command struct {
	name    string
	params  []param
	doc     string
	negated string // what it means after !; "" if it cannot follow one
	offline bool   // it can come before connect
	passive bool   // it can come after hangup
	// unconditional is for a command that shapes the scenario before it runs, so that no condition could hold it back.
	unconditional bool
	lint          func(*linter, invocation) error
	run           func(*state, invocation) error
}

// param is a flag, if its name starts with a dash, or else an argument.
type param struct {
	name     string
	kind     kind
	optional bool
	rest     bool // it takes all the words that are left
	choices  []string
}

type kind int

const (
	plain     kind = iota // any word
	toggle                // a flag without a value
	program               // jq
	label                 // a name of letters, digits and _
	duration              // such as 500ms
	count                 // a positive number
	tolerance             // a number or a percentage
	loose                 // its meaning depends on another argument, so the command lints it
)

func arg(name string, k kind) param      { return param{name: name, kind: k} }
func optional(name string, k kind) param { return param{name: name, kind: k, optional: true} }

func oneOf(name string, choices ...string) param { return param{name: name, choices: choices} }

func (p param) isFlag() bool { return strings.HasPrefix(p.name, "-") }

func (c *command) usage() string {
	parts := []string{c.name}
	for _, p := range c.params {
		text := p.name
		if p.isFlag() && p.kind != toggle {
			text += " " + map[kind]string{plain: "TEXT", program: "JQ", label: "NAME", duration: "DURATION", count: "N", tolerance: "TOLERANCE", loose: "FIELD"}[p.kind]
		}
		if p.rest {
			text += "..."
		}
		if p.optional {
			text = "[" + text + "]"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " ")
}

// invocation is a command's arguments, by the names of its params.
type invocation struct {
	negated bool
	values  map[string][]word
}

func (in invocation) has(name string) bool { return in.values[name] != nil }

func (in invocation) word(name string) word {
	if values := in.values[name]; values != nil {
		return values[len(values)-1]
	}
	return word{}
}

func (in invocation) get(name string) string { return in.word(name).text }

func (in invocation) timeout(otherwise time.Duration) time.Duration {
	if d, err := time.ParseDuration(in.get("-timeout")); err == nil {
		return d
	}
	return otherwise
}

// bind matches words with params. Flags may stand anywhere.
func (c *command) bind(negated bool, words []word) (invocation, error) {
	in := invocation{negated, map[string][]word{}}
	misuse := func(format string, args ...any) (invocation, error) {
		return in, fmt.Errorf("%s; usage: %s", fmt.Sprintf(format, args...), c.usage())
	}
	if negated && c.negated == "" {
		return misuse("%s cannot follow !", c.name)
	}
	positional := slices.DeleteFunc(slices.Clone(c.params), param.isFlag)
	for i := 0; i < len(words); i++ {
		w := words[i]
		flag := slices.IndexFunc(c.params, func(p param) bool { return p.isFlag() && (p.name == w.text || "-"+p.name == w.text) })
		switch {
		case flag >= 0:
			p := c.params[flag]
			if p.kind != toggle {
				i++
				if i == len(words) {
					return misuse("%s needs a value", p.name)
				}
			}
			in.values[p.name] = append(in.values[p.name], words[i])
		case len(positional) == 0:
			return misuse("too many arguments at %q: one with spaces goes in single quotes", w.text)
		case len(w.bare) > 1 && w.bare[0] == '-' && w.bare[1] > '9' && positional[0].kind != loose:
			return misuse("unknown flag %s", w.text)
		case positional[0].rest:
			in.values[positional[0].name] = append(in.values[positional[0].name], w)
		default:
			in.values[positional[0].name], positional = []word{w}, positional[1:]
		}
	}
	if negated && in.has("-any") {
		return misuse("-any accepts every outcome, so ! would check nothing")
	}
	for _, p := range c.params {
		if !p.optional && !in.has(p.name) {
			return misuse("%s is missing", p.name)
		}
	}
	return in, nil
}

// Reference returns the table of commands, in Markdown.
func Reference() string {
	cell := strings.NewReplacer("|", `\|`).Replace
	var out strings.Builder
	out.WriteString("| Command | Meaning |\n|---|---|\n")
	for _, c := range commands() {
		doc := c.doc
		if c.negated != "" {
			doc += " <br>After `!`, " + c.negated + "."
		}
		fmt.Fprintf(&out, "| `%s` | %s |\n", cell(c.usage()), cell(doc))
	}
	return out.String()
}

func commands() []*command {
	return []*command{
		connectCommand(), callCommand(), expectCommand(), letCommand(), goldenCommand(), printCommand(), pollCommand(), collectCommand(),
		includeCommand(), tableCommand(), caseCommand(), endCommand(), mockCommand(), requestsCommand(),
		listCommand(), requestCommand(), notifyCommand(),
		fixtureCommand(), writeCommand(), readCommand(),
		awaitCommand(), cancelCommand(), taskCommand(), answerCommand(), askedCommand(),
		playCommand(), qualityCommand(), pagesCommand(), pageCommand(), rankCommand(), meanwhileCommand(), pauseCommand(),
		sendCommand(), recvCommand(), httpCommand(), challengeCommand(), tokenCommand(), issuerCommand(), aliveCommand(), hangupCommand(),
		standInCommand(), runsCommand(), ruleCommand(), assumeCommand(), finishCommand(),
	}
}
