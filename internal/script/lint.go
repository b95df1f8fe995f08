package script

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/suggest"
)

var (
	directive  = regexp.MustCompile(`(?i)^(needs|rules)\s*:(.*)`)
	identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	jqVariable = regexp.MustCompile(`\$([A-Za-z_][A-Za-z0-9_]*)`)
)

// builtins are the commands that testscript itself provides.
func builtins() []string {
	return strings.Fields("cd chmod cmp cmpenv cp env exec exists grep kill mkdir mv rm skip stderr stdin stdout ttyin ttyout stop symlink unix2dos unquote wait")
}

// linter checks a scenario line by line, also behind false conditions, and
// notes in it what a planner needs to know.
type linter struct {
	scenario *Scenario
	commands map[string]*command

	problems []error
	files    []string // those that are being read, the scenario's own first
	at       place
	added    int // how many lines include and table have added
	table    *openTable

	vars       jq.Vars
	env        []string // the variables that testscript will have
	background []string
	connects   int
	connected  bool
	summarised bool // the header's first paragraph is over
	explained  bool // and so is its second
}

func newLinter(s *Scenario) *linter {
	l := &linter{
		scenario: s, commands: map[string]*command{}, vars: presetVars(),
		env: strings.Fields("WORK DATA MOCK PROBE PATH HOME TMPDIR devnull exe / : $"),
	}
	l.vars[mockVariable] = nil // not among the presets, which let refuses as names
	for _, c := range commands() {
		l.commands[c.name] = c
	}
	return l
}

// line lints a comment or a command, and adds the step for a command.
func (l *linter) line(line string) error {
	if text, isComment := strings.CutPrefix(strings.TrimLeft(line, " \t\r"), "#"); isComment {
		return l.comment(strings.TrimSpace(text))
	}
	l.summarised = l.summarised || l.scenario.Summary != ""
	l.explained = l.summarised
	words, err := splitWords(line)
	if err != nil || len(words) == 0 {
		return err
	}
	l.summarised = true
	for _, w := range words {
		if err := l.word(w); err != nil {
			return err
		}
	}
	conditional := strings.HasPrefix(words[0].text, "[")
	for len(words) > 0 && strings.HasPrefix(words[0].text, "[") {
		if err := l.condition(words[0].text); err != nil {
			return err
		}
		words = words[1:]
	}
	negated := len(words) > 0 && words[0].text == "!"
	if negated {
		words = words[1:]
	}
	if len(words) == 0 {
		return errors.New("the command is missing")
	}
	name, s := words[0].text, step{text: line, at: l.at}
	if c := l.commands[name]; c != nil && c.unconditional && conditional {
		return fmt.Errorf("%s cannot have a condition; put one on each line or case that needs it", name)
	}
	if name == "env" && !negated {
		s.exports = assigned(words[1:])
		s.text = line[:words[0].start] + "[" + exportCondition + "] " + line[words[0].start:]
		l.env = append(l.env, s.exports...)
	}
	if l.table != nil && name != "case" && name != "end" {
		l.table.hasBody = true
	}
	err = l.command(negated, name, words[1:])
	l.scenario.steps = append(l.scenario.steps, s)
	return err
}

func (l *linter) comment(text string) error {
	s := l.scenario
	match := directive.FindStringSubmatch(text)
	if match == nil {
		if len(l.files) > 1 { // an included file describes itself
			return nil
		}
		if !l.summarised {
			s.Summary = strings.TrimSpace(s.Summary + " " + text)
		} else if !l.explained {
			s.Why = strings.TrimSpace(s.Why + " " + text)
		}
		l.summarised = l.summarised || text == "" && s.Summary != ""
		return nil
	}
	l.summarised = l.summarised || s.Summary != ""
	l.explained = l.summarised
	for _, item := range strings.Fields(match[2]) {
		item = strings.TrimSuffix(item, ",")
		if strings.EqualFold(match[1], "rules") {
			if err := l.rule(item); err != nil {
				return err
			}
			continue
		}
		need, err := parseNeed(item)
		if err != nil {
			return err
		}
		s.addNeed(need)
	}
	return nil
}

func (l *linter) rule(id string) error {
	rules := l.scenario.library.Rules
	if rules.Lookup(id) == nil {
		var ids []string
		for _, r := range rules.Rules() {
			ids = append(ids, r.ID)
		}
		return fmt.Errorf("unknown rule %q (conformance explain lists them)%s", id, suggest.Hint(id, ids))
	}
	if !slices.Contains(l.scenario.Rules, id) {
		l.scenario.Rules = append(l.scenario.Rules, id)
	}
	return nil
}

func (l *linter) word(w word) error {
	if strings.ContainsAny(w.bare, "‘’“”\u00a0") {
		return fmt.Errorf("%s has a typographic quote or a no-break space; type a plain ' or space", w.bare)
	}
	if strings.Count(w.bare, `"`)%2 == 1 {
		return fmt.Errorf(`double quotes do not keep words together at %s; use single quotes, as in '"two words"'`, w.bare)
	}
	l.scenario.expands = append(l.scenario.expands, w.expands...)
	l.scenario.mocks = l.scenario.mocks || slices.Contains(w.expands, mockVariable) || usesVariable(w.text, mockVariable)
	for _, name := range w.expands {
		if !slices.Contains(l.env, name) {
			return fmt.Errorf("outside single quotes, $%s is an unset environment variable and would be empty; write '$%[1]s' for a jq variable", name)
		}
	}
	return nil
}

