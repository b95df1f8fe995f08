package secret

import (
	"encoding/base64"
	"strings"
	"sync"
	"testing"
)

func TestRedact(t *testing.T) {
	for _, tc := range []struct{ name, env, text, want string }{
		{"plain", "A=open sesame", "say open sesame!", "say [redacted]!"},
		{"short", "A=debug", "debug", "debug"},
		{"short but named", "API_KEY=debug", "debug", "[redacted]"},
		{"JSON", `A=abcd"e\\f/g`, `"abcd\"e\\\\f\/g"`, `"[redacted]"`},
		{"JSON in JSON", "A=abcd\"efg\nh", `abcd\\\"efg\\nh`, "[redacted]"},
		{"escapes in either case", "A=ab+cd&é😀", `ab\u002Bcd\u0026\u00e9\ud83d\ude00.`, "[redacted]."},
		{"URL", "A=a b/c%é+d", "?k=a+b%2fc%25%C3%A9%2Bd&", "?k=[redacted]&"},
		{"cut", "A=abcdefghij", "x abcde… (99 bytes)", "x [redacted]… (99 bytes)"},
		{"cut in an escape", "A=abcd&efghij", `abcd\u00… (99 bytes)`, "[redacted]… (99 bytes)"},
		{"cut by the server", "TOKEN=abcdefghijklmnopqrstuvwxyz", "abcdefghijklmn... or ...mnopqrstuvwxyz.", "[redacted]... or ...[redacted]."},
		{"cut by the server and escaped", "TOKEN=abcde&fgh/ij+klmnop", `abcde\u0026fgh\/ij%2Bk...`, "[redacted]..."},
		{"in another case", "TOKEN=abcdefghijKLMNOP", "X-Abcdefghijklmnop: 1", "X-[redacted]: 1"},
		{"part of a path", "KEY_FILE=/home/someone/keys/a", "/home/someone/keys", "/home/someone/keys"},
		{"part of a setting", "MODE=abcdefghijklmnop", "abcdefghijklmn", "abcdefghijklmn"},
		{"only alike", "A=abcdefghij", `abcdefghi\n ab… 100%`, `abcdefghi\n ab… 100%`},
	} {
		if got := Find(Sources{Env: []string{tc.env}}).Redact(tc.text); got != tc.want {
			t.Errorf("%s: got %s; want %s", tc.name, got, tc.want)
		}
	}
}

func TestRedactFindsBase64AtEveryAlignment(t *testing.T) {
	const token = "tok~en???>>>-0123456789"
	set := Find(Sources{Header: []string{"Authorization: Bearer " + token}})
	for _, enc := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
		for _, lead := range []string{"", "a", "ab"} {
			got := set.Redact(enc.EncodeToString([]byte(lead + token + "!")))
			if rest := strings.Replace(got, Hidden, "", 1); len(rest) > 8 {
				t.Errorf("after %q: %s is left", lead, got)
			}
		}
	}
}

func TestASecretCanBeAddedWhileOthersRedact(t *testing.T) {
	const token = "issued-0123456789"
	s := Find(Sources{})
	var readers sync.WaitGroup
	readers.Go(func() { s.Redact(token) })
	s.Add(token)
	readers.Wait()
	if got, want := s.Redact("Bearer "+token), "Bearer "+Hidden; got != want {
		t.Errorf("got %q; want %q", got, want)
	}
}
