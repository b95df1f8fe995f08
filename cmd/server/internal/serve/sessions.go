package serve

import (
	"sync"
	"time"
)

// session is a conn that outlives its HTTP requests.
type session struct {
	*conn
	users    int // requests and streams now open
	lastUsed time.Time
}

// sessions holds the Streamable HTTP sessions. An idle one owns no goroutine,
// so it is enough to notice its expiry when it or its place is wanted.
type sessions struct {
	limits limits
	mu     sync.Mutex
	byID   map[string]*session
}

func newSessions(l limits) *sessions {
	return &sessions{limits: l, byID: map[string]*session{}}
}

// add makes room by ending the session that has been idle longest, since few
// clients say goodbye. It fails only when every session is in use.
func (t *sessions) add(c *conn) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	var oldest *session
	for _, s := range t.byID {
		if t.expired(s) {
			t.remove(s)
		} else if s.users == 0 && (oldest == nil || s.lastUsed.Before(oldest.lastUsed)) {
			oldest = s
		}
	}
	if len(t.byID) >= t.limits.sessions {
		if oldest == nil {
			return false
		}
		t.remove(oldest)
	}
	t.byID[c.id] = &session{conn: c, lastUsed: time.Now()}
	return true
}

// enter returns a live session of the subject and keeps it so until leave, or returns nil.
func (t *sessions) enter(id, subject string) *session {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.byID[id]
	if s == nil || s.subject != subject {
		return nil
	}
	if t.expired(s) {
		t.remove(s)
		return nil
	}
	s.users++
	return s
}

func (t *sessions) leave(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s.users--
	s.lastUsed = time.Now()
}

func (t *sessions) end(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.remove(s)
}

func (t *sessions) endAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.byID {
		t.remove(s)
	}
}

func (t *sessions) expired(s *session) bool {
	return s.users == 0 && time.Since(s.lastUsed) >= t.limits.sessionIdle
}

func (t *sessions) remove(s *session) {
	delete(t.byID, s.id)
	s.close()
}
