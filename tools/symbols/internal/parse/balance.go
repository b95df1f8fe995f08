//go:build cgo

package parse

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

// A leaf is a token of a syntax tree.
type leaf struct {
	start, end int
	// indent is that of its line, and first says that it starts the line.
	indent int
	first  bool
	// closer is the closing bracket of its pair, or 0 if it is no bracket.
	closer byte
	opens  bool
}

func leaves(root *sitter.Node, source []byte) []leaf {
	cursor := sitter.NewTreeCursor(root)
	defer cursor.Close()
	var all []leaf
	indent := 0
	for {
		n := cursor.CurrentNode()
		kind := n.Type()
		// The lines of a string say nothing about the code around it.
		whole := strings.HasSuffix(kind, "comment") || strings.Contains(kind, "string") && !n.HasError()
		if !whole && cursor.GoToFirstChild() {
			continue
		}
		if l := (leaf{start: int(n.StartByte()), end: int(n.EndByte())}); l.start < l.end && !strings.HasSuffix(kind, "comment") {
			column := int(n.StartPoint().Column)
			if len(all) == 0 || all[len(all)-1].end <= l.start-column {
				// Directives keep to the left margin at any depth.
				indent = indentation(source[l.start-column:])
				l.first = !strings.HasPrefix(kind, "#") || kind == "#"
			}
			l.indent = indent
			if i := strings.Index("([{)]}", strings.TrimPrefix(kind, "$")); i >= 0 && len(strings.TrimPrefix(kind, "$")) == 1 {
				l.closer = ")]}"[i%3]
				l.opens = i < 3
			}
			all = append(all, l)
		}
		for !cursor.GoToNextSibling() {
			if !cursor.GoToParent() {
				return all
			}
		}
	}
}

func balanced(all []leaf) bool {
	var open []byte
	for _, l := range all {
		switch {
		case l.opens:
			open = append(open, l.closer)
		case l.closer == 0:
		case len(open) == 0 || open[len(open)-1] != l.closer:
			return false
		default:
			open = open[:len(open)-1]
		}
	}
	return len(open) == 0
}

// balance closes open brackets where the indentation says that they end, and
// drops stray closing ones. No line moves.
func balance(root *sitter.Node, source []byte) (mended []byte, changed bool) {
	all := leaves(root, source)
	if balanced(all) {
		return source, false
	}
	var open []leaf
	pop := func() {
		mended = append(mended, open[len(open)-1].closer)
		open = open[:len(open)-1]
	}
	done := 0
	for _, l := range all {
		closes := l.closer != 0 && !l.opens
		for l.first && len(open) > 0 {
			top := open[len(open)-1]
			if l.indent > top.indent || l.indent == top.indent && closes {
				break
			}
			pop()
		}
		// A mismatch on one line, as in "f(a }", is more likely a missing bracket than a stray one.
		if n := len(open); closes && n > 1 && open[n-1].closer != l.closer && open[n-2].closer == l.closer && open[n-2].indent >= l.indent {
			pop()
		}
		mended = append(mended, source[done:l.start]...)
		done = l.end
		switch n := len(open); {
		case l.opens:
			open = append(open, l)
		case !closes:
		case n == 0 || open[n-1].closer != l.closer || l.first && l.indent > open[n-1].indent && l.closer == '}':
			continue
		default:
			open = open[:n-1]
		}
		mended = append(mended, source[l.start:l.end]...)
	}
	for len(open) > 0 {
		pop()
	}
	return append(mended, source[done:]...), true
}
