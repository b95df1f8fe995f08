package sample

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxBytes keeps a call below the body limits of common HTTP frameworks.
const maxBytes = 64 << 10

// Series is an endless supply of valid and nearly valid arguments for one tool.
// It begins with a sweep, in which one place at a time has an edge value and
// the rest is plain, and goes on with random combinations.
type Series struct {
	doc      any // The schema, without the suggestions that could do harm.
	document *schema.Document
	compiled *schema.Schema
	random   *rand.Rand
	plain    jsonval.Object
	places   []place
	waits    map[string]bool // The names of the properties that are described as a length of time.

	queue []jsonval.Object
	turns []turn          // What is left of the sweep.
	swept map[string]bool // The arguments that have been queued, by jsonval.Key.
}

// A turn is one edge value at one place.
type turn struct {
	edge
	place *place
	round int
}

// NewSeries returns the series that random decides, or says why the schema allows none.
func NewSeries(doc any, rev spec.Revision, random *rand.Rand) (*Series, error) {
	compiled, unusable := schema.Compile(doc, rev)
	if unusable != nil {
		return nil, errors.New("its input schema cannot be used: " + unusable.Message)
	}
	s := &Series{compiled: compiled, random: random, waits: describedAsWaits(doc), swept: map[string]bool{}}
	s.doc = withoutHarmfulSuggestions(doc)
	s.document = compiled.Document(s.doc)
	for attempt := 0; s.plain == nil; attempt++ {
		if attempt == attempts {
			return nil, errors.New("no harmless arguments could be made from its schema")
		}
		g := s.generator(nil)
		if attempt > 0 {
			g.random = random
		}
		if args := withoutProcessIDs(g.value(s.doc, 0)); s.Valid(args) {
			s.plain = args
		}
	}
	s.findPlaces()
	s.planSweep()
	s.enqueue(s.plain)
	s.enqueue(s.withOptional())
	return s, nil
}

func (s *Series) generator(random *rand.Rand) *generator {
	return &generator{document: s.document, random: random, budget: maxValues, harmless: true}
}

// Valid reports whether the schema accepts args.
func (s *Series) Valid(args jsonval.Object) bool {
	return args != nil && s.compiled.Validate(args) == nil
}

// Next returns the next arguments, which the caller must not change.
func (s *Series) Next() jsonval.Object {
	for len(s.queue) == 0 {
		if len(s.turns) == 0 {
			return s.combine()
		}
		t := s.turns[0]
		s.turns = s.turns[1:]
		if args := withoutProcessIDs(put(t.place.base, t.place.path, t.value)); t.always || s.Valid(args) {
			s.enqueue(args)
		}
	}
	args := s.queue[0]
	s.queue = s.queue[1:]
	return args
}

// planSweep puts the common edges before the rest. Among either, the places
// take turns, so that a short run neglects no argument.
func (s *Series) planSweep() {
	for _, common := range []bool{true, false} {
		var turns []turn
		for i, p := range s.places {
			// Deeper places join later: there may be many, and they must not crowd out the arguments themselves.
			round := max(1, len(p.path))
			for _, e := range p.edges {
				if e.common == common {
					turns = append(turns, turn{e, &s.places[i], round})
					round++
				}
			}
		}
		slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.round, b.round) })
		s.turns = append(s.turns, turns...)
	}
}

func (s *Series) enqueue(args jsonval.Object) {
	if key := jsonval.Key(args); !s.swept[key] && len(key) <= maxBytes {
		s.swept[key] = true
		s.queue = append(s.queue, args)
	}
}

// withOptional returns the plain arguments and every optional one that goes with them.
func (s *Series) withOptional() jsonval.Object {
	args := s.plain
	properties := jsonval.Map(s.generator(nil).flatten(s.doc, 0), "properties")
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		more := withoutProcessIDs(put(args, []any{name}, s.generator(nil).value(properties[name], 1)))
		if !jsonval.Has(args, name) && s.Valid(more) {
			args = more
		}
	}
	return args
}

// combine makes random valid arguments with up to three edge values, of which the last may make them invalid.
func (s *Series) combine() jsonval.Object {
	args := withoutProcessIDs(s.generator(s.random).value(s.doc, 0))
	if !s.Valid(args) {
		args = s.plain
	}
	for left := s.random.IntN(4); left > 0 && len(s.places) > 0; left-- {
		p := s.places[s.random.IntN(len(s.places))]
		e := p.edges[s.random.IntN(len(p.edges))]
		into := args
		if len(p.path) > 1 {
			into = jsonval.Map(put(args, p.path[:1], p.base[jsonval.String(p.path[0])]))
		}
		changed := withoutProcessIDs(put(into, p.path, e.value))
		if len(jsonval.Encode(changed)) <= maxBytes && (e.always && left == 1 || s.Valid(changed)) {
			args = changed
		}
	}
	return args
}
