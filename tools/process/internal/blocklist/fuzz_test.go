package blocklist

import (
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// Nothing that follows a blocked command hides it, and nothing that is quoted is one.
func FuzzFind(f *testing.F) {
	for _, seed := range []string{"a | env -u X b", "sh -c 'eval \"seq\"'", "cat <<E\n$(seq)\nE", "if (", "'; seq #"} {
		f.Add(seed)
	}
	list := Parse("seq")
	f.Fuzz(func(t *testing.T, text string) {
		if found := list.Find(text); found != "" && found != "seq" {
			t.Errorf("found %q in %q", found, text)
		}
		if list.Find("seq 3\n"+text) != "seq" {
			t.Errorf("%q hides the line before it", text)
		}
		quoted, err := syntax.Quote(text, syntax.LangBash)
		if err == nil && len(text) < 1000 && list.Find("echo "+quoted) != "" {
			t.Errorf("echo %s is blocked", quoted)
		}
	})
}
