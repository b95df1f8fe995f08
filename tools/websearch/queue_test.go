package websearch

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// Whole seconds on a fake clock make releases, cancellations and expiries coincide.
func TestNoPathLeaksASlot(t *testing.T) {
	// Go 1.26 gives all timers of a bubble one context in the race detector,
	// which crashes when two threads fire timers of no length together.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for seed := range uint64(200) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			seconds := func() time.Duration { return time.Duration(random.IntN(4)) * time.Second }
			slots := 1 + random.IntN(3)
			q := newQueue(slots, seconds())
			var calls sync.WaitGroup
			var active atomic.Int32
			for range random.IntN(400) {
				arrival := seconds()
				timeout := seconds()
				work := seconds()
				panics := random.IntN(5) == 0
				calls.Go(func() {
					defer func() { _ = recover() }()
					time.Sleep(arrival)
					ctx, cancel := context.WithTimeout(t.Context(), timeout)
					defer cancel()
					_ = q.do(ctx, func() {
						defer active.Add(-1)
						if int(active.Add(1)) > slots {
							t.Errorf("seed %d: over %d at once", seed, slots)
						}
						time.Sleep(work)
						if panics {
							panic("in the slot")
						}
					})
				})
			}
			calls.Wait()
			if len(q.running)+len(q.admitted) > 0 {
				t.Errorf("seed %d: %d slots and %d places leaked", seed, len(q.running), len(q.admitted))
			}
		})
	}
}

func TestTheQueueIsOrderedAndBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(1, time.Hour)
		var calls sync.WaitGroup
		var order []int
		for i := range 1 + maxWaiting {
			calls.Go(func() { _ = q.do(t.Context(), func() { time.Sleep(time.Second); order = append(order, i) }) })
			synctest.Wait()
		}
		if err := q.do(t.Context(), func() {}); err == nil || !strings.Contains(err.Error(), "full") {
			t.Errorf("got %v", err)
		}
		calls.Wait()
		if len(order) != 1+maxWaiting || !slices.IsSorted(order) {
			t.Errorf("ran %v", order)
		}
	})
}
