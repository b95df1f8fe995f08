package office

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const row = `<row><c><v>1</v></c></row>`

func TestWhatIsSkippedIsNamed(t *testing.T) {
	locked, err := excelize.Encrypt(book("", row, row), &excelize.Options{Password: "secret"})
	must(t, err)
	text := strings.Repeat("x", maxLine)
	var many []string
	for i := range 40 {
		many = append(many, fmt.Sprint(i, text[:60000]), "")
	}
	for _, c := range []struct {
		name  string
		data  []byte
		lines int
		want  string
	}{
		{"old.xls", nil, 0, "the .xls format is unsupported"},
		{"empty.docx", nil, 0, "damaged"},
		{"truncated.xlsx", book("", row, row)[:300], 0, "damaged"},
		{"locked.xlsx", locked, 0, "password-protected"},
		{"other.docx", pack("a", ""), 0, `"word/document.xml" is missing`},
		{"many-parts.xlsx", pack(many...), 0, "list of parts is larger"},
		{"unfinished.xlsx", book("", "<s>"+row, row), 2, `skipped "One" after line 1: it is damaged`},
		{"no-string.xlsx", book("", `<row><c t="s"><v>7</v></c></row>`, row), 1, `shared string "7" is missing`},
		{"deep.xlsx", book("", strings.Repeat("<a>", maxDepth+1), row), 1, "nests deeper"},
		{"deep.docx", pack("word/document.xml", strings.Repeat("<p>", maxNesting+1)), 0, "nest deeper"},
		{"long-text.xlsx", book("", "<v>"+text+text+text, row), 1, "a tag or text is longer"},
		{"long-line.docx", pack("word/document.xml", "<p><t>"+text+"</t><t>y</t></p><p><t>z</t></p>"), 2, "the end of line 1 of the body"},
		{"repeats.xlsx", book("<si><t>"+text+"</t></si>", strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 300), row), 256, "MiB of text"},
	} {
		t.Run(c.name, func(t *testing.T) {
			n := 0
			err := Read(t.Context(), write(t, c.name, c.data), func(Line) bool { n++; return true })
			if n != c.lines || err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %d lines and %v; want %d and %q", n, err, c.lines, c.want)
			}
		})
	}
}

func TestUnpackingEndsAtTheLimit(t *testing.T) {
	a, err := openArchive(t.Context(), write(t, "a.xlsx", book("", strings.Repeat(row, 10000), row)))
	must(t, err)
	defer a.file.Close()
	a.unpacked = maxUnpacked - 50000 // reaching it from zero takes seconds
	n := 0
	err = readWorkbook(a, &output{ctx: t.Context(), emit: func(Line) bool { n++; return true }})
	want := fmt.Sprintf(`skipped "One" after line %d and all that follows: the file unpacks to more than 256 MiB`, n)
	if n == 0 || n >= 10000 || err == nil || err.Error() != want {
		t.Errorf("got %d lines and %v; want some and %s", n, err, want)
	}
}

func TestReadingEndsWhenAsked(t *testing.T) {
	path := write(t, "a.xlsx", book("", row+row, row))
	n := 0
	if err := Read(t.Context(), path, func(Line) bool { n++; return false }); err != nil || n != 1 {
		t.Errorf("after false: %d lines and %v; want 1 and no error", n, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	n = 0
	if err := Read(ctx, path, func(Line) bool { n++; cancel(); return true }); !errors.Is(err, context.Canceled) || n != 1 {
		t.Errorf("after cancelling: %d lines and %v; want 1 and the context's error", n, err)
	}
}
