package symbols

import (
	"math"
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
	example    = 0.2
	internal   = 0.1
	otherKind  = 0.2 // the query asks for another kind of declaration
	maxPenalty = 0.5 // less than a name gains over a path

	// These only settle near ties.
	perFolder   = 0.004
	maxFolders  = 5
	declaration = 0.01 // the definition is elsewhere
	slight      = 0.02 // for one line, and less as the lines and methods add up
)

// penalize lets a penalty grow with the score, so that an exact name in a test does not pass a near one in the product.
func penalize(score, penalty float32) float32 {
	return score - min(penalty, 2*maxPenalty)*max(1, score/2)
}

// filePenalty returns the penalty for the kind of code that a file holds, and the small one for where it lies.
func filePenalty(f *index.File) (kind, place float32) {
	dir, name := path.Split(f.Rel)
	folders := strings.Split(strings.ToLower(dir), "/")
	inFolder := func(names ...string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool {
			return slices.Contains(names, folder[strings.LastIndexByte(folder, '.')+1:]) // App.Tests is tests
		})
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	endsIn := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(stem, s) })
	}
	switch {
	case inFolder("test", "tests", "__tests__", "__mocks__", "testdata", "fixtures", "e2e", "androidtest", "commontest", "jvmtest", "unittests"),
		endsIn("_test", "-test", ".test", "_unittest", ".spec", "_spec", "Test", "Tests"),
		strings.HasPrefix(stem, "test_"), stem == "conftest", stem == "tests", inFolder("spec") && path.Ext(name) == ".rb":
		kind = testCode
	case inFolder("vendor", "_vendor", "vendored", "node_modules", "third_party", "third-party", "thirdparty", "3rdparty", "site-packages"):
		kind = vendored
	case f.Generated, inFolder("dist", "generated", "__generated__"), endsIn(".min", ".pb", "_pb2", ".gen", ".generated", ".g", ".Designer"):
		kind = generated
	case inFolder("examples", "_examples", "samples", "demos", "benchmarks", "benches", "bench", "docs"):
		kind = example
	case inFolder("internal", "_internal"), strings.HasPrefix(stem, "_") && !strings.HasPrefix(stem, "__"):
		kind = internal
	}
	place = perFolder * float32(min(len(folders)-1, maxFolders))
	if endsIn(".d") || path.Ext(name) == ".pyi" {
		place += declaration
	}
	return kind, place
}

// penalties returns what to take from the score of each of a file's declarations.
func penalties(f *index.File) []float32 {
	code, place := filePenalty(f)
	methods := map[string]int{}
	for _, s := range f.Symbols {
		if dot := strings.LastIndexByte(s.Name, '.'); dot > 0 {
			methods[s.Name[:dot]]++
		}
	}
	all := make([]float32, len(f.Symbols))
	for i, s := range f.Symbols {
		penalty := code
		if s.Test {
			penalty = testCode
		}
		if !s.Exported {
			penalty += unexported * (1 - penalty/maxPenalty)
		}
		if s.Prototype {
			penalty += declaration
		}
		const linesPerMethod = 10
		size := s.EndLine - s.StartLine + 1 + linesPerMethod*methods[s.Name]
		all[i] = penalty + place + kindPenalty(s.Kind) + slight/float32(1+math.Log(float64(max(size, 1)))/2)
	}
	return all
}

func kindPenalty(kind parse.Kind) float32 {
	switch kind {
	case parse.Class:
		return 0
	case parse.Interface, parse.Type:
		return 0.005
	case parse.Function:
		return 0.01
	}
	return 0.02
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
