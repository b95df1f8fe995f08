//go:build cgo

package parse

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

func (w *walker) rust(n *sitter.Node, s scope) {
	// A private module does not hide its items, which are commonly exported again.
	s.exported = s.open || w.child(n, "visibility_modifier") != nil
	switch n.Type() {
	case "mod_item", "foreign_mod_item":
		w.each(n.ChildByFieldName("body"), scope{test: s.test})
	case "function_item", "function_signature_item":
		w.add(w.field(n, "name"), Function, n, s)
	case "macro_definition":
		s.exported = s.lead > 0 && w.hasRustAttribute(n, "macro_export")
		w.add(w.field(n, "name"), Function, n, s)
	case "struct_item", "union_item":
		w.add(w.field(n, "name"), Class, n, s)
	case "enum_item":
		w.add(w.field(n, "name"), Type, n, s)
	case "type_item", "associated_type":
		// In an impl it only fills in a type that the trait declares.
		if s.owner == "" || n.Type() == "associated_type" {
			w.add(w.field(n, "name"), Type, n, s)
		}
	case "const_item", "static_item":
		w.add(w.field(n, "name"), Variable, n, s)
	case "trait_item":
		s.private = !s.exported
		w.addType(n, Interface, s)
	case "impl_item":
		s = s.inside(w.rustTypeName(n.ChildByFieldName("type")))
		s.open = n.ChildByFieldName("trait") != nil
		w.each(n.ChildByFieldName("body"), s)
	}
}

func (w *walker) hasRustAttribute(n *sitter.Node, name string) bool {
	for n = n.PrevNamedSibling(); typeOf(n) == "attribute_item" || strings.HasSuffix(typeOf(n), "comment"); n = n.PrevNamedSibling() {
		if strings.HasPrefix(w.text(n), "#["+name) {
			return true
		}
	}
	return false
}

// rustTypeName strips a type of its path, arguments and references.
func (w *walker) rustTypeName(n *sitter.Node) string {
	for range maxDepth {
		switch typeOf(n) {
		case "generic_type", "reference_type", "pointer_type":
			n = n.ChildByFieldName("type")
		case "scoped_type_identifier", "scoped_identifier":
			n = n.ChildByFieldName("name")
		case "dynamic_type":
			n = n.ChildByFieldName("trait")
		case "bounded_type":
			n = n.NamedChild(0)
		default:
			return strings.Join(strings.Fields(w.text(n)), " ")
		}
	}
	return ""
}

// marksRustTest recognises #[test], #[tokio::test] and the like, and a cfg that holds only in tests.
func marksRustTest(attribute string) bool {
	attribute, ok := strings.CutPrefix(attribute, "#")
	if !ok {
		return false
	}
	path, arguments, _ := strings.Cut(strings.Trim(strings.Join(strings.Fields(attribute), ""), "![]"), "(")
	switch path[strings.LastIndexByte(path, ':')+1:] {
	case "test", "bench", "rstest", "test_case":
		return true
	case "cfg":
		all, ok := strings.CutPrefix(strings.TrimSuffix(arguments, "))"), "all(")
		return arguments == "test)" || ok && strings.Contains(","+all+",", ",test,")
	}
	return false
}
