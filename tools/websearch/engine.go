// Package websearch answers questions from the web by running the Claude Code CLI.
package websearch

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"
)

var errStopping = errors.New("the server is stopping")

type engine struct {
	settings
	unusable error // what is wrong with the settings; it fails searches, not the server's other tools
	queue    queue
	sessions sessions

	life  context.Context
	end   context.CancelFunc
	calls sync.RWMutex // each search holds it for reading, so that close can wait for all
}

func newEngine(data string) *engine {
	e := &engine{sessions: sessions{data}}
	e.settings, e.unusable = readSettings()
	e.queue = newQueue(e.concurrent, e.queueWait)
	e.life, e.end = context.WithCancel(context.Background())
	return e
}

// close ends every search, and returns when their processes are gone.
func (e *engine) close() {
	e.end()
	e.calls.Lock()
	defer e.calls.Unlock()
}

// search returns what is known of the run even with an error.
func (e *engine) search(ctx context.Context, r request) (answer, error) {
	e.calls.RLock()
	defer e.calls.RUnlock()
	if e.life.Err() != nil {
		return answer{}, errStopping
	}
	if e.unusable != nil {
		return answer{}, e.unusable
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(e.life, func() { cancel(errStopping) })()

	r.model = cmp.Or(r.model, e.model)
	r.effort = cmp.Or(r.effort, e.effort)
	r.budget = cmp.Or(r.budget, e.budget)
	cmd, err := e.command(r)
	if err != nil {
		return answer{}, err
	}
	var child *run
	if err := e.queue.do(ctx, func() { child, err = e.execute(ctx, cmd, r.prompt(), r.timeout) }); err != nil {
		return answer{}, err
	}
	if err != nil {
		return answer{}, err
	}
	a, err := child.toAnswer(r, e.secrets)
	var cost float64
	if a.cost != nil {
		cost = ownCost(*a.cost, e.sessions.costOf(r.sessionID, time.Now()), child.stdout.version)
		a.cost = &cost
	}
	id := cmp.Or(a.sessionID, r.sessionID)
	if err != nil {
		a.unrecorded = e.sessions.charge(id, cost, time.Now())
		return a, cmp.Or(context.Cause(ctx), err)
	}
	a.unrecorded = e.sessions.record(id, r.model, cost, time.Now())
	return a, nil
}
