package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

// scanSmall searches text for x in tiny chunks, a byte at a time, and returns rows and warnings.
func scanSmall(t *testing.T, text string, contextLines, chunk, maxLine int) (got []string) {
	t.Helper()
	lines, err := compile("x", false, false)
	if err != nil {
		t.Fatal(err)
	}
	s := newScanner(&plan{query: query{contextLines: contextLines}, lines: lines})
	s.chunks.usual = make([]byte, chunk)
	s.chunks.maxLine = maxLine
	s.emit = func(p piece) {
		for r := range p.all() {
			got = append(got, fmt.Sprintf("%d %t %s", r.line, r.kind == kindMatch, r.text))
		}
		if p.problem != nil {
			got = append(got, p.problem.Error())
		}
	}
	err = s.scanText(t.Context(), "f", iotest.OneByteReader(strings.NewReader(text)))
	s.emit(piece{s.out.take(), "f", err})
	return got
}

func TestRowsDoNotDependOnChunksOrEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"", "", "a", "b", "é😀", "a rather longer line", "x", "the x is in a longer line"}
	for range 1000 {
		lines := make([]string, random.IntN(40))
		around := random.IntN(5)
		for i := range lines {
			lines[i] = words[random.IntN(len(words))]
		}
		lines = append(lines, words[2+random.IntN(len(words)-2)])
		matches := func(line string) bool { return strings.Contains(line, "x") }
		var want []string
		for i, line := range lines {
			if slices.ContainsFunc(lines[max(i-around, 0):min(i+around+1, len(lines))], matches) {
				want = append(want, fmt.Sprintf("%d %t %s", i+1, matches(line), line))
			}
		}
		end := []string{"\n", "\r\n"}[random.IntN(2)]
		text := strings.Join(lines, end) + strings.Repeat(end, random.IntN(2))
		switch form := random.IntN(4); form {
		case 0, 1:
			text, _ = unicode.UTF16(form == 0, unicode.UseBOM).NewEncoder().String(text)
		case 2:
			text = "\uFEFF" + text
		}
		chunk := 4 + random.IntN(60)
		if diff := cmp.Diff(want, scanSmall(t, text, around, chunk, 1000)); diff != "" {
			t.Fatalf("%q in chunks of %d, context %d:\n%s", text, chunk, around, diff)
		}
	}
}

func TestSkippedPartsAreNamed(t *testing.T) {
	long := strings.Repeat("x", 100)
	const skipped = "line 2 was skipped: it is longer than 32 bytes"
	for text, want := range map[string][]string{
		"x\n" + long + "\na\nx": {"1 true x", skipped, "3 false a", "4 true x"},
		"a\n" + long + "\nx\n":  {skipped, "3 true x"},
		"a\n" + long:            {skipped},
		"x\n\x00":               nil,
		"x\nb\nc\nd\nx\n\x00":   {"1 true x", "2 false b", "not searched from line 5 on: binary data follows"},
	} {
		if diff := cmp.Diff(want, scanSmall(t, text, 1, 8, 32)); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
}
