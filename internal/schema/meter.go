package schema

import (
	"fmt"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A meter bounds one validation. Compile cannot do it alone: the cost of a
// recursive schema depends on the value.
type meter struct {
	steps, limit int
	deadline     time.Time
	exceeded     *Error

	guess   bool // The answer for patterns that cannot be run here.
	guessed bool // Whether such a pattern was asked.
}

func (m *meter) start(values int) {
	*m = meter{limit: baseSteps + stepsPerValue*values, deadline: time.Now().Add(maxDuration), guess: true}
}

// attach makes the meter count each time that n is applied. The format check is the library's
// one hook that runs before a schema's subschemas and can cut them off. Taking
// it over also keeps the older drafts from asserting formats.
func (m *meter) attach(n *node) {
	s := n.schema
	cost := 1 + len(n.inPlace) + len(s.Required)
	if s.Enum != nil {
		// The library searches an enum before it calls the hook, so move it behind.
		cost += len(s.Enum.Values) / enumValuesPerStep
		s.AllOf = append(s.AllOf, &jsonschema.Schema{Enum: s.Enum, DraftVersion: s.DraftVersion, Location: s.Location})
		s.Enum = nil
	}
	s.Format = &jsonschema.Format{Name: "meter", Validate: func(v any) error {
		m.steps += cost
		switch v := v.(type) {
		case []any:
			m.steps += len(v)
		case map[string]any:
			m.steps += len(v)
		}
		if m.spent() {
			return m.exceeded
		}
		return nil
	}}
}

// spent reports whether the validation has reached a limit.
func (m *meter) spent() bool {
	switch {
	case m.exceeded != nil:
	case m.steps > m.limit:
		m.stop(fmt.Sprintf("checking the value takes more than %d steps", m.limit))
	case time.Until(m.deadline) < 0:
		m.stop(fmt.Sprintf("checking the value takes more than %v", maxDuration))
	}
	return m.exceeded != nil
}

func (m *meter) stop(reason string) { m.exceeded = &Error{TooComplex, reason} }
