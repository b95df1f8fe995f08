package symbols

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/tools/symbols/internal/index"
	"github.com/mcpconform/mcpconform/tools/symbols/internal/parse"
)

// leftOut returns a sentence for each reason that kept files out of the index.
func leftOut(trees []*index.Tree) (notes []string) {
	const examples = 3
	paths := map[index.Reason][]string{}
	for _, tree := range trees {
		paths[index.Unreadable] = append(paths[index.Unreadable], tree.Unreadable()...)
		for _, f := range tree.Files() {
			if f.LeftOut != "" {
				paths[f.LeftOut] = append(paths[f.LeftOut], f.Rel)
			}
		}
	}
	for _, reason := range []index.Reason{index.Unsupported, index.TooLarge, index.Unreadable, index.Unparsable} {
		if list := paths[reason]; len(list) > examples {
			notes = append(notes, fmt.Sprintf("Left out, %s: %q and %d more.", reason, list[:examples], len(list)-examples))
		} else if len(list) > 0 {
			notes = append(notes, fmt.Sprintf("Left out, %s: %q.", reason, list))
		}
	}
	if list := paths[index.Foreign]; len(list) > 0 {
		notes = append(notes, foreignNote(list))
	}
	return notes
}

// foreignNote counts files by their language, the most common first.
func foreignNote(paths []string) string {
	counts := map[string]int{}
	for _, path := range paths {
		counts[parse.ForeignLanguage(path)]++
	}
	languages := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, language := range languages {
		languages[i] = fmt.Sprintf("%s (%d)", language, counts[language])
	}
	return fmt.Sprintf("Left out, files %s: %s. Search their text instead.", index.Foreign, strings.Join(languages, ", "))
}

// joinsWords finds what stands between words, or between a package and a name. A dot before anything but a letter is the regex's own.
var joinsWords = regexp.MustCompile(`[ #]|::|->|\.\pL`)

// whyNothing explains an answer without matches, where the query gives a reason.
func (e *engine) whyNothing(q query, a *answer) []string {
	searched := func(f *file) bool { return f.LeftOut == "" && strings.Contains(f.lower, q.filePattern) }
	switch {
	case q.filePattern != "" && !slices.ContainsFunc(e.files, searched):
		return []string{e.filePatternNote(q.filePattern)}
	case a.Metrics.Candidates > 0:
		return []string{fmt.Sprintf("Without kind and filePattern, the number of matches is %d.", a.Metrics.Candidates)}
	case !q.ranked && joinsWords.MatchString(q.pattern):
		return []string{`A regex is matched with names such as Owner.method. For words, or a name with its package, use mode "fts".`}
	}
	return nil
}

// filePatternNote is for a pattern that no searched path holds. For a glob it offers the piece that fits the fewest files.
func (e *engine) filePatternNote(pattern string) string {
	const special = "*?[]{},|^$"
	if !strings.ContainsAny(pattern, special) {
		return "No file that is searched has filePattern in its path, which starts below the root. Hidden and ignored files are not searched."
	}
	note := "filePattern is plain text that a path must hold, not a glob or a regex."
	pieces := strings.FieldsFunc(pattern, func(r rune) bool { return strings.ContainsRune(special, r) })
	const maxPieces = 16
	best, fewest := "", len(e.files)+1
	for _, piece := range pieces[:min(len(pieces), maxPieces)] {
		piece = strings.TrimPrefix(strings.TrimPrefix(piece, "./"), "/")
		fits := 0
		for _, f := range e.files {
			if f.LeftOut == "" && strings.Contains(f.lower, piece) {
				fits++
			}
		}
		if len(piece) > 1 && fits > 0 && fits < fewest {
			best = piece
			fewest = fits
		}
	}
	if best != "" {
		note += fmt.Sprintf(" Try %q.", best)
	}
	return note
}
