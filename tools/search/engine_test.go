package search

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpconform/mcpconform/tools/internal/roots"
)

// onFakeClock runs a test in which sleeping takes no time and is exact.
func onFakeClock(t *testing.T, test func(*testing.T, *engine)) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(roots.Set{})
		defer e.close()
		test(t, e)
	})
}

func launch(t *testing.T, e *engine, limit time.Duration, run func(context.Context, findings) error) *session {
	t.Helper()
	s, err := e.launch(query{}, limit, run)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func oneRow(k kind, file, text string) block {
	p := packer{at: place{file: file}}
	p.add(k, 1, []byte(text))
	return p.take()
}

func rowEverySecond(ctx context.Context, out findings) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
		if err := out.add(oneRow(kindFile, "f", "")); err != nil {
			return err
		}
	}
}

func TestRowsAreReadWhileTheSearchRuns(t *testing.T) {
	onFakeClock(t, func(t *testing.T, e *engine) {
		s := launch(t, e, 0, rowEverySecond)
		start := time.Now()
		p := s.read(t.Context(), 1, 2, time.Minute)
		if p.count != 2 || p.State != stateRunning || *p.NextOffset != 3 || time.Since(start) != 3*time.Second {
			t.Errorf("want a full page the moment there is one; got %+v after %v", p, time.Since(start))
		}
		p = s.read(t.Context(), 3, 9, time.Second/2)
		if p.count != 0 || *p.NextOffset != 3 {
			t.Errorf("want an empty page once the wait is over; got %+v", p)
		}
		s.finish(cutShort(reasonStopped))
		time.Sleep(time.Minute)
		p = s.read(t.Context(), 0, 9, time.Minute)
		if p.count != 3 || p.Reason != reasonStopped || p.NextOffset != nil {
			t.Errorf("want the rows from before the stop; got %+v", p)
		}
	})
}

func TestEndings(t *testing.T) {
	flood := func(_ context.Context, out findings) (err error) {
		for text := strings.Repeat("x", 1<<20-100); err == nil; {
			err = out.add(oneRow(kindMatch, "f", text))
		}
		return err
	}
	onFakeClock(t, func(t *testing.T, e *engine) {
		for _, tt := range []struct {
			run    func(context.Context, findings) error
			state  state
			reason reason
			rows   int
		}{
			{rowEverySecond, statePartial, reasonTimeout, 2},
			{func(context.Context, findings) error { return errors.New("disk") }, stateFailed, "", 0},
			// More floods than fit together: older results must give way.
			{flood, statePartial, reasonMemory, 95}, {flood, statePartial, reasonMemory, 95}, {flood, statePartial, reasonMemory, 95},
			{flood, statePartial, reasonMemory, 95}, {flood, statePartial, reasonMemory, 95},
		} {
			p := launch(t, e, 2500*time.Millisecond, tt.run).read(t.Context(), -100, 0, time.Minute)
			if p.State != tt.state || p.Reason != tt.reason || p.TotalRows != tt.rows {
				t.Errorf("got %+v, want %s %s with %d rows", p.status, tt.state, tt.reason, tt.rows)
			}
		}
	})
}

func TestOnlyEndedAndUnreadSearchesExpire(t *testing.T) {
	onFakeClock(t, func(t *testing.T, e *engine) {
		end := func(context.Context, findings) error { return nil }
		unread := launch(t, e, 0, end)
		polled := launch(t, e, 0, end)
		running := launch(t, e, 0, rowEverySecond)
		time.Sleep(keepFor - time.Second)
		polled.read(t.Context(), -1, 1, 0)
		time.Sleep(2 * sweepEvery)
		if e.find(unread.id) != nil || e.find(polled.id) == nil || e.find(running.id) == nil {
			t.Errorf("want just the unread search gone; %d are left", len(e.list()))
		}
	})
}

func TestRunningSearchesAreCapped(t *testing.T) {
	onFakeClock(t, func(t *testing.T, e *engine) {
		var last *session
		for range maxSessions {
			last = launch(t, e, 0, rowEverySecond)
		}
		if _, err := e.launch(query{}, 0, rowEverySecond); err == nil {
			t.Error("one search too many was started")
		}
		last.finish(cutShort(reasonStopped))
		launch(t, e, 0, rowEverySecond)
		if e.find(last.id) != nil {
			t.Error("the ended search did not give way")
		}
	})
}

func TestUnreadResultsOutlastThoseThatWereRead(t *testing.T) {
	e := newEngine(roots.Set{})
	defer e.close()
	ended := func() *session {
		s, err := e.launch(query{}, 0, func(context.Context, findings) error { return nil })
		if err != nil {
			t.Fatal(err)
		}
		s.finish(nil)
		return s
	}
	unread := ended()
	for range maxSessions {
		ended().read(t.Context(), 0, 1, 0)
	}
	if e.find(unread.id) == nil || len(e.list()) != crowded {
		t.Errorf("%d searches are kept; want %d, the unread one among them", len(e.list()), crowded)
	}
}
