package record

import (
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/script"
)

// questions is what the server has asked since the scenario last checked that.
type questions struct {
	last    *step            // the latest step that was kept; nil if there has been none since the check
	uses    []*id            // the ids that those steps sent
	pending map[string][]any // the params, by kind
	unsure  map[string]bool  // the kinds of which a replay may see other questions than these
	roots   bool             // the server asked for roots
	served  []string         // the kinds that the scenario answers by now
}

// noteQuestions notes those of a step that has its place in the scenario.
func (r *recorder) noteQuestions(s *step) {
	q := &r.questions
	q.last = s
	q.uses = append(q.uses, s.uses...)
	for _, e := range s.asked {
		switch e.kind {
		case "":
		case "roots":
			// A legacy server asks again when the roots change, which a replay does not repeat.
			q.roots = q.roots || r.modern
		default:
			q.pending[e.kind] = append(q.pending[e.kind], e.params)
			if !slices.Contains(q.served, e.kind) {
				q.served = append(q.served, e.kind)
			}
		}
	}
	if r.waitsForWork(s) {
		for _, kind := range q.served {
			q.unsure[kind] = true
		}
	}
}

// waitsForWork reports whether a replay may make the call more or less often than the client did.
func (r *recorder) waitsForWork(s *step) bool {
	plain := strings.HasPrefix(s.line, "call ") || strings.HasPrefix(s.line, "request ")
	return !plain || r.series[s.tool+" "+s.args] != nil
}

// doubtQuestions is for questions that a request which is left out may have caused. A legacy
// server does not say which request it asks for.
func (r *recorder) doubtQuestions(asked []inputRequest) {
	for _, e := range asked {
		r.questions.unsure[e.kind] = true
	}
}

// forgetRoots is for a request that is left out after all. It may be the only one that needed the roots.
func (r *recorder) forgetRoots() { r.questions.roots = false }

// idle reports whether no request is under way. Only then is it certain which questions a replay has seen.
func (r *recorder) idle() bool {
	return len(r.open) == 0 && !slices.ContainsFunc(r.awaiting, func(s *step) bool { return s.tool != "" })
}

// assertQuestions adds the lines that require the questions since the last such lines, and no others.
func (r *recorder) assertQuestions() {
	q := &r.questions
	if q.last == nil {
		return
	}
	for _, s := range r.open { // the conversation has ended, so these are left out
		r.doubtQuestions(s.asked)
		r.forgetRoots()
	}
	if q.roots {
		// In one era a server may ask once and remember, and in the other for each call or never.
		r.assertion("[" + r.era() + "] asked roots")
	}
	for _, kind := range q.served {
		switch {
		case q.unsure[kind]:
			r.assertion("asked -any " + kind)
		case q.pending[kind] == nil:
			r.assertion("! asked " + kind)
		default:
			s := r.assertion("asked " + kind)
			s.name = r.unique(q.last.name+"-"+kind, "-")
			s.value = script.Questions(q.pending[kind])
			s.uses = q.uses
			r.followIDs(s)
		}
	}
	*q = questions{pending: map[string][]any{}, unsure: map[string]bool{}, served: q.served}
}

func (r *recorder) assertion(line string) *step {
	s := &step{line: line, sent: r.file.add(), isAssertion: true}
	s.answered = s.sent
	r.markChanged(s)
	return s
}

// followIDs masks the ids of replies where the golden of an assertion repeats them.
func (r *recorder) followIDs(s *step) {
	for word := range wordsIn(s.value) {
		if v := r.ids[word]; v != nil {
			v.seenIn = append(v.seenIn, s)
			s.mentions = append(s.mentions, v)
		}
	}
	r.noteEchoes(s)
}
