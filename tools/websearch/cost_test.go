package websearch

import "testing"

func TestARunIsChargedOnlyItsOwnCost(t *testing.T) {
	for _, c := range []struct {
		version                 string
		reported, earlier, want float64
	}{
		{"2.1.277", 0.3, 0.2, 0.1}, {"2.1.1000", 0.3, 0.2, 0.1}, {"3.0.0", 0.2, 0.2, 0},
		{"2.1.276", 0.3, 0.2, 0.3}, {"2.1.99", 0.3, 0.2, 0.3},
		{"2.1.300", 0.1, 0.2, 0.1}, {"2.1.300", 0.1, 0, 0.1},
		{"", 0.3, 0.2, 0.1}, {"", 0.1, 0.1, 0.1},
	} {
		if got := ownCost(c.reported, c.earlier, c.version); got != c.want {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}
