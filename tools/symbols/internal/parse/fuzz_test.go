package parse

import (
	"bytes"
	"slices"
	"testing"
)

// Sound Go has the symbols that go/parser finds in all of it. In broken Go, each is on a line of the file.
func FuzzGo(f *testing.F) {
	for _, seed := range []string{
		"func (l *L[T]) A() { _ = `}\n` }\ntype I interface { M(struct{}) } /* {\n*/ var a, b = '{', \"\\\"\"",
		"func A() {\n\tif x {\nfunc B() {}\nconst (\n\tC = `",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		source, err := decode(append([]byte("package p\n"), body...))
		if err != nil {
			t.Fatal(err)
		}
		var p goParser
		got := p.parse(source)
		// A line directive makes go/parser count the lines of another file.
		if want, sound := goSymbols(source, 0); sound && !bytes.Contains(source, []byte("line ")) && !slices.Equal(got, want) {
			t.Errorf("%q gives %v; want %v", source, describe(got), describe(want))
		}
		for _, s := range got {
			if s.Name == "" || s.StartLine < 1 || s.EndLine < s.StartLine || s.EndLine > bytes.Count(source, []byte("\n"))+1 {
				t.Errorf("%q gives %+v", source, s)
			}
		}
	})
}
