//go:build cgo

package parse

import sitter "github.com/smacker/go-tree-sitter"

func (w *walker) java(n *sitter.Node, s scope) {
	modifiers := w.child(n, "modifiers")
	has := func(words ...string) bool { return w.child(modifiers, words...) != nil }
	declared := s.visible(has("public", "protected"), has("private"))
	switch n.Type() {
	case "enum_body_declarations":
		w.each(n, s)
	case "class_declaration", "record_declaration":
		w.addType(n, Class, declared)
	case "interface_declaration", "annotation_type_declaration":
		w.addType(n, Interface, declared)
	case "enum_declaration":
		w.addType(n, Type, declared)
	case "method_declaration", "constructor_declaration", "compact_constructor_declaration", "annotation_type_element_declaration":
		w.add(w.field(n, "name"), Function, n, declared)
	case "field_declaration", "constant_declaration":
		if s.open || has("static") && has("final") {
			w.addConstants(n, n, declared)
		}
	}
}

// visible gives the scope of a declaration in a language that marks what is public.
func (s scope) visible(public, private bool) scope {
	s.exported = true
	s.private = s.private || !public && (private || !s.open)
	return s
}

// addConstants records the declarators of list, which belongs to the field n.
func (w *walker) addConstants(list, n *sitter.Node, s scope) {
	for _, c := range w.children(list) {
		if c.Type() == "variable_declarator" {
			w.add(w.text(w.child(c, "identifier")), Variable, n, s)
		}
	}
}
