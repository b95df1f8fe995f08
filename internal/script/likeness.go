package script

import (
	"fmt"

	"github.com/mcpconform/mcpconform/internal/golden"
)

// likeness reads the flags that expect and golden share.
func (in invocation) likeness() (l golden.Likeness, err error) {
	l.Unordered = in.has("-unordered")
	if !in.has("-within") {
		return l, nil
	}
	l.Within, err = golden.ParseTolerance(in.get("-within"))
	if err != nil {
		return l, fmt.Errorf("-within %w", err)
	}
	return l, nil
}

// likenessWords says the same for a message. It returns "" if there are no such flags.
func (in invocation) likenessWords() (words string) {
	if in.has("-unordered") {
		words = " in any order"
	}
	if in.has("-within") {
		words += " within " + in.get("-within")
	}
	return words
}
