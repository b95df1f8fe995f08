package parse

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpconform/mcpconform/internal/testkit"
)

// An example's symbols are written "kind name lines", parted by commas. A + before the
// kind marks an exported one, and "test" after the lines marks test code.
type example struct{ name, source, want string }

func describe(symbols []Symbol) []string {
	var lines []string
	for _, s := range symbols {
		line := fmt.Sprintf("%s %s %d", s.Kind, s.Name, s.StartLine)
		if s.EndLine != s.StartLine {
			line += fmt.Sprintf("-%d", s.EndLine)
		}
		if s.Exported {
			line = "+" + line
		}
		if s.Test {
			line += " test"
		}
		lines = append(lines, line)
	}
	return lines
}

func check(t *testing.T, examples []example) {
	t.Helper()
	var p Parser
	defer p.Close()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			symbols, err := p.Parse(e.name, []byte(e.source))
			if err != nil {
				t.Fatal(err)
			}
			want := strings.Split(strings.Join(strings.Fields(e.want), " "), ", ")
			if diff := cmp.Diff(want, describe(symbols)); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func TestGo(t *testing.T) {
	check(t, []example{
		{"kinds.go", `package p
type List[T any] struct {
	next func() // }
}
func (l *List[T]) Push() {
	var local = "}" + string('{')
}
type Reader interface {
	io.Closer
	Read(struct{ a int })
}
//line other.go:100
type id = int
const A, _, b = 1, 2, 3
var (
	Table = map[int]T{
		1: {},
	}
)
func größe()`, `+class List 2-4, +method List.Push 5-7, +interface Reader 8-11, +method Reader.Read 10, type id 13,
			+variable A 14, variable b 14, +variable Table 16-18, function größe 20`},
		{"raw.go", "package p\nvar s = `\nfunc no() {\n`\n/*\nfunc no()\n*/ func f() {}", "variable s 2-4, function f 7"},
		{"no-package.go", "func a() {}\nfunc b() {}", "function a 1, function b 2"},
		{"open-brace.go", "package p\nfunc a() {\n\tvar local int\nfunc b() {\n}", "function a 2, function b 4-5"},
		{"open-paren.go", "package p\nfunc a(\ntype b struct{}\n}}\nvar c = \"\nfunc d() {}", "function a 2, class b 3, variable c 5, function d 6"},
	})
}

func TestEncodings(t *testing.T) {
	const source, want = "package p\r\nfunc Ü() {\r\n}\r\n", "+function Ü 2-3"
	var little, big []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + source)) {
		little = append(little, byte(unit), byte(unit>>8))
		big = append(big, byte(unit>>8), byte(unit))
	}
	check(t, []example{
		{"bom.go", "\ufeff" + source, want},
		{"little.go", string(little), want},
		{"big.go", string(big), want},
		{"cr.go", strings.ReplaceAll(source, "\n", ""), want},
		{"latin1.go", source + "// \xe9\x00", want},
	})
}

func TestLanguage(t *testing.T) {
	for name, want := range map[string]string{"a/b.go": "Go", "a.d.ts": "TypeScript", "A.CS": "C#", "a.pyi": "Python", "a.swift": "", "go": ""} {
		if got, supported := Language(name); got != want || supported != slices.Contains(Languages(), want) {
			t.Errorf("Language(%q) = %q, %v, want %q", name, got, supported, want)
		}
	}
	if _, err := new(Parser).Parse("a.swift", nil); err == nil {
		t.Error("a file in an unknown language was parsed")
	}
}

func TestOutlineKeepsEverySymbol(t *testing.T) {
	source := testkit.GoSource(t)
	var files []string
	for _, dir := range []string{"go/*", "net/http", "reflect", "unicode"} {
		found, _ := filepath.Glob(filepath.Join(source, dir, "*.go"))
		files = append(files, found...)
	}
	if len(files) == 0 {
		t.Skip("Go's source tree is not installed")
	}
	var p goParser
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if want, _ := goSymbols(source, 0); !slices.Equal(want, p.parse(source)) {
			t.Errorf("%s (-whole +outline)\n%s", file, cmp.Diff(want, p.parse(source)))
		}
	}
}
