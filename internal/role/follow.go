package role

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on following a search or a command.
const (
	maxReads  = 2000
	readPause = 50 * time.Millisecond
	// settleTime is how long nothing new may come before work is taken to have ended, where the server does not say.
	settleTime = 500 * time.Millisecond
	// doubtTime is how long missing results are waited for after a reply that seems to say that the work has ended.
	doubtTime = 3 * time.Second
)

// Caller calls an operation, and waits for its reply.
type Caller func(op *Operation, vars jq.Vars) (*reply.Reply, error)

// Goal says how long to follow.
type Goal struct {
	Want    int                  // how many results are expected; fewer are waited for, unless the server says that it has ended
	Until   func() (bool, error) // ends it at once; may be nil
	Timeout time.Duration        // for the next result
}

// follower reads the pages of one search, or the output of one command.
type follower struct {
	observation *Observation
	op          *Operation
	vars        jq.Vars
	paged       map[string]bool // the results on its pages so far
	isNewPlace  bool            // the server has named the place in vars, and it has not been read
	dryPlace    any             // of the last read that had no new result, once there were results
}

// Follow reads on from the first reply, if the role has an operation for that.
func (o *Observation) Follow(ctx context.Context, call Caller, goal Goal) error {
	f, err := o.newFollower(ctx, goal)
	if f == nil {
		return err
	}
	lastNews := time.Now()
	for reads := range maxReads {
		if reached, err := goal.reached(); reached || err != nil {
			return err
		}
		known := len(o.found)
		r, err := call(f.op, f.vars)
		if err != nil {
			return err
		}
		if err := f.take(ctx, r); err != nil || r.Failed {
			return err
		}
		if len(o.found) > known {
			lastNews = time.Now()
		}
		if f.pagesByItself() && !f.hasNextPage(len(o.found) > known) {
			return nil
		}
		if len(o.found) == known && o.isOver(goal, time.Since(lastNews)) {
			return nil
		}
		if len(o.found) == known && reads > 0 {
			if err := pause(ctx); err != nil {
				return err
			}
		}
	}
	return &Unfit{fmt.Sprintf("%s had not given everything after %d reads, so the runner gave up", f.op.Tool, maxReads)}
}

// pagesByItself reports whether each read is a search of its own, for another page.
func (f *follower) pagesByItself() bool { return f.op.Role() == Search && !f.op.Takes("handle") }

// hasNextPage is for a search that pages by itself. Offsets can be counted, so with them only a page without news is the last.
func (f *follower) hasNextPage(hadNews bool) bool {
	return f.isNewPlace || hadNews && f.op.Takes("offset")
}

// isMissing reports whether the first reply leaves something to wait for.
func (o *Observation) isMissing(goal Goal) (bool, error) {
	if o.running != nil && !*o.running {
		return false, nil
	}
	if goal.Until == nil {
		return len(o.found) < goal.Want, nil
	}
	reached, err := goal.Until()
	return !reached, err
}

func (g Goal) reached() (bool, error) {
	if g.Until == nil {
		return false, nil
	}
	return g.Until()
}

