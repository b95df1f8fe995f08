package session

import (
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
)

const (
	// maxRepeats is how often one fault is counted in a scenario. Faulty definitions are all counted.
	maxRepeats = 1000
	// maxKeptFrame is how many bytes of a frame are kept until the report is written:
	// more than a report shows, so that a secret at the cut is still recognised.
	maxKeptFrame = 4000
)

// Finding is a broken rule, with the evidence that a report shows beside it.
type Finding struct {
	judge.Finding
	Line     int    // in the scenario; 0 if there is none
	Detail   string // a diff, or a program's output
	Pictures []Picture
	Stderr   string
	Events   []*wire.Event // those around it
	Source   *wire.Event   // the reply that a golden was compared with

	Reworded  bool // the message is the scenario's own, in place of a comparison
	Unwritten bool // it is that a golden does not exist

	SDK     string // set if it is a default of that library, and not of the server's own code
	Setting string // a sentence on how to change that default, if there is a way
}

// StopsManyClients reports whether it is a fault that clients in general cannot get past.
// An SDK's default is none: it takes an unusual request, or no server on that SDK would have users.
func (f Finding) StopsManyClients() bool {
	return f.SDK == "" && (f.Outage || f.Rule.Harm == spec.Outage)
}

// Harm returns what this instance of its rule costs users.
func (f Finding) Harm() spec.Harm {
	instance := *f.Rule
	instance.Clients = f.Rejections()
	switch {
	case f.StopsManyClients():
		return spec.Outage
	case instance.Harm == spec.Outage:
		return spec.Edge
	}
	return instance.Cost()
}

// Picture is an image that a report shows with a finding.
type Picture struct {
	Label    string
	MimeType string
	Data     []byte
}

// Shown is a value that a scenario printed, or a reply that it got.
type Shown struct {
	Line    int
	IsPrint bool
	Label   string // the command, or the request
	Text    string
}

// Trouble returns the finding for an error that kept the runner from judging.
func Trouble(rules *spec.Catalogue, err error) Finding {
	return Finding{Finding: judge.Finding{Rule: rules.Rule(spec.RuleTrouble), Message: err.Error(), Err: err}}
}

// IsLimit reports whether the finding is that the server went beyond one of the runner's limits.
func (f Finding) IsLimit() bool { return f.Rule.ID == spec.RuleTrouble && wire.IsLimit(f.Err) }

// Trim returns findings whose frames are cut to what a report can show, so that
// they do not keep a whole connection in memory.
func Trim(findings []Finding) (kept []Finding) {
	excerpts := map[*wire.Event]*wire.Event{nil: nil}
	excerpt := func(e *wire.Event) *wire.Event {
		if _, done := excerpts[e]; !done {
			excerpts[e] = e.Excerpt(maxKeptFrame)
		}
		return excerpts[e]
	}
	repeats := repeatCounter{}
	for _, f := range findings {
		if _, keep := repeats.add(f); !keep {
			continue
		}
		f.Sent = excerpt(f.Sent)
		f.Received = excerpt(f.Received)
		f.Source = excerpt(f.Source)
		f.Events = slices.Clone(f.Events)
		for i, e := range f.Events {
			f.Events[i] = excerpt(e)
		}
		kept = append(kept, f)
	}
	return kept
}

// repeatCounter counts findings by their rule and cause.
type repeatCounter map[[2]string]int

// add returns how often the root cause of f has now been seen, and whether f is still worth keeping.
func (c repeatCounter) add(f Finding) (count int, keep bool) {
	root := [2]string{f.Rule.ID, f.Cause}
	c[root]++
	return c[root], c[root] <= maxRepeats || f.Standing
}
