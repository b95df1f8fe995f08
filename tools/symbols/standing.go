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
	maxLoss    = 0.5 // less than a name gains over a path
)

// standing says what kind of code a file holds.
type standing struct{ test, borrowed, generated, internal bool }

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
		internal:  inFolder("internal"),
		borrowed:  inFolder("vendor", "_vendor", "node_modules", "third_party", "site-packages"),
		generated: f.Generated || inFolder("dist", "generated", "__generated__") || endsIn(".min", ".pb", "_pb2", ".gen", ".generated", ".g", ".Designer"),
	}
}

// loss is what a declaration's score gives up. Kinds and internal folders only settle ties.
func (s standing) loss(symbol *parse.Symbol) (loss float32) {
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
	if s.internal {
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
