//go:build cgo

package parse

import (
	"bytes"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

// salvage reads an ERROR node, in which whole declarations lie among the loose
// tokens of broken ones. Indentation tells members and locals from the rest.
func (w *walker) salvage(n *sitter.Node, outer scope) {
	type header struct {
		indent int
		kind   Kind
		inner  scope
	}
	var open []header
	var keyword Kind
	row, indent := -1, 0
	w.nested(func() {
		for _, c := range w.children(n) {
			if at := c.StartPoint(); int(at.Row) != row && c.Type() != "{" && !strings.HasSuffix(c.Type(), "comment") {
				row = int(at.Row)
				indent = indentation(w.source[c.StartByte()-at.Column:])
				for len(open) > 0 && indent <= open[len(open)-1].indent {
					open = open[:len(open)-1]
				}
			}
			s := outer
			if len(open) > 0 {
				if open[len(open)-1].kind == Function {
					continue
				}
				s = open[len(open)-1].inner
			}
			kind := keyword
			keyword = ""
			switch {
			case kind != "" && strings.HasSuffix(c.Type(), "identifier"):
				w.add(w.text(c), kind, c, s)
				open = append(open, header{indent, kind, s.inside(w.text(c))})
			case c.ChildCount() == 0:
				keyword = declaredBy(w.text(c))
			case c.IsError():
				w.salvage(c, s)
			default:
				w.visit(w, c, s)
			}
		}
	})
}

func declaredBy(keyword string) Kind {
	switch keyword {
	case "function", "def", "fn":
		return Function
	case "class", "struct":
		return Class
	case "interface", "trait":
		return Interface
	case "enum":
		return Type
	}
	return ""
}

func indentation(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }
