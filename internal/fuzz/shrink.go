package fuzz

import (
	"context"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/schema/sample"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// The budget for shrinking one finding.
const (
	maxReplays    = 300
	maxShrinkTime = time.Minute
)

// Pauses at the end of a case. A saved one has the long pause or none.
const (
	longPause  = lingerTime * 3 / 2
	shortPause = lingerTime / 3
)

// shrinker holds the simplest case so far that shows a fault.
type shrinker struct {
	campaign *campaign
	best     Case
	fault    Fault
	replays  int
	deadline time.Time
	failed   map[string]bool // the scenarios that did not show it
	err      error
}

// followUp finds the least that brings a fault about. It gives nil if that takes no call at all.
func (c *campaign) followUp(ctx context.Context, f Fault, history []jsonval.Object) (*Finding, error) {
	s := &shrinker{campaign: c, fault: f, failed: map[string]bool{}}
	whole := Case{Tool: c.tool, Calls: history, Pause: longPause}
	if f.Hang {
		// Waiting out the whole timeout at each step would use up the budget at once.
		whole.Timeout = min(c.timeout, max(time.Second, 4*c.slowest).Round(time.Millisecond))
	}
	last, none := whole, whole
	last.Calls = history[len(history)-1:]
	if !f.Late {
		last.Pause = 0
	}
	if !s.shows(ctx, last, Fault.symptom) && !s.shows(ctx, whole, Fault.symptom) {
		whole.Timeout = 0
		if s.err != nil {
			return &Finding{f, whole, Unchecked}, s.err
		}
		return &Finding{f, whole, Unrepeated}, nil
	}
	first := Finding{s.fault, s.best, Reduced}
	first.Case.Timeout = 0
	none.Calls = nil
	none.Pause = s.best.Pause
	if s.shows(ctx, none, Fault.cause) {
		c.note("the server breaks %s without any call; conformance run reports such faults", f.Rule.ID)
		return nil, nil
	}

	s.deadline = time.Now().Add(maxShrinkTime)
	s.shrink(ctx)
	status := Shrunk
	if s.spent() {
		status = Reduced
	}
	final := s.best
	final.Timeout = 0
	if final.Pause > 0 {
		final.Pause = longPause
	}
	switch {
	case s.shows(ctx, final, Fault.cause):
		return &Finding{s.fault, final, status}, nil
	case s.err != nil:
		return &first, s.err
	case s.shows(ctx, first.Case, Fault.cause):
		return &first, nil
	}
	return &Finding{f, first.Case, Unrepeated}, s.err
}

// shows replays a case, which becomes the best one if it has a fault of the same kind.
func (s *shrinker) shows(ctx context.Context, c Case, kind func(Fault) string) bool {
	key := c.Scenario("", false)
	if s.err != nil || s.failed[key] {
		return false
	}
	s.replays++
	var faults []Fault
	faults, s.err = s.campaign.target.replay(ctx, c)
	i := slices.IndexFunc(faults, func(f Fault) bool { return kind(f) == kind(s.fault) })
	s.failed[key] = i < 0
	if i >= 0 {
		s.best, s.fault = c, faults[i]
	}
	return i >= 0
}

func (s *shrinker) spent() bool {
	return s.err != nil || s.replays >= maxReplays || time.Now().After(s.deadline)
}

func (s *shrinker) try(ctx context.Context, calls []jsonval.Object) bool {
	c := s.best
	c.Calls = calls
	return !s.spent() && s.shows(ctx, c, Fault.cause)
}

func (s *shrinker) shrink(ctx context.Context) {
	fewer(s.best.Calls, func(calls []jsonval.Object) bool { return len(calls) > 0 && s.try(ctx, calls) })
	for _, pause := range []time.Duration{0, shortPause} {
		// Without any pause, a death after the reply would race with the end of the scenario.
		if quicker := s.best; pause < quicker.Pause && (pause > 0 || !s.fault.Late) {
			quicker.Pause = pause
			s.shows(ctx, quicker, Fault.cause)
		}
	}
	for i := range s.best.Calls {
		for before := ""; before != jsonval.Key(s.best.Calls[i]) && !s.spent(); {
			before = jsonval.Key(s.best.Calls[i])
			simplify(s.best.Calls[i], func(v any) bool {
				calls := slices.Clone(s.best.Calls)
				calls[i] = jsonval.Map(v)
				// A fault that valid arguments bring about is the more telling, so they stay valid.
				fits := !s.spent() && (s.campaign.series.Valid(calls[i]) || !s.campaign.series.Valid(s.best.Calls[i]))
				return fits && sample.Spares(calls[i]) && s.try(ctx, calls)
			})
		}
	}
}
