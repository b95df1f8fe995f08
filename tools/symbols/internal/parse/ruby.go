//go:build cgo

package parse

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

func (w *walker) ruby(n *sitter.Node, s scope) {
	s.exported = true
	switch n.Type() {
	case "class", "module":
		name := w.field(n, "name")
		name = name[strings.LastIndexByte(name, ':')+1:]
		w.add(name, Class, n, s)
		w.section(n.ChildByFieldName("body"), s.inside(name), false)
	case "singleton_class":
		w.section(n.ChildByFieldName("body"), s, false)
	case "method", "alias":
		s.private = s.private || w.inPrivateSection
		w.add(w.rubyName(n.ChildByFieldName("name")), Function, n, s)
	case "singleton_method":
		w.add(w.field(n, "name"), Function, n, s)
	case "identifier":
		if word := w.text(n); word == "private" || word == "protected" || word == "public" {
			w.inPrivateSection = word == "private"
		}
	case "assignment", "operator_assignment":
		w.rubyConstant(n, s)
	case "call":
		w.rubyCall(n, s)
	case "if", "unless", "elsif", "else", "then", "begin", "rescue", "case", "when", "if_modifier", "unless_modifier":
		w.each(n, s)
	}
}

func (w *walker) rubyName(n *sitter.Node) string { return strings.Trim(w.text(n), `:"'`) }

// rubyConstant takes Point = Struct.new(:x) for the class that it is.
func (w *walker) rubyConstant(n *sitter.Node, s scope) {
	left, right := n.ChildByFieldName("left"), n.ChildByFieldName("right")
	if typeOf(left) != "constant" {
		return
	}
	if typeOf(right) == "call" {
		switch w.field(right, "receiver") + "." + w.field(right, "method") {
		case "Struct.new", "Class.new", "Module.new", "Data.define":
			w.add(w.text(left), Class, n, s)
			w.section(rubyBlock(right), s.inside(w.text(left)), false)
			return
		}
	}
	w.add(w.text(left), Variable, n, s)
}

// rubyCall reads the calls that declare methods or hide them.
func (w *walker) rubyCall(n *sitter.Node, s scope) {
	arguments := n.ChildByFieldName("arguments")
	var names []string
	for _, c := range w.children(arguments) {
		if c.Type() == "simple_symbol" {
			names = append(names, w.rubyName(c))
		}
	}
	switch method := w.field(n, "method"); method {
	case "attr_reader", "attr_writer", "attr_accessor", "alias_method", "define_method":
		if !strings.HasPrefix(method, "attr_") {
			names = names[:min(1, len(names))]
		}
		s.private = s.private || w.inPrivateSection
		for _, name := range names {
			w.add(name, Function, n, s)
		}
	case "private", "private_class_method":
		for _, name := range names {
			w.hidden[s.owner+"."+name] = true
		}
		s.private = true
		w.each(arguments, s)
	case "public", "protected", "module_function":
		w.each(arguments, s)
	default:
		// A block may hold methods, as those of included and class_eval do.
		w.section(rubyBlock(n), s, false)
	}
}

func rubyBlock(call *sitter.Node) *sitter.Node {
	block := call.ChildByFieldName("block")
	if block == nil {
		return nil
	}
	return block.ChildByFieldName("body")
}
