package paging

import (
	"context"
	"slices"

	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Outcome is what a walk shows.
type Outcome struct {
	Walk           *Walk // the one that shows it
	Lost, Repeated []string
	Steady         bool // the data stayed the same, so Lost, Repeated and the totals mean something
}

// IsSteady reports whether all the walks with the largest pages have given the same items.
func (p *Pager) IsSteady() bool { return p.steady }

// Whole returns the outcome of the walk with the largest pages.
func (p *Pager) Whole() Outcome {
	w := p.reference
	out := Outcome{Walk: w, Steady: p.steady}
	switch {
	case w.Endless != "":
	case p.known != nil:
		var want []string
		for _, name := range p.known {
			want = append(want, reply.Marker(name))
		}
		if w.Complete {
			out.Lost = surplus(want, p.keys(w.items()))
		}
		out.Repeated = p.onTwoPages(w)
		out.Steady = true // nobody else changes the scenario's own data
	case p.steady && p.shuffled && p.hasID(w.items()[0]):
		out.Repeated = p.onTwoPages(w)
	case p.steady:
		out.Repeated = p.overlaps(w)
	}
	return out
}

// WithSize walks with pages of a size, and compares that with the largest pages.
// A difference counts only if it comes again, and the largest pages are still the same after it.
func (p *Pager) WithSize(ctx context.Context, size int) (Outcome, error) {
	var outs [2]Outcome
	for i := range outs {
		w, err := p.walk(ctx, size, maxSmallPages)
		if err != nil {
			return Outcome{}, err
		}
		outs[i] = p.compare(w)
		if !p.steady || p.flaw(outs[i]) == "" && (len(w.Pages) == 0 || slices.Equal(p.totals(w), p.totals(p.reference))) {
			return outs[i], nil
		}
	}
	if err := p.checkSteady(ctx); err != nil {
		return Outcome{}, err
	}
	p.steady = p.steady && (p.shuffled || p.flaw(outs[0]) == p.flaw(outs[1]))
	if !p.steady {
		return Outcome{Walk: outs[1].Walk}, nil
	}
	return outs[1], nil
}

// checkSteady walks with the largest pages once more, to see whether the data, and its order, are still the same.
func (p *Pager) checkSteady(ctx context.Context) error {
	again, err := p.walk(ctx, p.size, maxPages)
	if err != nil {
		return err
	}
	a, b := p.reference.items(), again.items()
	p.learnVolatile(a, b)
	x, y := p.keys(a), p.keys(b)
	switch {
	case len(x) != len(y) || !slices.Equal(p.totals(p.reference), p.totals(again)):
		p.steady = false
	case slices.Equal(x, y):
	case len(distinct(slices.Concat(encoded(a), encoded(b)))) > len(a):
		p.steady = false // items came, went or were edited, and any of that can move them
	default:
		p.shuffled = true
		p.steady = p.steady && (len(surplus(x, y)) == 0 || p.hasID(a[0]))
	}
	return nil
}

func encoded(items []any) (texts []string) {
	for _, item := range items {
		texts = append(texts, string(jsonval.Encode(item)))
	}
	return texts
}

func (p *Pager) compare(w *Walk) Outcome {
	out := Outcome{Walk: w, Steady: p.steady}
	if !p.steady || w.Endless != "" || len(w.Pages) == 0 {
		return out
	}
	p.learnVolatile(p.reference.items(), w.items())
	got, want := p.keys(w.items()), p.keys(p.reference.items())
	if w.Complete && p.reference.Complete {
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
	} else if !p.shuffled {
		out.Lost = passedOver(want, got)
	}
	out.Repeated = slices.DeleteFunc(surplus(got, want), func(key string) bool { return !slices.Contains(want, key) })
	return out
}

// passedOver returns the keys that only one of two lists has, before the last that both have. It is nil if their orders differ.
func passedOver(a, b []string) (skipped []string) {
	whole := a
	var onlyInB []string
	for _, key := range b {
		i := slices.Index(a, key)
		if i < 0 {
			onlyInB = append(onlyInB, key)
			continue
		}
		skipped = slices.Concat(skipped, a[:i], onlyInB)
		a, onlyInB = a[i+1:], nil
	}
	if slices.ContainsFunc(skipped, func(key string) bool { return slices.Contains(whole, key) && slices.Contains(b, key) }) {
		return nil
	}
	return skipped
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
	if len(repeated) == 1 && !p.hasID(pages[0].Items[0]) {
		return nil
	}
	return repeated
}
