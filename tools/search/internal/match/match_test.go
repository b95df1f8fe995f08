package match

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// paths returns a matcher for each way through the package.
func paths(p *Pattern) map[string]*Matcher {
	all := map[string]*Matcher{"default": p.NewMatcher(), "no prefilter": p.NewMatcher(), "no cache": p.NewMatcher(), "small cache": p.NewMatcher()}
	all["no prefilter"].filter = nil
	all["no cache"].dfa.budget = 0
	all["small cache"].dfa.budget = 1500
	if p.filter != nil {
		portable := *p.filter
		portable.vector = false
		all["portable"] = p.NewMatcher()
		all["portable"].filter = &portable
	}
	return all
}

// agree holds every path to the oracle, and returns the number of matching lines.
func agree(t *testing.T, pattern string, opts Options, texts ...[]byte) (lines int) {
	t.Helper()
	p, err := Compile(pattern, opts)
	if err != nil {
		return 0
	}
	re, _ := parse(pattern, opts)
	matchers := paths(p)
	for _, text := range texts {
		want := oracle(re, text)
		for name, m := range matchers {
			if got := m.Lines(t.Context(), text, nil); !slices.Equal(got, want) {
				t.Fatalf("%s: %q %+v in %q\n got %v\nwant %v", name, pattern, opts, text, got, want)
			}
		}
		lines += len(want)
	}
	return lines
}

