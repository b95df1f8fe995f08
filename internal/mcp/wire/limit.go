package wire

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on one connection. Reaching one is the runner's trouble, since the
// specification sets none.
const (
	maxFrame  = 32 << 20
	maxHeader = 1 << 20
	maxMemory = 256 << 20 // for its frames, both as bytes and as values
	maxEvents = 200_000
)

// maxDepth is how deeply encoding/json lets arrays and objects nest.
const maxDepth = 10_000

// LimitError says that a server went beyond one of the runner's limits.
type LimitError struct{ what string }

func (e *LimitError) Error() string { return e.what + ", the runner's limit" }

// Limit returns a LimitError that says what the server did.
func Limit(format string, args ...any) error { return &LimitError{fmt.Sprintf(format, args...)} }

// IsLimit reports whether err is, or wraps, a LimitError.
func IsLimit(err error) bool {
	_, ok := errors.AsType[*LimitError](err)
	return ok
}

func overflowEvent(format string, args ...any) *Event {
	err := Limit(format, args...)
	return &Event{Kind: Overflow, Note: err.Error(), Err: err}
}

func (t *Transcript) overflow(format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.append(overflowEvent(format, args...))
}

// tooDeep reports whether decoding data failed where its nesting passed maxDepth.
func tooDeep(data []byte, decodeErr error) bool {
	syntax, ok := errors.AsType[*json.SyntaxError](decodeErr)
	if !ok || syntax.Offset <= maxDepth {
		return false
	}
	depth := 0
	inString := false
	read := data[:min(int(syntax.Offset), len(data))]
	for i := 0; i < len(read); i++ {
		switch c := read[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > maxDepth
}

func (t *Transcript) frameTooLarge() { t.overflow("a message is larger than %d MiB", maxFrame>>20) }

// reserve counts memory that is about to be used, or gives some back if size is
// negative. It reports whether the connection may go on.
func (t *Transcript) reserve(size int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.memory += size
	if t.memory > maxMemory {
		t.append(overflowEvent("the messages of one connection take more than %d MiB of memory", maxMemory>>20))
	}
	return !t.overflowed()
}

// overflowed needs the lock held.
func (t *Transcript) overflowed() bool { return t.last != nil && t.last.Kind == Overflow }

// Overflowed reports whether a limit was reached, so that nothing more is recorded.
func (t *Transcript) Overflowed() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.overflowed()
}

// NearLimit reports whether so much of a limit is used that new work should get a new connection.
func (t *Transcript) NearLimit() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.memory > maxMemory/8 || len(t.events) > maxEvents/8
}

// shareList lets equal pages of a huge list of tools have one value, so that a
// scenario can read the list several times. The frame's value takes size bytes.
func (t *Transcript) shareList(e *Event, size int) {
	if e.Kind != Received || jsonval.Array(e.Value, "result", "tools") == nil || !t.NearLimit() {
		return
	}
	message := jsonval.Map(e.Value)
	text := jsonval.Encode(message["result"])
	if earlier, seen := t.lists.LoadOrStore(sha256.Sum256(text), message["result"]); seen {
		message["result"] = earlier
		t.reserve(-min(size, jsonval.DecodedSize(text)))
	}
}

// size estimates the memory that the event holds, apart from its value.
func (e *Event) size() int {
	const perEvent, perHeader = 256, 64
	size := perEvent + cap(e.Data)
	for name, values := range e.Header {
		for _, value := range values {
			size += perHeader + len(name) + len(value)
		}
	}
	if e.SSE != nil {
		size += len(e.SSE.Name) + len(e.SSE.ID)
	}
	return size
}
