package quote

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzAppendReadsBack(f *testing.F) {
	for c := range 256 {
		f.Add(strings.Repeat("a", c%11) + string([]byte{byte(c)}) + "\"\\é\u2028📄 and a plain tail")
	}
	f.Add(strings.Repeat("\x00", 100))
	f.Fuzz(func(t *testing.T, s string) {
		var got string
		quoted := Append(nil, s)
		if err := json.Unmarshal(quoted, &got); err != nil || got != string([]rune(s)) || string(Append(nil, []byte(s))) != string(quoted) {
			t.Errorf("%q became %s: %v", s, quoted, err)
		}
	})
}
