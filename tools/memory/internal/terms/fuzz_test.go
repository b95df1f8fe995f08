package terms

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Terms are safe between FTS5's quotes, and a memory is found by its own text.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`"red fox"* OR runni* NEAR(a "`, "getUser C++ node.js 3.11 don't", "東京の café™ 학교에서 “US”", "\xff\x00*"} {
		f.Add(seed)
	}
	safe := regexp.MustCompile(`^[0-9a-z[:^ascii:]]+( [0-9a-z[:^ascii:]]+)*$`)
	f.Fuzz(func(t *testing.T, text string) {
		stems, words, count := Index(text)
		sought := Parse(text)
		for _, term := range sought {
			if !safe.MatchString(term.Text) || strings.Count(term.Text, " ") >= maxPhrase {
				t.Errorf("%q gives the term %q", text, term.Text)
			}
		}
		found := slices.ContainsFunc(sought, func(term Term) bool {
			if term.Prefix {
				return strings.Contains(" "+words, " "+term.Text)
			}
			return strings.Contains(" "+stems+" ", " "+term.Text+" ")
		})
		if count > 0 && !found {
			t.Errorf("%q is indexed as %q, but sought as %+v", text, stems, sought)
		}
	})
}
