package websearch

import (
	"context"
	"fmt"
	"time"
)

const maxWaiting = 100

// A queue lends slots in the order they were asked for, as a channel serves its blocked senders.
type queue struct {
	running  chan struct{}
	admitted chan struct{} // those running and those waiting
	timeout  time.Duration
}

func newQueue(slots int, timeout time.Duration) queue {
	return queue{make(chan struct{}, slots), make(chan struct{}, slots+maxWaiting), timeout}
}

// do runs work in a slot. It fails only if work was not run.
func (q queue) do(ctx context.Context, work func()) error {
	select {
	case q.admitted <- struct{}{}:
		defer func() { <-q.admitted }()
	default:
		return fmt.Errorf("the queue is full, with %d searches waiting; try again later", maxWaiting)
	}
	if err := q.take(ctx); err != nil {
		return err
	}
	defer func() { <-q.running }()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	work()
	return nil
}

func (q queue) take(ctx context.Context) error {
	select {
	case q.running <- struct{}{}: // a free slot wins even if there is no timeout
		return nil
	default:
	}
	select {
	case q.running <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(q.timeout):
		return fmt.Errorf("the search waited %v in the queue and no slot came free; try again, or raise CLAUDE_MAX_CONCURRENT from %d", q.timeout, cap(q.running))
	}
}
