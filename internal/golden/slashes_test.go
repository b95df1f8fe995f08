package golden

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

var (
	onLinux   = []Mask{{"$WORK", "/tmp/work"}, {"$HOME", "/tmp"}}
	onWindows = []Mask{{"$WORK", `C:\Temp\work`}, {"$HOME", `C:\Temp`}}
)

func keep(text string) string { return text }

// matches reports whether a result matches a golden, which must not depend on -varying.
func matches(t *testing.T, golden, result string, masks []Mask) bool {
	t.Helper()
	store := NewStore(fstest.MapFS{"g.json": {Data: jsonval.Encode([]any{golden})}}, ".", false, keep)
	plain := store.Check("g", "", []any{result}, masks) == nil
	if varying := store.Check("g", "", Varying{[]any{result}}, masks) == nil; varying != plain {
		t.Errorf("%s and %s match: %v, but with -varying: %v", golden, result, plain, varying)
	}
	return plain
}

func TestBothSystemsWriteAndMatchTheSameGolden(t *testing.T) {
	for _, c := range []struct{ golden, windows string }{
		{`$WORK`, `C:\Temp\work`},
		{`$WORK/src/a.js`, `C:\Temp\work\src\a.js`},
		{`$WORK/my notes/é 1.md`, `C:\Temp\work\my notes\é 1.md`},
		{`$WORK/src/`, `C:\Temp\work\src\`},
		{`$WORK/src/a.js`, `C:\Temp\work/src\a.js`},
		{`$WORK/src/a.js`, `c:/temp/work/src/a.js`},
		{`$HOME/worker/a`, `C:\Temp\worker\a`},
		{`file://$WORK/a.js`, `file:///C:/Temp/work/a.js`},
		{`file://$WORK/a.js`, `file:///c%3A/Temp/work/a.js`},
		{`moved $WORK/a/b to $WORK/c/d.`, `moved C:\Temp\work\a\b to C:\Temp\work\c\d.`},
		{`$WORK/a.js:3: print("\n")`, `C:\Temp\work\a.js:3: print("\n")`},
		{`$WORK/a.js matches \d`, `C:\Temp\work\a.js matches \d`},
		{"$WORK/a\nb\\c", "C:\\Temp\\work\\a\nb\\c"},
		{`as JSON: "$WORK/a/b\n\"c\""`, `as JSON: "C:\\Temp\\work\\a\\b\n\"c\""`},
	} {
		linux := removeMasks(c.golden, onLinux)
		for result, masks := range map[string][]Mask{linux: onLinux, c.windows: onWindows} {
			if written := Steady(result, masks, keep); string(written) != string(format(c.golden)) {
				t.Errorf("%s is written as %s; want %s", result, written, c.golden)
			}
			if !matches(t, c.golden, result, masks) {
				t.Errorf("%s does not match %s", result, c.golden)
			}
		}
	}
}

func TestSlashesInGoldens(t *testing.T) {
	for _, c := range []struct {
		name, golden, result string
		same                 bool
	}{
		{"an older golden from Windows, there", `$WORK\src\a.js`, `C:\Temp\work\src\a.js`, true},
		{"an older golden from Windows, on Linux", `$WORK\src\a.js`, `/tmp/work/src/a.js`, true},
		{"an older golden with JSON in it", `is "$WORK\\src\\a.js"`, `is "/tmp/work/src/a.js"`, true},
		{"a backslash that only looks like a separator", `$WORK/a.js-2-x\y`, `C:\Temp\work\a.js-2-x\y`, true},
		{"a backslash in a name on Linux", `$WORK/a\b`, `/tmp/work/a\b`, true},
		{"a server that joins with one on Linux", `$WORK/a/b`, `/tmp/work/a\b`, false},
		{"a name that has lost its backslash on Linux", `$WORK/a\b`, `/tmp/work/a/b`, false},
		{"another file", `$WORK/src/a.js`, `C:\Temp\work\src\b.js`, false},
		{"another depth", `$WORK/src/a.js`, `C:\Temp\work\src.a.js`, false},
		{"text after the path", `$WORK/a.js: x/y`, `C:\Temp\work\a.js: x\y`, false},
	} {
		masks := onLinux
		if strings.Contains(c.result, "C:") {
			masks = onWindows
		}
		if got := matches(t, c.golden, c.result, masks); got != c.same {
			t.Errorf("%s: they match: %v; want %v", c.name, got, c.same)
		}
	}
}

func TestAShareAndASavedPathAreMasked(t *testing.T) {
	masks := []Mask{{"$WORK", `\\host\share\work`}, {"$file", `\\host\share\work\a b\c.txt`}}
	if !matches(t, `$file in $WORK/a b`, `\\host\share\work\a b\c.txt in \\host\share\work\a b`, masks) {
		t.Error("they do not match")
	}
}

func TestAPathDoesNotSwallowTheDriveOfTheNext(t *testing.T) {
	if !matches(t, `$WORK/a to $WORK/b`, `C:\Temp\work\a to C:\Temp\work\b`, onWindows[:1]) {
		t.Error("they do not match")
	}
}

func FuzzWindowsTextFitsItsOwnGolden(f *testing.F) {
	f.Add(`see C:\Temp\work\a b\c: "C:\\Temp\\x\n" file:///c:/temp/work/ $WORK\`)
	f.Fuzz(func(t *testing.T, text string) {
		value := []any{strings.ToValidUTF8(text, "")}
		file := Steady(value, onWindows, keep)
		store := NewStore(fstest.MapFS{"g.json": {Data: file}}, ".", false, keep)
		if err := store.Check("g", "", Varying{value}, onWindows); err != nil {
			t.Errorf("%v: %s", err, file)
		}
	})
}
