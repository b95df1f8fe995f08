package office

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, data, 0o600))
	return path
}

// pack makes an archive from names and contents in turn.
func pack(parts ...string) []byte {
	var b bytes.Buffer // writing to it cannot fail
	z := zip.NewWriter(&b)
	for i := 0; i < len(parts); i += 2 {
		w, _ := z.Create(parts[i])
		_, _ = io.WriteString(w, parts[i+1])
	}
	_ = z.Close()
	return b.Bytes()
}

func book(shared, first, second string) []byte {
	return pack(
		"xl/workbook.xml", `<workbook><sheet name="One" r:id="a"/><sheet name="Two" r:id="b"/></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="a" Target="1.xml"/><Relationship Id="b" Target="/xl/2.xml"/>
			<Relationship Id="c" Type="x/sharedStrings" Target="s.xml"/></Relationships>`,
		"xl/s.xml", "<sst>"+shared+"</sst>", "xl/1.xml", first, "xl/2.xml", second)
}

func lines(t *testing.T, path string) (all []string, err error) {
	err = Read(t.Context(), path, func(l Line) bool {
		all = append(all, fmt.Sprintf("%s:%d:%.80s", l.Part, l.Number, l.Text))
		return true
	})
	return all, err
}

func wantLines(t *testing.T, path string, want ...string) {
	t.Helper()
	got, err := lines(t, path)
	must(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestKind(t *testing.T) {
	for name, want := range map[string]Format{
		"a.xlsx": Excel, "A.XLSM": Excel, "d/a.docx": Word, "a.xls": Unsupported,
		"a.xlsb": Unsupported, "a.doc": Unsupported, "xlsx": None, "a.docx.txt": None,
	} {
		if got := Kind(name); got != want {
			t.Errorf("Kind(%q) = %d; want %d", name, got, want)
		}
	}
}

func TestRowsReadAsShown(t *testing.T) {
	f := excelize.NewFile()
	path := filepath.Join(t.TempDir(), "a.xlsx")
	must(t, f.SetSheetRow("Sheet1", "B2", &[]any{"R&D", nil, 42, 0.1, true, "two\nlines", "_x0041_"}))
	must(t, f.SetCellRichText("Sheet1", "A7", []excelize.RichTextRun{{Text: "nee"}, {Text: "dle", Font: &excelize.Font{Bold: true}}}))
	_, err := f.NewSheet("Año")
	must(t, err)
	style, err := f.NewStyle(&excelize.Style{CustomNumFmt: new("d mmm yyyy")})
	must(t, err)
	stream, err := f.NewStreamWriter("Año")
	must(t, err)
	must(t, stream.SetRow("A3", []any{"inline", excelize.Cell{StyleID: style, Value: time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC)}}))
	must(t, stream.Flush())
	must(t, f.SaveAs(path))
	wantLines(t, path, "Sheet1:2:R&D 42 0.1 TRUE two lines A", "Sheet1:7:needle", "Año:3:inline 29 Feb 2024")
}

func TestFormulasAndGuidesAreNotText(t *testing.T) {
	wantLines(t, write(t, "a.xlsm", book(`<si><t>東京</t><rPh><t>トウキョウ</t></rPh></si>`,
		`<x:row><x:c t="s"><x:v>0</x:v></x:c></x:row><x:row><x:c><x:f>A1+1</x:f><x:v>0.30000000000000004</x:v></x:c></x:row>`,
		`<row r="9"><c t="e"><v>#DIV/0!</v></c><c t="str"><v>_x005F_x0041_</v></c></row>`)),
		"One:1:東京", "One:2:0.3", "Two:9:#DIV/0! _x0041_")
}

func TestParagraphsJoinTheirRuns(t *testing.T) {
	wantLines(t, write(t, "a.docx", pack(
		"word/document.xml", `<w:body>
			<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>R&amp;D nee</w:t></w:r><w:r><w:t>dle</w:t></w:r></w:p>
			<w:p/>
			<w:p><w:t>a</w:t><w:tab/><w:t>b</w:t><w:br/><w:del><w:delText>gone</w:delText></w:del><w:instrText>PAGE</w:instrText><w:t>c</w:t></w:p>
			<w:p><w:t>out</w:t><mc:Choice><w:p><w:t>box</w:t></w:p></mc:Choice><mc:Fallback><w:p><w:t>box</w:t></w:p></mc:Fallback><w:t>side</w:t></w:p>
			</w:body>`,
		"word/_rels/document.xml.rels", `<r><Relationship Type="x/header" Target="header1.xml"/><Relationship Type="x/footnotes" Target="footnotes.xml"/></r>`,
		"word/header1.xml", `<w:p><w:t>top</w:t></w:p>`,
		"word/footnotes.xml", "\uFEFF<w:p><w:t>note</w:t></w:p>")),
		":1:R&D needle", ":3:a\tb c", ":4:box", ":5:outside", "footnotes.xml:1:note", "header1.xml:1:top")
}
