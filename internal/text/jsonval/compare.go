package jsonval

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
)

// Equal reports whether two values are the same, however their numbers are spelled.
func Equal(a, b any) bool { return reflect.DeepEqual(a, b) || Key(a) == Key(b) }

// Clone returns a copy of v that shares no object or array with it.
func Clone(v any) any { return Rewrite(v, func(leaf any) any { return leaf }) }

// SortedKeys returns the keys that are in any of the maps, each of them once.
func SortedKeys[V any](all ...map[string]V) []string {
	var keys []string
	for _, m := range all {
		keys = slices.AppendSeq(keys, maps.Keys(m))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// SortedBy returns values in the order of their keys, and keeps the order of those with
// the same key. It asks for each key only once, since making one may mean encoding the value.
func SortedBy[T any](values []T, key func(T) string) []T {
	groups := map[string][]T{}
	for _, v := range values {
		k := key(v)
		groups[k] = append(groups[k], v)
	}
	sorted := make([]T, 0, len(values))
	for _, k := range SortedKeys(groups) {
		sorted = append(sorted, groups[k]...)
	}
	return sorted
}

// SortedSet returns values in the order of their JSON text, without repeats.
func SortedSet[T any](values []T) []T {
	if len(values) < 2 {
		return values
	}
	key := func(v T) string { return string(Encode(v)) }
	return slices.CompactFunc(SortedBy(values, key), func(a, b T) bool { return key(a) == key(b) })
}

var plainName = regexp.MustCompile(`^[\w$-]+$`)

// PathStep returns the part of a path that leads to a member, as in .name or ["two words"].
func PathStep(name string) string {
	if plainName.MatchString(name) {
		return "." + name
	}
	return "[" + string(Encode(name)) + "]"
}
