package jsonval

import (
	"strconv"
	"strings"
)

// Steps splits a JSON Pointer, such as /items/0.
func Steps(pointer string) []string {
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	return steps
}

// At follows a JSON Pointer, and gives nil where it leads nowhere.
func At(v any, pointer string) any {
	for _, step := range Steps(pointer) {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(Array(v)) {
			v = Array(v)[i]
		} else {
			v = Get(v, step)
		}
	}
	return v
}
