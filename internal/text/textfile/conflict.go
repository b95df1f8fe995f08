package textfile

import (
	"bytes"
	"errors"
	"regexp"
)

// ErrConflict says that a file still has the marks of a merge.
var ErrConflict = errors.New("a merge conflict is unresolved")

// A line of equals signs is left out: it also underlines a heading.
var conflictMark = regexp.MustCompile(`(?m)^(<{7}|>{7})( |$)`)

// ConflictLine returns the line of the first mark of a merge conflict, or 0.
func ConflictLine(data []byte) int {
	at := conflictMark.FindIndex(data)
	if at == nil {
		return 0
	}
	return 1 + bytes.Count(data[:at[0]], []byte("\n"))
}
