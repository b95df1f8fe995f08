package proc

import (
	"strings"
	"testing"
)

func TestArgumentsAreQuotedForABatchFile(t *testing.T) {
	for arg, want := range map[string]string{
		`-y`:           `-y`,
		`@scope/a@1.0`: `@scope/a@1.0`,
		``:             `""`,
		`a&b|c^d!e`:    `"a&b|c^d!e"`,
		`a=b,c;d`:      `"a=b,c;d"`,
		`my folder\`:   `"my folder\\"`,
		`%PATH%`:       `"%MCPCONFORM_PERCENT%PATH%MCPCONFORM_PERCENT%"`,
		`{"a": "b\"}&`: `"{\"a\": \"b\\\"}&"`,
	} {
		got, err := batchLine(`C:\a b\npx.cmd`, []string{arg})
		if got != `"C:\a b\npx.cmd" `+want || err != nil {
			t.Errorf("%s became %s, %v; want %s", arg, got, err, want)
		}
	}
}

func TestWhatCmdWouldRunIsRefused(t *testing.T) {
	for arg, want := range map[string]string{
		"swordfish\nb":         "argument 2 has a line break",
		"swordfish\rb":         "argument 2 has a line break",
		`swordfish" & echo b`:  "argument 2 has a double quote without a partner",
		`{"a": "swordfish&b"}`: "argument 2 has one of &|<>^() between double quotes",
	} {
		_, err := batchLine("npx.cmd", []string{"-y", arg})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "swordfish") {
			t.Errorf("%q: got %v; want %q, without the argument", arg, err, want)
		}
	}
	for line, want := range map[string]string{"a\nb": "only the first line", strings.Repeat("a", maxCmdLine): "at most 8191"} {
		if _, err := cmdLine("cmd.exe", line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v; want %q", line, err, want)
		}
	}
}

func TestBatchFilesAreKnownAsWindowsKnowsThem(t *testing.T) {
	for name, want := range map[string]bool{"npx.cmd": true, "RUN.BAT": true, "run.cmd. .": true, "cmd": false, "run.cmd.exe": false} {
		if got := isBatch(name); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

// Whatever the arguments are, cmd finds no syntax outside quotes, and no quotation runs on into the next argument.
func FuzzBatchWordHidesSyntax(f *testing.F) {
	for _, seed := range []string{`a&b`, `"a"&"b"`, `\"\"|`, `"&"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, arg string) {
		word, err := batchWord(arg)
		if err != nil {
			return
		}
		quoted := false
		for _, r := range word {
			quoted = quoted != (r == '"')
			if r == '\r' || r == '\n' || !quoted && strings.ContainsRune(cmdSyntax, r) {
				t.Errorf("cmd would act on the %q in %s", r, word)
			}
		}
		if quoted {
			t.Errorf("%s leaves a quotation open", word)
		}
	})
}
