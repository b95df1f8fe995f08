package script

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func expectCommand() *command {
	return &command{
		name: "expect",
		params: []param{
			arg("JQ", program), oneOf("OP", "==", "!=", "<", "<=", ">", ">=", "~", "!~"), arg("VALUE", loose), optional("-as", plain), optional("-else", plain),
		},
		doc: "Compare the output of JQ with VALUE. OP is `==`, `!=`, `<`, `<=`, `>` or `>=`, or else `~` or `!~` to match a regexp. " +
			"VALUE is jq, but plain text such as `Oslo` or `1.2.3` is a string. Write text with spaces as `'\"two words\"'`. " +
			"JQ must have exactly one output. Null fails unless VALUE is `null`, so a typo cannot pass. " +
			"<br>`-as` names the value in the failure message. " +
			"<br>`-else` is a whole message to fail with. As in a jq string, `\\(JQ)` in it stands for a value.",
		negated: "the comparison must be possible, and false",
		offline: true,
		lint: func(l *linter, in invocation) error {
			if in.has("-else") {
				if err := l.program(word{text: asString(in.get("-else"))}); err != nil {
					return fmt.Errorf(`-else is read as a jq string, in which a quote is written \": %w`, err)
				}
			}
			value := in.word("VALUE")
			if strings.HasSuffix(in.get("OP"), "~") {
				_, err := lintRegexp(value)
				return err
			}
			if isBareString(value.text) {
				return nil
			}
			if err := l.program(value); err != nil {
				return fmt.Errorf(`%w; to compare with this text, write '"%s"'`, err, value.text)
			}
			return nil
		},
		run: (*state).expect,
	}
}

func asString(text string) string { return `"` + text + `"` }

// isBareString reports whether a VALUE is a word that stands for itself.
func isBareString(text string) bool {
	return text == "" || !json.Valid([]byte(text)) && !strings.ContainsAny(text, " \t(|") && !strings.ContainsAny(text[:1], `.$"[{`)
}

func (s *state) expect(in invocation) error {
	src, op, value := in.get("JQ"), in.get("OP"), in.get("VALUE")
	got, err := s.eval(src)
	if err != nil {
		return err
	}
	var want any = value
	if !strings.HasSuffix(op, "~") && !isBareString(value) {
		want, err = s.eval(value)
		if err != nil {
			return err
		}
	}
	wanted := op + " " + jsonval.Show(want)
	if op == "==" {
		wanted = jsonval.Show(want)
	}
	if in.negated {
		wanted = "not " + wanted
	}
	holds, why := compare(got, op, want)
	switch {
	case want == nil && value != "null":
		why = value + " is null; write null if that is meant"
	case got == nil && value != "null":
		why = "null passes only where it is asked for"
	}
	if why == "" && holds != in.negated {
		return nil
	}
	f := failf("%s is %s; want %s", cmp.Or(in.get("-as"), jsonval.Clip(src, 120)), jsonval.Show(got), wanted)
	f.soft = true
	if why != "" && op != "==" || want == nil && value != "null" {
		f.message += " (" + why + ")"
	}
	if s.missing != "" && s.dot == nil && (got == nil || got == false) {
		f.message = s.missing
	}
	if in.has("-else") {
		// If the data is too odd even for the message, the plain comparison is the best there is.
		if message, err := s.eval(asString(in.get("-else"))); err == nil {
			f.message = jsonval.String(message)
			f.reworded = true
		}
	}
	return f
}

// compare applies op, or says why it cannot: jq would order any two values,
// which lets a wrong type pass.
func compare(got any, op string, want any) (holds bool, whyNot string) {
	got, want = jsonval.Canonical(got), jsonval.Canonical(want)
	if strings.HasSuffix(op, "~") {
		text, isString := got.(string)
		re, err := regexp.Compile(jsonval.String(want))
		if !isString || err != nil {
			return false, "only a string can match a regexp"
		}
		return re.MatchString(text) == (op == "~"), ""
	}
	order := gojq.Compare(got, want)
	if op == "==" || op == "!=" {
		return (order == 0) == (op == "=="), ""
	}
	if kind := gojq.TypeOf(got); kind != gojq.TypeOf(want) || kind != "number" && kind != "string" {
		return false, "only two numbers or two strings have an order"
	}
	return order < 0 && op[0] == '<' || order > 0 && op[0] == '>' || order == 0 && len(op) == 2, ""
}

func ruleCommand() *command {
	return &command{
		name: "rule", params: []param{arg("ID", plain)}, offline: true,
		doc: "Report the failures of the following lines as this rule of the catalogue, at its level. " +
			"An `expect` under a rule that only warns does not end the scenario, and one under a rule that the revision lacks is ignored.",
		lint: func(l *linter, in invocation) error { return l.rule(in.get("ID")) },
		run: func(s *state, in invocation) error {
			s.rule = in.get("ID")
			return nil
		},
	}
}

func assumeCommand() *command {
	return &command{
		name: "assume", params: []param{arg("JQ", program), arg("REASON", plain)}, offline: true,
		doc: "Skip the rest, for this reason, unless JQ is true.",
		run: func(s *state, in invocation) error {
			holds, err := s.holds(in.get("JQ"))
			if err == nil && !holds {
				return skip(in.get("REASON"))
			}
			return err
		},
	}
}

// errFinished ends a scenario that has seen enough.
var errFinished = errors.New("finished")

func finishCommand() *command {
	return &command{
		name: "finish", params: []param{arg("JQ", program)},
		doc: "If JQ is true, end the scenario here. It passes, unless something has already failed.",
		run: func(s *state, in invocation) error {
			holds, err := s.holds(in.get("JQ"))
			if holds {
				return errFinished
			}
			return err
		},
	}
}
