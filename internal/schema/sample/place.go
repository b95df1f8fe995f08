package sample

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on the sweep.
const (
	maxPlaces   = 300
	maxNesting  = 6
	branchDraws = 24
)

// A place is somewhere in the arguments where a value goes.
type place struct {
	path  []any          // Each step is a name or an index.
	base  jsonval.Object // These plain arguments have all of path but its last step.
	doc   any            // The schema of the value.
	edges []edge
}

// absent is the value that removes a member.
type absent struct{}

// put returns a copy of into with v at path, sharing the rest.
func put(into any, path []any, v any) any {
	if len(path) == 0 {
		return v
	}
	if i, isIndex := path[0].(int); isIndex {
		items := slices.Clone(jsonval.Array(into))
		items = append(items, make([]any, max(0, i+1-len(items)))...)
		items[i] = put(items[i], path[1:], v)
		return items
	}
	name := jsonval.String(path[0])
	members := jsonval.Object{}
	maps.Copy(members, jsonval.Map(into))
	members[name] = put(members[name], path[1:], v)
	if members[name] == (absent{}) {
		delete(members, name)
	}
	return members
}

// findPlaces lists the places in the arguments breadth first, so that the limits cut off the deepest.
func (s *Series) findPlaces() {
	todo := []place{{base: s.plain, doc: s.doc}}
	for ; len(todo) > 0 && len(s.places) < maxPlaces; todo = todo[1:] {
		p := todo[0]
		var lists [][]edge
		for _, branch := range s.branches(p.doc) {
			g := s.generator(nil)
			// A gateway may refuse an odd header before the server sees the call.
			if jsonval.Has(branch, "x-mcp-header") {
				continue
			}
			value := g.value(branch, len(p.path))
			if len(p.path) == 0 && !s.Valid(withoutProcessIDs(value)) {
				value = s.plain
			}
			lists = append(lists, s.edges(branch, value, len(p.path)))
			if len(p.path) < maxNesting && len(todo) < maxPlaces {
				todo = append(todo, p.children(branch, value)...)
			}
		}
		p.edges = interleave(lists)
		if len(p.edges) == 0 {
			continue
		}
		if len(p.path) > 0 {
			if _, named := p.path[len(p.path)-1].(string); named {
				p.edges = slices.Insert(p.edges, min(2, len(p.edges)), edge{value: absent{}, always: true, common: true})
			}
		}
		s.places = append(s.places, p)
	}
}

// children returns the places inside value, which is a plain one for the schema.
func (p place) children(branch jsonval.Object, value any) (inside []place) {
	base := jsonval.Map(put(p.base, p.path, value))
	add := func(step, doc any) {
		inside = append(inside, place{path: append(slices.Clone(p.path), step), base: base, doc: doc})
	}
	switch value.(type) {
	case jsonval.Object:
		properties := jsonval.Map(branch["properties"])
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			add(name, properties[name])
		}
		if others := jsonval.Map(branch["additionalProperties"]); len(others) > 0 {
			add("key", others)
		}
	case []any:
		prefix := slices.Concat(jsonval.Array(branch["prefixItems"]), jsonval.Array(branch["items"]))
		for i, item := range prefix {
			add(i, item)
		}
		if len(prefix) == 0 {
			add(0, branch["items"])
		}
	}
	return inside
}

// branches returns the flat schemas, of one type each, that doc offers a choice of.
func (s *Series) branches(doc any) (flat []jsonval.Object) {
	seen := map[string]bool{}
	random := rand.New(rand.NewPCG(0, 0))
	for draw := range branchDraws {
		g := s.generator(random)
		if draw == 0 {
			g.random = nil
		}
		branch := jsonval.Object{}
		maps.Copy(branch, g.flatten(doc, 0))
		if kinds := jsonval.Array(branch["type"]); len(kinds) > 0 {
			branch["type"] = kinds[g.pick(len(kinds))]
		}
		if key := jsonval.Key(branch); !seen[key] {
			seen[key] = true
			flat = append(flat, branch)
		}
	}
	return flat
}

// interleave takes the first edge of each list, then the second of each, and so on.
func interleave(lists [][]edge) (all []edge) {
	longest := 0
	for _, list := range lists {
		longest = max(longest, len(list))
	}
	for i := range longest {
		for _, list := range lists {
			if i < len(list) {
				all = append(all, list[i])
			}
		}
	}
	return all
}
