// Package lock records what a server offers, and sorts the changes between two
// such records by whether they break a client.
package lock

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Catalogue is what a server offers in one revision.
type Catalogue struct {
	Revision spec.Revision
	// offer holds capabilities, instructions, and each list as an object of items by name.
	offer jsonval.Object
}

// New makes a catalogue of the result of a greeting and the items of each list, by its member.
func New(rev spec.Revision, greeting any, lists map[string][]any) (*Catalogue, error) {
	offer := jsonval.Object{"capabilities": clone(jsonval.Map(greeting, "capabilities"))}
	if text := jsonval.String(greeting, "instructions"); text != "" {
		offer["instructions"] = text
	}
	for _, list := range spec.Lists() {
		groups := map[string][]jsonval.Object{}
		for _, item := range lists[list.Member] {
			name, ok := jsonval.Get(item, list.Key).(string)
			if !ok {
				return nil, fmt.Errorf("%s gave an item without a %s: %s", list.Method, list.Key, jsonval.Show(item))
			}
			groups[name] = append(groups[name], stable(list, jsonval.Map(item)))
		}
		offer[list.Member] = byName(groups)
	}
	return &Catalogue{Revision: rev, offer: offer}, nil
}

// Summary counts what the catalogue holds, in words.
func (c *Catalogue) Summary() string {
	count := func(member string) int { return len(jsonval.Map(c.offer, member)) }
	return fmt.Sprintf("revision %s, tools %d, prompts %d, resources %d, templates %d",
		c.Revision, count("tools"), count("prompts"), count("resources"), count("resourceTemplates"))
}

// byName numbers the items that share a name, in an order that does not depend on the server's.
func byName[T any](groups map[string][]T) jsonval.Object {
	items := jsonval.Object{}
	for _, name := range sortedKeys(groups) {
		n := 1
		for i, item := range sortedSet(groups[name]) {
			key := name
			for i > 0 && groups[key] != nil {
				n++
				key = fmt.Sprintf("%s (%d)", name, n)
			}
			items[key] = item
		}
	}
	return items
}

// stable returns an item without its name and without what changes by itself.
func stable(list spec.List, item jsonval.Object) jsonval.Object {
	item = clone(item)
	maps.DeleteFunc(item, func(key string, v any) bool { return v == nil || key == list.Key || key == "size" })
	if notes := jsonval.Map(item, "annotations"); notes != nil {
		if delete(notes, "lastModified"); len(notes) == 0 {
			delete(item, "annotations")
		} else if audience := jsonval.Array(notes, "audience"); audience != nil {
			notes["audience"] = sortedSet(audience)
		}
	}
	if arguments := jsonval.Array(item, "arguments"); arguments != nil {
		item["arguments"] = sortedBy(arguments, func(a any) string { return jsonval.String(a, "name") })
	}
	sortSchema(item["inputSchema"])
	sortSchema(item["outputSchema"])
	return item
}

func clone(obj jsonval.Object) jsonval.Object {
	return jsonval.Map(jsonval.Rewrite(obj, func(leaf any) any { return leaf }))
}

// sortedKeys returns the keys that are in any of the maps.
func sortedKeys[V any](all ...map[string]V) []string {
	var keys []string
	for _, m := range all {
		keys = slices.AppendSeq(keys, maps.Keys(m))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func sortedBy[T any](values []T, key func(T) string) []T {
	groups := map[string][]T{}
	for _, v := range values {
		k := key(v)
		groups[k] = append(groups[k], v)
	}
	sorted := make([]T, 0, len(values))
	for _, k := range sortedKeys(groups) {
		sorted = append(sorted, groups[k]...)
	}
	return sorted
}

func sortedSet[T any](values []T) []T {
	if len(values) < 2 {
		return values
	}
	key := func(v T) string { return string(jsonval.Encode(v)) }
	return slices.CompactFunc(sortedBy(values, key), func(a, b T) bool { return key(a) == key(b) })
}
