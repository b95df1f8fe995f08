package mcpconform

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpconform/mcpconform/internal/report"
)

func TestPublicReportHasEveryFieldOfTheRunners(t *testing.T) {
	if diff := cmp.Diff(shapeOf(reflect.TypeFor[report.Report]()), shapeOf(reflect.TypeFor[Report]())); diff != "" {
		t.Errorf("the reports differ (-internal +public):\n%s", diff)
	}
	internal := []report.Outcome{report.Pass, report.Fail, report.Warn, report.Skip, report.Known, report.Error}
	for i, outcome := range []Outcome{Pass, Fail, Warn, Skip, Known, Error} {
		if string(outcome) != string(internal[i]) {
			t.Errorf("the outcome %q is %q inside", outcome, internal[i])
		}
	}
}

// shapeOf describes a type by its kinds, field names and tags, one on a line.
func shapeOf(t reflect.Type) string {
	shape := t.Kind().String() + " "
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		shape += shapeOf(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Tag.Get("json") != "-" { // no part of the JSON form
				shape += fmt.Sprintf("\n%s %s %s", field.Name, field.Tag, shapeOf(field.Type))
			}
		}
	}
	return shape
}
