package fuzz

import (
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/schema/sample"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on the work for one tool.
const (
	maxHistory = 500 // calls in one conversation
	maxHangs   = 3
	maxCrashes = 25
	maxShrinks = 8
)

// lingerTime is how long a server is watched after its last reply.
const lingerTime = 500 * time.Millisecond

// reaction is what came of a call.
type reaction struct {
	Faults   []Fault
	Took     time.Duration
	Silent   bool // a reply did not come, so the conversation is over
	TimedOut bool // the call itself outlasted the timeout
	Full     bool // the conversation should be renewed
}

// Finding is a fault and the calls that bring it about.
type Finding struct {
	Fault
	Case   Case
	Status Status
}

// Status says how far a finding could be followed up.
type Status int

// The statuses.
const (
	Shrunk     Status = iota // nothing simpler shows it
	Reduced                  // the budget for shrinking ran out
	Unrepeated               // a fresh server did not show it
	Unchecked                // no fresh server could be had
)

// campaign is the fuzzing of one tool.
type campaign struct {
	tool    string
	series  *sample.Series
	target  *fuzzTarget
	timeout time.Duration
	note    func(format string, args ...any)

	findings []Finding
	history  []jsonval.Object // the calls of this conversation
	seen     map[string]bool  // causes, and shrunk cases
	slowest  time.Duration    // of the calls that were answered
	tooLong  float64          // the least wait that has outlasted the timeout

	hangs, crashes, shrinks int
}

// randomFor returns a tool's source of choices, on which no other tool has a bearing.
func randomFor(seed uint64, tool string) *rand.Rand {
	h := fnv.New64a()
	h.Write([]byte(tool))
	return rand.New(rand.NewPCG(seed, h.Sum64()))
}

// run makes count calls. With an error it returns what was found until then.
func (c *campaign) run(ctx context.Context, count int) ([]Finding, error) {
	c.seen, c.tooLong = map[string]bool{}, math.Inf(1)
	defer c.target.end(ctx, false)
	for made := range count {
		if c.hangs >= maxHangs || c.crashes >= maxCrashes {
			c.note("%s was given up after %d calls, of which %d got no reply", jsonval.Show(c.tool), made, c.hangs+c.crashes)
			break
		}
		args, _ := c.series.Hurry(c.series.Next(), c.tooLong)
		if err := c.step(ctx, args); err != nil {
			return c.findings, err
		}
	}
	err := c.conclude(ctx, nil, true)
	return c.findings, err
}

func (c *campaign) step(ctx context.Context, args jsonval.Object) error {
	r, err := c.call(ctx, args)
	// The unit of a wait is unknown, so it may be seconds.
	if hurried, wait := c.series.Hurry(args, c.timeout.Seconds()/2); err == nil && r.TimedOut && wait > 0 {
		c.target.end(ctx, false)
		c.history = nil
		r, err = c.call(ctx, hurried)
		if err == nil && !r.TimedOut {
			c.tooLong = min(c.tooLong, wait)
			c.note("%s outlasted the timeout when it was asked for a long wait, which is no fault", jsonval.Show(c.tool))
		}
	}
	if err != nil {
		return err
	}
	switch {
	case slices.ContainsFunc(r.Faults, func(f Fault) bool { return f.Hang }):
		c.hangs++
	case r.Silent:
		c.crashes++
	default:
		c.slowest = max(c.slowest, r.Took)
	}
	news := slices.ContainsFunc(r.Faults, func(f Fault) bool { return !c.seen[f.cause()] })
	if news || r.Silent || r.Full || len(c.history) >= maxHistory {
		return c.conclude(ctx, r.Faults, !r.Silent && !news)
	}
	return nil
}

func (c *campaign) call(ctx context.Context, args jsonval.Object) (reaction, error) {
	c.history = append(c.history, args)
	return c.target.call(ctx, args)
}

// conclude ends the conversation, and follows up the faults in it that are new.
func (c *campaign) conclude(ctx context.Context, faults []Fault, linger bool) error {
	history := c.history
	c.history = nil
	for _, f := range append(faults, c.target.end(ctx, linger)...) {
		if c.seen[f.cause()] || len(history) == 0 {
			continue
		}
		c.shrinks++
		if c.shrinks > maxShrinks {
			c.note("%s has more faults than the %d that were followed up", jsonval.Show(c.tool), maxShrinks)
			break
		}
		found, err := c.followUp(ctx, f, history)
		if ctx.Err() != nil {
			found = &Finding{f, Case{Tool: c.tool, Calls: history, Pause: longPause}, Unchecked}
		}
		if found != nil {
			c.keep(*found)
		}
		c.seen[f.cause()] = true
		if err != nil {
			return fmt.Errorf("fuzzing cannot go on: %w", err)
		}
	}
	return ctx.Err()
}

// keep adds a finding unless shrinking has shown it to be an earlier one.
func (c *campaign) keep(f Finding) {
	cause, calls := f.cause(), f.symptom()+fmt.Sprint(f.Case.Calls)
	if !c.seen[cause] && !c.seen[calls] {
		f.Cause = cause
		c.findings = append(c.findings, f)
	}
	c.seen[cause], c.seen[calls] = true, true
}
