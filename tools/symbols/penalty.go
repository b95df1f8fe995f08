package symbols

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/tools/symbols/internal/index"
	"github.com/mcpconform/mcpconform/tools/symbols/internal/parse"
)

// These penalties are taken from the score of a declaration that is less likely to be the one
// that is meant. They are on the scale of package rank.
const (
	unexported = 0.22
	testCode   = 0.4
	vendored   = 0.35
	generated  = 0.25
	otherKind  = 0.2 // the query asks for another kind of declaration
	maxPenalty = 0.5 // less than a name gains over a path
)

// codeKind says what kind of code a file holds.
type codeKind struct{ test, vendored, generated, secondary bool }

func codeKindOf(f *index.File) codeKind {
	dir, name := path.Split(f.Rel)
	inFolder := func(names ...string) bool {
		return slices.ContainsFunc(strings.Split(strings.ToLower(dir), "/"), func(folder string) bool {
			return slices.Contains(names, folder[strings.LastIndexByte(folder, '.')+1:]) // App.Tests is tests
		})
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	endsIn := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(stem, s) })
	}
	return codeKind{
		test: inFolder("test", "tests", "__tests__", "__mocks__", "testdata", "fixtures", "e2e") ||
			endsIn("_test", ".test", ".spec", "Test", "Tests") || strings.HasPrefix(stem, "test_") || stem == "conftest" || stem == "tests",
		secondary: inFolder("internal") || endsIn(".d"),
		vendored:  inFolder("vendor", "_vendor", "node_modules", "third_party", "site-packages"),
		generated: f.Generated || inFolder("dist", "generated", "__generated__") || endsIn(".min", ".pb", "_pb2", ".gen", ".generated", ".g", ".Designer"),
	}
}

// kindsForWord returns the kinds that a word of a question stands for.
func kindsForWord(word string) []parse.Kind {
	switch word {
	case "class", "struct":
		return []parse.Kind{parse.Class}
	case "interface", "trait":
		return []parse.Kind{parse.Interface}
	case "function", "method": // people say either for both
		return []parse.Kind{parse.Function, parse.Method}
	}
	return nil
}

// penalty returns what to take from a declaration's score. The penalties for its kind, an internal
// folder and a .d.ts file are so small that they only settle ties.
func (s codeKind) penalty(symbol *parse.Symbol, asked []parse.Kind) (penalty float32) {
	switch {
	case s.test || symbol.Test:
		penalty = testCode
	case s.vendored:
		penalty = vendored
	case s.generated:
		penalty = generated
	}
	if !symbol.Exported {
		penalty += unexported * (1 - penalty/maxPenalty)
	}
	if asked != nil && !slices.Contains(asked, symbol.Kind) {
		penalty += otherKind
	}
	if s.secondary {
		penalty += 0.002
	}
	switch symbol.Kind {
	case parse.Class:
	case parse.Interface, parse.Type:
		penalty += 0.005
	case parse.Function:
		penalty += 0.01
	default:
		penalty += 0.02
	}
	return penalty
}
