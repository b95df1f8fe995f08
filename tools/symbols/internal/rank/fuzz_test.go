package rank

import (
	"slices"
	"strings"
	"testing"
	"unicode"
)

// Splitting loses nothing but punctuation, and a name is found by typing it.
func FuzzName(f *testing.F) {
	for _, seed := range []string{"HTTPParser.getURLs2", "__init__", "$größe_İ", "the class of 東京", "a.\xff", strings.Repeat("aB", 70)} {
		f.Add(seed, "htp parser")
	}
	f.Fuzz(func(t *testing.T, name, other string) {
		words := split(name)
		kept := strings.Map(func(r rune) rune {
			if unicode.In(r, unicode.L, unicode.Nd, unicode.M) {
				return unicode.ToLower(r)
			}
			return -1
		}, name)
		if strings.Join(words, "") != kept || slices.Contains(words, "") {
			t.Fatalf("%q splits into %q", name, words)
		}
		var names, paths Names
		defer names.Close()
		defer paths.Close()
		id := names.Add(name)
		for _, typed := range []string{other, name} {
			ranking, err := Search(NewQuery(typed), &names, &paths)
			if err != nil {
				t.Fatalf("%q: %v", typed, err)
			}
			if typed == name && len(words) > 0 && (!ranking.MatchesName(id) || ranking.Score(id, Place{}) <= 0) {
				t.Errorf("%q does not find itself", name)
			}
		}
	})
}
