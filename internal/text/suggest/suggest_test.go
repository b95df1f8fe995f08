package suggest

import "testing"

func TestHintNamesTheNearest(t *testing.T) {
	names := []string{"call", "collect", "cd", "cp", "größe"}
	for typed, want := range map[string]string{
		"cal":     "; did you mean call?",
		"COLECT":  "; did you mean collect?",
		"cx":      "; did you mean cd or cp?",
		"grose":   "; did you mean größe?",
		"nothing": "",
		"x":       "",
	} {
		if got := Hint(typed, names); got != want {
			t.Errorf("%s: got %q; want %q", typed, got, want)
		}
	}
}
