package script

import (
	"testing"

	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func TestAWrittenValueIsReadBackTheSame(t *testing.T) {
	for _, text := range []string{
		`{"if": 1, "a b": [null, true, -1.5], "__loc__": {}, "": []}`,
		`"it's # $HOME \\(1) \"quoted\"\r\n\u0000\u007f\u202e\ufeff\udb40\udc01 é"`,
		`9007199254740993`, `""`,
	} {
		value, err := jsonval.Decode([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		words, err := splitWords(Word(Literal(value)))
		if err != nil || len(words) != 1 {
			t.Fatalf("%s: split into %v (%v)", text, words, err)
		}
		program, err := jq.Compile("", words[0].text, nil)
		if err != nil {
			t.Fatalf("%s: %v", words[0].text, err)
		}
		if got, err := program.One(t.Context(), nil, nil); jsonval.Key(got) != jsonval.Key(value) {
			t.Errorf("%s came back as %s (%v)", text, jsonval.Encode(got), err)
		}
	}
}
