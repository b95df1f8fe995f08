package serve

import (
	"container/list"
	"crypto/rand"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// replayLimits bounds what is kept of the streams of all sessions together.
type replayLimits struct {
	events int
	bytes  int
	age    time.Duration
}

// replayBuffer keeps the latest events of the sessions' streams. A stream is
// known for as long as it is in use or has an entry here. Old entries own no
// goroutine: they are dropped when the buffer is next used.
type replayBuffer struct {
	limits  replayLimits
	mu      sync.Mutex
	streams map[string]*resumable
	entries list.List // of replayEntry, oldest first
	bytes   int
}

type replayEntry struct {
	stream *resumable
	number int // within the stream, from 1. Zero marks the moment when a user left the stream
	data   []byte
	added  time.Time
}

func newReplayBuffer(l replayLimits) *replayBuffer {
	return &replayBuffer{limits: l, streams: map[string]*resumable{}}
}

// newStream returns a stream of the session, which the caller must leave.
func (b *replayBuffer) newStream(session string, standing bool) *resumable {
	s := &resumable{buffer: b, id: rand.Text(), session: session, standing: standing, holds: 1}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.streams[s.id] = s
	return s
}

// enter returns the stream of an event id and the event's number. The caller must leave the stream.
func (b *replayBuffer) enter(session, eventID string) (*resumable, int, *rpcError) {
	id, suffix, _ := strings.Cut(eventID, "-")
	number, err := strconv.Atoi(suffix)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.trim()
	s := b.streams[id]
	if s == nil || s.session != session || err != nil || number < 0 {
		return nil, 0, unknownEvent()
	}
	s.holds++
	return s, number, nil
}

func unknownEvent() *rpcError {
	return httpFault(http.StatusBadRequest, "Last-Event-ID names no event of this session, or one whose stream is no longer kept")
}

// leave keeps a stream known for a while if the client may have one of its ids.
func (b *replayBuffer) leave(s *resumable, seen bool) {
	if seen {
		b.add(s, 0, nil)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.release(s)
}

// add passes over an event so large that it would push out most others.
func (b *replayBuffer) add(s *resumable, number int, data []byte) {
	if len(data) > b.limits.bytes/4 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	s.holds++
	b.entries.PushBack(replayEntry{stream: s, number: number, data: data, added: time.Now()})
	b.bytes += len(data)
	b.trim()
}

// after returns what is kept of the stream's events after a number.
func (b *replayBuffer) after(s *resumable, number int) []replayEntry {
	b.mu.Lock()
	defer b.mu.Unlock()
	var found []replayEntry
	for item := b.entries.Front(); item != nil; item = item.Next() {
		e := item.Value.(replayEntry)
		if e.stream == s && e.number > number {
			found = append(found, e)
		}
	}
	return found
}

func (b *replayBuffer) trim() {
	for b.entries.Len() > 0 {
		oldest := b.entries.Front().Value.(replayEntry)
		if b.entries.Len() <= b.limits.events && b.bytes <= b.limits.bytes && time.Since(oldest.added) < b.limits.age {
			return
		}
		b.entries.Remove(b.entries.Front())
		b.bytes -= len(oldest.data)
		b.release(oldest.stream)
	}
}

func (b *replayBuffer) release(s *resumable) {
	s.holds--
	if s.holds == 0 {
		delete(b.streams, s.id)
	}
}
