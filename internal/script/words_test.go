package script

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// The lint is worth something only while it sees the words that a run will.
func TestSplitWordsAgreesWithTestscript(t *testing.T) {
	lines := []string{
		``, `a b`, "\ta\t\tb ", `'a b' c`, `''`, `'' ''`, `'it''s'`, `''''`, `a'b c'd`, `'a'b'c'`, `"a b"`, `a\ b`,
		`a # comment`, `a #'`, `'#' 'a#b'`, `é '😀 x'`, "a\u00a0b", `$X`, `${X}y`, `a$X'$X'`, `'$X'$X`, `$`, `a$`, `'^a$'`,
	}
	file := filepath.Join(t.TempDir(), "words.txtar")
	if err := os.WriteFile(file, []byte("env X=/x\nwords "+strings.Join(lines, "\nwords ")+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	var theirs [][]string
	t.Run("testscript", func(t *testing.T) {
		testscript.Run(t, testscript.Params{Files: []string{file}, Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"words": func(_ *testscript.TestScript, _ bool, args []string) { theirs = append(theirs, args) },
		}})
	})
	if len(theirs) != len(lines) {
		t.Fatalf("testscript ran %d lines of %d", len(theirs), len(lines))
	}
	for i, line := range lines {
		words, err := splitWords(line)
		var ours []string
		for _, w := range words {
			ours = append(ours, w.text)
		}
		if err != nil || !slices.Equal(ours, theirs[i]) {
			t.Errorf("%s splits into %q (%v); testscript has %q", line, ours, err, theirs[i])
		}
	}
}

func TestSplitWordsRefusesWhatWouldBeLost(t *testing.T) {
	for line, want := range map[string]string{`'a`: "not closed", `'a''`: "not closed", `a#b`: "starts a comment", `'a'#b`: "starts a comment"} {
		if _, err := splitWords(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v; want an error with %q", line, err, want)
		}
	}
}
