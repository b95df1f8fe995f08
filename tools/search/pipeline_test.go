package search

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestManyFilesComeInOrderAndMaxResultsIsExact(t *testing.T) {
	files := map[string]string{}
	var want []string
	for i := range 300 {
		name := fmt.Sprintf("%03d", i)
		files[name] = "a\nx\nb\n"
		want = append(want, name+"-1-a "+name+":2:x "+name+"-3-b")
	}
	tr := newTree(t, files)
	for limit, want := range map[int]string{
		0: strings.Join(want, " "), 300: strings.Join(want, " "),
		4: strings.Join(want[:4], " ") + " maxResults", 99: strings.Join(want[:99], " ") + " maxResults",
	} {
		if got := tr.search(fmt.Sprintf(`"pattern":"x","searchType":"content","maxResults":%d`, limit), 77); got != want {
			t.Errorf("maxResults %d: got %s", limit, got)
		}
	}
}

func TestAMillionRowsOfOneFileAreCompactAndPagedByWeight(t *testing.T) {
	const rows = 1_000_000
	tr := newTree(t, map[string]string{"f": strings.Repeat("x\n", rows)})
	p, err := newPlan(query{content: true, pattern: "x"}, tr.root+"f")
	if err != nil {
		t.Fatal(err)
	}
	onFakeClock(t, func(t *testing.T, e *engine) {
		s := launch(t, e, 0, p.run)
		if last := s.read(t.Context(), rows, 1, keepFor); last.State != stateComplete || s.bytes > 8*rows {
			t.Fatalf("got %+v in %d bytes", last.status, s.bytes)
		}
		line := 0
		for next := new(0); next != nil; {
			got := s.read(t.Context(), *next, rows, 0)
			weight := 0
			for r := range got.rows() {
				line++
				weight += r.weight()
				if r.line != line || weight > maxPageBytes {
					t.Fatalf("row %d is line %d, %d bytes into its page", line, r.line, weight)
				}
			}
			next = got.NextOffset
		}
		if line != rows {
			t.Errorf("got %d rows", line)
		}
	})
}

// cancelling ends a search's context when its first rows come.
type cancelling struct {
	cancel context.CancelFunc
	blocks int
}

func (c *cancelling) add(block) error    { c.blocks++; c.cancel(); return nil }
func (c *cancelling) note(string)        {}
func (c *cancelling) warn(string, error) {}

func TestACancelledSearchAddsNothingAndIsNotComplete(t *testing.T) {
	tr := newTree(t, map[string]string{"a": strings.Repeat("x\n", 200_000), "b": "x"})
	p, err := newPlan(query{content: true, pattern: "x"}, tr.root)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	out := cancelling{cancel: cancel}
	if err := p.run(ctx, &out); !errors.Is(err, context.Canceled) || out.blocks != 1 {
		t.Errorf("got %v after %d blocks", err, out.blocks)
	}
}

func TestHugeFiles(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files are not sparse here")
	}
	tr := newTree(t, map[string]string{"huge": strings.Repeat("a\n", chunkBytes/2-1) + "x\n", "line": "x\n"})
	f, err := os.OpenFile("line", os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	_, err = f.WriteAt([]byte("\nx"), 100<<20)
	if err := errors.Join(err, f.Close(), os.Truncate("huge", 2<<30)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		".":    "huge:32768:x huge: not searched from line 32769 on: binary data follows",
		"line": "line:1:x line:3:x line: line 2 was skipped: it is longer than 16777216 bytes",
	} {
		if got := tr.search(`"pattern":"x","searchType":"content","contextLines":0,"path":"`+path+`"`, 9); got != want {
			t.Errorf("%s: got %s", path, got)
		}
	}
}

func TestOfficeRowsNameTheirPart(t *testing.T) {
	tr := newTree(t, map[string]string{"b.xls": "", "c.docx": "no archive"})
	f, err := os.Create("a.docx")
	if err != nil {
		t.Fatal(err)
	}
	archive := zip.NewWriter(f)
	const space = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">`
	const relationship = `<Relationships><Relationship Id="r" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s" Target="%s"/></Relationships>`
	for name, text := range map[string]string{
		"_rels/.rels":                  fmt.Sprintf(relationship, "officeDocument", "word/document.xml"),
		"word/_rels/document.xml.rels": fmt.Sprintf(relationship, "header", "header1.xml"),
		"word/document.xml":            `<w:document` + space + `<w:body><w:p><w:r><w:t>R&amp;</w:t></w:r><w:r><w:t>D</w:t></w:r></w:p></w:body></w:document>`,
		"word/header1.xml":             `<w:hdr` + space + `<w:p><w:r><w:t>r&amp;d</w:t></w:r></w:p></w:hdr>`,
	} {
		w, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(w, text)
	}
	if err := errors.Join(archive.Close(), f.Close()); err != nil {
		t.Fatal(err)
	}
	_, p, _ := tr.call("start_search", `"path":".","pattern":"R.D","searchType":"content"`)
	prose, p, _ := tr.call("get_more_search_results", `"sessionId":%q,"wait_ms":60000`, p.SessionID)
	for _, want := range []string{"a.docx:1 - R&D\n", "a.docx:header1.xml:1 - r&d\n", "b.xls: this Office format is not supported", "c.docx: "} {
		if !strings.Contains(prose, want) {
			t.Errorf("no %q in\n%s", want, prose)
		}
	}
	if len(p.Rows) != 2 || p.Rows[1].Part != "header1.xml" {
		t.Errorf("got %+v", p.Rows)
	}
}
