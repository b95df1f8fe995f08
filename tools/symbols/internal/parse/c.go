//go:build cgo

package parse

import (
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

// c reads C and C++, once outlineC has taken out what the grammars cannot follow.
func (w *walker) c(n *sitter.Node, s scope) {
	s.exported = true
	switch n.Type() {
	case "access_specifier":
		w.inPrivateSection = strings.HasPrefix(w.text(n), "private")
	case "namespace_definition":
		s.private = s.private || slices.Contains([]string{"", "detail", "internal"}, strings.TrimLeft(w.field(n, "name"), "_"))
		w.each(n.ChildByFieldName("body"), s)
	case "linkage_specification", "declaration_list", "compound_statement":
		w.each(n, s)
	case "template_declaration":
		w.each(n, s.from(n))
	case "friend_declaration":
		if definition := w.child(n, "function_definition"); definition != nil {
			w.cDeclaration(definition, scope{exported: true})
		}
	case "alias_declaration", "concept_definition":
		w.add(w.field(n, "name"), Type, n, w.cScope(s))
	case "class_specifier", "struct_specifier", "union_specifier", "enum_specifier":
		w.cType(n, "", w.cScope(s))
	case "function_definition", "declaration", "field_declaration", "type_definition":
		w.cDeclaration(n, w.cScope(s))
	}
}

func (w *walker) cScope(s scope) scope {
	s.private = s.private || w.inPrivateSection
	return s
}

// cType records a class or an enum that has a body, and returns its name. One that has no name takes alias.
func (w *walker) cType(n *sitter.Node, alias string, s scope) string {
	if !strings.HasSuffix(typeOf(n), "_specifier") || n.ChildByFieldName("body") == nil {
		return ""
	}
	name := w.cName(n.ChildByFieldName("name")).name
	if name == "" {
		name = alias
	}
	if n.Type() == "enum_specifier" {
		w.add(name, Type, n, s)
		return name
	}
	w.add(name, Class, n, s)
	w.section(n.ChildByFieldName("body"), s.inside(name), n.Type() == "class_specifier")
	return name
}

func (w *walker) cDeclaration(n *sitter.Node, s scope) {
	var declared []declarator
	has := map[string]bool{}
	for i, c := range w.children(n) {
		switch {
		case c.Type() == "storage_class_specifier":
			has[w.text(c)] = true
		case c.IsNamed() && n.FieldNameForChild(i) == "declarator":
			declared = append(declared, w.cName(c))
		}
	}
	alias := ""
	if n.Type() == "type_definition" && len(declared) > 0 {
		alias = declared[0].name
	}
	typeName := w.cType(n.ChildByFieldName("type"), alias, s)
	for _, d := range declared {
		inner := s
		inner.private = s.private || has["static"] && s.owner == ""
		switch {
		case n.Type() == "type_definition":
			if d.name != typeName {
				w.add(d.name, Type, n, s)
			}
		case d.function:
			if d.owner != "" {
				inner.owner = d.owner
			}
			inner.prototype = n.Type() != "function_definition"
			// Only a constructor, a destructor or a conversion has no type. Anything else is a macro's call.
			if n.ChildByFieldName("type") != nil || strings.TrimPrefix(d.name, "~") == inner.owner || strings.HasPrefix(d.name, "operator") {
				w.add(d.name, Function, n, inner)
			}
		case s.owner == "" && n.Type() == "declaration", has["static"]:
			inner.prototype = has["extern"]
			w.add(d.name, Variable, n, inner)
		}
	}
}

type declarator struct {
	name, owner string
	function    bool // and no pointer to one
}

// cName finds the name within a declarator.
func (w *walker) cName(n *sitter.Node) (d declarator) {
	for range maxDepth {
		switch typeOf(n) {
		case "":
			return declarator{}
		case "function_declarator":
			d.function = true
			n = n.ChildByFieldName("declarator")
		case "pointer_declarator", "array_declarator", "init_declarator":
			d.function = false
			n = n.ChildByFieldName("declarator")
		case "reference_declarator", "parenthesized_declarator":
			n = n.NamedChild(int(n.NamedChildCount()) - 1)
		case "attributed_declarator":
			n = n.NamedChild(0)
		case "qualified_identifier":
			owner, _, _ := strings.Cut(w.field(n, "scope"), "<")
			d.owner = strings.TrimSpace(owner)
			n = n.ChildByFieldName("name")
		case "template_type", "template_function", "template_method":
			n = n.ChildByFieldName("name")
		case "operator_cast":
			name, _, _ := strings.Cut(w.text(n), "(")
			return declarator{strings.Join(strings.Fields(name), " "), d.owner, true}
		default:
			d.name = strings.Join(strings.Fields(w.text(n)), " ")
			return d
		}
	}
	return declarator{}
}

// parseC also keeps a prototype only if its file lacks the definition.
func (p *treeParser) parseC(g grammar, source []byte) ([]Symbol, error) {
	outline, macros := outlineC(source)
	tree, err := p.tree(g, outline)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	symbols := symbolsOf(g, tree.RootNode(), source)
	defined, hidden := map[string]bool{}, map[string]bool{}
	for _, s := range symbols {
		defined[s.Name] = defined[s.Name] || !s.Prototype
		hidden[s.Name] = hidden[s.Name] || s.Prototype && !s.Exported
	}
	symbols = slices.DeleteFunc(symbols, func(s Symbol) bool { return s.Prototype && s.Kind != Method && defined[s.Name] })
	for i, s := range symbols {
		symbols[i].Exported = s.Exported && (s.Prototype || !hidden[s.Name])
	}
	return append(symbols, macros...), nil
}
