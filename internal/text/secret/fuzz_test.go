package secret

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"
)

// Whatever stands around it, a secret is hidden as Go's own encoders spell it.
func FuzzRedact(f *testing.F) {
	f.Add("open sesame", "say ", "!")
	f.Add(`ab\\cd"é😀<%41+`, `\`, "%")
	f.Add("back\bspace\f", "", "…")
	f.Add(`\&é😀`, "0", "0")
	f.Fuzz(func(t *testing.T, value, before, after string) {
		if len(value) < minSecret || !utf8.ValidString(value) {
			return
		}
		set := Find(Sources{Env: []string{"A=" + value}})
		quoted, _ := json.Marshal(value)
		for _, form := range []string{value, string(quoted[1 : len(quoted)-1]), url.QueryEscape(value), url.PathEscape(value)} {
			got := set.Redact(before + form + after)
			for shown := range strings.SplitSeq(got, Hidden) {
				if strings.Contains(shown, form) {
					t.Errorf("%q is left in %q", form, got)
				}
			}
		}
	})
}

// Whatever comes before it, a password on a line of its own is hidden, and no text is too odd to classify.
func FuzzShapes(f *testing.F) {
	for _, seed := range []string{`token="`, `a://b:c@ --key '`, `\"secret\":\"\`, "Authorization: Bearer ", ";Pwd=;"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Suspect("sh", "-c", text, text)
		if got := RedactShapes(text + "\npassword: hunter2"); strings.HasSuffix(got, "hunter2") {
			t.Errorf("the password is left in %q", got)
		}
	})
}
