package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// row is one case of a table.
type row struct {
	name    string
	slug    string // the name, as part of a golden's
	at      place
	columns []string
	values  []word // one for each column
}

func (r *row) String() string {
	if r.at.included != "" {
		return fmt.Sprintf("case %q (%s)", r.name, r.at.included)
	}
	return fmt.Sprintf("case %q (line %d)", r.name, r.at.line)
}

// golden returns the name under which the case keeps a golden. r may be nil.
func (r *row) golden(name string) string {
	if r == nil {
		return name
	}
	return name + "-" + r.slug
}

// fill puts the case's values in place of each $NAME that is a whole argument, where that is not jq.
// It reports whether there was any. r may be nil.
func (r *row) fill(c *command, in invocation) (filled invocation, changed bool, err error) {
	if r == nil || c.unconditional || c.name == "case" {
		return in, false, nil
	}
	filled = invocation{in.negated, maps.Clone(in.values)}
	for _, p := range c.params {
		name, isVariable := strings.CutPrefix(in.get(p.name), "$")
		column := slices.Index(r.columns, name)
		isJQ := p.kind == program || p.name == "VALUE" && !strings.HasSuffix(in.get("OP"), "~")
		if !isVariable || column < 0 || column >= len(r.values) || isJQ {
			continue
		}
		text, isConstant := constantText(r.values[column].text)
		if !isConstant {
			return in, true, fmt.Errorf("$%s stands where jq is not read, so its value must be plain text, a string or a number", name)
		}
		words := slices.Clone(in.values[p.name])
		words[len(words)-1] = word{text: text}
		filled.values[p.name], changed = words, true
	}
	return filled, changed, nil
}

// constantText returns a VALUE as a word, if it is a string or a number that needs no jq to work out.
func constantText(value string) (text string, ok bool) {
	decoded, _ := jsonval.Decode([]byte(value)) // nil unless it is JSON
	switch decoded := decoded.(type) {
	case string:
		return decoded, true
	case json.Number:
		return value, true
	}
	return value, isBareString(value)
}

// inEachCase lints a command as each case of the open table will run it, or once if they all run the same.
func (l *linter) inEachCase(c *command, in invocation) error {
	if l.table == nil || len(l.table.rows) == 0 {
		return l.invocation(c, in)
	}
	for _, r := range l.table.rows {
		filled, changed, err := r.fill(c, in)
		if !changed {
			return l.invocation(c, in)
		}
		if err == nil {
			err = l.invocation(c, filled)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", r, err)
		}
	}
	return nil
}

// openTable is a table whose end the lint has yet to read.
type openTable struct {
	at      place
	depth   int // how many files were being read at its start
	columns []string
	rows    []*row
	first   int     // the index of its first case among the steps
	hasBody bool    // a line that is no case has been read
	vars    jq.Vars // those that were bound before it
}

// tableRun is a table that is being run.
type tableRun struct {
	row    *row            // nil between cases, and once the case has failed
	nulls  map[string]bool // the variables, as $NAME, for which the case says null
	failed bool

	// Each case starts from these.
	dot, bare      any
	sent, received *wire.Event
	masks          int
}

// errCasesFailed ends a scenario after a table whose failures have been reported.
var errCasesFailed = errors.New("cases of the table failed")

func tableCommand() *command {
	return &command{
		name: "table", params: []param{{name: "NAME", kind: label, rest: true}}, offline: true, unconditional: true,
		doc: "Start a [table of cases](scenario-recipes.md#try-a-table-of-cases), with a variable for each NAME. Its `case` lines follow, " +
			"then the lines to run for each case, and then `end`.",
		lint: (*linter).openTable,
		run: func(s *state, _ invocation) error {
			s.table = &tableRun{dot: s.dot, bare: s.bare, sent: s.sent, received: s.received, masks: len(s.masks)}
			return nil
		},
	}
}

func (l *linter) openTable(in invocation) (err error) {
	if l.table != nil {
		return errors.New("a table cannot be inside another; put end before it")
	}
	l.table = &openTable{at: l.at, depth: len(l.files), first: len(l.scenario.steps) + 1, vars: maps.Clone(l.vars)}
	for _, w := range in.values["NAME"] {
		if slices.Contains(l.table.columns, w.text) {
			err = errors.Join(err, fmt.Errorf("the table has %s twice", w.text))
		}
		l.table.columns = append(l.table.columns, w.text)
		err = errors.Join(err, l.variable(w.text))
	}
	return err
}

