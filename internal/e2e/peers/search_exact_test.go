package peers

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// shortLine is the length in bytes up to which a row must hold its whole line.
const shortLine = 200

type searchRow struct {
	File, Kind string
	Line       int
	Text       string
	uncut      bool // ripgrep's line is short and is UTF-8
}

func TestSearchEqualsRipgrep(t *testing.T) {
	trees := []struct{ name, root string }{
		{"node_modules", resolved(t, installed(t, "node_modules"))},
		{"go", testkit.GoSource(t)},
	}
	server := product.Build(t, product.Server)
	for _, tree := range trees {
		for _, q := range []searchQuery{
			{name: "literal", pattern: "ReadFile"},
			{name: "literal-with-syntax", pattern: "[i+1]", literal: true},
			{name: "hidden", pattern: "node_modules|go:build ignore", hidden: true},
			{name: "fold", pattern: "deadline", fold: true},
			{name: "fold-k-and-s", pattern: "kelvin|socks", fold: true},
			{name: "fold-non-ascii", pattern: "ΚΌΣΜΕ|ПРИВЕТ|É", fold: true},
			{name: "alternation", pattern: "TODO|FIXME|XXX"},
			{name: "regexp-with-literal", pattern: `func(tion)? \w+Reader\(`},
			{name: "regexp-classes", pattern: `\b[A-Z]{3,}_[0-9]{2,}\b`},
			{name: "regexp-no-literal", pattern: `[a-z]{3,}[0-9]{4,}[A-Z]`},
			{name: "regexp-no-prefilter", pattern: `\w{30}\s\w{10}`},
			{name: "anchors", pattern: `^\s*break;?$`},
			{name: "word-non-ascii", pattern: `\b\w+[éüñ]\w+\b`},
			{name: "boundary-non-ascii", pattern: `\b[α-ωа-я]{2}\b|\B界`},
			{name: "globs", pattern: "Copyright", globs: "*.s|*.ts|*.md|!README*", hidden: true},
			{name: "file-glob", pattern: "*[._]test.*", files: true, hidden: true},
			{name: "context", pattern: "FIXME", context: 3},
		} {
			t.Run(tree.name+"/"+q.name, func(t *testing.T) {
				var got []searchRow
				driveReference(t, server, "search", tree.root).search(q.arguments(tree.root), func(reply []byte) {
					rows, ok := member[[]searchRow](reply, "rows")
					if !ok {
						t.Fatalf("a page has no rows: %.1000s", reply)
					}
					got = append(got, rows...)
				})
				want := ripgrepRows(t, q, tree.root)
				if !q.files {
					got = slices.DeleteFunc(got, inOfficeFile)
					want = slices.DeleteFunc(want, inOfficeFile)
				}
				wantSameRows(t, got, want)
			})
		}
	}
}

// inOfficeFile reports whether a row is from a file that ripgrep cannot unpack.
func inOfficeFile(r searchRow) bool {
	return slices.Contains([]string{".xlsx", ".xlsm", ".docx"}, strings.ToLower(filepath.Ext(r.File)))
}

func wantSameRows(t *testing.T, got, want []searchRow) {
	t.Helper()
	if len(want) == 0 {
		t.Error("ripgrep found nothing, so the query proves nothing")
	}
	if len(got) != len(want) {
		t.Errorf("found %d rows; ripgrep found %d", len(got), len(want))
	}
	for i := range min(len(got), len(want)) {
		g, w := got[i], want[i]
		if g.File != w.File || g.Line != w.Line || g.Kind != w.Kind || w.uncut && g.Text != w.Text {
			t.Fatalf("row %d differs:\nours    %s:%d %s %.300q\nripgrep %s:%d %s %.300q",
				i, g.File, g.Line, g.Kind, g.Text, w.File, w.Line, w.Kind, w.Text)
		}
	}
}

func ripgrepRows(t *testing.T, q searchQuery, root string) (rows []searchRow) {
	t.Helper()
	var out bytes.Buffer
	if q.files {
		for file := range strings.Lines(string(q.ripgrep(t, root, &out, "--sort=path"))) {
			rows = append(rows, searchRow{File: strings.TrimSuffix(file, "\n"), Kind: "file"})
		}
		return rows
	}
	for line := range bytes.Lines(q.ripgrep(t, root, &out, "--sort=path", "--crlf", "--json")) {
		var event struct {
			Type string
			Data struct {
				Path, Lines struct{ Text string } // absent unless it is UTF-8
				Number      int                   `json:"line_number"`
			}
		}
		must(t, json.Unmarshal(line, &event))
		if data := event.Data; event.Type == "match" || event.Type == "context" {
			row := searchRow{File: data.Path.Text, Line: data.Number, Kind: event.Type}
			if text := data.Lines.Text; text != "" && len(text) <= shortLine {
				row.Text = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
				row.uncut = true
			}
			rows = append(rows, row)
		}
	}
	return rows
}
