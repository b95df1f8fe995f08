//go:build cgo

package parse

import (
	"bytes"
	"slices"

	sitter "github.com/smacker/go-tree-sitter"
)

// Each suspect costs a parse, so only a few are tried, and only in files of ordinary size.
const (
	maxSuspects   = 5
	maxExciseSize = 128 << 10
)

// suspectRows guesses at the rows that hold the mistake, the likeliest first.
func suspectRows(root *sitter.Node, lines [][]byte) []int {
	cursor := sitter.NewTreeCursor(root)
	defer cursor.Close()
	w := walker{cursor: cursor}
	var rows []int
	// The parser notices a mistake at or after its place, and may then give up on all around it.
	for n, depth := root, 0; n != nil && depth < maxDepth; depth++ {
		var next *sitter.Node
		for _, c := range w.children(n) {
			if c.HasError() || c.IsError() {
				next = c
				break
			}
		}
		if n.IsError() || next == nil {
			start := int(n.StartPoint().Row)
			rows = append([]int{start, int(n.EndPoint().Row), start - 1}, rows...)
		}
		n = next
	}
	// An open quote turns code into text, so it is noticed far away.
	if row := slices.IndexFunc(lines, func(line []byte) bool {
		return (bytes.Count(line, []byte(`"`))-bytes.Count(line, []byte(`\"`))-3*bytes.Count(line, []byte(`"""`)))%2 != 0
	}); row >= 0 {
		rows = slices.Insert(rows, min(1, len(rows)), row)
	}
	var distinct []int
	for _, row := range rows {
		for row = min(row, len(lines)-1); row >= 0 && isBlank(lines[row]); {
			row--
		}
		if row >= 0 && len(distinct) < maxSuspects && !slices.Contains(distinct, row) {
			distinct = append(distinct, row)
		}
	}
	return distinct
}

func isBlank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }

// endOfStatement finds the row after the statement that starts at row, by indentation.
func endOfStatement(lines [][]byte, row int) int {
	indent := indentation(lines[row])
	end := row + 1
	for ; end < len(lines); end++ {
		line := lines[end]
		if n := indentation(line); !isBlank(line) && (n < indent || n == indent && !bytes.ContainsAny(line[n:n+1], "{})]")) {
			break
		}
	}
	return end
}

// parseWithoutBadStatement looks for one statement without which the file parses cleanly. The symbols
// outside it are then certain, and those inside it are taken from rough.
func (p *treeParser) parseWithoutBadStatement(g grammar, root *sitter.Node, source []byte, rough []Symbol) []Symbol {
	if len(source) > maxExciseSize {
		return rough
	}
	lines := bytes.Split(source, []byte("\n"))
	for _, row := range suspectRows(root, lines) {
		end := endOfStatement(lines, row)
		rest := slices.Clone(lines)
		clear(rest[row:end])
		symbols, clean, err := p.read(g, bytes.Join(rest, []byte("\n")))
		if err != nil {
			break
		}
		if !clean {
			continue
		}
		for _, s := range rough {
			// A variable further down is likely a local of the broken function.
			inside := s.StartLine == row+1 || s.StartLine > row && s.StartLine <= end && s.Kind != Variable
			if inside && !slices.ContainsFunc(symbols, func(o Symbol) bool { return o.Name == s.Name && o.EndLine == s.EndLine }) {
				symbols = append(symbols, s)
			}
		}
		return symbols
	}
	return rough
}
