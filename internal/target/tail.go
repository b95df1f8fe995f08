package target

import (
	"io"
	"strings"
	"sync"
	"time"
)

// How much of a log is kept, and shown.
const (
	tailBytes = 8 << 10
	tailLines = 15
)

// tail drains a log, so that its writer never blocks, and keeps the end.
type tail struct {
	source io.ReadCloser
	done   chan struct{}

	mu   sync.Mutex
	data []byte
	cut  bool
	text string // what String gave for data, which many findings may share
}

func newTail(source io.ReadCloser) *tail {
	t := &tail{source: source, done: make(chan struct{})}
	go func() {
		defer close(t.done)
		_, _ = io.Copy(t, source) // any error is the end of the log
	}()
	return t
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data, t.text = append(t.data, p...), ""
	if extra := len(t.data) - tailBytes; extra > 0 {
		t.data, t.cut = t.data[:copy(t.data, t.data[extra:])], true
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.text != "" {
		return t.text
	}
	text := strings.ReplaceAll(string(t.data), "\r\n", "\n")
	// The cut may have halved a secret, which could then not be recognised.
	if i := strings.IndexAny(text, " \n"); t.cut && i >= 0 {
		text = text[i:]
	}
	lines := strings.Split(strings.TrimSpace(text), "\n")
	t.text = strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
	return t.text
}

func (t *tail) wait(d time.Duration) {
	select {
	case <-t.done:
	case <-time.After(d):
	}
}

func (t *tail) close(grace time.Duration) {
	t.wait(grace)
	t.source.Close()
	t.wait(grace)
}
