package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// grid counts results by area, and by transport and revision.
type grid struct {
	Columns []column
	Rows    []gridRow
	cells   map[gridPlace]*gridCell
}

type column struct{ Transport, Revision string }

type gridPlace struct {
	area string
	column
}

type gridRow struct {
	Area  string
	Cells []*gridCell // nil where nothing ran
}

type gridCell struct {
	ID     int
	Label  string
	counts map[Outcome]int
}

// outcomeCount is how many results have one outcome.
type outcomeCount struct {
	Outcome Outcome
	N       int
}

// placeOf gives each folder of the protocol suite a row, and each other suite.
func placeOf(res Result) gridPlace {
	area := cmp.Or(res.Suite, res.Scenario)
	if parts := strings.Split(res.Scenario, "/"); len(parts) > 2 && parts[0] == "protocol" {
		area = parts[1]
	}
	return gridPlace{area, column{res.Transport, res.Revision}}
}

func newGrid(results []Result) grid {
	g := grid{cells: map[gridPlace]*gridCell{}}
	columns, rank := map[column]bool{}, map[string]int{}
	for _, res := range results {
		at := placeOf(res)
		if g.cells[at] == nil {
			g.cells[at] = &gridCell{ID: len(g.cells), Label: listed(at.area, at.Transport, at.Revision), counts: map[Outcome]int{}}
		}
		g.cells[at].counts[res.Outcome]++
		columns[at.column], rank[at.area] = true, 1
		if res.Suite == "protocol" {
			rank[at.area] = 0
		}
	}
	g.Columns = slices.SortedFunc(maps.Keys(columns), func(a, b column) int {
		return cmp.Or(cmp.Compare(a.Transport, b.Transport), cmp.Compare(b.Revision, a.Revision))
	})
	for _, area := range slices.SortedFunc(maps.Keys(rank), func(a, b string) int { return cmp.Or(rank[a]-rank[b], cmp.Compare(a, b)) }) {
		row := gridRow{Area: area}
		for _, c := range g.Columns {
			row.Cells = append(row.Cells, g.cells[gridPlace{area, c}])
		}
		g.Rows = append(g.Rows, row)
	}
	return g
}

// Counts returns the outcomes that occur in the cell, the gravest first.
func (c *gridCell) Counts() []outcomeCount {
	var counts []outcomeCount
	for _, o := range slices.SortedFunc(maps.Keys(c.counts), gravity) {
		counts = append(counts, outcomeCount{o, c.counts[o]})
	}
	return counts
}
