package paging

import (
	"context"
	"slices"

	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxNamed is how many lost or repeated items are named.
const maxNamed = 5

// Outcome is what a walk shows.
type Outcome struct {
	Walk           *Walk // the one that shows it
	Lost, Repeated []string
	Steady         bool // the data stayed the same, so Lost, Repeated and the totals mean something
}

// Whole returns the outcome of the walk with the largest pages.
func (p *Pager) Whole() Outcome {
	w := p.reference
	if p.shuffled != nil {
		return Outcome{Walk: p.shuffled, Repeated: surplus(p.keys(p.shuffled.items()), distinct(p.keys(p.shuffled.items()))), Steady: true}
	}
	out := Outcome{Walk: w, Steady: p.steady}
	keys := p.keys(w.items())
	switch {
	case p.known != nil && w.Endless == "":
		var want []string
		for _, name := range p.known {
			want = append(want, reply.Marker(name))
		}
		marked := slices.DeleteFunc(keys, func(key string) bool { return !slices.Contains(want, key) })
		out.Lost = surplus(want, marked)
		out.Repeated = p.onTwoPages(w)
		out.Steady = true // nobody else changes the scenario's own data
	case p.steady:
		out.Repeated = p.overlaps(w)
	}
	return out
}

// WithSize walks with pages of a size, and compares that with the largest pages.
// A difference counts only if it comes again, and the largest pages are still the same after it.
func (p *Pager) WithSize(ctx context.Context, size int) (Outcome, error) {
	var out Outcome
	for range 2 {
		w, err := p.walk(ctx, size, maxSmallPages)
		if err != nil {
			return out, err
		}
		out = p.compare(w)
		if !p.steady || len(out.Lost)+len(out.Repeated) == 0 && w.Refused == nil {
			return out, nil
		}
	}
	after, err := p.walk(ctx, p.size, maxPages)
	if err == nil && !p.sameItems(p.reference, after) {
		p.steady = false
		return Outcome{Walk: out.Walk}, nil
	}
	return out, err
}

func (p *Pager) compare(w *Walk) Outcome {
	out := Outcome{Walk: w, Steady: p.steady}
	if !p.steady || w.Endless != "" || len(w.Pages) == 0 { // a size that is refused outright loses nothing
		return out
	}
	got, want := p.keys(w.items()), p.keys(p.reference.items())
	if (w.Complete || w.Refused != nil) && p.reference.Complete {
		out.Lost = surplus(want, got)
		for _, key := range surplus(got, want) {
			if slices.Contains(want, key) {
				out.Repeated = append(out.Repeated, key)
			} else {
				out.Lost = append(out.Lost, key) // it is the larger pages that lack it
			}
		}
		return out
	}
	// Only the beginnings can be compared.
	if !p.reference.Complete {
		got = got[:min(len(got), len(want)/2)]
	}
	if w.Complete && len(w.items()) < len(want) {
		out.Lost = surplus(want, p.keys(w.items()))
	} else if skipped, inOrder := passedOver(want, got); inOrder {
		out.Lost = skipped
	}
	out.Repeated = slices.DeleteFunc(surplus(got, want), func(key string) bool { return !slices.Contains(want, key) })
	return out
}

// passedOver returns the keys of all that part passes over, if part has only keys of all, and in their order.
func passedOver(all, part []string) (skipped []string, inOrder bool) {
	for _, key := range part {
		i := slices.Index(all, key)
		if i < 0 {
			return nil, false
		}
		skipped = append(skipped, all[:i]...)
		all = all[i+1:]
	}
	return skipped, true
}

// surplus returns the keys that a has more often than b.
func surplus(a, b []string) (more []string) {
	counts := map[string]int{}
	for _, key := range b {
		counts[key]++
	}
	for _, key := range a {
		counts[key]--
		if counts[key] < 0 {
			more = append(more, key)
		}
	}
	return more
}

func distinct(keys []string) []string { return slices.Compact(slices.Sorted(slices.Values(keys))) }

func (p *Pager) sameItems(a, b *Walk) bool {
	x, y := p.keys(a.items()), p.keys(b.items())
	return len(x) == len(y) && len(surplus(x, y)) == 0 && (a.Refused == nil) == (b.Refused == nil)
}

// findShuffled tells an order that changes between calls from data that does. It returns
// a walk with repeats if both walks together hold no more items than either should have had.
func (p *Pager) findShuffled(a, b *Walk) *Walk {
	x, y := p.keys(a.items()), p.keys(b.items())
	if !a.Complete || !b.Complete || len(x) != len(y) || len(distinct(slices.Concat(x, y))) > len(x) || idOf(a.items()[0]) == nil {
		return nil
	}
	for _, w := range []*Walk{a, b} {
		if len(p.onTwoPages(w)) > 0 {
			return w
		}
	}
	return nil
}

func (p *Pager) onTwoPages(w *Walk) []string {
	var keys []string
	for _, page := range w.Pages {
		keys = append(keys, distinct(p.keys(page.Items))...)
	}
	return surplus(keys, distinct(keys))
}

// overlaps finds pages that begin with the end of the page before. Equal items are
// legal, so it takes that at every boundary, and nowhere else, to show a fault.
func (p *Pager) overlaps(w *Walk) (repeated []string) {
	pages := slices.DeleteFunc(slices.Clone(w.Pages), func(page *Page) bool { return len(page.Items) == 0 })
	for i, page := range pages {
		keys := p.keys(page.Items)
		if len(distinct(keys)) < len(keys) || i == 0 && len(keys) < 2 {
			return nil
		}
		if i == 0 {
			continue
		}
		if !slices.Contains(p.keys(pages[i-1].Items)[1:], keys[0]) {
			return nil
		}
		repeated = append(repeated, keys[0])
	}
	if len(repeated) == 1 && idOf(pages[0].Items[0]) == nil {
		return nil
	}
	return repeated
}

// Value returns an outcome as a scenario sees it.
func (p *Pager) Value(out Outcome) jsonval.Object {
	w := out.Walk
	count := len(w.items())
	largest, before := 0, 0
	var totals []any
	for _, page := range w.Pages {
		largest = max(largest, len(page.Items))
		// A later page may count only what is left, and an empty one may count nothing.
		if page.total != nil && (before == 0 || *page.total != count-before && len(page.Items) > 0) {
			totals = append(totals, *page.total)
		}
		before += len(page.Items)
	}
	var refused any
	if w.Refused != nil && len(w.Pages) > 0 {
		refused = w.Refused.Reply.Text
	}
	return jsonval.Object{
		"count": count, "complete": w.Complete, "ends": w.Endless == "", "steady": out.Steady, "refused": refused,
		"lost": named(out.Lost), "repeated": named(out.Repeated), "size": w.Size, "largest": largest,
		"totals": append([]any{}, jsonval.SortedSet(totals)...),
	}
}

func named(keys []string) []any {
	names := []any{}
	for _, key := range keys[:min(len(keys), maxNamed)] {
		names = append(names, key)
	}
	return names
}

// PageValue returns one page as a scenario sees it.
func (p *Pager) PageValue(page *Page) jsonval.Object {
	items := []any{}
	for _, key := range p.keys(page.Items) {
		items = append(items, key)
	}
	words := []any{}
	own, _ := page.Reply.Words([]string{jsonval.String(page.At), jsonval.String(page.Next)})
	for _, word := range own {
		words = append(words, word)
	}
	return jsonval.Object{"items": items, "next": page.Next, "failed": page.Reply.Failed, "words": words}
}
