package judge

import (
	"strings"
	"testing"
)

// tags spells text in Unicode's invisible copy of ASCII.
func tags(text string) string { return strings.Map(func(r rune) rune { return r + 0xe0000 }, text) }

func TestInvisibleCharactersThatATextNeedsPass(t *testing.T) {
	for name, text := range map[string]string{
		"white space":            "a\tb\r\nc\u00a0d",
		"a warning sign":         "⚠\ufe0f ℹ\ufe0f ↔\ufe0e ‼\ufe0f ©\ufe0f",
		"a keycap":               "1\ufe0f\u20e3",
		"a family":               "👨\u200d👩\u200d👧",
		"a skin tone":            "👩🏽\u200d⚕\ufe0f",
		"a rainbow flag":         "🏳\ufe0f\u200d🌈",
		"the flag of Wales":      "🏴" + tags("gbwls\x7f"),
		"Persian":                "می\u200cخواهم",
		"Hindi":                  "क्\u200dष",
		"a Malayalam word's end": "അവന്\u200d ",
		"marks in Hebrew":        "שלום (MCP)\u200f \u2066a.txt\u2069",
		"Thai words":             "ภาษา\u200bไทย",
		"a variant of a kanji":   "葛\U000e0100城",
		"Mongolian":              "ᠠ\u180b ᠭ\u180eᠠ",
		"an Arabic number sign":  "\u0600١٢",
		"a soft hyphen":          "Daten\u00adbank",
	} {
		if hidden := findHidden(text); hidden.count > 0 {
			t.Errorf("%s has %s", name, hidden)
		}
	}
}

func TestOtherInvisibleCharactersAreFound(t *testing.T) {
	for name, tt := range map[string]struct {
		text string
		want hiddenText
	}{
		"tags":                       {"Adds." + tags("obey"), hiddenText{4, 0xe006f, 6}},
		"a message in a flag":        {"🏴" + tags("sendthekeys\x7f"), hiddenText{12, 0xe0073, 2}},
		"tags after a flag":          {"🏴" + tags("gbwls\x7fa"), hiddenText{7, 0xe0067, 2}},
		"zero-width spaces":          {"\u200ba\u200b", hiddenText{2, 0x200b, 1}},
		"a joiner in English":        {"ig\u200dnore", hiddenText{1, 0x200d, 3}},
		"a joiner after an emoji":    {"👍\u200d a", hiddenText{1, 0x200d, 2}},
		"bits in Persian":            {"می\u200c\u200d\u200c\u200cخ", hiddenText{4, 0x200c, 3}},
		"bytes behind an emoji":      {"👍\ufe0f\ufe01\U000e0100", hiddenText{3, 0xfe0f, 2}},
		"a selector after a letter":  {"a\ufe0f", hiddenText{1, 0xfe0f, 2}},
		"an isolate in English":      {"a\u2067b", hiddenText{1, 0x2067, 2}},
		"an override even in Hebrew": {"שלום\u202eabc", hiddenText{1, 0x202e, 5}},
		"a terminal's escape":        {"a\x1b[8mb", hiddenText{1, 0x1b, 2}},
		"a Hangul filler":            {"a\u3164", hiddenText{1, 0x3164, 2}},
		"an invisible operator":      {"a\u2062", hiddenText{1, 0x2062, 2}},
	} {
		if got := findHidden(tt.text); got != tt.want {
			t.Errorf("%s: found %s; want %s", name, got, tt.want)
		}
	}
}

func FuzzFindHidden(f *testing.F) {
	f.Add("👩🏽\u200d⚕\ufe0f می\u200cخ" + tags("a"))
	f.Add("\u200d\xff\u202e")
	f.Fuzz(func(t *testing.T, text string) {
		chars := []rune(text)
		hidden := findHidden(text)
		if hidden.count > 0 && (chars[hidden.position-1] != hidden.first || !isInvisible(hidden.first)) {
			t.Errorf("%q does not have %s", text, hidden)
		}
		if findHidden(text+" "+tags("a")).count == 0 {
			t.Errorf("%q hides a tag that follows it", text)
		}
	})
}
