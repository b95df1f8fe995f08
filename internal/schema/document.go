package schema

import (
	"cmp"
	"errors"
	"net/url"
	"reflect"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// The reasons why a reference cannot be followed.
var (
	ErrDangling = errors.New("the reference leads to nothing in this schema")
	ErrExternal = errors.New("the reference leads to another document")
)

// A Document is a schema that is indexed so that its references can be followed.
// The schema need not be valid, and must not change afterwards.
type Document struct {
	objects []*Subschema
	scopes  map[uintptr]*scope // By the Identity of each object.
	root    *scope

	// byURI has nil for a URI that two subschemas claim.
	byURI map[string]*scope
	// unindexed is set when an $id was left out of byURI, because it is malformed or beyond a limit.
	unindexed bool
}

// A scope is the root, or a subschema with an $id of its own. Within a scope,
// "#" means that schema. The specification calls it a schema resource.
type scope struct {
	schema  any
	uri     *url.URL // It is nil if the $id was not indexed.
	dialect string   // The $schema that is in force.
	// anchors has nil for a name that two subschemas claim.
	anchors map[string]jsonval.Object
}

// NewDocument indexes the identifiers and anchors of a schema.
func NewDocument(root any) *Document { return newDocument(root, "") }

// Document indexes root, which is s or a changed copy of it, in the dialect that s was compiled in.
func (s *Schema) Document(root any) *Document { return newDocument(root, s.dialect) }

// newDocument assumes a dialect for a schema that declares none.
func newDocument(root any, assumed string) *Document {
	base, _ := url.Parse(baseURL) // The constant is well formed.
	d := &Document{objects: Walk(root, InData), scopes: map[uintptr]*scope{}, byURI: map[string]*scope{}}
	d.root = &scope{schema: root, uri: base, dialect: cmp.Or(jsonval.String(root, "$schema"), assumed)}
	for _, s := range d.objects {
		outer := d.root
		if s.Parent != nil {
			outer = d.scopeOf(s.Parent.Object)
		}
		own := d.enter(outer, s)
		if s.Parent == nil {
			d.root = own
		}
		d.scopes[Identity(s.Object)] = own
		if s.Position <= InContent {
			own.addAnchors(s.Object)
		}
	}
	return d
}

// Identity tells apart the objects of one schema, even those that are equal.
func Identity(s jsonval.Object) uintptr { return reflect.ValueOf(s).Pointer() }

// scopeOf returns the scope that s lies in. An object from elsewhere counts as part of the root.
func (d *Document) scopeOf(s jsonval.Object) *scope {
	if found := d.scopes[Identity(s)]; found != nil {
		return found
	}
	return d.root
}

// enter returns the scope of s: a new one if s has an $id, and otherwise outer.
func (d *Document) enter(outer *scope, s *Subschema) *scope {
	own := scope{schema: s.Object, dialect: outer.dialect}
	if dialect := jsonval.String(s.Object, "$schema"); dialect != "" {
		own.dialect = dialect
	}
	id, _, _ := strings.Cut(own.idOf(s.Object), "#")
	if id == "" {
		return outer
	}
	own.uri = outer.absolute(id)
	if s.Position <= InContent {
		d.addURI(&own)
	}
	if own.isDraft7OrOlder() && jsonval.Has(s.Object, "$ref") && s.Parent != nil {
		return outer // In these drafts an $id does not affect the $ref beside it.
	}
	return &own
}

func (d *Document) addURI(s *scope) {
	if s.uri == nil || len(d.byURI) >= maxSubschemas {
		s.uri = nil
		d.unindexed = true
		return
	}
	uri := s.uri.String()
	if _, taken := d.byURI[uri]; taken {
		s = nil
	}
	d.byURI[uri] = s
}

// IsDraft7OrOlder reports whether the subschema s is declared to be of such a draft.
func (d *Document) IsDraft7OrOlder(s jsonval.Object) bool { return d.scopeOf(s).isDraft7OrOlder() }

// Resolve returns what ref leads to when it stands in from, which is one of the
// document's own objects. It follows JSON Pointers, anchors and the URIs that $id
// gives. A name that is ambiguous leads to nothing. The error is ErrDangling or ErrExternal.
func (d *Document) Resolve(from jsonval.Object, ref string) (any, error) {
	address, fragment, _ := strings.Cut(ref, "#")
	within := d.scopeOf(from)
	if address != "" {
		var err error
		within, err = d.scopeAt(within.absolute(address))
		if err != nil {
			return nil, err
		}
	}
	fragment = unescape(fragment)
	if fragment == "" || strings.HasPrefix(fragment, "/") {
		if target, found := lookup(within.schema, jsonval.Steps(fragment)...); found {
			return target, nil
		}
	} else if target := within.anchors[fragment]; target != nil {
		return target, nil
	}
	return nil, ErrDangling
}

func (d *Document) scopeAt(uri *url.URL) (*scope, error) {
	if uri == nil {
		return nil, ErrDangling
	}
	found, claimed := d.byURI[uri.String()]
	switch {
	case found != nil:
		return found, nil
	case claimed || d.unindexed:
		return nil, ErrDangling
	}
	return nil, ErrExternal
}

func (s *scope) isDraft7OrOlder() bool { return strings.Contains(s.dialect, "/draft-0") }

// idOf returns the identifier of an object, under the keyword that this scope's draft has for it.
func (s *scope) idOf(object jsonval.Object) string {
	if strings.Contains(s.dialect, "/draft-04/") {
		return jsonval.String(object, "id")
	}
	return jsonval.String(object, "$id")
}

// absolute resolves a URI reference against the scope's own URI. It returns nil
// if either is malformed, or if the result is longer than maxPathBytes.
func (s *scope) absolute(reference string) *url.URL {
	uri, err := url.Parse(reference)
	if err != nil || s.uri == nil {
		return nil
	}
	uri = s.uri.ResolveReference(uri)
	if len(uri.String()) > maxPathBytes {
		return nil
	}
	return uri
}

// addAnchors records the names that object gives itself. Up to draft-07 an anchor is the fragment of an $id.
func (s *scope) addAnchors(object jsonval.Object) {
	_, fragment, _ := strings.Cut(s.idOf(object), "#")
	for _, name := range []string{unescape(fragment), jsonval.String(object, "$anchor"), jsonval.String(object, "$dynamicAnchor")} {
		if name == "" {
			continue
		}
		if s.anchors == nil {
			s.anchors = map[string]jsonval.Object{}
		}
		earlier, taken := s.anchors[name]
		if taken && Identity(earlier) != Identity(object) {
			s.anchors[name] = nil
		} else {
			s.anchors[name] = object
		}
	}
}
