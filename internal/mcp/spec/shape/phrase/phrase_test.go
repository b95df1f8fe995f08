package phrase_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
)

func TestWording(t *testing.T) {
	for _, tt := range []struct{ got, want string }{
		{phrase.Value(json.Number("1.0")), `1.0`},
		{phrase.Value("a\n\u202e"), `"a\n\u202e"`},
		{phrase.Value(strings.Repeat("é", 61)), `"` + strings.Repeat("é", 60) + `..."`},
		{phrase.Member("", "$defs"), `$defs`},
		{phrase.Member("a", "b2"), `a.b2`},
		{phrase.Member("a", "2"), `a["2"]`},
		{phrase.Member("a", "b.c"), `a["b.c"]`},
		{phrase.Member("a", ""), `a[""]`},
		{phrase.Item("a", 2), `a[2]`},
		{phrase.Or([]string{"a"}), `a`},
		{phrase.Or([]string{"a", "b", "c"}), `a, b or c`},
	} {
		if tt.got != tt.want {
			t.Errorf("got %s, want %s", tt.got, tt.want)
		}
	}
}
