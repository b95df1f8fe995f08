package secret

import "testing"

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
		{"only alike", "A=abcdefghij", `abcdefghi\n ab… 100%`, `abcdefghi\n ab… 100%`},
	} {
		if got := Find(Sources{Env: []string{tc.env}}).Redact(tc.text); got != tc.want {
			t.Errorf("%s: got %s; want %s", tc.name, got, tc.want)
		}
	}
}
