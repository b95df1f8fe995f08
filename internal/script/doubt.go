package script

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/suggest"
)

// The rules about lines that may pass without checking anything.
const (
	ruleUnlistedTool = "scenario.unlisted-tool"
	ruleUnusedAnswer = "scenario.unused-answer"
)

// isRecording reports whether conformance record wrote the scenario, which then holds whatever a client did.
func (sc *Scenario) isRecording() bool {
	return strings.Contains(sc.Summary, " answers as it did when this was recorded.")
}

func (s *state) doubt(rule, cause, format string, args ...any) session.Finding {
	return session.Finding{Finding: judge.Finding{Rule: s.scenario.library.Rules.Rule(rule), Cause: cause, Message: fmt.Sprintf(format, args...)}}
}

// checkListed warns if a call that had to fail may have done so only because there is no such tool.
func (s *state) checkListed(tool string, in invocation) {
	name := s.env.Profile.ToolName(tool)
	if !s.env.Own || in.has("-unlisted") || s.scenario.isRecording() || s.env.Facts.Tools[name] != nil || s.session.Greeting == nil || s.hungUp {
		return
	}
	listed, known := s.listedNow()
	if !known || slices.Contains(listed, name) {
		return
	}
	f := s.doubt(ruleUnlistedTool, name, "the server lists no tool %s, so the call fails whatever its arguments (write -unlisted if that is meant)%s", name, suggest.Hint(name, listed))
	f.Sent, f.Received = s.sent, s.received
	s.add(f)
}

// listedNow asks for the names of the tools, which the scenario's variables or calls may have
// changed since the run began. The scenario did not ask, so faults of the list are not held against it.
func (s *state) listedNow() (names []string, known bool) {
	s.review(false)
	list, _ := spec.ListNamed("tools")
	tools, last, err := s.session.Client.List(s.ctx, list)
	for _, f := range s.session.Review(false) {
		if f.Sent == nil || jsonval.String(f.Sent.Value, "method") != list.Method {
			s.add(f)
		}
	}
	for _, tool := range tools {
		names = append(names, jsonval.String(tool, "name"))
	}
	return names, err == nil && !last.Message.Failed()
}

// offer is an answer line that the server is expected to ask for.
type offer struct {
	kind string
	at   place
	used atomic.Bool
}

// offer notes an answer line that has run. Within a table, it is enough that one case uses it.
func (s *state) offer(in invocation) *offer {
	kind := in.get("KIND")
	o := &offer{kind: kind, at: s.step.at}
	undeclared := kind == "elicitation" && s.env.Facts.Revision < spec.V20250618
	recorded := s.scenario.isRecording()
	if !s.env.Own || in.has("-maybe") || in.get("JQ") == "null" || undeclared || recorded && kind == "roots" {
		return o
	}
	// A recording repeats an answer for each call that was open when the server asked.
	i := slices.IndexFunc(s.offers, func(other *offer) bool { return other.at == o.at || recorded && other.kind == kind })
	if i >= 0 {
		return s.offers[i]
	}
	s.offers = append(s.offers, o)
	return o
}

// checkOffers warns of the answers that a scenario which has run to its end never gave.
func (s *state) checkOffers() {
	for _, o := range s.offers {
		if !o.used.Load() {
			s.step = step{at: o.at}
			s.add(s.doubt(ruleUnusedAnswer, fmt.Sprint(o.at), "the server never asked for %s while this answer held (write -maybe if it need not)", o.kind))
		}
	}
}
