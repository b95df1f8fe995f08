package suite

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/target"
)

// maxOverflows is how many scenarios may run into a limit of a connection before
// the other built-in ones are skipped. The status can no longer be 0 by then.
const maxOverflows = 4

// experience is what a run has learnt of a server's misbehaviour, so that it
// does not pay for the same in every scenario.
type experience struct {
	pace      client.Pace
	habits    target.Habits
	overflows atomic.Int32
	hurried   atomic.Bool                        // some scenario had less than the whole timeout
	unending  map[spec.Revision]map[string]error // why a list has no last page, by method; set before any scenario runs
}

func (e *experience) noteFindings(findings []script.Finding) {
	if slices.ContainsFunc(findings, isLimit) {
		e.overflows.Add(1)
	}
}

func (e *experience) noteUnending(rev spec.Revision, method string, why error) {
	if e.unending == nil {
		e.unending = map[spec.Revision]map[string]error{}
	}
	if e.unending[rev] == nil {
		e.unending[rev] = map[string]error{}
	}
	e.unending[rev][method] = why
}

// hopeless says why built-in scenarios are no longer worth running, or returns "".
func (e *experience) hopeless() string {
	if e.overflows.Load() < maxOverflows {
		return ""
	}
	return fmt.Sprintf("the server went beyond the runner's limits in %d scenarios", maxOverflows)
}

func isLimit(f script.Finding) bool { return f.Rule == spec.RuleTrouble && wire.IsLimit(f.Message) }

// maxKeptFrame is how much of a frame is kept until the report is written.
const maxKeptFrame = 2 * maxShownFrame

// lighten returns findings that no longer keep a connection's frames in memory.
func lighten(findings []script.Finding) (kept []script.Finding) {
	excerpts := map[*wire.Event]*wire.Event{nil: nil}
	excerpt := func(e *wire.Event) *wire.Event {
		if _, done := excerpts[e]; !done {
			excerpts[e] = e.Excerpt(maxKeptFrame)
		}
		return excerpts[e]
	}
	repeats := map[[2]string]int{}
	for _, f := range findings {
		root := [2]string{f.Rule, f.Cause}
		if repeats[root]++; repeats[root] > script.MaxRepeats && !f.Standing {
			continue
		}
		f.Sent, f.Received, f.Source, f.Events = excerpt(f.Sent), excerpt(f.Received), excerpt(f.Source), slices.Clone(f.Events)
		for i, e := range f.Events {
			f.Events[i] = excerpt(e)
		}
		kept = append(kept, f)
	}
	return kept
}
