package golden

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Near is a result that need not equal its golden, such as a score.
type Near struct {
	Value any
	// Differs says how Value falls short of a golden, or returns "".
	Differs func(golden any) (message, detail string)
}

// checkNear is Check for a Near, given what came of reading the golden.
func (s *Store) checkNear(name, source string, near Near, want any, readErr error) error {
	value := s.redactAll(jsonval.Canonical(near.Value))
	switch {
	case s.update:
		s.mu.Lock()
		defer s.mu.Unlock()
		first := s.proposals[name]
		if first == nil {
			s.proposals[name] = &proposal{content: content{value: value}, source: source}
			return nil
		}
		message, detail := near.Differs(first.value)
		if message == "" {
			return nil
		}
		first.runsDisagree = true
		return &Mismatch{Message: fmt.Sprintf("two runs disagree, so %s was not written: %s", s.show(name), message), Diff: detail}
	case errors.Is(readErr, fs.ErrNotExist):
		return &Mismatch{Message: s.show(name) + " does not exist; --update writes it", Unwritten: true}
	case readErr != nil:
		return readErr
	}
	if message, detail := near.Differs(want); message != "" {
		return &Mismatch{Message: message, Diff: detail}
	}
	return nil
}
