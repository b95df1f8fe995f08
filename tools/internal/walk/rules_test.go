package walk

import (
	"path"
	"strings"
	"testing"
)

func TestPatterns(t *testing.T) {
	// Paths are split at "|"; a trailing slash marks a folder.
	tests := []struct{ rules, ignores, keeps string }{
		{"a", "a|x/a|a/", "ab|ba|A"},
		{"/a", "a", "x/a"},
		{"a/", "a/|x/a/", "a"},
		{"a/b", "a/b", "x/a/b"},
		{"*.go", ".go|x/a.go", "a.got"},
		{"ab*ba", "abba|ab.ba", "aba"},
		{"a/*", "a/b", "a|a/b/c"},
		{"a/**", "a/b|a/b/c", "a/"},
		{"**/a/b", "a/b|x/a/a/b", "xa/b"},
		{"a/**/b", "a/b|a/x/y/b", "a/xb|ab"},
		{"/a**b", "ab|axb", "a/b"},
		{"?", "a", "ab|é"},
		{"[a-c][!x]", "by", "bx|dy"},
		{"[]-]", "]|-", "a"},
		{"[[:digit:][:upper:]]", "1|Q", "q"},
		{"a[/x]b", "axb", "a/b"},
		{"[a\nb\\\n[[:none:]]\nc", "c", "[a|a|b|b\\|n"},
		{"{a,b}", "{a,b}", "a"},
		{"#a\n\\#b\n\\!c\n\\*", "#b|!c|*", "#a|c"},
		{"a  \nb\\  ", "a|b ", "a |b"},
		{"*\n!a*\nab", "b|ab", "a"},
		{strings.Repeat("*a", 40) + "*[b]", strings.Repeat("a", 200) + "b", strings.Repeat("a", 200)},
		{strings.Repeat("**/a/", 40) + "[b]", strings.Repeat("a/", 200) + "b", strings.Repeat("a/", 200)},
	}
	for _, tt := range tests {
		set := parseRules(tt.rules)
		for paths, want := range map[string]bool{tt.ignores: true, tt.keeps: false} {
			for p := range strings.SplitSeq(paths, "|") {
				rel, isDir := strings.CutSuffix(p, "/")
				if got := set.judge(rel, path.Base(rel), isDir) == ignored; got != want {
					t.Errorf("%q ignores %q: %v, want %v", tt.rules, p, got, want)
				}
			}
		}
	}
}
