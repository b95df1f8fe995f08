//go:build cgo

package parse

import (
	"bytes"
	"cmp"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

// script reads a statement or member of JavaScript, TypeScript or TSX.
func (w *walker) script(n *sitter.Node, s scope) {
	switch n.Type() {
	case "export_statement":
		w.export(n, s)
	case "ambient_declaration":
		s.exported = true
		s.open = true
		w.each(n, s)
	case "internal_module", "module":
		w.each(n.ChildByFieldName("body"), scope{exported: s.open, open: s.open, private: !s.exported})
	case "expression_statement":
		w.each(n, s)
	case "if_statement", "else_clause", "try_statement", "catch_clause", "finally_clause", "statement_block":
		s.block = !s.open
		s.lead = 0
		w.each(n, s)
	case "function_declaration", "generator_function_declaration":
		w.add(w.field(n, "name"), Function, n, s)
	case "function_signature":
		w.addOverload(w.field(n, "name"), n, s)
	case "class_declaration", "abstract_class_declaration":
		w.addType(n, Class, s)
	case "interface_declaration":
		w.addType(n, Interface, s)
	case "enum_declaration":
		w.add(w.field(n, "name"), Type, n, s)
	case "type_alias_declaration":
		w.add(w.field(n, "name"), Type, n, s)
		if value := n.ChildByFieldName("value"); typeOf(value) == "object_type" {
			w.each(value, s.inside(w.field(n, "name")))
		}
	case "lexical_declaration", "variable_declaration":
		if !s.block || n.Type() == "variable_declaration" {
			s.lead = 0
			w.each(n, s)
		}
	case "variable_declarator":
		w.declarator(n, s)
	case "assignment_expression":
		w.assignment(n, s)
	case "method_definition", "method_signature", "abstract_method_signature",
		"public_field_definition", "field_definition", "property_signature", "pair":
		w.member(n, s)
	}
}

func (w *walker) export(n *sitter.Node, s scope) {
	s = s.from(n)
	s.exported = true
	if declaration := n.ChildByFieldName("declaration"); declaration != nil {
		w.script(declaration, s)
	} else if value := n.ChildByFieldName("value"); value != nil {
		w.exportValue(w.unwrap(value), s)
	} else if n.ChildByFieldName("source") == nil {
		for _, c := range w.children(w.child(n, "export_clause")) {
			w.listed[w.field(c, "name")] = true
		}
		if w.child(n, "=") != nil {
			w.exportValue(w.unwrap(n.NamedChild(0)), s)
		}
	}
}

// exportValue reads what a module exports as a whole.
func (w *walker) exportValue(value *sitter.Node, s scope) {
	switch typeOf(value) {
	case "":
	case "identifier":
		w.listed[w.text(value)] = true
	case "call_expression", "arguments": // as in memo(Button) and defineComponent({…})
		for _, c := range w.children(value) {
			w.nested(func() {
				if c.Type() != "arrow_function" {
					w.exportValue(c, s)
				}
			})
		}
	case "object":
		s.lead = 0
		for _, c := range w.children(value) {
			if held := c.ChildByFieldName("value"); typeOf(held) == "identifier" {
				w.listed[w.text(held)] = true
			} else if c.Type() == "shorthand_property_identifier" {
				w.listed[w.text(c)] = true
			}
		}
		w.each(value, s)
	default:
		if isFunction(value) || value.Type() == "class" {
			w.bind(cmp.Or(w.field(value, "name"), "default"), value, value, s)
		}
	}
}

func isFunction(n *sitter.Node) bool {
	switch typeOf(n) {
	case "arrow_function", "function", "function_expression", "generator_function":
		return true
	}
	return false
}

// unwrap strips what does not change a value: brackets, casts and chained assignments.
func (w *walker) unwrap(n *sitter.Node) *sitter.Node {
	for range maxDepth {
		switch typeOf(n) {
		case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression":
			n = n.NamedChild(0)
		case "assignment_expression":
			n = n.ChildByFieldName("right")
		default:
			return n
		}
	}
	return nil
}

// bind records a name by the value that it is given.
func (w *walker) bind(name string, n, value *sitter.Node, s scope) {
	switch {
	case isFunction(value):
		w.add(name, Function, n, s)
	case typeOf(value) == "class":
		w.add(name, Class, n, s)
		w.each(value.ChildByFieldName("body"), s.inside(name))
	default:
		w.add(name, Variable, n, s)
		if typeOf(value) == "object" {
			w.each(value, s.inside(name))
		}
	}
}

func (w *walker) declarator(n *sitter.Node, s scope) {
	name := n.ChildByFieldName("name")
	assigned := n.ChildByFieldName("value")
	value := w.unwrap(assigned)
	if value != nil && bytes.HasPrefix(w.source[value.StartByte():], []byte("require(")) {
		return // an import
	}
	if typeOf(assigned) == "assignment_expression" {
		_, exported := exportedAs(w.field(assigned, "left"))
		s.exported = s.exported || exported
	}
	if typeOf(name) == "identifier" {
		w.bind(w.text(name), n, value, s)
	} else {
		w.destructure(name, n, s)
	}
}

func (w *walker) destructure(pattern, n *sitter.Node, s scope) {
	w.nested(func() {
		switch typeOf(pattern) {
		case "identifier", "shorthand_property_identifier_pattern":
			w.add(w.text(pattern), Variable, n, s)
		case "pair_pattern":
			w.destructure(pattern.ChildByFieldName("value"), n, s)
		case "assignment_pattern", "object_assignment_pattern":
			w.destructure(pattern.ChildByFieldName("left"), n, s)
		case "object_pattern", "array_pattern", "rest_pattern":
			for _, c := range w.children(pattern) {
				w.destructure(c, n, s)
			}
		}
	})
}

// exportedAs cuts CommonJS's exports off the target of an assignment.
func exportedAs(target string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(strings.TrimPrefix(target, "module.")+".", "exports.")
	if ok {
		return strings.TrimSuffix(rest, "."), true
	}
	return target, false
}

// assignment reads the declarations of CommonJS and of classes built from prototypes.
func (w *walker) assignment(n *sitter.Node, s scope) {
	value := w.unwrap(n)
	target, exported := exportedAs(w.field(n, "left"))
	if value == nil || strings.ContainsAny(target, "[({ \n") {
		return
	}
	if right := n.ChildByFieldName("right"); target != "" && typeOf(right) == "assignment_expression" {
		w.nested(func() { w.assignment(right, s) })
	}
	s.exported = exported
	path := strings.Split(strings.Replace(target, ".prototype.", ".", 1), ".")
	name := path[len(path)-1]
	if len(path) > 1 && path[0] != "window" && path[0] != "globalThis" && path[0] != "global" {
		s = s.inside(path[len(path)-2])
	}
	switch {
	case target == "":
		w.exportValue(value, s)
	case name == "prototype":
		if value.Type() == "object" {
			w.each(value, s)
		}
	case isFunction(value) || value.Type() == "class":
		w.bind(name, n, value, s)
	case !exported || len(path) > 1 || name == "__esModule":
	case value.Type() == "identifier":
		w.listed[w.text(value)] = true
	case value.Type() != "unary_expression" || w.text(value) != "void 0": // compilers announce exports so
		w.bind(name, n, value, s)
	}
}

// member reads a member of a class, interface or object.
func (w *walker) member(n *sitter.Node, s scope) {
	key := cmp.Or(n.ChildByFieldName("name"), n.ChildByFieldName("property"), n.ChildByFieldName("key"))
	name := strings.Trim(w.text(key), `"'`)
	s.private = s.private || strings.HasPrefix(name, "#") || w.text(w.child(n, "accessibility_modifier")) == "private"
	switch n.Type() {
	case "method_definition":
		w.add(name, Function, n, s)
	case "method_signature", "abstract_method_signature":
		w.addOverload(name, n, s)
	case "property_signature":
		if w.child(n.ChildByFieldName("type"), "function_type") != nil {
			w.add(name, Function, n, s)
		}
	default:
		switch value := w.unwrap(n.ChildByFieldName("value")); {
		case isFunction(value) || typeOf(value) == "class":
			w.bind(name, n, value, s)
		case typeOf(value) == "object" && n.Type() == "pair":
			w.each(value, s.inside(name))
		}
	}
}
