package symbols

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/tools/symbols/internal/index"
	"github.com/mcpconform/mcpconform/tools/symbols/internal/parse"
)

// What a declaration loses, on rank's scale, for being less likely the one that is meant.
const (
	unexported = 0.22
	testCode   = 0.4
	borrowed   = 0.35
	generated  = 0.25
	otherKind  = 0.2 // than the question asks for
	maxLoss    = 0.5 // less than a name gains over a path
)

// standing says what kind of code a file holds.
type standing struct{ test, borrowed, generated, secondary bool }

func standingOf(f *index.File) standing {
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
	return standing{
		test: inFolder("test", "tests", "__tests__", "__mocks__", "testdata", "fixtures", "e2e") ||
			endsIn("_test", ".test", ".spec", "Test", "Tests") || strings.HasPrefix(stem, "test_") || stem == "conftest" || stem == "tests",
		secondary: inFolder("internal") || endsIn(".d"),
		borrowed:  inFolder("vendor", "_vendor", "node_modules", "third_party", "site-packages"),
		generated: f.Generated || inFolder("dist", "generated", "__generated__") || endsIn(".min", ".pb", "_pb2", ".gen", ".generated", ".g", ".Designer"),
	}
}

// kindsCalled returns the kinds that a word of a question stands for.
func kindsCalled(word string) []parse.Kind {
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

// loss is what a declaration's score gives up. Kinds, internal folders and .d.ts files only settle ties.
func (s standing) loss(symbol *parse.Symbol, asked []parse.Kind) (loss float32) {
	switch {
	case s.test || symbol.Test:
		loss = testCode
	case s.borrowed:
		loss = borrowed
	case s.generated:
		loss = generated
	}
	if !symbol.Exported {
		loss += unexported * (1 - loss/maxLoss)
	}
	if asked != nil && !slices.Contains(asked, symbol.Kind) {
		loss += otherKind
	}
	if s.secondary {
		loss += 0.002
	}
	switch symbol.Kind {
	case parse.Class:
	case parse.Interface, parse.Type:
		loss += 0.005
	case parse.Function:
		loss += 0.01
	default:
		loss += 0.02
	}
	return loss
}
