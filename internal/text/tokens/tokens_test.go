package tokens

import "testing"

// Budgets in users' CI depend on these counts, so a change to one needs a new Method.
func TestEstimate(t *testing.T) {
	for text, want := range map[string]int{
		"":                     0,
		"Reads one file":       3,
		"readFile":             2,
		"internationalisation": 2,
		"1234567":              3,
		`{"type":"string"}`:    5,
		"a    b":               3,
		"搜索文件":                 3,
		"Ищет файлы":           3,
	} {
		if got := Estimate(text); got != want {
			t.Errorf("%q has %d tokens; want %d", text, got, want)
		}
	}
}
