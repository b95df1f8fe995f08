//go:build cgo

package parse

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

func (w *walker) php(n *sitter.Node, s scope) {
	s.exported = true
	s.private = s.private || strings.EqualFold(w.text(w.child(n, "visibility_modifier")), "private")
	switch n.Type() {
	case "namespace_definition", "compound_statement", "if_statement", "else_clause", "else_if_clause", "colon_block", "declare_statement":
		w.each(n, s)
	case "class_declaration":
		w.addType(n, Class, s)
	case "interface_declaration", "trait_declaration":
		w.addType(n, Interface, s)
	case "enum_declaration":
		w.addType(n, Type, s)
	case "function_definition", "method_declaration":
		w.add(w.field(n, "name"), Function, n, s)
	case "const_declaration":
		for _, c := range w.children(n) {
			if c.Type() == "const_element" {
				w.add(w.text(w.child(c, "name")), Variable, n, s)
			}
		}
	case "expression_statement":
		call := w.child(n, "function_call_expression")
		if call != nil && strings.TrimPrefix(w.field(call, "function"), `\`) == "define" {
			name := w.child(w.child(call.ChildByFieldName("arguments"), "argument"), "string", "encapsed_string")
			w.add(strings.Trim(w.text(name), `'"`), Variable, n, s)
		}
	}
}
