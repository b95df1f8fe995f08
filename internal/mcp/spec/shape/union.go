package shape

import (
	"fmt"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
)

// A union is an object whose tag member says which case it is.
type union struct {
	tag      string
	cases    object
	untagged jsonType // The case without a tag; nil if the tag is required.
}

func unionBy(tag string, cases ...field) union { return union{tag: tag, cases: cases} }

func when(tag string, t jsonType) field { return field{name: tag, typ: t} }

func (u union) orUntagged(t jsonType) union {
	u.untagged = t
	return u
}

func (union) want(spec.Revision) string { return "an object" }

func (u union) check(c *checker, v any) {
	members, ok := v.(map[string]any)
	if !ok {
		c.mismatch(v, u)
		return
	}
	tag, tagged := members[u.tag]
	name, _ := tag.(string)
	chosen, known := u.cases.find(c.rev, name)
	switch {
	case known:
		chosen.typ.check(c, v)
	case tagged:
		c.reportMember(u.tag, "is "+phrase.Value(tag)+u.laterNote(c.rev, name), u.tags(c.rev))
	case u.untagged != nil:
		u.untagged.check(c, v)
	default:
		c.reportMember(u.tag, "is missing", u.tags(c.rev))
	}
}

func (u union) tags(rev spec.Revision) string {
	var names enum
	for _, f := range u.cases {
		if f.in(rev) {
			names = append(names, f.name)
		}
	}
	return names.want(rev)
}

// laterNote says so if name is a tag of a later revision than rev.
func (u union) laterNote(rev spec.Revision, name string) string {
	for _, f := range u.cases {
		if f.name == name && f.first > rev {
			return notYet(f.first, rev)
		}
	}
	return ""
}

func notYet(first, rev spec.Revision) string {
	return fmt.Sprintf(", which is new in %s and not part of %s", first, rev)
}

// An either is a union without a tag: an object that fits any one case. Each
// case is named after the member that marks it, and an object that fits
// none is reported as the first case whose member it has. A last case with no
// name takes the objects that have none of them.
type either []field

func having(member string, t jsonType) field { return field{name: member, typ: t} }
func otherwise(t jsonType) field             { return field{typ: t} }

func (either) want(spec.Revision) string { return "an object" }

func (e either) check(c *checker, v any) {
	members, ok := v.(map[string]any)
	if !ok {
		c.mismatch(v, e)
		return
	}
	var meant jsonType
	for _, f := range e {
		if _, has := members[f.name]; !f.in(c.rev) || !has && f.name != "" {
			continue
		}
		if len(c.try(f.typ, v)) == 0 {
			return
		}
		if meant == nil {
			meant = f.typ
		}
	}
	if meant != nil {
		meant.check(c, v)
		return
	}
	var names []string
	for _, f := range e {
		if f.in(c.rev) {
			names = append(names, f.name)
		}
	}
	c.reportMember(names[0], "is missing", "a member named "+phrase.Or(names))
}

// oneOrMany is a single object or, from a revision on, an array of them.
type oneOrMany struct {
	item      jsonType
	manySince spec.Revision
}

func (o oneOrMany) want(rev spec.Revision) string {
	if rev < o.manySince {
		return "an object"
	}
	return "an object or an array"
}

func (o oneOrMany) check(c *checker, v any) {
	switch {
	case is[map[string]any](v):
		o.item.check(c, v)
	case !is[[]any](v):
		c.mismatch(v, o)
	case c.rev < o.manySince:
		c.report("is an array"+notYet(o.manySince, c.rev), o.want(c.rev))
	default:
		arrayOf(o.item).check(c, v)
	}
}
