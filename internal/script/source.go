package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Limits on what include and table make of a scenario.
const (
	maxIncludeDepth = 8
	maxAddedLines   = 100_000
)

var errTooLong = fmt.Errorf("include and table add more than the limit of %d lines", maxAddedLines)

// step is one command of a run. A scenario has one for each of its commands, for
// each that it includes, and for each line of a table in each case.
type step struct {
	text    string // as testscript is given it, but with line breaks
	at      place
	row     *row     // the case that it is run for; nil outside a table
	opens   bool     // it is that case's own line
	exports []string // the variables that it sets with env
}

// context returns what a message about the step starts with, if its line does not say enough.
func (s step) context() (prefix string) {
	if s.at.included != "" {
		prefix = s.at.included + ": "
	}
	if s.row != nil {
		prefix += s.row.String() + ": "
	}
	return prefix
}

// place is where a command is written.
type place struct {
	line     int    // in the scenario's own file: the command's, or that of its include
	included string // FILE:LINE, if it is in an included file
}

// newlineVariable holds a line break, which a line of testscript cannot.
const newlineVariable = "MCPCONFORM_NEWLINE"

// quotedNewline is a line break inside single quotes, as testscript is given it.
const quotedNewline = "'${" + newlineVariable + "}'"

// script returns the steps for testscript. That does not tell a command its line, but it does ask about conditions.
func script(steps []step) []byte {
	var out []byte
	for i, s := range steps {
		out = fmt.Appendf(out, "[%s%d] %s\n", lineCondition, i, strings.ReplaceAll(s.text, "\n", quotedNewline))
	}
	return fmt.Appendf(out, "[%s] stop\n", endCondition)
}

// read lints the lines of a scenario or of a file that it includes, and adds their steps.
func (l *linter) read(file, text string) {
	outer := l.at
	l.files = append(l.files, file)
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines) && l.added <= maxAddedLines; {
		l.at = place{line: i + 1}
		if len(l.files) > 1 {
			l.at = place{outer.line, fmt.Sprintf("%s:%d", file, i+1)}
		}
		n := commandLength(lines[i:])
		l.complain(l.at, l.line(strings.Join(lines[i:i+n], "\n")))
		i += n
	}
	if l.table != nil && l.table.depth == len(l.files) {
		l.complain(l.table.at, errors.New("the table has no end in this file"))
		l.table = nil
	}
	l.files = l.files[:len(l.files)-1]
	l.at = outer
}

func (l *linter) complain(at place, err error) {
	own := fmt.Sprintf("%s:%d", l.scenario.File, at.line)
	switch {
	case err == nil:
	case at.included == "":
		l.problems = append(l.problems, fmt.Errorf("%s: %w", own, err))
	default:
		l.problems = append(l.problems, fmt.Errorf("%s: %w (included from %s)", at.included, err, own))
	}
}

// commandLength returns how many lines the first command takes. A quote goes on over lines that are
// indented further or close a bracket, so that one which is left open does not swallow the next command.
func commandLength(lines []string) int {
	if _, err := splitWords(lines[0]); !errors.Is(err, errOpenQuote) {
		return 1
	}
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	for i, line := range lines[1:] {
		text := line[indent(line):]
		if text != "" && indent(line) <= indent(lines[0]) && !strings.ContainsAny(text[:1], "}])'") {
			break
		}
		if _, err := splitWords("'\n" + line); !errors.Is(err, errOpenQuote) {
			return i + 2
		}
	}
	return 1
}

func includeCommand() *command {
	return &command{
		name: "include", params: []param{arg("NAME", plain)}, offline: true, unconditional: true,
		doc:  "Run the lines of `fixtures/NAME.txtar` here, as [shared set-up](scenario-recipes.md#share-the-set-up). The scenario also gets that file's needs and embedded files.",
		lint: (*linter).include,
		run:  func(*state, invocation) error { return nil }, // its lines are steps of their own
	}
}

func (l *linter) include(in invocation) error {
	name := in.get("NAME")
	tree, err := l.scenario.library.Fixtures(name)
	switch {
	case err != nil:
		l.connected = true // it may have, and one mistake should not bring more complaints
		return err
	case slices.Contains(l.files, tree.file):
		return fmt.Errorf("%s includes itself, by way of this line", name)
	case len(l.files) > maxIncludeDepth:
		return fmt.Errorf("includes are nested deeper than the limit of %d", maxIncludeDepth)
	}
	l.added += 1 + strings.Count(tree.script, "\n")
	if l.added > maxAddedLines {
		return errTooLong
	}
	l.embed(tree.files)
	steps := len(l.scenario.steps)
	l.read(tree.file, tree.script)
	if len(l.scenario.steps) == steps && len(l.problems) == 0 && len(tree.files) > 0 {
		return fmt.Errorf("%s has no lines to run; fixture %[1]s unpacks its files", name)
	}
	return nil
}
