package office

import "testing"

func TestNumbersShowAsFormatted(t *testing.T) {
	for _, c := range []struct {
		code string
		x    float64
		want string
	}{
		{"General", 1234567.25, "1234567.25"},
		{"", 0.00001, "0.00001"},
		{"", 1e21, "1E+21"},
		{"0", 2.5, "3"},
		{"0.00", -1.005, "-1.01"},
		{"#.##", 0.5, ".5"},
		{"00000", 501, "00501"},
		{"000-0000", 5551234, "555-1234"},
		{"#,##0.00", 1234567.891, "1,234,567.89"},
		{`0.0,,"M"`, 2500000, "2.5M"},
		{"0.0%", 0.256, "25.6%"},
		{"0.00E+00", 12345, "1.23E+04"},
		{`#,##0.00\ [$€-407]`, 1200, "1,200.00 €"},
		{`"$"#,##0_);[Red]\("$"#,##0\)`, -1200, "($1,200)"},
		{`0;-0;"none"`, 0, "none"},
		{"# ?/?", 1.5, "1.5"},
		{builtinFormat("14"), 45351, "2/29/2024"},
		{builtinFormat("18"), 0.75, "6:00 PM"},
		{builtinFormat("46"), 1.5, "36:00:00"},
		{"yyyy-mm-dd hh:mm:ss", 45351.52425925926, "2024-02-29 12:34:56"},
		{"[$-409]dddd, mmmm d;@", 45351, "Thursday, February 29"},
		{"mm:ss.0", 61.5 / 86400, "01:01.5"},
		{"yyyy-mm-dd", 1, "1900-01-01"},
		{"yyyy", -1, "-1"},
	} {
		if got := string(parseFormat(c.code).apply(c.x, false)); got != c.want {
			t.Errorf("%v in %q is %q; want %q", c.x, c.code, got, c.want)
		}
	}
	if got := string(parseFormat("yyyy-mm-dd").apply(1, true)); got != "1904-01-02" {
		t.Errorf("day 1 from 1904 is %s", got)
	}
}
