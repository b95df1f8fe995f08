package script

import (
	"maps"
	"slices"
	"sync"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxQuestions is how many questions of one kind are kept until an asked command takes them.
const maxQuestions = 1000

// questions are the params of the requests that the scenario has answered, by kind. Answers run beside the scenario.
type questions struct {
	mu     sync.Mutex
	byKind map[string][]any
}

func (q *questions) note(kind string, params any) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.byKind == nil {
		q.byKind = map[string][]any{}
	}
	if len(q.byKind[kind]) < maxQuestions {
		q.byKind[kind] = append(q.byKind[kind], params)
	}
}

func (q *questions) take(kind string) []any {
	q.mu.Lock()
	defer q.mu.Unlock()
	taken := q.byKind[kind]
	delete(q.byKind, kind)
	return taken
}

func askedCommand() *command {
	return &command{
		name: "asked", params: []param{optional("-any", toggle), optional("-timeout", duration), oneOf("KIND", "sampling", "elicitation", "roots")},
		doc: "Require that the server has asked a question of this kind, which an `answer` served, since the last `asked` of that kind. " +
			"`.` becomes the array of the questions' params, sorted and without repeats, in the same form in both eras. " +
			"A legacy server may ask for roots at any time, so that is awaited until the timeout. <br>`-any` also accepts none.",
		negated: "it must have asked none", passive: true,
		run: (*state).asked,
	}
}

func (s *state) asked(in invocation) error {
	kind := in.get("KIND")
	required := !in.negated && !in.has("-any")
	taken := s.questions.take(kind)
	if required && kind == "roots" && !s.env.Facts.Revision.Modern() {
		for w := s.newWaiter(in); taken == nil && w.pause(); {
			taken = s.questions.take(kind)
		}
	}
	s.setResult(Questions(taken))
	switch {
	case required && taken == nil:
		return failf("the server did not ask for %s", kind)
	case in.negated && taken != nil:
		return failf("the server asked for %s, which it should not: %s", kind, jsonval.Show(s.dot))
	}
	return nil
}

// Questions returns the params of some questions as the asked command gives them. It leaves out what
// differs between eras. That includes the order, because a modern server asks several at once.
func Questions(params []any) []any {
	distinct := []any{}
	for _, p := range params {
		own := jsonval.Object{}
		maps.Copy(own, jsonval.Map(p))
		for _, key := range []string{"_meta", "task", "elicitationId"} {
			delete(own, key)
		}
		if own["mode"] == "form" { // the default, which older revisions do not spell
			delete(own, "mode")
		}
		if !slices.ContainsFunc(distinct, func(other any) bool { return jsonval.Equal(other, own) }) {
			distinct = append(distinct, own)
		}
	}
	// A time or a random id in a question must not decide its place.
	return jsonval.SortedBy(distinct, func(question any) string {
		return string(golden.Steady(question, nil, func(text string) string { return text })) + jsonval.Key(question)
	})
}
