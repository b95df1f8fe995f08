//go:build cgo

package parse

import (
	"bytes"
	"regexp"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

var kotlinDelegate = regexp.MustCompile(`(?m)^([^=\n]*[:,][^=\n]*) by [\w.]+(?:\([^()\n]*\))? \{$`)

// simplifyKotlin takes out what the grammar misreads: it lacks "fun interface", and
// takes the body of "class A : B by b {" for a lambda. No line moves.
func simplifyKotlin(source []byte) []byte {
	source = bytes.ReplaceAll(source, []byte("fun interface "), []byte("interface "))
	return kotlinDelegate.ReplaceAllFunc(source, func(line []byte) []byte {
		if !bytes.Contains(line, []byte("class ")) && !bytes.Contains(line, []byte("object ")) && !bytes.Contains(line, []byte(") :")) {
			return line // a property's delegate, as in "val a: A by lazy {"
		}
		return kotlinDelegate.ReplaceAll(line, []byte("$1 {"))
	})
}

func (w *walker) kotlin(n *sitter.Node, s scope) {
	modifiers := w.child(n, "modifiers")
	visibility := w.text(w.child(modifiers, "visibility_modifier"))
	s.exported = true
	s.private = s.private || visibility == "private" || visibility == "internal"
	name := func(n *sitter.Node, nodeType string) string { return strings.Trim(w.text(w.child(n, nodeType)), "`") }
	switch n.Type() {
	case "class_declaration", "object_declaration":
		kind := Class
		switch typeOf(w.child(n, "interface", "enum")) {
		case "interface":
			kind = Interface
		case "enum":
			kind = Type
		}
		w.add(name(n, "type_identifier"), kind, n, s)
		s = s.inside(name(n, "type_identifier"))
		s.singleton = n.Type() == "object_declaration"
		w.each(w.child(n, "class_body", "enum_class_body"), s)
	case "companion_object":
		s.singleton = true
		w.each(w.child(n, "class_body"), s)
	case "function_declaration":
		w.add(name(n, "simple_identifier"), Function, n, s)
	case "secondary_constructor":
		w.add(s.owner, Function, n, s)
	case "type_alias":
		w.add(name(n, "type_identifier"), Type, n, s)
	case "property_declaration":
		if s.owner == "" || s.singleton {
			w.add(name(w.child(n, "variable_declaration"), "simple_identifier"), Variable, n, s)
		}
	}
}