func pause(ctx context.Context) error {
	select {
	case <-time.After(readPause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// isOver decides whether to stop after a read that brought nothing new. What a reply says of
// its state is only a guess, so missing results are waited for a while in any case.
func (o *Observation) isOver(goal Goal, quiet time.Duration) bool {
	enough := len(o.found) >= goal.Want && goal.Until == nil
	switch {
	case o.running == nil:
		return enough && quiet > settleTime || quiet > goal.Timeout
	case *o.running:
		return enough && goal.Want > 0 && quiet > 4*settleTime || quiet > goal.Timeout
	}
	return enough || quiet > min(doubtTime, goal.Timeout)
}

// newFollower returns nil if there is nothing to follow.
func (o *Observation) newFollower(ctx context.Context, goal Goal) (*follower, error) {
	op := o.op.Sibling(o.op.kind.follower)
	first := o.replies[0]
	if first.Failed || op == nil && o.op.kind.follower != "read" {
		return nil, nil
	}
	if op == nil || op.Takes("handle") && o.handle == nil {
		return nil, o.cannotFollow(goal, op)
	}
	f := &follower{observation: o, op: op, vars: maps.Clone(o.vars), paged: map[string]bool{}}
	f.vars["handle"] = o.handle
	delete(f.vars, "limit") // there it would be the size of a page
	delete(f.vars, "seconds")
	if op.Role() == Process {
		o.isPaged = op.Takes("offset") || op.Takes("cursor")
		o.isStuck = o.isPaged
		if !o.isPaged { // there it would be only the size of a page
			o.limits = append(o.limits, op.limits(ctx, f.vars)...)
		}
	}
	if err := f.advance(ctx, o.op, first); err != nil {
		return nil, err
	}
	// The limit of a search that pages by itself is that of one page.
	if f.pagesByItself() && (o.vars["limit"] != nil || !f.hasNextPage(len(o.found) > 0)) {
		return nil, nil
	}
	if f.isNewPlace || f.pagesByItself() {
		f.notePage(o.found)
	}
	return f, nil
}

// cannotFollow says what the profile lacks, unless the first reply was enough. op would read on, and may be nil.
func (o *Observation) cannotFollow(goal Goal, op *Operation) error {
	missing, err := o.isMissing(goal)
	switch {
	case err != nil || !missing:
		return err
	case op == nil:
		return &Unfit{"no profile binds process.read, and more output may have been on its way"}
	}
	return fmt.Errorf("no id was found in the reply %s; give roles.%s a handle", jsonval.Show(o.replies[0].Text), o.op.Name())
}

func (f *follower) take(ctx context.Context, r *reply.Reply) error {
	o := f.observation
	earlier := len(o.found)
	names, err := o.add(ctx, f.op, r, time.Since(o.began))
	if err != nil {
		return err
	}
	f.noteWork(earlier)
	// A page that is read a second time repeats itself, which is no fault.
	if f.isNewPlace {
		o.noteRepeats(names, f.paged)
	}
	if err := f.advance(ctx, f.op, r); err != nil {
		return err
	}
	f.notePage(names)
	return nil
}

// noteWork sees that a server was still working after its first results, even one that tells of no state: a read
// that had nothing new has more when it is repeated. More at another place shows only that there are pages.
func (f *follower) noteWork(earlier int) {
	o := f.observation
	place := []any{f.vars["cursor"], f.vars["offset"]}
	switch {
	case len(o.found) > earlier:
		o.resultsWhileRunning = o.resultsWhileRunning || jsonval.Equal(place, f.dryPlace)
	case earlier > 0:
		f.dryPlace = place
	}
}

// notePage remembers the results of a page, and counts on from them if its reply named no offset.
func (f *follower) notePage(names []string) {
	for _, name := range names {
		f.paged[name] = true
	}
	if !f.isNewPlace && f.op.Role() == Search && f.op.Takes("offset") {
		// Each file that a scenario pages through has one line, and so one row.
		offset, _ := reply.Int(f.vars["offset"])
		f.vars["offset"] = max(offset, len(f.paged))
	}
}

// advance moves to the place that a reply of op names for the next read, if it names one.
func (f *follower) advance(ctx context.Context, op *Operation, r *reply.Reply) (err error) {
	variable := "cursor"
	if f.op.Takes("offset") {
		variable = "offset"
	}
	var next any
	switch argument := f.op.Carrier(ctx, variable).Name(); {
	case !f.op.Takes(variable):
	case op.Reads("next"):
		next, err = op.Read(ctx, "next", r, f.vars)
	case variable == "cursor":
		var hasCursor bool
		next, hasCursor = r.Cursor(argument, f.vars["cursor"])
		// An empty cursor is how a search that tells of no state says that it has ended.
		if hasCursor && next == nil && op.Role() == Search && f.observation.running == nil {
			f.observation.running = new(bool)
		}
	default:
		sent, _ := reply.Int(f.vars["offset"])
		if offset, found := r.Offset(argument, sent); found {
			next = offset
		}
	}
	f.isNewPlace = next != nil && !jsonval.Equal(next, f.vars[variable])
	if f.isNewPlace {
		f.vars[variable] = next
		f.observation.isStuck = false
	}
	return err
}
