package match

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func FuzzLines(f *testing.F) {
	g := generator{rand.New(rand.NewPCG(9, 9))}
	for range 20 {
		f.Add(g.pattern(3), g.IntN(2) == 0, g.text())
	}
	f.Fuzz(func(t *testing.T, pattern string, ignoreCase bool, text []byte) {
		// The oracle is exponential in nested repeats.
		if len(pattern) <= 60 && len(text) <= 4000 && strings.Count(pattern, "{") <= 2 {
			agree(t, pattern, Options{IgnoreCase: ignoreCase}, text)
		}
	})
}

// On ASCII, where Unicode's classes are Go's, a pattern that both take means the same in both.
func FuzzAgainstRegexp(f *testing.F) {
	for _, pattern := range []string{`^\w+\b.$`, `[^\d\s]x|[]a]\W`, `[[:alpha:]\]-]{2}`, `\Q[\w\E+`, `(?i:B)[\D]`} {
		f.Add(pattern, false, "ab]\n[\\w \n1x B-\n")
	}
	f.Fuzz(func(t *testing.T, pattern string, ignoreCase bool, text string) {
		// Unicode's \s also has the vertical tab.
		if len(pattern) > 100 || strings.ContainsFunc(text, func(r rune) bool { return r > '~' || r == '\r' || r == '\v' }) {
			return
		}
		p, err := Compile(pattern, Options{IgnoreCase: ignoreCase})
		reference, referenceErr := regexp.Compile(map[bool]string{true: "(?i)"}[ignoreCase] + pattern)
		if err != nil || referenceErr != nil {
			return
		}
		var got, want []int
		for _, line := range p.NewMatcher().Lines(t.Context(), []byte(text), nil) {
			got = append(got, line.Start)
		}
		start := 0
		for line := range strings.Lines(text) {
			if reference.MatchString(strings.TrimSuffix(line, "\n")) {
				want = append(want, start)
			}
			start += len(line)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q in %q matches the lines at %v; want %v", pattern, text, got, want)
		}
	})
}
