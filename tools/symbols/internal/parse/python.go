//go:build cgo

package parse

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

func (w *walker) python(n *sitter.Node, s scope) {
	switch n.Type() {
	case "if_statement":
		// What a script does when it is run is local in all but scope.
		s.block = s.block || strings.HasPrefix(w.field(n, "condition"), "__name__ ==")
		w.each(n, s)
	case "for_statement", "while_statement":
		s.block = true
		w.each(n, s)
	case "block", "elif_clause", "else_clause", "try_statement", "except_clause", "except_group_clause",
		"finally_clause", "with_statement", "match_statement", "case_clause", "expression_statement":
		w.each(n, s)
	case "decorated_definition":
		definition := n.ChildByFieldName("definition")
		for _, c := range w.children(n) {
			if c.Type() == "decorator" && typeOf(definition) == "function_definition" && isOverload(w.text(c)) {
				name := w.field(definition, "name")
				w.addOverload(name, n, pythonScope(name, s))
				return
			}
		}
		w.each(n, s)
	case "function_definition":
		name := w.field(n, "name")
		w.add(name, Function, n, pythonScope(name, s))
	case "class_definition":
		w.addType(n, Class, pythonScope(w.field(n, "name"), s))
	case "type_alias_statement":
		name, _, _ := strings.Cut(w.text(n.NamedChild(0)), "[")
		w.add(name, Type, n, pythonScope(name, s))
	case "assignment", "augmented_assignment":
		w.pythonAssignment(n, s)
	case "call":
		if called := w.field(n, "function"); called == "__all__.extend" || called == "__all__.append" {
			w.listStrings(n.ChildByFieldName("arguments"))
		}
	}
}

func isOverload(decorator string) bool {
	decorator = strings.TrimSpace(decorator)
	return decorator == "@overload" || strings.HasSuffix(decorator, ".overload")
}

// pythonScope applies the convention that a leading underscore hides a name. At the
// top level, __all__ may still export it.
func pythonScope(name string, s scope) scope {
	hidden := strings.HasPrefix(name, "_") && (!strings.HasPrefix(name, "__") || !strings.HasSuffix(name, "__"))
	if s.owner == "" {
		s.exported = !hidden
	} else {
		s.private = s.private || hidden
	}
	return s
}

func (w *walker) pythonAssignment(n *sitter.Node, s scope) {
	left := n.ChildByFieldName("left")
	right := n.ChildByFieldName("right")
	name := w.text(left)
	switch {
	case name == "__all__":
		w.onlyListed = true
		w.listStrings(right)
	case n.Type() != "assignment":
	case typeOf(left) == "identifier" && typeOf(right) == "lambda":
		w.add(name, Function, n, pythonScope(name, s))
	case s.owner != "" || s.block:
	case typeOf(left) == "identifier" && strings.HasSuffix(w.field(n, "type"), "TypeAlias"):
		w.add(name, Type, n, pythonScope(name, s))
	default:
		w.pythonTargets(left, n, s)
		if typeOf(right) == "assignment" {
			w.nested(func() { w.pythonAssignment(right, s) })
		}
	}
}

func (w *walker) pythonTargets(target, n *sitter.Node, s scope) {
	switch typeOf(target) {
	case "identifier":
		name := w.text(target)
		w.add(name, Variable, n, pythonScope(name, s))
	case "pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern":
		for _, c := range w.children(target) {
			w.nested(func() { w.pythonTargets(c, n, s) })
		}
	}
}

// listStrings exports the names in all strings below n.
func (w *walker) listStrings(n *sitter.Node) {
	if typeOf(n) == "string" {
		for name := range strings.FieldsSeq(w.text(w.child(n, "string_content"))) {
			w.listed[name] = true
		}
		return
	}
	for _, c := range w.children(n) {
		w.nested(func() { w.listStrings(c) })
	}
}