func caseCommand() *command {
	return &command{
		name: "case", params: []param{arg("TITLE", plain), {name: "VALUE", kind: loose, rest: true}}, offline: true,
		doc:  "One case of a table, with a VALUE for each variable, written as in `expect`.",
		lint: (*linter).addCase,
		run:  (*state).startCase,
	}
}

var notInSlug = regexp.MustCompile(`[^\pL\pN]+`)

func (l *linter) addCase(in invocation) error {
	t := l.table
	switch {
	case t == nil || t.depth != len(l.files):
		return errors.New("case belongs in a table; put table NAME... before it")
	case t.hasBody:
		return errors.New("the cases come first in a table, before the lines that are run for each")
	}
	title, values := in.get("TITLE"), in.values["VALUE"]
	r := &row{name: title, slug: strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(title), "-"), "-"), at: l.at, columns: t.columns, values: values}
	twin := slices.IndexFunc(t.rows, func(other *row) bool { return other.slug == r.slug })
	t.rows = append(t.rows, r)
	switch {
	case len(values) != len(t.columns):
		return fmt.Errorf("the case has %s after its title; want %d, for %s", plural(len(values), "value"), len(t.columns), strings.Join(t.columns, " and "))
	case r.slug == "":
		return fmt.Errorf("the title %q needs a letter or a digit", title)
	case twin >= 0:
		return fmt.Errorf("the cases %q and %q are too alike; titles must differ in their letters or digits", t.rows[twin].name, title)
	}
	// A value is worked out before any of the table's variables is bound.
	inside := l.vars
	l.vars = t.vars
	defer func() { l.vars = inside }()
	for _, value := range values {
		l.noteSent(value)
		if err := l.value(value); err != nil {
			return err
		}
	}
	return nil
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (s *state) startCase(in invocation) error {
	t := s.table
	t.row, t.nulls = s.step.row, map[string]bool{}
	s.setResult(t.dot)
	s.bare, s.sent, s.received, s.masks = t.bare, t.sent, t.received, s.masks[:t.masks]
	values := jq.Vars{}
	for i, w := range in.values["VALUE"] {
		value, err := s.value(w.text)
		if err != nil {
			return err
		}
		name := t.row.columns[i]
		values[name], t.nulls["$"+name] = value, w.text == "null"
	}
	maps.Copy(s.vars, values)
	return nil
}

func endCommand() *command {
	return &command{
		name: "end", offline: true, unconditional: true,
		doc:  "End a table. If any case has failed, the scenario ends here.",
		lint: (*linter).closeTable,
		run: func(s *state, _ invocation) error {
			t := s.table
			s.table = nil
			if t.failed {
				return errCasesFailed
			}
			return nil
		},
	}
}

// closeTable repeats the table's lines after each of its cases.
func (l *linter) closeTable(invocation) error {
	t, sc := l.table, l.scenario
	if t == nil || t.depth != len(l.files) {
		return errors.New("end has no table to end")
	}
	l.table = nil
	l.vars = t.vars
	switch {
	case len(l.problems) > 0 && t.hasBody: // the steps may be incomplete, and will not be run
		return nil
	case !t.hasBody:
		return errors.New("the table has no lines to run for its cases")
	case len(t.rows) == 0:
		return errors.New("the table has no case, so its lines would never run")
	}
	cases := slices.Clone(sc.steps[t.first:][:len(t.rows)])
	body := slices.Clone(sc.steps[t.first+len(t.rows):])
	l.added += len(cases) * len(body)
	if l.added > maxAddedLines {
		return errTooLong
	}
	sc.steps = sc.steps[:t.first]
	for i, opening := range cases {
		opening.opens = true
		for _, s := range append([]step{opening}, body...) {
			s.row = t.rows[i]
			sc.steps = append(sc.steps, s)
		}
	}
	return nil
}

// leaveCase lets a scenario go on with the next case after one has failed, unless the conversation is in doubt.
func (s *state) leaveCase(f *failure) {
	if s.step.row == nil || !s.stopped || s.outcome.Skip != "" || f.silence || len(s.background) > 0 {
		return
	}
	s.stopped, s.table.row, s.table.failed = false, nil, true
}