func (l *linter) command(negated bool, name string, words []word) error {
	if slices.Contains(builtins(), name) {
		l.scenario.execs = l.scenario.execs || name == "exec"
		l.scenario.readsEnv = l.scenario.readsEnv || name == "exec" || name == "cmpenv"
		return nil
	}
	c := l.commands[name]
	if c == nil {
		if rest, ok := strings.CutPrefix(name, "!"); ok {
			return fmt.Errorf("put a space after the !: ! %s", rest)
		}
		return fmt.Errorf("unknown command %q%s", name, suggest.Hint(name, append(slices.Sorted(maps.Keys(l.commands)), builtins()...)))
	}
	asksForList := slices.ContainsFunc(words, func(w word) bool { return strings.HasSuffix(w.text, "/list") })
	l.scenario.ReadsLists = l.scenario.ReadsLists || name == "list" || asksForList
	// One mistake should not bring complaints about the lines after it.
	wasConnected := l.connected
	l.connected = l.connected || !c.offline || name == "connect"
	in, err := c.bind(negated, words)
	if err != nil {
		return err
	}
	err = l.inEachCase(c, in)
	if err == nil && !wasConnected && !c.offline {
		return fmt.Errorf("%s needs a server; put connect before it", name)
	}
	return err
}

func (l *linter) invocation(c *command, in invocation) (err error) {
	for _, p := range c.params {
		for _, w := range in.values[p.name] {
			err = errors.Join(err, l.param(c, p, w))
		}
	}
	if c.lint != nil {
		err = errors.Join(err, c.lint(l, in))
	}
	return err
}

func (l *linter) param(c *command, p param, w word) error {
	switch p.kind {
	case program:
		if !c.offline && p.name != "-until" && p.name != "ITEMS" {
			l.noteSent(w)
		}
		return l.program(w)
	case label:
		if !identifier.MatchString(strings.ReplaceAll(w.text, "-", "_")) {
			return fmt.Errorf("%q is not a name; use letters, digits and _", w.text)
		}
	case duration:
		if d, err := time.ParseDuration(w.text); err != nil || d <= 0 {
			return fmt.Errorf("%s wants a time such as 500ms or 30s, not %q", p.name, w.text)
		}
	case count:
		if n, err := strconv.Atoi(w.text); err != nil || n <= 0 {
			return fmt.Errorf("%s wants a positive number, not %q", p.name, w.text)
		}
	case plain:
		if p.choices != nil && !slices.Contains(p.choices, w.text) {
			return fmt.Errorf("%s is %q; want one of %s", p.name, w.text, strings.Join(p.choices, " "))
		}
		return noDoubleQuotes(w)
	}
	return nil
}

// noteSent notes the variables of a program whose output may go to the server.
func (l *linter) noteSent(w word) {
	for _, match := range jqVariable.FindAllStringSubmatch(w.text, -1) {
		l.scenario.sentIDs = append(l.scenario.sentIDs, match[1])
	}
}

// variable binds a name for the jq of the lines that follow.
func (l *linter) variable(name string) error {
	if _, preset := presetVars()[name]; preset || !identifier.MatchString(name) {
		return fmt.Errorf("$%s is taken by the runner or is no jq variable; choose another name", name)
	}
	l.vars[name] = nil
	return nil
}

func noDoubleQuotes(w word) error {
	if strings.HasPrefix(w.bare, `"`) && strings.HasPrefix(w.text, `"`) {
		return fmt.Errorf("the double quotes would be part of %s; use single quotes", w.text)
	}
	return nil
}

func (l *linter) program(w word) error {
	if l.scenario.library.Tested {
		return nil
	}
	_, err := prelude().Compile(w.text, l.vars)
	switch {
	case err == nil:
		return l.fileCalls(w.text)
	case w.expands != nil:
		return fmt.Errorf("$%s is replaced before jq sees it; put the whole argument in single quotes", w.expands[0])
	case l.lacksOnlyVariables(w.text):
		return fmt.Errorf("jq %s: %w; bind it with let first", oneLine(w.text), err)
	}
	return fmt.Errorf("jq %s: %w", oneLine(w.text), err)
}

// lacksOnlyVariables reports whether a program would compile if every variable in it were bound.
func (l *linter) lacksOnlyVariables(src string) bool {
	vars := maps.Clone(l.vars)
	for _, match := range jqVariable.FindAllStringSubmatch(src, -1) {
		vars[match[1]] = nil
	}
	_, err := prelude().Compile(src, vars)
	return err == nil
}

func lintRegexp(w word) (*regexp.Regexp, error) {
	if err := noDoubleQuotes(w); err != nil {
		return nil, err
	}
	return regexp.Compile(w.text)
}
