package golden

import (
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func TestAlignLeavesOnlyTheDifferencesThatCount(t *testing.T) {
	for _, c := range []struct {
		unordered                  bool
		within, want, got, aligned string
	}{
		{false, "", `1.5`, `1.50`, `1.50`}, // a plain comparison sees the value as it came
		{true, "", `[1, [2, 3], 1]`, `[[3, 2], 1, 1]`, `[1,[2,3],1]`},
		{true, "", `[1, 2, 2]`, `[2, 1, 1]`, `[1,2,1]`},
		{true, "", `[3, 1]`, `[5, 1, 4, 3]`, `[3,1,4,5]`},
		{true, "", `[3, 2, 1]`, `[1, 3]`, `[3,1]`},
		{false, "0.1", `[1, 2, "1"]`, `[1.1, 2.11, 1]`, `[1,2.11,1]`},
		{false, "10%", `[-100, 0]`, `[-110, 0.001]`, `[-100,0.001]`},
		{false, "1", `9007199254740993`, `9007199254740995`, `9007199254740995`},
		{false, "1", `1`, `1e999999999`, `1e999999999`},
		{true, "0.1", `[1, 1.1]`, `[1.1, 1.2]`, `[1,1.1]`}, // the equal pair has to be broken up
	} {
		likeness := Likeness{Unordered: c.unordered}
		likeness.Within, _ = ParseTolerance(c.within)
		want, _ := jsonval.Decode([]byte(c.want))
		got, _ := jsonval.Decode([]byte(c.got))
		aligned, err := likeness.Align(want, got)
		if text := string(jsonval.Encode(aligned)); err != nil || text != c.aligned {
			t.Errorf("%s aligned with %s is %s (%v); want %s", c.got, c.want, text, err, c.aligned)
		}
	}
}

func TestAlignGivesUpOnTooManyPairs(t *testing.T) {
	var want, got []any
	for i := range 500 {
		want, got = append(want, i), append(got, "no number")
	}
	within, _ := ParseTolerance("1")
	if _, err := (Likeness{true, within}).Align(want, got); err == nil || !strings.Contains(err.Error(), "gave up") {
		t.Errorf("got %v; want it to give up", err)
	}
}

func FuzzParseTolerance(f *testing.F) {
	for _, text := range []string{"0.1", "5%", ".5", "1.", "1e-9", "-1", "1/2", "010"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if within, err := ParseTolerance(text); err == nil && !within.allows("7", "7") {
			t.Errorf("7 is not within %s of itself", text)
		}
	})
}
