package blocklist

import (
	"errors"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxDepth bounds the recursion of parsing and of walking, since a stack overflow would end the server.
const maxDepth = 10_000

// calls returns the words of each simple command in a script.
func calls(script string) [][]string {
	if all, ok := parseCalls(script); ok {
		return all
	}
	// It is another shell's syntax, unfinished or too deep, so go by the separators.
	var all [][]string
	for part := range strings.FieldsFuncSeq(script, func(r rune) bool { return strings.ContainsRune(";&|\n(){}`", r) }) {
		all = append(all, strings.Fields(part))
	}
	return all
}

func parseCalls(script string) (all [][]string, ok bool) {
	file, err := syntax.NewParser().Parse(shallowReader{strings.NewReader(script)}, "")
	if err != nil {
		return nil, false
	}
	depth := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		switch {
		case depth > maxDepth:
			return false
		case node == nil: // the end of a node's children
			depth--
		default:
			depth++
		}
		if call, isCall := node.(*syntax.CallExpr); isCall {
			words := make([]string, len(call.Args))
			for i, arg := range call.Args {
				words[i] = expandWord(arg.Parts, false)
			}
			all = append(all, words)
		}
		return true
	})
	return all, depth <= maxDepth
}

// shallowReader fails when its caller has recursed too far. The parser has no
// limit of its own, but reads only a little at a time.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	if runtime.Callers(maxDepth, make([]uintptr, 1)) > 0 {
		return 0, errors.New("the command nests too deeply")
	}
	return r.Reader.Read(p)
}

// expandWord returns a word as the shell would, with a $ for each part that is only known when it runs.
func expandWord(parts []syntax.WordPart, quoted bool) string {
	var out strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if quoted {
				out.WriteString(strings.ReplaceAll(part.Value, `\"`, `"`))
			} else {
				out.WriteString(strings.ReplaceAll(part.Value, `\`, ""))
			}
		case *syntax.SglQuoted:
			out.WriteString(part.Value)
		case *syntax.DblQuoted:
			out.WriteString(expandWord(part.Parts, true))
		default:
			out.WriteString("$x")
		}
	}
	return out.String()
}
