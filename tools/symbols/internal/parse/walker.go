//go:build cgo

package parse

import (
	"bytes"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

// maxDepth is how many levels of a syntax tree are searched for declarations.
const maxDepth = 200

// A scope is what a declaration takes from its surroundings.
type scope struct {
	owner     string // the innermost class
	root      string // the outermost class, which is what a list of exports names
	exported  bool   // the declaration is exported, unless it is private
	private   bool   // it is hidden, or lies in something hidden
	open      bool   // it is public without saying so, as in an interface
	block     bool   // it lies in a block of statements
	test      bool
	singleton bool // its owner has one instance, so a property is no ordinary field
	prototype bool
	// lead is the first line of its decorators or attributes, or 0.
	lead int
}

// inside gives the scope of the members of the class called name.
func (s scope) inside(name string) scope {
	if s.root == "" {
		s.root = name
	}
	s.owner = name
	s.lead = 0
	s.open = false
	s.block = false
	return s
}

type entry struct {
	Symbol
	root    string
	private bool
	// overload marks a signature that the next declaration of the same name continues.
	overload bool
}

// A walker collects the symbols of one tree. It stays out of function bodies.
type walker struct {
	grammar
	source  []byte
	cursor  *sitter.TreeCursor
	depth   int
	entries []entry
	// listed holds the names in export lists. With onlyListed, no others are exported.
	listed     map[string]bool
	onlyListed bool
	// hidden holds the methods that a later statement makes private.
	hidden map[string]bool
	// inPrivateSection is set by a label that holds for the members after it, as in C++ and Ruby.
	inPrivateSection bool
}

func symbolsOf(g grammar, root *sitter.Node, source []byte) []Symbol {
	w := walker{grammar: g, source: source, cursor: sitter.NewTreeCursor(root), listed: map[string]bool{}, hidden: map[string]bool{}}
	defer w.cursor.Close()
	if root.IsError() {
		w.salvage(root, scope{})
	} else {
		w.each(root, scope{})
	}
	symbols := make([]Symbol, len(w.entries))
	for i, e := range w.entries {
		symbols[i] = e.Symbol
		symbols[i].Exported = !e.private && !w.hidden[e.Name] && (w.listed[e.root] || e.Exported && !w.onlyListed)
	}
	return symbols
}

// children goes by cursor, because fetching children by index is quadratic.
func (w *walker) children(n *sitter.Node) []*sitter.Node {
	if n == nil {
		return nil
	}
	var nodes []*sitter.Node
	w.cursor.Reset(n)
	for ok := w.cursor.GoToFirstChild(); ok; ok = w.cursor.GoToNextSibling() {
		nodes = append(nodes, w.cursor.CurrentNode())
	}
	return nodes
}

// child returns the first child of one of the types, or nil.
func (w *walker) child(n *sitter.Node, types ...string) *sitter.Node {
	for _, c := range w.children(n) {
		if slices.Contains(types, c.Type()) {
			return c
		}
	}
	return nil
}

func (w *walker) text(n *sitter.Node) string {
	if n == nil {
		return ""
	}
	return n.Content(w.source)
}

func (w *walker) field(n *sitter.Node, name string) string { return w.text(n.ChildByFieldName(name)) }

func typeOf(n *sitter.Node) string {
	if n == nil {
		return ""
	}
	return n.Type()
}

func startLine(n *sitter.Node) int { return int(n.StartPoint().Row) + 1 }

// nested runs f one level down, unless that is too deep.
func (w *walker) nested(f func()) {
	if w.depth < maxDepth {
		w.depth++
		f()
		w.depth--
	}
}

// each visits the children of n. Decorators and attributes that the grammar
// makes siblings of their declaration are passed on to it.
func (w *walker) each(n *sitter.Node, outer scope) {
	w.nested(func() {
		s := outer
		for _, c := range w.children(n) {
			if !c.IsNamed() {
				continue
			}
			switch c.Type() {
			case "comment", "line_comment", "block_comment":
			case "inner_attribute_item":
				outer.test = outer.test || marksRustTest(w.text(c))
				s = outer
			case "attribute_item", "decorator":
				s.test = s.test || marksRustTest(w.text(c))
				s = s.from(c)
			case "ERROR":
				w.salvage(c, outer)
			default:
				w.visit(w, c, s)
				s = outer
			}
		}
	})
}

// section visits the members of a class, in a language whose labels make them private.
func (w *walker) section(body *sitter.Node, s scope, private bool) {
	outer := w.inPrivateSection
	w.inPrivateSection = private
	w.each(body, s)
	w.inPrivateSection = outer
}

// from makes the declaration start no later than n.
func (s scope) from(n *sitter.Node) scope {
	if s.lead == 0 {
		s.lead = startLine(n)
	}
	return s
}

// add records a declaration. A function that has an owner becomes its method.
func (w *walker) add(name string, kind Kind, n *sitter.Node, s scope) {
	if name == "" || name == "_" && kind == Variable || strings.Contains(name, "\n") {
		return
	}
	e := entry{root: s.inside(name).root, private: s.private}
	if kind == Function && s.owner != "" {
		name = s.owner + "." + name
		kind = Method
	}
	// Some nodes take in the line ends that follow them.
	text := w.source[n.StartByte():n.EndByte()]
	trailing := bytes.Count(text[len(bytes.TrimRight(text, " \t\n")):], []byte("\n"))
	e.Symbol = Symbol{
		Name: name, Kind: kind, Exported: s.exported, Test: s.test, Prototype: s.prototype, Signature: w.signature(n, kind),
		StartLine: s.from(n).lead, EndLine: int(n.EndPoint().Row) + 1 - trailing,
	}
	if last := len(w.entries) - 1; last >= 0 && w.entries[last].overload && w.entries[last].Name == name && w.entries[last].Kind == kind {
		e.StartLine = w.entries[last].StartLine
		w.entries = w.entries[:last]
	}
	w.entries = append(w.entries, e)
}

func (w *walker) signature(n *sitter.Node, kind Kind) string {
	body := n.ChildByFieldName("body")
	if w.language == langKotlin {
		body = w.child(n, "function_body", "class_body", "enum_class_body")
	}
	if body != nil {
		return signature(w.language, w.source[n.StartByte():body.StartByte()], true)
	}
	// A prototype may have its type on a line of its own.
	prototype := (kind == Function || kind == Method) && strings.HasSuffix(n.Type(), "declaration") && (w.language == langC || w.language == langCPP)
	return signature(w.language, w.source[n.StartByte():n.EndByte()], prototype)
}

// addOverload records a signature, which is one symbol with those that follow it and their body.
func (w *walker) addOverload(name string, n *sitter.Node, s scope) {
	w.add(name, Function, n, s)
	if last := len(w.entries) - 1; last >= 0 && strings.HasSuffix(w.entries[last].Name, name) {
		w.entries[last].overload = name != ""
	}
}

// addType records n under its name field, and then its members.
func (w *walker) addType(n *sitter.Node, kind Kind, s scope) {
	name := w.field(n, "name")
	w.add(name, kind, n, s)
	s = s.inside(name)
	s.open = kind == Interface
	w.each(n.ChildByFieldName("body"), s)
}
