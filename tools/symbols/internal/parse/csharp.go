//go:build cgo

package parse

import sitter "github.com/smacker/go-tree-sitter"

func (w *walker) csharp(n *sitter.Node, s scope) {
	switch n.Type() {
	case "namespace_declaration", "file_scoped_namespace_declaration", "declaration_list",
		"preproc_if", "preproc_elif", "preproc_else", "global_statement":
		w.each(n, s)
		return
	}
	has := map[string]bool{}
	for _, c := range w.children(n) {
		switch c.Type() {
		case "modifier":
			has[w.text(c)] = true
		case "explicit_interface_specifier":
			has["public"] = true
		}
	}
	s = s.visible(!has["private"] && (has["public"] || has["protected"]), has["private"] || has["internal"])
	switch n.Type() {
	case "class_declaration", "struct_declaration", "record_declaration", "record_struct_declaration":
		w.addType(n, Class, s)
	case "interface_declaration":
		w.addType(n, Interface, s)
	case "enum_declaration", "delegate_declaration":
		w.add(w.field(n, "name"), Type, n, s)
	case "method_declaration", "constructor_declaration", "property_declaration", "local_function_statement":
		w.add(w.field(n, "name"), Function, n, s)
	case "destructor_declaration":
		w.add("~"+w.field(n, "name"), Function, n, s)
	case "operator_declaration":
		w.add("operator"+w.field(n, "operator"), Function, n, s)
	case "conversion_operator_declaration":
		w.add("operator "+w.field(n, "type"), Function, n, s)
	case "indexer_declaration":
		w.add("this[]", Function, n, s)
	case "field_declaration":
		if has["const"] || has["static"] && has["readonly"] {
			w.addConstants(w.child(n, "variable_declaration"), n, s)
		}
	}
}
