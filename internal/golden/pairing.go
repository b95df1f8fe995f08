package golden

import (
	"slices"

	"github.com/itchyny/gojq"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const unpaired = -1

// pairing matches the items of a wanted array with those of a result, by their indexes.
type pairing struct {
	wantSorted, gotSorted []int
	ofWant, ofGot         []int // each item's partner
}

// newPairing pairs the items that are equal.
func newPairing(want, got []any) *pairing {
	p := &pairing{
		wantSorted: sortedIndexes(want), gotSorted: sortedIndexes(got),
		ofWant: slices.Repeat([]int{unpaired}, len(want)), ofGot: slices.Repeat([]int{unpaired}, len(got)),
	}
	free := map[string][]int{}
	for j, item := range got {
		key := jsonval.Key(item)
		free[key] = append(free[key], j)
	}
	for i, item := range want {
		if key := jsonval.Key(item); len(free[key]) > 0 {
			p.pair(i, free[key][0])
			free[key] = free[key][1:]
		}
	}
	return p
}

func sortedIndexes(items []any) []int {
	indexes := make([]int, len(items))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return gojq.Compare(items[a], items[b]) })
	return indexes
}

func (p *pairing) pair(i, j int) { p.ofWant[i], p.ofGot[j] = j, i }

// complete pairs as many more items as are alike. Being alike is not transitive,
// so an item may have to give up its partner and find another.
func (p *pairing) complete(alike func(i, j int) bool, spent func() bool) {
	var place func(i int, visited map[int]bool) bool
	place = func(i int, visited map[int]bool) bool {
		for _, j := range p.gotSorted {
			if p.ofGot[j] == unpaired && !spent() && alike(i, j) {
				p.pair(i, j)
				return true
			}
		}
		for _, j := range p.gotSorted {
			if p.ofGot[j] == unpaired || visited[j] || spent() || !alike(i, j) {
				continue
			}
			visited[j] = true
			if place(p.ofGot[j], visited) {
				p.pair(i, j)
				return true
			}
		}
		return false
	}
	for _, i := range p.wantSorted {
		if p.ofWant[i] == unpaired && slices.Contains(p.ofGot, unpaired) && !spent() {
			place(i, map[int]bool{})
		}
	}
}

// order returns the indexes of the result's items, each in its partner's place.
func (p *pairing) order() []int {
	rest := slices.DeleteFunc(slices.Clone(p.gotSorted), func(j int) bool { return p.ofGot[j] != unpaired })
	var order []int
	for _, j := range p.ofWant {
		switch {
		case j != unpaired:
			order = append(order, j)
		case len(rest) > 0:
			order = append(order, rest[0])
			rest = rest[1:]
		}
	}
	return append(order, rest...)
}
