package script

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/itchyny/gojq"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

var idName = regexp.MustCompile(`(^|_)(?i:p?id|uuid)\d*$|[a-z](Id|ID)\d*$`)

func letCommand() *command {
	tilde := oneOf("~", "~")
	tilde.optional = true
	return &command{
		name: "let", params: []param{optional("-folder", toggle), arg("NAME", label), optional("JQ", program), tilde, optional("REGEXP", loose)}, offline: true,
		doc: "Save the output of JQ, which must not be null, as `$NAME`. With `~ REGEXP`, save the regexp's first group instead. " +
			"<br>`-folder`, without JQ, saves one of the server's [folders](record.md#folders), such as `ROOT`.",
		lint: func(l *linter, in invocation) error {
			if err := l.variable(in.get("NAME")); err != nil {
				return err
			}
			if in.has("-folder") == in.has("JQ") {
				return errors.New("let takes either JQ or -folder")
			}
			if !in.has("~") {
				return nil
			}
			re, err := lintRegexp(in.word("REGEXP"))
			if err == nil && re.NumSubexp() == 0 {
				err = errors.New(`the regexp needs a group around the part to keep, as in 'id (\S+)'`)
			}
			return err
		},
		run: (*state).let,
	}
}

func (s *state) let(in invocation) error {
	name, src := in.get("NAME"), in.get("JQ")
	if in.has("-folder") {
		return s.letFolder(name)
	}
	value, err := s.eval(src)
	if err != nil {
		return err
	}
	if value == nil && src != "null" {
		return failf("%s is null, so there is nothing to bind to $%s", src, name)
	}
	if in.has("REGEXP") {
		re, err := regexp.Compile(in.get("REGEXP"))
		if err != nil {
			return err
		}
		text, isString := value.(string)
		match := re.FindStringSubmatch(text)
		if !isString || match == nil {
			return failf("%s is %s, which does not match %s", src, jsonval.Show(value), re)
		}
		value = match[1]
	}
	if s.isID(in, value) {
		s.masks = append(s.masks, golden.Mask{Name: "$" + name, Value: value})
	}
	s.vars[name] = value
	return nil
}

func (s *state) letFolder(name string) error {
	for _, folder := range s.folders() {
		if folder.Name == "$"+name {
			s.vars[name] = folder.Value
			return nil
		}
	}
	return fmt.Errorf("the server has no folder %s: ROOT, ROOT2 and so on are those in its command, known after connect, and the others are CWD, HOME and TMP", name)
}

// isID decides whether goldens mask a value. Masking every variable would hide
// a change in a count or a state that a scenario happens to bind.
func (s *state) isID(in invocation, value any) bool {
	kind, name := gojq.TypeOf(value), in.get("NAME")
	if kind != "string" && kind != "number" {
		return false
	}
	if constant, err := s.evalOn(in.get("JQ"), nil); err == nil && jsonval.Key(constant) == jsonval.Key(value) {
		return false
	}
	return in.has("REGEXP") || idName.MatchString(name) || kind == "string" && slices.Contains(s.scenario.sentIDs, name)
}
