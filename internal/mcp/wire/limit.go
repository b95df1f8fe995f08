package wire

import (
	"crypto/sha256"
	"fmt"
	"strings"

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

const limitMark = ", the runner's limit"

// Limit describes going beyond one of the runner's limits.
func Limit(format string, args ...any) string { return fmt.Sprintf(format, args...) + limitMark }

// IsLimit reports whether a message holds what Limit made.
func IsLimit(message string) bool { return strings.Contains(message, limitMark) }

func (t *Transcript) overflow(format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.append(&Event{Kind: Overflow, Note: Limit(format, args...)})
}

func (t *Transcript) frameTooLarge() { t.overflow("a message is larger than %d MiB", maxFrame>>20) }

// reserve counts memory that is about to be used, or gives some back if size is
// negative. It reports whether the connection may go on.
func (t *Transcript) reserve(size int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.memory += size; t.memory > maxMemory {
		t.append(&Event{Kind: Overflow, Note: Limit("the messages of one connection take more than %d MiB of memory", maxMemory>>20)})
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

// Worn reports whether so much of a limit is used that new work should get a new connection.
func (t *Transcript) Worn() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.memory > maxMemory/8 || len(t.events) > maxEvents/8
}

// shareList lets equal pages of a huge list of tools have one value, so that a
// scenario can read the list several times. The frame's value takes size bytes.
func (t *Transcript) shareList(e *Event, size int) {
	if e.Kind != Received || jsonval.Array(e.Value, "result", "tools") == nil || !t.Worn() {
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
