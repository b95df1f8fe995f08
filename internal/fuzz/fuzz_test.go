package fuzz

import (
	"os"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func TestSimplifyFindsTheLeast(t *testing.T) {
	above := func(limit float64) func(any) bool {
		return func(v any) bool { n, _ := jsonval.Float(v); return n > limit }
	}
	has := func(part string) func(any) bool {
		return func(v any) bool { return strings.Contains(jsonval.Key(v), part) }
	}
	for _, c := range []struct {
		from, want string
		fails      func(any) bool
	}{
		{"9007199254740992", "101", above(100)},
		{"2147483648", "2147483648", above(2147483647)},
		{"1000", "1000", above(999)},
		{`{"a":[1,{"b":"x%y","c":true},3],"d":0}`, `{"a":[{"b":"%"}]}`, has("%")},
		{`"https://example.invalid/"`, `"https://example.invalid/"`, has("/")},
	} {
		from, err := jsonval.Decode([]byte(c.from))
		if got := jsonval.Key(simplify(from, c.fails)); err != nil || got != c.want {
			t.Errorf("%s shrinks to %s (%v); want %s", c.from, got, err, c.want)
		}
	}
}

func TestAnyToolNameGivesAScenario(t *testing.T) {
	for _, name := range []string{"find", "-x", "it's $a,b", "a\nexec b"} {
		text := Case{Tool: name, Calls: []jsonval.Object{{"a b": "'\n#"}}, Pause: longPause}.Scenario("", false)
		lines := strings.Split(text, "\n")
		if _, err := script.Parse("s", "s", []byte(text), script.Library{}); err != nil || lines[ConnectLine-1] != "connect" {
			t.Errorf("%v in\n%s", err, text)
		}
	}
}

func TestSaveOverwritesNothing(t *testing.T) {
	dir := t.TempDir()
	save := func() string {
		path, err := Save(dir, "../tool", "connect\n")
		if err != nil || !strings.HasPrefix(path, dir) {
			t.Fatalf("saved as %s (%v)", path, err)
		}
		return path
	}
	first := save()
	if again := save(); again != first {
		t.Errorf("the same scenario went to %s and %s", first, again)
	}
	if err := os.WriteFile(first, []byte("edited"), 0o600); err != nil {
		t.Fatal(err)
	}
	second := save()
	if kept, _ := os.ReadFile(first); second == first || string(kept) != "edited" {
		t.Errorf("the edited file now holds %q", kept)
	}
}
