package paging

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxNamed is how many lost or repeated items are named.
const maxNamed = 5

// Value returns an outcome as a scenario sees it.
func (p *Pager) Value(out Outcome) jsonval.Object {
	w := out.Walk
	sizes, totals := []any{}, []any{}
	for _, page := range w.Pages {
		sizes = append(sizes, len(page.Items))
	}
	for _, total := range p.totals(w) {
		totals = append(totals, total)
	}
	return jsonval.Object{
		"size": w.Size, "sizes": sizes, "count": len(w.items()), "totals": totals, "complete": w.Complete,
		"steady": out.Steady, "shuffled": p.shuffled, "endless": orNull(w.Endless), "flaw": orNull(p.flaw(out)),
	}
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// totals returns the different numbers that a walk's pages give for all the items.
func (p *Pager) totals(w *Walk) (totals []int) {
	count := len(w.items())
	before, filled := 0, 0
	for _, page := range w.Pages {
		// A later page may count only what is left, and an empty one may count nothing.
		if page.total != nil && (before == 0 || *page.total != count-before && len(page.Items) > 0) {
			totals = append(totals, *page.total)
		}
		before += len(page.Items)
		filled += min(len(page.Items), 1)
	}
	totals = slices.Compact(slices.Sorted(slices.Values(totals)))
	if p.style == byPage && !p.op.Reads("total") && filled < count && slices.Equal(totals, []int{filled}) {
		return nil // it counts the pages
	}
	return totals
}

// flaw says how the pages of a walk fail to join up, or is "".
func (p *Pager) flaw(out Outcome) string {
	w := out.Walk
	pages := fmt.Sprintf("pages of %d", w.Size)
	if w.Size == 0 {
		pages = "pages of the server's own size"
	}
	var faults []string
	if len(out.Lost) > 0 {
		faults = append(faults, "leave out "+named(out.Lost))
	}
	if len(out.Repeated) > 0 {
		faults = append(faults, "repeat "+named(out.Repeated))
	}
	all := p.keys(p.reference.items())
	switch {
	case !out.Steady:
		return ""
	case w.Refused != nil:
		return fmt.Sprintf("%s cannot be followed: after %d items, the next one failed with %s", pages, len(w.items()), jsonval.Show(w.Refused.Reply.Text))
	case faults == nil:
		return ""
	case p.shuffled:
		return "the order of the items changes from call to call, so " + pages + " " + strings.Join(faults, ", and ")
	case w != p.reference && len(out.Lost) > 0 && len(surplus(out.Lost, all)) == len(out.Lost):
		return fmt.Sprintf("pages of %d leave out %s, which %s have", p.size, named(out.Lost), pages)
	case w != p.reference && len(out.Repeated) == 0 && slices.Equal(out.Lost, all[max(len(all)-len(out.Lost), 0):]):
		return pages + " end too soon, and " + faults[0]
	}
	return pages + " " + strings.Join(faults, ", and ")
}

func named(keys []string) string {
	names := strings.Join(keys[:min(len(keys), maxNamed)], "; ")
	if len(keys) > maxNamed {
		names += fmt.Sprintf(" and %d more", len(keys)-maxNamed)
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
