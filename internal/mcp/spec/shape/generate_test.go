package shape_test

import (
	"encoding/json"
	"maps"
	"slices"
)

// An instance is a valid value, built to show the member or item at focus.
type instance struct {
	value any
	focus []any // Keys and indexes.
}

// instances returns, for every member, item, alternative and constant that s
// defines at any depth, a smallest value that has it. The first is the plainest.
func (o *official) instances(s obj) []instance {
	if name := refName(s); name != "" {
		return o.instances(dig(o.defs, name))
	}
	var all []instance
	switch {
	case s["const"] != nil:
		return []instance{{value: s["const"]}}
	case s["enum"] != nil:
		for _, v := range list(s["enum"]) {
			all = append(all, instance{value: v})
		}
	case s["type"] == "object":
		return o.objects(s)
	case s["type"] == "array":
		all = append(all, instance{value: []any{}})
		for _, item := range o.instances(dig(s, "items")) {
			all = append(all, instance{[]any{item.value}, slices.Concat([]any{0}, item.focus)})
		}
	case s["anyOf"] != nil:
		for _, alternative := range list(s["anyOf"]) {
			all = append(all, o.instances(dig(alternative))...)
		}
	case s["allOf"] != nil:
		merged, required := obj{}, []any{}
		for _, part := range list(s["allOf"]) {
			if name := refName(part); name != "" {
				part = o.defs[name]
			}
			maps.Copy(merged, dig(part, "properties"))
			required = append(required, list(dig(part)["required"])...)
		}
		return o.objects(obj{"properties": merged, "required": required})
	case s["type"] == "boolean":
		return []instance{{value: true}}
	case s["type"] == "integer", s["type"] == "number", slices.Contains(list(s["type"]), "number"):
		return []instance{{value: json.Number("1")}}
	default:
		return []instance{{value: "dGV4dA=="}}
	}
	return all
}

func (o *official) objects(s obj) []instance {
	members := map[string][]instance{}
	for name, member := range dig(s, "properties") {
		members[name] = o.instances(dig(member))
	}
	if others := dig(s, "additionalProperties"); others != nil {
		members["some/key"] = o.instances(others)
	}
	plain := obj{}
	for _, name := range list(s["required"]) {
		plain[name.(string)] = members[name.(string)][0].value
	}
	all := []instance{{value: plain}}
	for _, name := range sortedKeys(members) {
		for _, member := range members[name] {
			all = append(all, instance{put(plain, []any{name}, member.value), slices.Concat([]any{name}, member.focus)})
		}
	}
	return all
}

// dropped stands for the removal of a member or item.
type dropped struct{}

// put returns v with the place at path replaced, leaving v itself as it was.
func put(v any, path []any, replacement any) any {
	if len(path) == 0 {
		return replacement
	}
	if i, ok := path[0].(int); ok {
		items := slices.Clone(list(v))
		items[i] = put(items[i], path[1:], replacement)
		if items[i] == (dropped{}) {
			return slices.Delete(items, i, i+1)
		}
		return items
	}
	members, key := maps.Clone(dig(v)), path[0].(string)
	members[key] = put(members[key], path[1:], replacement)
	if members[key] == (dropped{}) {
		delete(members, key)
	}
	return members
}

func eachPlace(v any, path []any, visit func(path []any, v any)) {
	visit(path, v)
	for i, item := range list(v) {
		eachPlace(item, append(slices.Clip(path), i), visit)
	}
	for _, key := range sortedKeys(dig(v)) {
		eachPlace(dig(v)[key], append(slices.Clip(path), key), visit)
	}
}

// replacements holds a value of each type, and one on each side of each bound.
func replacements() []any {
	return []any{
		dropped{}, nil, true, "not base64!", "", obj{}, obj{"k": nil}, []any{}, []any{"s"},
		json.Number("0"), json.Number("1.0"), json.Number("0.5"), json.Number("2"), json.Number("-1"),
	}
}
