package lock

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Compare returns what has changed from one catalogue to the next.
func Compare(before, after *Catalogue) Changes {
	var cs Changes
	if before.Revision != after.Revision {
		cs.add(Breaking, "revision", "the locked revision is no longer the one in use", string(before.Revision), string(after.Revision))
	}
	cs.capability("capabilities", before.offer["capabilities"], after.offer["capabilities"])
	cs.field("", "instructions", before.offer["instructions"], after.offer["instructions"])
	for _, list := range spec.Lists() {
		was, is := jsonval.Map(before.offer, list.Member), jsonval.Map(after.offer, list.Member)
		for _, name := range sortedKeys(was, is) {
			cs.item(list.Member+step(name), jsonval.Map(was, name), jsonval.Map(is, name))
		}
	}
	slices.SortStableFunc(cs, func(a, b Change) int { return cmp.Compare(a.Kind, b.Kind) }) // the alphabet has them in order of weight
	return cs
}

func equal(a, b any) bool { return reflect.DeepEqual(a, b) || jsonval.Key(a) == jsonval.Key(b) }

func (cs *Changes) capability(path string, before, after any) {
	off := func(v any) bool { return v == nil || v == false }
	was, is := jsonval.Map(before), jsonval.Map(after)
	switch {
	case off(before) && off(after) || equal(before, after):
	case off(before):
		cs.add(Compatible, path, "a capability was added", before, after)
	case off(after):
		cs.add(Breaking, path, "a capability was removed", before, after)
	case was != nil && is != nil:
		for _, key := range sortedKeys(was, is) {
			cs.capability(path+step(key), was[key], is[key])
		}
	case jsonval.Array(before) == nil || !equal(sortedSet(jsonval.Array(before)), sortedSet(jsonval.Array(after))):
		cs.add(Breaking, path, "cannot decide what this setting means to a client", before, after)
	}
}

func (cs *Changes) item(path string, before, after jsonval.Object) {
	switch {
	case before == nil:
		cs.add(Compatible, path, "it was added", nil, after)
	case after == nil:
		cs.add(Breaking, path, "it was removed", before, nil)
	case !reflect.DeepEqual(before, after):
		for _, key := range sortedKeys(before, after) {
			cs.field(path, key, before[key], after[key])
		}
	}
}

func (cs *Changes) field(path, key string, before, after any) {
	if reflect.DeepEqual(before, after) {
		return
	}
	switch path += step(key); {
	case key == "outputSchema" && before == nil:
		cs.add(Compatible, path, "the result has gained a schema", nil, after)
	case key == "outputSchema" && after == nil:
		cs.add(Breaking, path, "the result no longer has a schema", before, nil)
	case key == "outputSchema":
		cs.schema(path, output, before, after)
	case key == "inputSchema":
		cs.schema(path, input, before, after)
	case equal(before, after):
	case key == "annotations":
		cs.annotations(path, jsonval.Map(before), jsonval.Map(after))
	case key == "execution":
		cs.execution(path, jsonval.Map(before), jsonval.Map(after))
	case key == "arguments":
		cs.arguments(path, jsonval.Array(before), jsonval.Array(after))
	case key == "mimeType" && before != nil:
		cs.add(Breaking, path, "the content is no longer of the type promised", before, after)
	case slices.Contains([]string{"name", "title", "description", "instructions", "icons"}, key):
		cs.add(Wording, path, "the text has changed", before, after)
	default:
		cs.add(Compatible, path, "this does not restrict a client", before, after)
	}
}

// A hint is a tool's annotation. In each, the default promises nothing.
type hint struct {
	promise    bool
	ifReadOnly bool // a read-only tool keeps the promise whatever the hint says
	broken     string
}

func (h hint) kept(key string, notes jsonval.Object) bool {
	return notes[key] == h.promise || h.ifReadOnly && notes["readOnlyHint"] == true
}

