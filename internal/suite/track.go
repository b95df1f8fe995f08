package suite

import (
	"slices"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

// maxTracks is how many tracks may run side by side.
const maxTracks = 32

// A track is jobs that run one after another, unless --parallel says otherwise.
type track []*job

// sharingOrder puts together the scenarios that can use one server process.
func sharingOrder(s *Scenario) int {
	switch {
	case s.Alone && !s.MayHarm:
		return 4
	case len(s.Features) > 0:
		return 3
	case s.HangsUp:
		return 2
	case s.MayHarm:
		return 1
	}
	return 0
}

// canOverlap reports whether the server is one that is running already, and keeps conversations apart.
func canOverlap(cfg config.Config, facts *session.Facts) bool {
	// A legacy server without sessions cannot tell whose request is cancelled, or whose log level is set.
	keepsApart := facts.Revision.Modern() || facts.Sessions
	return keepsApart && facts.Transport == spec.HTTP && !cfg.Starts() && cfg.Parallel == 0
}

// stages arranges one suite's jobs. Stages follow each other, and the tracks of a stage run side by side.
//
// Jobs overlap only if some scenario says that it may. The built-in ones that do need
// the test_* tools, so a server that was not made to be tested has one conversation at a time.
func stages(todo []*job, overlap bool) [][]track {
	independent := func(j *job) bool { return j.scenario.Exclusive == script.ExclusiveNone }
	if !overlap || !slices.ContainsFunc(todo, independent) {
		return [][]track{{todo}}
	}
	var tracks []track
	var lists, logLevel, rest, last track
	for _, j := range todo {
		switch s := j.scenario; {
		case s.Alone: // it may bring the server down
			last = append(last, j)
		case s.ReadsLists || s.Exclusive == script.ExclusiveLists:
			lists = append(lists, j)
		case s.Exclusive == script.ExclusiveLogLevel:
			logLevel = append(logLevel, j)
		case independent(j):
			tracks = append(tracks, track{j})
		default:
			rest = append(rest, j)
		}
	}
	return [][]track{nonEmpty(append(tracks, lists, logLevel, rest)...), nonEmpty(last)}
}

func nonEmpty(tracks ...track) []track {
	return slices.DeleteFunc(tracks, func(t track) bool { return len(t) == 0 })
}
