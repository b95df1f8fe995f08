package script

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func expectCommand() *command {
	return &command{
		name: "expect",
		params: []param{
			optional("-unordered", toggle), optional("-within", tolerance),
			arg("JQ", program), oneOf("OP", "==", "!=", "<", "<=", ">", ">=", "~", "!~", "contains"), arg("VALUE", loose), optional("-as", plain), optional("-else", plain),
		},
		doc: "Compare the output of JQ with VALUE. OP is `==`, `!=`, `<`, `<=`, `>` or `>=`; `~` or `!~` to match a regexp; or `contains`, for a part of a string or an item of an array. " +
			"VALUE is jq, but plain text such as `Oslo` or `1.2.3` is a string. Write text with spaces as `'\"two words\"'`. " +
			"JQ must have exactly one output. Null fails unless VALUE is `null`, so a typo cannot pass. " +
			"<br>`-unordered` lets `==` and `!=` ignore the order of arrays, at any depth. " +
			"<br>`-within` lets them take numbers for equal that differ by at most TOLERANCE, such as `0.01` or `5%`. " +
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
			if _, err := in.likeness(); err != nil {
				return err
			}
			op := in.get("OP")
			if in.likenessWords() != "" && op != "==" && op != "!=" {
				return fmt.Errorf("-unordered and -within go with == and !=, not with %s", op)
			}
			if strings.HasSuffix(op, "~") {
				_, err := lintRegexp(in.word("VALUE"))
				return err
			}
			return l.value(in.word("VALUE"))
		},
		run: (*state).expect,
	}
}

func asString(text string) string { return `"` + text + `"` }

// isBareString reports whether a VALUE is a word that stands for itself.
func isBareString(text string) bool {
	return text == "" || !json.Valid([]byte(text)) && !strings.ContainsAny(text, " \t\n(|") && !strings.ContainsAny(text[:1], `.$"[{`)
}

// value lints a VALUE.
func (l *linter) value(w word) error {
	if isBareString(w.text) {
		return nil
	}
	if err := l.program(w); err != nil {
		return fmt.Errorf(`%w; to compare with this text, write '"%s"'`, err, oneLine(w.text))
	}
	return nil
}

// value evaluates a VALUE.
func (s *state) value(text string) (any, error) {
	if isBareString(text) {
		return text, nil
	}
	return s.eval(text)
}

// maxValueInMessage is the size above which a message does not show two values well enough to tell them apart.
const maxValueInMessage = 200

func (s *state) expect(in invocation) error {
	src, op, value := in.get("JQ"), in.get("OP"), in.get("VALUE")
	got, err := s.eval(src)
	if err != nil {
		return err
	}
	var want any = value
	if !strings.HasSuffix(op, "~") {
		want, err = s.value(value)
		if err != nil {
			return err
		}
	}
	if s.table != nil && s.table.nulls[value] && want == nil {
		value = "null" // the case asks for it
	}
	likeness, _ := in.likeness() // checked by the lint
	aligned, err := likeness.Align(want, got)
	if err != nil {
		return err
	}
	holds, why := compare(aligned, op, want)
	switch {
	case want == nil && value != "null":
		why = value + " is null; write null if that is meant"
	case got == nil && value != "null":
		why = "null passes only where it is asked for"
	}
	if why == "" && holds != in.negated {
		return nil
	}
	f := failf("%s is %s; want %s", cmp.Or(in.get("-as"), jsonval.Clip(oneLine(src), 120)), jsonval.Show(got), wanted(in, want))
	f.soft = true
	kind := gojq.TypeOf(want)
	needsDiff := likeness.Unordered || max(len(jsonval.Encode(got)), len(jsonval.Encode(want))) > maxValueInMessage
	if s.env.Own && op == "==" && !holds && needsDiff && (kind == "array" || kind == "object") {
		f.detail = golden.Diff(jsonval.Canonical(want), aligned)
	}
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

// wanted puts what an expect asks for into words.
func wanted(in invocation, want any) string {
	not := ""
	if in.negated {
		not = "not "
	}
	value := jsonval.Show(want) + in.likenessWords()
	switch op := in.get("OP"); op {
	case "==":
		return not + value
	case "contains":
		return "it " + not + "to contain " + value
	default:
		return not + op + " " + value
	}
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
	if op == "contains" {
		return contains(got, want)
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

func contains(whole, part any) (holds bool, whyNot string) {
	if items, isArray := whole.([]any); isArray {
		return slices.ContainsFunc(items, func(item any) bool { return gojq.Compare(item, part) == 0 }), ""
	}
	text, isText := whole.(string)
	piece, _ := part.(string)
	if !isText || piece == "" {
		return false, "only an array contains an item, and only a string a string that is not empty"
	}
	return strings.Contains(text, piece), ""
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
