package search

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxPageRows     = 10_000
	maxWarnings     = 10
	maxSessionBytes = 64 << 20
	maxEngineBytes  = 256 << 20
	rowOverhead     = 80 // a row's size without its strings
)

type (
	state  string
	reason string // why a result is partial
	kind   string
)

const (
	stateRunning  state = "running"
	stateComplete state = "complete"
	statePartial  state = "partial"
	stateFailed   state = "failed"

	reasonTimeout    reason = "timeout"
	reasonStopped    reason = "stopped"
	reasonMaxResults reason = "maxResults"
	reasonExactMatch reason = "exactMatch"
	reasonMemory     reason = "memory"

	kindFile    kind = "file"
	kindMatch   kind = "match"
	kindContext kind = "context"
)

type row struct {
	File string  `json:"file"`
	Line int     `json:"line,omitempty"`
	Text *string `json:"text,omitempty"` // a blank line has text; a file has none
	Kind kind    `json:"kind"`
}

// status is how far a search has come.
type status struct {
	SessionID    string `json:"sessionId"`
	State        state  `json:"state"`
	Reason       reason `json:"reason,omitempty"`
	TotalMatches int    `json:"totalMatches"`
	TotalRows    int    `json:"totalRows"`
	runtime      time.Duration
}

// page is a run of rows and the status at the moment they were read.
type page struct {
	status
	Rows       []row    `json:"rows"`
	NextOffset *int     `json:"nextOffset,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
	first      int
}

// session holds the rows of one search. Rows are only ever appended, and
// nothing changes once the search has ended.
type session struct {
	id      string
	query   query
	started time.Time
	cancel  context.CancelFunc
	held    *atomic.Int64 // bytes of rows in all sessions

	mu       sync.Mutex
	state    state
	reason   reason
	rows     []row
	bytes    int64
	matches  int
	warnings []string
	skipped  int
	ended    time.Time
	lastUsed time.Time
	changed  chan struct{} // non-nil while someone waits
}

func (s *session) add(rows ...row) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state != stateRunning {
		return cutShort(s.reason)
	}
	last := rows[len(rows)-1]
	isMatch := last.Kind != kindContext
	// Only a match beyond the limit shows that the result is partial.
	if isMatch && s.query.maxResults > 0 && s.matches == s.query.maxResults {
		return cutShort(reasonMaxResults)
	}
	var size int64
	if len(s.rows) == 0 || s.rows[len(s.rows)-1].File != last.File {
		size = int64(len(last.File)) // a file's rows share its name
	}
	for _, r := range rows {
		size += rowOverhead
		if r.Text != nil {
			size += int64(len(*r.Text))
		}
	}
	if s.bytes+size > maxSessionBytes || s.held.Load()+size > maxEngineBytes {
		return cutShort(reasonMemory)
	}
	s.bytes += size
	s.held.Add(size)
	s.rows = append(s.rows, rows...)
	if isMatch {
		s.matches++
	}
	s.wake()
	return nil
}

func (s *session) warn(path string, cause error) {
	if e, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = e.Err // its path is relative, and ours says more
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state != stateRunning {
		return
	}
	if s.skipped++; s.skipped <= maxWarnings {
		s.warnings = append(s.warnings, validText(fmt.Sprintf("%s: %v", path, cause)))
	}
}

// finish ends the search for the first cause given; nil means that it is complete.
func (s *session) finish(cause error) {
	defer s.cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state != stateRunning {
		return
	}
	if s.skipped > maxWarnings {
		s.warnings = append(s.warnings, fmt.Sprintf("and %d more", s.skipped-maxWarnings))
	}
	switch cut, isCut := errors.AsType[cutShort](cause); {
	case cause == nil:
		s.state = stateComplete
	case isCut:
		s.state, s.reason = statePartial, reason(cut)
	default:
		s.state, s.warnings = stateFailed, append(s.warnings, validText(cause.Error()))
	}
	s.ended = time.Now()
	s.lastUsed = s.ended
	s.wake()
}

func (s *session) wake() {
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// read returns length rows from offset, or the last -offset rows. It waits
// until they are all there, the search ends, wait has passed or ctx ends.
func (s *session) read(ctx context.Context, offset, length int, wait time.Duration) page {
	if offset < 0 {
		length = -offset
	}
	length = min(length, maxPageRows)
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()

	s.mu.Lock()
	defer s.mu.Unlock()
	for s.state == stateRunning && len(s.rows)-max(offset, 0) < length && ctx.Err() == nil {
		if s.changed == nil {
			s.changed = make(chan struct{})
		}
		changed := s.changed
		s.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		s.mu.Lock()
	}
	s.lastUsed = time.Now()
	if offset < 0 {
		offset = max(len(s.rows)+offset, 0)
	}
	p := page{status: s.statusLocked(), Rows: []row{}, Warnings: slices.Clone(s.warnings), first: offset}
	if rest := len(s.rows) - offset; rest > 0 {
		p.Rows = s.rows[offset : offset+min(length, rest)]
	}
	if next := offset + len(p.Rows); next < len(s.rows) || s.state == stateRunning {
		p.NextOffset = &next
	}
	return p
}

func (s *session) status() status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.statusLocked()
}

func (s *session) statusLocked() status {
	end := s.ended
	if s.state == stateRunning {
		end = time.Now()
	}
	return status{
		SessionID: s.id, State: s.state, Reason: s.reason,
		TotalMatches: s.matches, TotalRows: len(s.rows), runtime: end.Sub(s.started),
	}
}

// idleSince reports when a search that has ended was last of use to anyone.
func (s *session) idleSince() (since time.Time, ended bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lastUsed, s.state != stateRunning
}
