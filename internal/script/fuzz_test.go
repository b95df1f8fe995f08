package script

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

// A line that the lint accepts has the words that testscript finds in it.
func FuzzSplitWords(f *testing.F) {
	for _, line := range []string{`a 'b c'd # e`, `'it''s' $X ${Y@R}z '$X'`, "a\rb", `$ $$ ${} ${`} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		words, err := splitWords(line)
		if err != nil || strings.Contains(line, "\n") {
			return
		}
		dir := t.TempDir()
		file := filepath.Join(dir, "words.txtar")
		if err := os.WriteFile(file, []byte("define\nwords "+line+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		var ours, theirs, variables []string
		for _, w := range words {
			ours, variables = append(ours, w.text), append(variables, w.expands...)
		}
		h := runAlone(testscript.Params{Files: []string{file}, WorkdirRoot: dir, Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"words": func(_ *testscript.TestScript, _ bool, args []string) { theirs = args },
			"define": func(ts *testscript.TestScript, _ bool, _ []string) {
				for _, name := range variables {
					ts.Setenv(name, "/x")
				}
			},
		}})
		if h.failed || !slices.Equal(ours, theirs) {
			t.Errorf("%q splits into %q; testscript has %q\n%s", line, ours, theirs, h.log)
		}
	})
}

// A refusal names the file, and testscript reads an accepted scenario as the lint did.
func FuzzParse(f *testing.F) {
	f.Add("# It works.\n# needs: tool:a\nconnect\n[legacy] ! call a '{b: 1}'\nexpect .text ~ x\n-- a.txt --\ntext")
	f.Add("connect -raw\r\nlet id .a ~ '(x)'\r\ngolden -mask t name\r\nrecv -maybe -timeout 1s\r\n--  b  --\r\n")
	f.Add("connect\nwrite a.txt x\nfixture notes\nanswer elicitation null\nhttp -raw POST x\npoll -until true a\n")
	f.Add("connect\n\u00a0# no comment to testscript\n")
	f.Add("env A=$MOCK\nconnect\ntable a\n case x '{\n  b: 1\n }'\n mock GET /a '$a'\nend\n")
	noFixtures := func(string) (*Tree, error) { return nil, errors.New("no fixture") }
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse("name", "file.txtar", []byte(text), Library{Rules: spec.Builtin(), Fixtures: noFixtures})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "file.txtar:") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		again := txtar.Parse(txtar.Format(s.archive))
		sameFile := func(a, b txtar.File) bool { return a.Name == b.Name && bytes.Equal(a.Data, b.Data) }
		if !bytes.Equal(again.Comment, s.archive.Comment) || !slices.EqualFunc(again.Files, s.archive.Files, sameFile) {
			t.Errorf("%q is run as %q", s.archive, again)
		}
		for line := range strings.SplitSeq(string(again.Comment), "\n") {
			words, err := splitWords(line)
			if err != nil || len(words) > 0 && !strings.HasPrefix(line, "["+lineCondition) && !strings.HasPrefix(line, "["+endCondition) {
				t.Errorf("%q would run without having been linted (%v)", line, err)
			}
		}
	})
}
