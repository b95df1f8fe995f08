package suite

import (
	"slices"
	"sync/atomic"

	"github.com/mcpconform/mcpconform/internal/target/session"
)

// maxOverflows is how many scenarios may run into a limit of a connection before
// the rest of the protocol suite is skipped. The status can no longer be 0 by then.
const maxOverflows = 4

// maxUnopened is how many scenarios in a row may fail to open a conversation before the rest are skipped.
const maxUnopened = 2

// limitsSeen records which of its limits a run has met, so that it does not pay
// for the same misbehaviour in every scenario.
type limitsSeen struct {
	overflows atomic.Int32
	unopened  atomic.Int32 // in a row
	shortened atomic.Bool  // some scenario had less than the whole timeout
}

func (l *limitsSeen) add(findings []session.Finding) {
	if slices.ContainsFunc(findings, session.Finding.IsLimit) {
		l.overflows.Add(1)
	}
}

func (l *limitsSeen) tooMany() bool { return l.overflows.Load() >= maxOverflows }

func (l *limitsSeen) noteOpening(failed bool) {
	if failed {
		l.unopened.Add(1)
	} else if !l.serverGone() {
		l.unopened.Store(0)
	}
}

func (l *limitsSeen) serverGone() bool { return l.unopened.Load() >= maxUnopened }
