package script

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

var goldenName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*$`)

func goldenCommand() *command {
	return &command{
		name: "golden", offline: true,
		params: []param{
			optional("-varying", toggle), optional("-mask", loose), optional("-unordered", toggle), optional("-within", tolerance),
			arg("NAME", plain), optional("JQ", program),
		},
		doc: "Compare `.`, or the output of JQ, with the [golden](#goldens) `NAME.json`. " +
			"<br>`-mask` hides a value that varies. Give a jq path such as `.rows[].time`, or the name of a member at any depth. It can be repeated. " +
			"<br>`-varying` also [hides](record.md#what-is-masked) the server's folders, times, durations, random ids and secrets. " +
			"<br>`-unordered` and `-within` are as for `expect`. A percentage is also the share of an [image's](#images) pixels that may differ.",
		lint: func(l *linter, in invocation) error {
			if err := l.golden(in.get("NAME")); err != nil {
				return err
			}
			if _, err := in.likeness(); err != nil {
				return err
			}
			for _, field := range in.values["-mask"] {
				if err := l.program(word{text: maskProgram(field.text)}); err != nil {
					return err
				}
			}
			return nil
		},
		run: (*state).golden,
	}
}

// golden notes that the scenario uses a golden.
func (l *linter) golden(name string) error {
	if !goldenName.MatchString(name) || strings.HasSuffix(name, ".json") {
		return fmt.Errorf("%q cannot name a golden; use letters, digits, - and _, without .json", name)
	}
	rows := []*row{nil}
	if l.table != nil {
		rows = l.table.rows
	}
	for _, r := range rows {
		if !slices.Contains(l.scenario.Goldens, r.golden(name)) {
			l.scenario.Goldens = append(l.scenario.Goldens, r.golden(name))
		}
	}
	return nil
}

// maskProgram returns jq that hides a field where it is present, and never adds it.
func maskProgram(field string) string {
	if !strings.HasPrefix(field, ".") {
		field = ".. | objects | .[" + strconv.Quote(field) + "]"
	}
	return `reduce path((` + field + `)? | values) as $p (.; try setpath($p; "$MASKED") // .)`
}

func (s *state) golden(in invocation) (err error) {
	value := s.bare
	if in.has("JQ") {
		value, err = s.evalOn(in.get("JQ"), value)
		if err != nil {
			return err
		}
	}
	if value == nil {
		return failf("the value for the golden %s is null, which is more likely a typo than a result", in.get("NAME"))
	}
	for _, field := range in.values["-mask"] {
		value, err = s.evalOn(maskProgram(field.text), value)
		if err != nil {
			return err
		}
	}
	masks := append(slices.Clone(s.masks), golden.Mask{Name: "$WORK", Value: s.work}, golden.Mask{Name: "$DATA", Value: session.DataDir(s.work)})
	if in.has("-varying") {
		value, masks = golden.Varying{Value: value}, append(masks, s.folders()...)
	}
	likeness, err := in.likeness()
	if err != nil {
		return err
	}
	return s.checkGolden(in.get("NAME"), golden.Loose{Value: value, Likeness: likeness}, masks)
}

func (s *state) checkGolden(name string, value any, masks []golden.Mask) error {
	err := s.env.Golden(s.step.row.golden(name), value, masks)
	if m, ok := errors.AsType[*golden.Mismatch](err); ok {
		// A diff says all, but for which request a case made.
		f := &failure{rule: spec.RuleGolden, message: m.Message, detail: m.Diff, unwritten: m.Unwritten, unrelated: s.step.row == nil}
		for _, picture := range m.Pictures {
			f.pictures = append(f.pictures, session.Picture(picture))
		}
		return f
	}
	return err
}

func (s *state) folders() []golden.Mask {
	if s.session == nil {
		return golden.Folders(nil)
	}
	return golden.Folders(s.session.Server.Command())
}
