package lock

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/schema/compat"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Compare returns what has changed from one catalogue to the next.
func Compare(before, after *Catalogue) Changes {
	var cs Changes
	if before.Revision != after.Revision {
		cs.add(Breaking, "revision", "the locked revision is no longer the one in use", string(before.Revision), string(after.Revision))
	}
	cs.compareCapability("capabilities", before.offer["capabilities"], after.offer["capabilities"])
	cs.compareField("", "instructions", before.offer["instructions"], after.offer["instructions"])
	for _, list := range spec.Lists() {
		was, is := jsonval.Map(before.offer, list.Member), jsonval.Map(after.offer, list.Member)
		for _, name := range jsonval.SortedKeys(was, is) {
			cs.compareItem(list.Member+jsonval.PathStep(name), jsonval.Map(was, name), jsonval.Map(is, name))
		}
	}
	// The names of the kinds happen to be in alphabetical order from the gravest to the mildest.
	slices.SortStableFunc(cs, func(a, b Change) int { return cmp.Compare(a.Kind, b.Kind) })
	return cs
}

func (cs *Changes) compareCapability(path string, before, after any) {
	off := func(v any) bool { return v == nil || v == false }
	was, is := jsonval.Map(before), jsonval.Map(after)
	switch {
	case off(before) && off(after) || jsonval.Equal(before, after):
	case off(before):
		cs.add(Compatible, path, "a capability was added", before, after)
	case off(after):
		cs.add(Breaking, path, "a capability was removed", before, after)
	case was != nil && is != nil:
		for _, key := range jsonval.SortedKeys(was, is) {
			cs.compareCapability(path+jsonval.PathStep(key), was[key], is[key])
		}
	case jsonval.Array(before) == nil || !jsonval.Equal(jsonval.SortedSet(jsonval.Array(before)), jsonval.SortedSet(jsonval.Array(after))):
		cs.add(Breaking, path, "cannot decide what this setting means to a client", before, after)
	}
}

func (cs *Changes) compareItem(path string, before, after jsonval.Object) {
	switch {
	case before == nil:
		cs.add(Compatible, path, "it was added", nil, after)
	case after == nil:
		cs.add(Breaking, path, "it was removed", before, nil)
	case !reflect.DeepEqual(before, after):
		for _, key := range jsonval.SortedKeys(before, after) {
			cs.compareField(path, key, before[key], after[key])
		}
	}
}

func (cs *Changes) compareField(path, key string, before, after any) {
	if reflect.DeepEqual(before, after) {
		return
	}
	path += jsonval.PathStep(key)
	switch {
	case key == "outputSchema" && before == nil:
		cs.add(Compatible, path, "the result has gained a schema", nil, after)
	case key == "outputSchema" && after == nil:
		cs.add(Breaking, path, "the result no longer has a schema", before, nil)
	case key == "outputSchema":
		cs.addSchemaDifferences(path, compat.CompareOutput(before, after))
	case key == "inputSchema":
		cs.addSchemaDifferences(path, compat.CompareInput(before, after))
	case jsonval.Equal(before, after):
	case key == "annotations":
		cs.compareAnnotations(path, jsonval.Map(before), jsonval.Map(after))
	case key == "execution":
		cs.compareExecution(path, jsonval.Map(before), jsonval.Map(after))
	case key == "arguments":
		cs.compareArguments(path, jsonval.Array(before), jsonval.Array(after))
	case key == "mimeType" && before != nil:
		cs.add(Breaking, path, "the content is no longer of the type promised", before, after)
	case slices.Contains([]string{"name", "title", "description", "instructions", "icons"}, key):
		cs.add(Wording, path, "the text has changed", before, after)
	default:
		cs.add(Compatible, path, "this does not restrict a client", before, after)
	}
}

// A hint is one of a tool's annotations. Its default promises nothing.
type hint struct {
	promise    bool   // The value that makes a promise.
	ifReadOnly bool   // A read-only tool keeps the promise whatever the hint says.
	broken     string // The reason to give when the promise is withdrawn.
}

func (h hint) kept(key string, annotations jsonval.Object) bool {
	return annotations[key] == h.promise || h.ifReadOnly && annotations["readOnlyHint"] == true
}

func (cs *Changes) compareAnnotations(path string, before, after jsonval.Object) {
	hints := map[string]hint{
		"readOnlyHint":    {true, false, "the tool is no longer read-only"},
		"destructiveHint": {false, true, "the tool may now destroy data"},
		"idempotentHint":  {true, true, "a call is no longer safe to repeat"},
		"openWorldHint":   {false, false, "the tool may now reach the outside world"},
	}
	for _, key := range jsonval.SortedKeys(before, after) {
		h, isHint := hints[key]
		was, is := h.kept(key, before), h.kept(key, after)
		switch {
		case !isHint:
			cs.compareField(path, key, before[key], after[key])
		case was == is || (before[key] == h.promise) == (after[key] == h.promise):
		case was:
			cs.add(Breaking, path+jsonval.PathStep(key), h.broken, before[key], after[key])
		default:
			cs.add(Compatible, path+jsonval.PathStep(key), "the tool promises more", before[key], after[key])
		}
	}
}

func (cs *Changes) compareExecution(path string, before, after jsonval.Object) {
	const support = "taskSupport"
	for _, key := range jsonval.SortedKeys(before, after) {
		was, is := cmp.Or(jsonval.String(before, key), "forbidden"), cmp.Or(jsonval.String(after, key), "forbidden")
		switch {
		case key != support:
			cs.compareField(path, key, before[key], after[key])
		case was == is:
		case is == "optional":
			cs.add(Compatible, path+jsonval.PathStep(key), "the tool can be called with or without a task", was, is)
		default:
			cs.add(Breaking, path+jsonval.PathStep(key), "a way to call the tool, with or without a task, is gone", was, is)
		}
	}
}

func (cs *Changes) compareArguments(path string, before, after []any) {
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
	for _, name := range jsonval.SortedKeys(was, is) {
		at := path + jsonval.PathStep(name)
		a, b := was[name], is[name]
		if a == nil && b["required"] == true {
			cs.add(Breaking, at, "a required argument was added", nil, b)
			continue
		}
		if a == nil || b == nil {
			cs.compareItem(at, a, b)
			continue
		}
		for _, key := range jsonval.SortedKeys(a, b) {
			switch {
			case key != "required":
				cs.compareField(at, key, a[key], b[key])
			case a[key] != true && b[key] == true:
				cs.add(Breaking, at+jsonval.PathStep(key), "the argument is now required", false, true)
			case a[key] == true && b[key] != true:
				cs.add(Compatible, at+jsonval.PathStep(key), "the argument is now optional", true, false)
			}
		}
	}
}

// addSchemaDifferences adds what was found in the schema at path.
func (cs *Changes) addSchemaDifferences(path string, differences []compat.Difference) {
	kinds := map[compat.Verdict]Kind{compat.Breaking: Breaking, compat.Compatible: Compatible, compat.Wording: Wording}
	for _, d := range differences {
		cs.add(kinds[d.Verdict], path+d.Path, d.Why, d.Before, d.After)
	}
}