func (cs *Changes) annotations(path string, before, after jsonval.Object) {
	hints := map[string]hint{
		"readOnlyHint":    {true, false, "the tool is no longer read-only"},
		"destructiveHint": {false, true, "the tool may now destroy data"},
		"idempotentHint":  {true, true, "a call is no longer safe to repeat"},
		"openWorldHint":   {false, false, "the tool may now reach the outside world"},
	}
	for _, key := range sortedKeys(before, after) {
		h, isHint := hints[key]
		switch was, is := h.kept(key, before), h.kept(key, after); {
		case !isHint:
			cs.field(path, key, before[key], after[key])
		case was == is || (before[key] == h.promise) == (after[key] == h.promise):
		case was:
			cs.add(Breaking, path+step(key), h.broken, before[key], after[key])
		default:
			cs.add(Compatible, path+step(key), "the tool promises more", before[key], after[key])
		}
	}
}

func (cs *Changes) execution(path string, before, after jsonval.Object) {
	const support = "taskSupport"
	for _, key := range sortedKeys(before, after) {
		was, is := cmp.Or(jsonval.String(before, key), "forbidden"), cmp.Or(jsonval.String(after, key), "forbidden")
		switch {
		case key != support:
			cs.field(path, key, before[key], after[key])
		case was == is:
		case is == "optional":
			cs.add(Compatible, path+step(key), "the tool can be called with or without a task", was, is)
		default:
			cs.add(Breaking, path+step(key), "a way to call the tool, with or without a task, is gone", was, is)
		}
	}
}

func (cs *Changes) arguments(path string, before, after []any) {
	named := func(arguments []any) map[string]jsonval.Object {
		all := map[string]jsonval.Object{}
		for _, a := range arguments {
			if name := jsonval.String(a, "name"); all[name]["required"] != true && jsonval.Map(a) != nil {
				all[name] = jsonval.Map(a)
			}
		}
		return all
	}
	was, is := named(before), named(after)
	for _, name := range sortedKeys(was, is) {
		at, a, b := path+step(name), was[name], is[name]
		if a == nil && b["required"] == true {
			cs.add(Breaking, at, "a required argument was added", nil, b)
			continue
		}
		if a == nil || b == nil {
			cs.item(at, a, b)
			continue
		}
		for _, key := range sortedKeys(a, b) {
			switch {
			case key != "required":
				cs.field(at, key, a[key], b[key])
			case a[key] != true && b[key] == true:
				cs.add(Breaking, at+step(key), "the argument is now required", false, true)
			case a[key] == true && b[key] != true:
				cs.add(Compatible, at+step(key), "the argument is now optional", true, false)
			}
		}
	}
}

// schema asks twice whether one schema's values fit the other: the way that
// clients count on, to find what breaks, and the other way, to find what else differs.
func (cs *Changes) schema(path string, side side, before, after any) {
	work := &budget{left: maxWork}
	narrow, wide := newDocument(before, work).root, newDocument(after, work).root
	lost, gained := "the input accepts less", "the input accepts more"
	if side == output {
		narrow, wide = wide, narrow
		lost, gained = "the result promises less", "the result promises more"
	}
	p := &prover{work: work, known: map[question]*answer{}, exclusives: map[typedCondition]bool{}}
	forward, backward := p.fits(narrow, wide, side), p.fits(wide, narrow, exact)
	if work.left < 0 {
		if !equal(before, after) {
			cs.add(Breaking, path, "cannot decide: the schema is too complex to compare", before, after)
		}
		return
	}
	seen := map[string]bool{}
	report := func(kind Kind, why string, f finding, swap bool) {
		if swap {
			f.narrow, f.wide = f.wide, f.narrow
		}
		if !seen[f.path] {
			cs.add(kind, path+f.path, why, f.narrow, f.wide)
		}
		seen[f.path] = true
	}
	for _, f := range forward {
		report(f.kind, cmp.Or(f.why, lost), f, side == output)
	}
	for _, f := range backward {
		if f.kind == Breaking {
			report(Compatible, gained, f, side == input)
		}
	}
}
