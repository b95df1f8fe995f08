package search

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxWarnings     = 10
	maxSessionBytes = 96 << 20
	maxEngineBytes  = 256 << 20
	blockOverhead   = 128 // a block's share of the index
)

type (
	state  string
	reason string // why a result is partial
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
)

// status is how far a search has come.
type status struct {
	SessionID    string `json:"sessionId"`
	State        state  `json:"state"`
	Reason       reason `json:"reason,omitempty"`
	TotalMatches int    `json:"totalMatches"`
	TotalRows    int    `json:"totalRows"`
	runtime      time.Duration
}

// stored is a block, with the totals of those before it.
type stored struct {
	block
	first, weightBefore int
}

type lastMatch struct {
	file string
	line int
}

// session holds the rows of one search. Rows are only ever appended, and
// nothing changes once the search has ended.
type session struct {
	id      string
	query   query
	started time.Time
	cancel  context.CancelFunc
	held    *atomic.Int64 // bytes of rows in all sessions

	delivered atomic.Bool // the last page has been read, or never will be

	mu           sync.Mutex
	state        state
	reason       reason
	blocks       []stored
	rows, weight int
	last         lastMatch // kept only near maxResults
	bytes        int64
	matches      int
	warnings     []string
	notes        []string
	skipped      int
	ended        time.Time
	lastUsed     time.Time
	changed      chan struct{} // non-nil while someone waits
}

func (s *session) add(b block) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state != stateRunning {
		return cutShort(s.reason)
	}
	size := int64(cap(b.data) + blockOverhead)
	var cut error
	if s.query.maxResults > 0 {
		b, cut = s.limit(b)
	}
	if b.rows == 0 {
		return cut
	}
	if s.bytes+size > maxSessionBytes || s.held.Load()+size > maxEngineBytes {
		return cutShort(reasonMemory)
	}
	s.bytes += size
	s.held.Add(size)
	s.blocks = append(s.blocks, stored{b, s.rows, s.weight})
	s.rows += b.rows
	s.matches += b.matches
	s.weight += b.weight
	s.wake()
	return cut
}

// limit returns the rows of b that maxResults allows: the matches, and the
// context that follows the last. Any other row shows that there is a further
// match, and only that makes the result partial.
func (s *session) limit(b block) (block, error) {
	matches, kept := s.matches, 0
	if matches+b.matches < s.query.maxResults {
		return b, nil
	}
	for r := range b.all() {
		switch {
		case matches < s.query.maxResults:
			if r.kind != kindContext {
				matches++
				s.last = lastMatch{string(r.file), r.line}
			}
		case r.kind != kindContext, r.line > s.last.line+s.query.contextLines, string(r.file) != s.last.file:
			return b.prefix(kept), cutShort(reasonMaxResults)
		}
		kept++
	}
	return b, nil
}

func (s *session) warn(path string, cause error) {
	if e, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = e.Err // the warning names the path already
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state != stateRunning {
		return
	}
	s.skipped++
	if s.skipped <= maxWarnings {
		s.warnings = append(s.warnings, validText(fmt.Sprintf("%s: %v", path, cause)))
	}
}

func (s *session) note(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state == stateRunning {
		s.notes = append(s.notes, text)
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
		s.state = statePartial
		s.reason = reason(cut)
	default:
		s.state = stateFailed
		s.warnings = append(s.warnings, validText(cause.Error()))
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
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()

	s.mu.Lock()
	for s.state == stateRunning && !s.fillsPage(offset, length) && ctx.Err() == nil {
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
		offset = max(s.rows+offset, 0)
	}
	p := page{status: s.statusLocked(), Warnings: slices.Clone(s.warnings), blocks: s.from(offset), first: offset}
	p.Notes = slices.Clone(s.notes)
	p.pattern = s.query.pattern
	p.path = s.query.path
	s.mu.Unlock()

	p.fit(length, maxPageBytes)
	if p.NextOffset == nil {
		s.delivered.Store(true)
	}
	return p
}

// fillsPage reports whether there are rows enough for a page, by count or by weight.
func (s *session) fillsPage(offset, length int) bool {
	if offset < 0 {
		return s.rows >= length
	}
	blocks := s.from(offset)
	return s.rows-offset >= length || (len(blocks) > 1 && s.weight-blocks[1].weightBefore >= maxPageBytes)
}

// from returns the block that holds a row, and those after it.
func (s *session) from(offset int) []stored {
	return s.blocks[sort.Search(len(s.blocks), func(i int) bool { return s.blocks[i].first+s.blocks[i].rows > offset }):]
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
		TotalMatches: s.matches, TotalRows: s.rows, runtime: end.Sub(s.started),
	}
}

// idleSince reports when a search that has ended was last of use to anyone.
func (s *session) idleSince() (since time.Time, ended bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lastUsed, s.state != stateRunning
}
