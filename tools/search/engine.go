// Package search finds files and lines in the background and hands out the
// results in pages, while the search still runs.
package search

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpconform/mcpconform/tools/internal/roots"
)

const (
	maxSessions = 512
	// crowded is the number from which searches that were read to the end give way.
	crowded    = 128
	keepFor    = 5 * time.Minute // after a search ended or was last read
	sweepEvery = 30 * time.Second
	// collectAbove is how many bytes of rows make the collector's own pace too slow.
	collectAbove = 32 << 20
)

// engine owns the searches and their goroutines.
type engine struct {
	roots   roots.Set
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	held    atomic.Int64
	served  atomic.Int64 // the weight of pages since the last collection

	mu       sync.Mutex
	sessions []*session // oldest first
}

func newEngine(allowed roots.Set) *engine {
	e := &engine{roots: allowed}
	e.ctx, e.cancel = context.WithCancel(context.Background())
	e.running.Go(e.sweep)
	return e
}

// close ends every search and waits for it.
func (e *engine) close() {
	e.mu.Lock()
	e.cancel()
	e.mu.Unlock()
	e.running.Wait()
}

func (e *engine) start(q query) (*session, error) {
	targets, err := e.roots.Resolve(q.path)
	if err != nil {
		return nil, err
	}
	p, err := newPlan(q, targets...)
	if err != nil {
		return nil, err
	}
	return e.launch(q, p.timeLimit(), p.run)
}

func (e *engine) launch(q query, limit time.Duration, run func(context.Context, findings) error) (*session, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ctx.Err() != nil {
		return nil, errors.New("the server is shutting down")
	}
	e.makeRoom()
	if len(e.sessions) >= maxSessions {
		return nil, fmt.Errorf("%d searches are running; stop one first", maxSessions)
	}
	ctx, cancel := context.WithCancel(e.ctx)
	s := &session{id: "search_" + rand.Text(), query: q, started: time.Now(), cancel: cancel, held: &e.held, state: stateRunning}
	e.sessions = append(e.sessions, s)
	e.running.Go(func() {
		if limit > 0 {
			defer time.AfterFunc(limit, func() { s.finish(cutShort(reasonTimeout)) }).Stop()
		}
		s.finish(run(ctx, s))
	})
	return s, nil
}

// makeRoom drops old results, so that a new search can reach its own limit.
// Rows that their client has yet to see go last.
func (e *engine) makeRoom() {
	for {
		full := len(e.sessions) >= maxSessions || e.held.Load() > maxEngineBytes-maxSessionBytes
		if !full && len(e.sessions) < crowded {
			return
		}
		s, _ := longestIdle(slices.DeleteFunc(slices.Clone(e.sessions), func(s *session) bool { return !s.delivered.Load() }))
		if s == nil && full {
			s, _ = longestIdle(e.sessions)
		}
		if s == nil {
			return
		}
		e.drop(s)
	}
}

// collect is called before a page is encoded. Left alone, the runtime lets the
// garbage of replies grow as large as the rows held, doubling their cost. Rows
// hold no pointers, so a collection is brief.
func (e *engine) collect(weight int) {
	if e.held.Load() > collectAbove && e.served.Add(int64(weight)) >= maxPageBytes {
		e.served.Store(0)
		runtime.GC()
	}
}

// find returns nil for an unknown id.
func (e *engine) find(id string) *session {
	e.mu.Lock()
	defer e.mu.Unlock()
	if i := slices.IndexFunc(e.sessions, func(s *session) bool { return s.id == id }); i >= 0 {
		return e.sessions[i]
	}
	return nil
}

func (e *engine) list() []*session {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.sessions)
}

func (e *engine) sweep() {
	tick := time.NewTicker(sweepEvery)
	defer tick.Stop()
	for {
		select {
		case <-e.ctx.Done():
			return
		case <-tick.C:
		}
		e.mu.Lock()
		for s, since := longestIdle(e.sessions); s != nil && time.Since(since) >= keepFor; s, since = longestIdle(e.sessions) {
			e.drop(s)
		}
		e.mu.Unlock()
	}
}

// longestIdle returns the ended search that has gone unread longest, if any.
func longestIdle(sessions []*session) (found *session, since time.Time) {
	for _, s := range sessions {
		if t, ended := s.idleSince(); ended && (found == nil || t.Before(since)) {
			found = s
			since = t
		}
	}
	return found, since
}

func (e *engine) drop(ended *session) {
	e.sessions = slices.DeleteFunc(e.sessions, func(s *session) bool { return s == ended })
	e.held.Add(-ended.bytes)
}
