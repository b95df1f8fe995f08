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
		entry := Index(text)
		sought := Parse(text)
		for _, term := range sought {
			if !safe.MatchString(term.Text) || strings.Count(term.Text, " ") >= maxPhrase {
				t.Errorf("%q gives the term %q", text, term.Text)
			}
			if term.Parts != "" && !safe.MatchString(term.Parts) {
				t.Errorf("%q gives the parts %q", text, term.Parts)
			}
			if IsWord(term.Word) && !Around(term.Word, false).Has(term.Word+"en") {
				t.Errorf("%q is not near a word that it begins", term.Word)
			}
		}
		found := slices.ContainsFunc(sought, func(term Term) bool {
			if term.Prefix {
				return strings.Contains(" "+entry.Words, " "+term.Text)
			}
			return strings.Contains(" "+entry.Stems+" ", " "+term.Text+" ")
		})
		if entry.Length > 0 && !found {
			t.Errorf("%q is indexed as %q, but sought as %+v", text, entry.Stems, sought)
		}
	})
}
