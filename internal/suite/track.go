package suite

import (
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/script"
)

// A track is attempts that run one after another, unless --parallel says otherwise.
type track []*attempt

// stages arranges one suite's attempts. Stages follow each other, and the tracks of a stage run side by side.
//
// The test_* tools pause on purpose, which would be most of the protocol suite's time. A server
// that has them was made to be tested, so over HTTP their scenarios need not wait for the others.
// Any other server has one conversation at a time.
func (l *lane) stages(todo []*attempt) [][]track {
	// A legacy server without sessions cannot tell whose request is cancelled, or whose log level is set.
	apart := l.facts.Revision.Modern() || l.facts.Sessions
	overlap := apart && l.facts.Transport == spec.HTTP && len(l.target.Command) == 0 && l.cfg.Parallel == 0
	if !overlap || !slices.ContainsFunc(todo, func(a *attempt) bool { return a.scenario.needsTestTool("test_") }) {
		return [][]track{{todo}}
	}
	var tracks []track
	var lists, logging, rest, last track
	for _, a := range todo {
		switch s := a.scenario; {
		case s.Alone: // it may bring the server down
			last = append(last, a)
		case s.ReadsLists || s.needsTestTool("test_trigger_"): // a change shows in every conversation
			lists = append(lists, a)
		case !a.revision.Modern() && strings.HasPrefix(s.Name, "protocol/logging/"): // so may a level
			logging = append(logging, a)
		case s.needsTestTool("test_"):
			tracks = append(tracks, track{a})
		default:
			rest = append(rest, a)
		}
	}
	return [][]track{append(tracks, lists, logging, rest), {last}}
}

// needsTestTool reports whether s is a protocol scenario that needs a tool whose name starts with prefix.
func (s *Scenario) needsTestTool(prefix string) bool {
	return s.isProtocol() && slices.ContainsFunc(s.Needs, func(n script.Need) bool {
		return n.Kind == "tool" && strings.HasPrefix(n.Values[0], prefix)
	})
}