func TestMeaning(t *testing.T) {
	for _, c := range []struct {
		pattern string
		opts    Options
		yes, no string
	}{
		{`^\w+$`, Options{}, "café_٣", "a-b"},
		{`\bcaf\b`, Options{}, "caf!", "café"},
		{`é\b`, Options{}, "café.", "cafés"},
		{`^[^\W\d]$`, Options{}, "ж", "٣"},
		{`a\sb`, Options{}, "a\u00a0b", "a\nb"},
		{`^needle$`, Options{}, "needle\r\n", "needle\r \n"},
		{`e.$`, Options{}, "needles\r\n", "needle\r\n"},
		{`a.b`, Options{}, "a€b", "a\xffb"},
		{`[]\w]x`, Options{}, "]x", "-x"},
		{`[[:digit:]\s]x`, Options{}, " x", "ax"},
		{`\Q\w\E`, Options{}, `\w`, "a"},
		{`\\w`, Options{}, `\w`, `\a`},
		{`\u00e9\u{1F600}`, Options{}, "é😀", "e😀"},
		{`kiss`, Options{IgnoreCase: true}, "\u212aIſS", "kis"},
		{`ΚΌΣΜΕ`, Options{IgnoreCase: true}, "κόςμε", "κοσμε"},
		{`a.(b`, Options{Literal: true, IgnoreCase: true}, "A.(B", "ax(b"},
		{`^$`, Options{}, "a\n\nb", "a\n"},
	} {
		if yes, no := agree(t, c.pattern, c.opts, []byte(c.yes)), agree(t, c.pattern, c.opts, []byte(c.no)); yes != 1 || no != 0 {
			t.Errorf("%s matches %d lines of %q and %d of %q; want 1 and 0", c.pattern, yes, c.yes, no, c.no)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for pattern, want := range map[string]string{
		`\w(`:                          `missing closing ): \w(`,
		`[a`:                           "missing closing ]: [a",
		`a(?=b)`:                       "look-around and back-references are not supported: (?=",
		`(?<!a)b`:                      "look-around and back-references are not supported: (?<!",
		`(a)\1`:                        `look-around and back-references are not supported: \1`,
		`a\nb`:                         "line break",
		`\<word`:                       `write \b`,
		`[a-z&&[^b]]`:                  "&& in a class",
		strings.Repeat(`a{1000}b`, 21): "too large",
	} {
		if _, err := Compile(pattern, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: got %.200v; want %q", pattern, err, want)
		}
	}
}

func TestPrefilterIsChosenWhereItPays(t *testing.T) {
	for pattern, want := range map[string]bool{
		`ReadFull`: true, `(?i)quiescent`: true, `(?i)error`: true, `TODO|FIXME|XXX`: true, `func \w+Reader\(`: true,
		`\b[A-Z]{3,}_[0-9]{2,}\b`: true, `[a-z]{3,}[0-9]{4,}[A-Z]`: true, `(?i)ΚΌΣΜΕ`: true, `Q`: true,
		`\w+\s+\w+`: false, `e`: false, `x*`: false, `TODO|`: false,
	} {
		p, err := Compile(pattern, Options{})
		if err != nil || (p.filter != nil) != want {
			t.Errorf("%s: error %v; want a prefilter: %v", pattern, err, want)
		}
	}
}

func TestSlowPathStopsWhenCancelled(t *testing.T) {
	p, _ := Compile(`[ab]*a[ab]{30}c|b$`, Options{})
	random := rand.New(rand.NewPCG(1, 1))
	text := make([]byte, 100_000)
	for i := range text {
		text[i] = "ab"[random.IntN(2)]
	}
	text = append(text, 'b')
	if got := p.NewMatcher().Lines(t.Context(), text, nil); len(got) != 1 {
		t.Fatalf("got %v; want the line", got)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if got := p.NewMatcher().Lines(cancelled, text, nil); len(got) != 0 {
		t.Errorf("got %v after the cancellation", got)
	}
}

type generator struct{ *rand.Rand }

func (g generator) one(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) word() string {
	return g.one("a", "b", "k", "S", "é", "σ", "ς", "€", "😀", "\u212a", "ſ", "_", "7", "٣", " ", "-", "Zq", "XQ7", "ask", "zeal")
}

func (g generator) pattern(depth int) string {
	if depth == 0 {
		return g.one(g.word(), g.word(), g.word(), g.one(`.`, `\w`, `\W`, `\d`, `\s`, `[a-k]`, `[^a]`, `[XZé]`, `\b`, `\B`, `^`, `$`, `\r`))
	}
	a := g.pattern(depth - 1)
	b := g.pattern(g.IntN(depth))
	return g.one(a+b, a+b, a+b, "("+a+"|"+b+")", "(?:"+a+")"+g.one("*", "+", "?", "{2}", "{1,3}", "{2,}")+b)
}

func (g generator) text() []byte {
	var text []byte
	for range []int{3, 40, 700}[g.IntN(3)] {
		text = append(text, g.one(g.word(), g.word(), g.word(), g.word(), g.one("\n", "\n", "\n", "\r\n", "\r", "\xff", "\xe2\x82"))...)
	}
	return text
}

func TestRandomPatternsAgreeWithTheOracle(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(7, 7))}
	matching := 0
	const cases = 1000
	for range cases {
		if agree(t, g.pattern(g.IntN(4)), Options{IgnoreCase: g.IntN(2) == 0}, g.text(), g.text()) > 0 {
			matching++
		}
	}
	if matching < cases/4 || matching > cases*9/10 {
		t.Errorf("%d of %d cases had a match, which tests too little of one side", matching, cases)
	}
}

func TestMatchIsFoundAtEveryOffset(t *testing.T) {
	var many []string
	for i := range 20 {
		many = append(many, fmt.Sprintf("%cQ%dz", 'A'+i, i))
	}
	for pattern, hit := range map[string]string{"Q": "Q", "Zq": "Zq", "needle": "needle", strings.Join(many, "|"): "RQ17z"} {
		var texts [][]byte
		for before := range 70 {
			for _, after := range []int{0, 1, 2, 33} {
				texts = append(texts, []byte(strings.Repeat(".", before)+hit+strings.Repeat(".", after)))
			}
		}
		if got := agree(t, pattern, Options{}, texts...); got != len(texts) {
			t.Errorf("%s was found in %d of %d texts", pattern, got, len(texts))
		}
	}
}

func TestTextThatDefeatsThePrefilter(t *testing.T) {
	text := []byte(strings.Repeat("XQ XQ XQ XQ\n", 3000) + "a XQ\nXQ b\n")
	if got := agree(t, `^\w XQ|XQ \w$`, Options{}, text); got != 2 {
		t.Errorf("got %d lines; want 2", got)
	}
}
