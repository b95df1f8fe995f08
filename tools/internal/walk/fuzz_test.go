package walk

import (
	"path"
	"slices"
	"strings"
	"testing"
)

// fits is git's matching by its definition: every split is tried.
func fits(segments []segment, names []string) bool {
	switch {
	case len(segments) == 0:
		return len(names) == 0
	case segments[0].anyDepth:
		return fits(segments[1:], names) || len(names) > 0 && fits(segments, names[1:])
	}
	return len(names) > 0 && fitsName(segments[0].tokens, names[0]) && fits(segments[1:], names[1:])
}

func fitsName(tokens []token, name string) bool {
	switch {
	case len(tokens) == 0:
		return name == ""
	case tokens[0].star:
		return fitsName(tokens[1:], name) || name != "" && fitsName(tokens, name[1:])
	}
	return name != "" && tokens[0].accepts(name[0]) && fitsName(tokens[1:], name[1:])
}

func isPath(rel string) bool { return !slices.Contains(strings.Split(rel, "/"), "") }

func FuzzGlob(f *testing.F) {
	for pattern, rel := range map[string]string{"a/**/b*.go": "a/x/b1.go", "**/[!a-c]?": "d/ef", `\*[[:digit:]]`: "*1", "a*a": "a", "a/**": "a/b"} {
		f.Add(pattern, rel)
	}
	f.Fuzz(func(t *testing.T, pattern, rel string) {
		g, ok := compileGlob(pattern)
		if !ok || !isPath(rel) || len(rel) > 30 || strings.Count(pattern, "*") > 6 { // fits is exponential
			return
		}
		segments, _ := parseSegments(pattern)
		got := g.match(rel)
		if want := fits(segments, strings.Split(rel, "/")); got != want {
			t.Errorf("%q on %q gives %t", pattern, rel, got)
		}
		// This much of the dialect is also Go's, which reads characters where git reads bytes.
		if !strings.Contains(pattern, "**") && !strings.ContainsFunc(pattern+rel, func(r rune) bool { return r == '[' || r > '~' }) {
			if want, err := path.Match(pattern, rel); err == nil && got != want {
				t.Errorf("%q on %q gives %t, unlike path.Match", pattern, rel, got)
			}
		}
	})
}

// A file's verdict is that of its last line to have one, and a rule that spells out the path overrides it.
func FuzzRules(f *testing.F) {
	f.Add("*.log\r\n!keep.log  \n# a\n/b/\n**/c\\ \n[", "a/keep.log", false)
	f.Add("a/\n!\n\\", "a", true)
	f.Fuzz(func(t *testing.T, text, rel string, isDir bool) {
		if !isPath(rel) || strings.ContainsAny(rel, "\r\n") {
			return
		}
		judge := func(text string) verdict {
			if rules := parseRules(text); rules != nil {
				return rules.judge(rel, rel[strings.LastIndexByte(rel, '/')+1:], isDir)
			}
			return unmatched
		}
		want := unmatched
		for line := range strings.Lines(text) {
			if v := judge(line); v != unmatched {
				want = v
			}
		}
		if got := judge(text); got != want {
			t.Errorf("%q on %q gives %d; want %d", text, rel, got, want)
		}
		escaped := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `).Replace(rel)
		if judge(text+"\n/"+escaped) != ignored || judge(text+"\n!/"+escaped) != allowed {
			t.Errorf("/%s does not match %q", escaped, rel)
		}
	})
}
