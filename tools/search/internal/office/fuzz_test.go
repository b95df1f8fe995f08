package office

import (
	"bytes"
	"testing"
	"unicode/utf8"
)

func FuzzFormat(f *testing.F) {
	for _, code := range []string{`#,##0.0E+0;"a`, `[h]:mm:ss.00\`, `[$€-1]_(* 0%`, "AM/PM General"} {
		f.Add(code, 1234.5)
	}
	f.Fuzz(func(t *testing.T, code string, x float64) {
		if got := parseFormat(code).apply(x, false); len(got) > 4096 || utf8.ValidString(code) && !utf8.Valid(got) {
			t.Errorf("%v in %q is %q", x, code, got)
		}
	})
}

// Whatever the parts hold, lines are what Line promises, and damage in one sheet spares the next.
func FuzzRead(f *testing.F) {
	f.Add(`<si><t>a_x000D_b</t><rPh><t>x</t></rPh></si>`, `<row r="3"><c t="s"><v>0</v></c><c><v>1e3</v></c></row><row><c t="b"><v>1</v></c></row>`)
	f.Add("", `<p><t>a&#10;</t><p><tab/><t><![CDATA[é]]></t></p><del><t>x</t></del></p></p>`)
	f.Fuzz(func(t *testing.T, shared, part string) {
		for name, data := range map[string][]byte{
			"a.xlsx": book(shared, part, `<row><c><v>7</v></c></row>`), "a.docx": pack("word/document.xml", part), "raw.docx": []byte(part),
		} {
			var last Line
			err := Read(t.Context(), write(t, name, data), func(l Line) bool {
				if len(l.Text) == 0 || !utf8.Valid(l.Text) || bytes.ContainsAny(l.Text, "\r\n") || l.Number < 1 || l.Part == last.Part && l.Number <= last.Number {
					t.Errorf("%s: line %d, %q, follows line %d", name, l.Number, l.Text, last.Number)
				}
				last = l
				return true
			})
			if name == "a.xlsx" && last.Part != "Two" && (err == nil || shared == "") {
				t.Errorf("the second sheet was lost: %v", err)
			}
		}
	})
}
