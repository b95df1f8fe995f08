package parse

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSignatures(t *testing.T) {
	var p Parser
	defer p.Close()
	for _, e := range []example{
		{"a.go", "package p\nfunc (s *S) F(\n\ta int, // why\n\tb struct{ x int },\n) interface{} {\n}\nconst U = \"http://a\" // c\ntype I interface{ M() error }",
			`func (s *S) F(a int, b struct{ x int }) interface{} | const U = "http://a" | type I interface | M() error`},
		{"a.py", "@cache\ndef f(a: int = 1,  # why\n      b={}) -> str:\n    pass\nclass C(B): pass", "def f(a: int = 1, b={}) -> str | class C(B)"},
		{"a.ts", "export const f = async (a: T): Promise<R> => {\n};\nclass C { [Symbol.iterator]() {} }", "f = async (a: T): Promise<R> | class C | [Symbol.iterator]()"},
		{"A.java", "@Named(\"a\")\nclass A {\n  @Override public int m()\n    throws E {}\n}", "class A | public int m() throws E"},
		{"a.cs", "class A {\n  [Test(1)]\n  int M() => 1;\n}", "class A | int M()"},
		{"a.rs", "pub fn f<'a>(s: &'a str) -> u8 { 1 }", "pub fn f<'a>(s: &'a str) -> u8"},
		{"a.c", "#define M(a) (a)\nstatic int\nf(char *s /* why */)\n{\n}\nint\ng(void);", "#define M(a) | static int f(char *s) | int g(void)"},
		{"a.rb", "class A < B\n  # why\n  def m(a, b: 1)\n    a\n  end\n  def n\n  end\nend", "class A < B | def m(a, b: 1) | def n"},
		{"a.php", "<?php\n#[Pure]\nfunction f(int $a): ?string { }", "function f(int $a): ?string"},
		{"a.kt", "@JvmStatic\nsuspend fun f(a: Int): Int = a", "suspend fun f(a: Int): Int"},
	} {
		if _, supported := Language(e.name); !supported {
			continue
		}
		symbols, err := p.Parse(e.name, []byte(e.source))
		var got []string
		for _, s := range symbols {
			got = append(got, s.Signature)
		}
		if err != nil || strings.Join(got, " | ") != e.want {
			t.Errorf("%s: got %q, %v; want %s", e.name, got, err, e.want)
		}
	}
}

// A signature is one short line of valid text.
func FuzzSignature(f *testing.F) {
	for _, seed := range []string{"@A(", "[", "/*", "f(\"\\", "x" + strings.Repeat("é", 200), "a(\n) {"} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, bounded bool) {
		got := signature(langJava, []byte(strings.ToValidUTF8(text, "")), bounded)
		if len(got) > maxSignature+len("…") || !utf8.ValidString(got) || strings.Contains(got, "\n") {
			t.Errorf("%q gives %q", text, got)
		}
	})
}
