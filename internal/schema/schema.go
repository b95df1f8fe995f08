// Package schema judges the JSON Schemas that servers publish, and values
// against them. It never opens a file or a URL, and its work is bounded by the
// limits in limits.go. Code that reads a schema itself finds the subschemas with
// [Walk], and follows a $ref with [Document.Resolve].
//
// Values are as encoding/json decodes them with UseNumber.
package schema

import (
	"errors"
	"maps"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
)

// Kind says why a schema cannot be used.
type Kind int

// The kinds of Error.
const (
	Invalid        Kind = iota // It breaks its dialect's meta-schema.
	DanglingRef                // A local $ref resolves to nothing.
	ExternalRef                // A $ref leads to another document.
	UnknownDialect             // $schema names no draft from 4 to 2020-12.
	TooComplex                 // It is beyond a limit, or its $refs loop without end.
)

// Error is the reason why a schema cannot be used.
type Error struct {
	Kind    Kind
	Message string // One line that names the place.
}

func (e *Error) Error() string { return e.Message }

// Schema is a compiled schema. It is safe for concurrent use.
type Schema struct {
	mu    sync.Mutex // The compiled schema has one meter, so validations take turns.
	meter *meter
	root  *jsonschema.Schema

	dialect string // It is the one that was assumed where the schema declares none.
}

// baseURL is where the compiler believes the document to be.
const baseURL = "https://schema.invalid/published/document"

// Compile judges doc in the dialect that it declares. Without $schema that is
// 2020-12; revisions before 2025-11-25 name no dialect, so draft-07 passes too.
// Compile is safe for concurrent use. The caller must not change doc afterwards.
func Compile(doc any, rev spec.Revision) (*Schema, *Error) {
	if _, err := measure(doc, schemaLimits()); err != nil {
		return nil, err
	}
	mayBeDraft7 := rev < spec.V20251125
	members, _ := doc.(map[string]any)
	if uri, ok := members["$schema"].(string); ok {
		switch dialectOf(uri) {
		case "draft/2020-12/schema", "draft/2019-09/schema", "draft-07/schema", "draft-06/schema", "draft-04/schema":
			mayBeDraft7 = false
		case "schema": // It meant whichever draft was newest when it was written.
			members = maps.Clone(members)
			delete(members, "$schema")
			doc = members
			mayBeDraft7 = true
		default:
			return nil, unknownDialect("$schema", uri)
		}
	}
	s, err := compileAs(doc, jsonschema.Draft2020)
	if mayBeDraft7 && err != nil && err.Kind == Invalid {
		return compileAs(doc, jsonschema.Draft7)
	}
	return s, err
}

// dialectOf returns the path of a URI at json-schema.org, and "" for any other.
func dialectOf(uri string) string {
	for _, site := range []string{"http://json-schema.org/", "https://json-schema.org/"} {
		if path, ok := strings.CutPrefix(uri, site); ok {
			return strings.TrimSuffix(path, "#")
		}
	}
	return ""
}

func unknownDialect(place, uri string) *Error {
	return &Error{UnknownDialect, place + " is " + phrase.Value(uri) +
		"; want the URI of JSON Schema 2020-12, 2019-09, draft-07, draft-06 or draft-04"}
}

// noLoader stands in for the library's loader, which opens files.
type noLoader struct{}

func (noLoader) Load(string) (any, error) { return nil, errors.New("other documents are never loaded") }

func compileAs(doc any, draft *jsonschema.Draft) (*Schema, *Error) {
	m := new(meter)
	c := jsonschema.NewCompiler()
	c.DefaultDraft(draft)
	c.UseLoader(noLoader{})
	c.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) { return newPattern(source, m) })

	document := newDocument(doc, draft.String())
	if err := c.AddResource(baseURL, doc); err != nil {
		return nil, classify(err, document)
	}
	root, err := c.Compile(baseURL)
	if err != nil {
		return nil, classify(err, document)
	}
	// The library does not look at definitions that nothing uses.
	if err := document.firstDanglingPointer(); err != nil {
		return nil, err
	}

	// A $dynamicRef can reach schemas that no exported field leads to.
	starts := []*jsonschema.Schema{root}
	for _, anchor := range document.uses("$dynamicAnchor") {
		if s, err := c.Compile(baseURL + "#" + pointerFragment(anchor.from.location())); err == nil {
			starts = append(starts, s)
		}
	}
	g := newGraph(starts)
	if err := g.checkExpansion(doc); err != nil {
		return nil, err
	}
	for _, n := range g {
		m.attach(n)
	}
	return &Schema{dialect: draft.String(), meter: m, root: root}, nil
}

// Validate returns nil if v fits s, and otherwise one line that names the first
// few offending places. Formats are annotations and are never asserted.
//
// If the error is an *Error, of kind TooComplex, the work ran into a limit and
// v was not judged: it may well fit.
func (s *Schema) Validate(v any) error {
	size, tooBig := measure(v, valueLimits())
	if tooBig != nil {
		return tooBig
	}
	s.mu.Lock()
	defer s.mu.Unlock()

	s.meter.start(size)
	err := s.root.Validate(v)
	if err != nil && s.meter.guessed {
		// A match helps in most places but hurts under "not" or "oneOf".
		s.meter.guess = false
		if s.root.Validate(v) == nil {
			err = nil
		}
	}
	if s.meter.exceeded != nil {
		return s.meter.exceeded
	}
	if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return errors.New(explain(failure, namedValue{v, "the value"}, nil))
	}
	return err
}
