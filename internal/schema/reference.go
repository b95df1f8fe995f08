package schema

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
)

// A reference is a keyword whose value is a URI.
type reference struct {
	from    *Subschema
	keyword string
	uri     string
}

func (r reference) location() []string { return append(r.from.location(), r.keyword) }

// uses lists the places where the keywords have a string as their value, in a fixed order.
func (d *Document) uses(keywords ...string) []reference {
	var found []reference
	for _, s := range d.objects {
		for _, keyword := range keywords {
			if uri, ok := s.Object[keyword].(string); ok {
				found = append(found, reference{s, keyword, uri})
			}
		}
	}
	return found
}

func (d *Document) references() []reference { return d.uses("$dynamicRef", "$recursiveRef", "$ref") }

// firstDanglingPointer finds a plain "#/..." reference to nothing. If a subschema
// has an identifier, the answer depends on the draft that the library settles on,
// so that case is left to the library.
func (d *Document) firstDanglingPointer() *Error {
	isInner := func(id reference) bool { return id.from.Parent != nil && id.from.Position == InSchema }
	if slices.ContainsFunc(d.uses("$id", "id"), isInner) {
		return nil
	}
	for _, ref := range d.references() {
		if ref.from.Position != InSchema || !strings.HasPrefix(ref.uri, "#/") {
			continue
		}
		if _, err := d.Resolve(ref.from.Object, ref.uri); err != nil {
			return d.brokenReference(DanglingRef, ref.location(), ref.uri)
		}
	}
	return nil
}

// unreachable names the reference that is at fault when the library cannot reach
// target, an absolute URI. The library does not say who asked for it, and which of
// several faults it meets first varies. Naming the first in the document keeps the
// message the same from run to run.
func (d *Document) unreachable(k Kind, target string) *Error {
	if dangling := d.firstDanglingPointer(); dangling != nil {
		return dangling
	}
	for _, ref := range d.references() {
		if d.isBroken(ref, k) || d.asksFor(ref, k, target) {
			return d.brokenReference(k, ref.location(), ref.uri)
		}
	}
	return d.brokenReference(k, []string{"$ref"}, strings.TrimPrefix(target, baseURL))
}

// isBroken reports whether ref certainly has a fault of kind k. The library has
// the documents at json-schema.org built in, so only it can judge a reference to one.
func (d *Document) isBroken(ref reference, k Kind) bool {
	if ref.from.Position != InSchema || dialectOf(ref.uri) != "" {
		return false
	}
	_, err := d.Resolve(ref.from.Object, ref.uri)
	if k == DanglingRef {
		return errors.Is(err, ErrDangling)
	}
	return errors.Is(err, ErrExternal)
}

// asksFor reports whether ref names the fragment, or the document, that the library missed.
func (d *Document) asksFor(ref reference, k Kind, target string) bool {
	address, fragment, _ := strings.Cut(ref.uri, "#")
	if k == DanglingRef {
		// The library gives a pointer from the root, and ref's may begin at an $id.
		_, missed, _ := strings.Cut(target, "#")
		return fragment != "" && strings.HasSuffix(unescape(missed), unescape(fragment))
	}
	if builtIn := dialectOf(address); builtIn != "" {
		return path.Clean(unescape(builtIn)) == dialectOf(target)
	}
	uri := d.scopeOf(ref.from.Object).absolute(address)
	return address != "" && uri != nil && uri.String() == target
}

func (d *Document) brokenReference(k Kind, location []string, uri string) *Error {
	reason := ", which leads to nothing in this schema"
	if k == ExternalRef {
		reason = ", which is in another document"
	}
	return &Error{k, d.place(location) + " is " + phrase.Value(uri) + reason}
}

// place words a location in the document.
func (d *Document) place(location []string) string { return d.named().place(location) }

func (d *Document) named() namedValue { return namedValue{d.root.schema, "the schema"} }
