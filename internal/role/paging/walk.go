package paging

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on one walk, which may be through real data of any size.
const (
	maxItems      = 500
	maxPages      = 200
	maxSmallPages = 60 // for a walk with pages of a chosen size
	// A filter can empty many pages in a row, but a place that comes again leads nowhere new.
	maxEmptyPages = 50
	maxVisits     = 3
	// deepWindow is the number of items from which a refusal may be a limit on how deep one can page.
	deepWindow = 50
	// farBeyond is added to a place to get one that is surely past the end. It is prime, so that places which wrap round differ.
	farBeyond = 1009
	// minCycle is how many different items without ids must come round again to show a loop.
	minCycle = 10
)

// Walk is a series of pages from the first one on.
type Walk struct {
	Size     int
	Pages    []*Page
	Complete bool   // it reached the last page
	Endless  string // why it never would, or ""
	Refused  *Page  // one that failed, although there must be one
}

func (w *Walk) items() (items []any) {
	for _, page := range w.Pages {
		items = append(items, page.Items...)
	}
	return items
}

// tails matches the description of a tool whose last cursor stays valid, for what is added later.
var tails = regexp.MustCompile(`(?i)\b(poll(s|ing)?|tail(s|ing)?|same (cursor|token)|empty (page|list|result)|new \w+ since)\b`)

func (p *Pager) walk(ctx context.Context, size, pageLimit int) (*Walk, error) {
	w := &Walk{Size: size}
	visits := map[string]int{}
	var at any
	count, empty := 0, 0
	for len(w.Pages) < pageLimit && (count < maxItems || len(w.Pages) < 2) {
		page, err := p.Fetch(ctx, at, size)
		if err != nil {
			return nil, err
		}
		ended, err := p.endsAt(ctx, w, page)
		if ended || err != nil {
			return w, err
		}
		w.Pages = append(w.Pages, page)
		count += len(page.Items)
		empty++
		if len(page.Items) > 0 {
			empty = 0
		}
		w.Complete = page.Next == nil || empty > 0 && p.mayTail(page)
		if w.Complete || p.mayBeFiltered(page, count) {
			return w, nil
		}
		visit := fmt.Sprint(page.Next, p.keys(page.Items))
		visits[visit]++
		switch {
		case visits[visit] == maxVisits:
			w.Endless = p.whyEndless(w)
		case empty == maxEmptyPages && size == p.size && !page.hasLeft(count):
			w.Endless = fmt.Sprintf("%d empty pages in a row each said that more follows", empty)
		}
		if w.Endless != "" {
			return w, nil
		}
		at = page.Next
	}
	if len(w.Pages) >= maxVisits && p.goesRound(w.items()) && !p.mayBeCyclicData(w) {
		w.Endless = p.whyEndless(w)
	}
	return w, nil
}

// hasLeft reports whether the page's total is more than count.
func (page *Page) hasLeft(count int) bool { return page.total != nil && *page.total > count }

// mayBeFiltered reports whether a page is short although more follows, and names no next offset.
// That could then be after its items, or after those that a filter took out.
func (p *Pager) mayBeFiltered(page *Page, count int) bool {
	if p.reference == nil || page.size == p.size || p.style != byOffset || !page.counted || count >= len(p.reference.items()) {
		return false
	}
	p.filtered = p.filtered || page.promised && len(page.Items) < min(page.size, len(p.reference.Pages[0].Items))
	return p.filtered
}

// endsAt ends a walk at a page that is not part of it.
func (p *Pager) endsAt(ctx context.Context, w *Walk, page *Page) (bool, error) {
	if page.blank {
		if err := p.checkAnswers(ctx); err != nil {
			return false, err
		}
	}
	if len(w.Pages) == 0 {
		return page.Reply.Failed, nil // a size that is refused outright loses nothing
	}
	last := w.Pages[len(w.Pages)-1]
	count := len(w.items())
	mustGoOn := p.reference != nil && p.reference.Complete && count < len(p.reference.items())
	switch {
	case !page.Reply.Failed:
		repeats, err := p.repeatsEnd(ctx, w, page)
		w.Complete = repeats
		return repeats, err
	case mustGoOn, last.promised && (count < deepWindow || w.Size == 0 && len(w.Pages) == 1):
		w.Refused = page
	default: // the runner has looked beyond the end, or deeper than the server goes
		w.Complete = !last.promised && !last.hasLeft(count) && (count < deepWindow || len(last.Items) < len(w.Pages[0].Items))
	}
	return true, nil
}

// checkAnswers makes sure that a page was not blank only because the tool has stopped working.
func (p *Pager) checkAnswers(ctx context.Context) error {
	if p.sample == nil && p.reference == nil {
		return nil
	}
	first, err := p.Fetch(ctx, nil, p.size)
	if err == nil && first.blank && (p.sample != nil || !p.reference.Pages[0].blank) {
		return p.cannot("it stopped giving even its first page, and said %s", jsonval.Show(first.Reply.Text))
	}
	return err
}

// repeatsEnd reports whether the runner has only looked beyond the end, where a server may give its last page once more.
func (p *Pager) repeatsEnd(ctx context.Context, w *Walk, page *Page) (bool, error) {
	last := w.Pages[len(w.Pages)-1]
	if !last.counted || last.promised || len(page.Items) == 0 {
		return false, nil
	}
	seen, keys := p.keys(w.items()), p.keys(page.Items)
	moved := len(w.Pages) == 1 || !slices.Equal(p.keys(w.Pages[0].Items), p.keys(w.Pages[1].Items))
	isAtTotal := last.total != nil && *last.total == len(seen) && (p.reference == nil || len(seen) >= len(p.reference.items()))
	if moved && isAtTotal && len(surplus(keys, seen)) == 0 {
		return true, nil // a client stops at the total
	}
	isFirst := slices.Equal(keys, p.keys(w.Pages[0].Items))
	isTooEarly := isFirst && (last.hasLeft(len(keys)) || p.reference != nil && len(keys) < len(p.reference.items()))
	if isTooEarly || !slices.Equal(keys, seen[max(len(seen)-len(keys), 0):]) {
		return false, nil
	}
	at, _ := reply.Int(page.At)
	far, err := p.Fetch(ctx, at+farBeyond, w.Size)
	return err == nil && slices.Equal(keys, p.keys(far.Items)), ignoreUnfit(err)
}

func (p *Pager) mayTail(page *Page) bool {
	more, _ := page.Reply.More()
	return !more && fmt.Sprint(page.Next) == fmt.Sprint(page.At) && tails.MatchString(jsonval.String(p.op.Definition, "description"))
}

// goesRound reports whether the second half of the items only repeats what came just before it.
// Items without ids may be equal by right, so it takes a long cycle of those.
func (p *Pager) goesRound(items []any) bool {
	keys := p.keys(items)
	half := len(keys) / 2
	for period := 1; period <= half; period++ {
		if slices.Equal(keys[half:], keys[half-period:len(keys)-period]) {
			return p.known != nil || p.hasID(items[0]) || len(distinct(keys)) >= minCycle && len(distinct(keys[half-period:half])) == period && period > 1
		}
	}
	return false
}

// mayBeCyclicData reports whether items without ids could repeat by right, as months do in a long table. They do not if they outnumber the total.
func (p *Pager) mayBeCyclicData(w *Walk) bool {
	items := w.items()
	last := w.Pages[len(w.Pages)-1]
	return p.known == nil && !p.hasID(items[0]) && last.hasLeft(len(items)-1)
}

// whyEndless says how a walk that never ends goes round.
func (p *Pager) whyEndless(w *Walk) string {
	first, last := w.Pages[0], w.Pages[len(w.Pages)-1]
	keys := p.keys(w.items())
	switch {
	case len(last.Items) == 0:
		return fmt.Sprintf("an empty page leads to the %s %s again and again", p.style, jsonval.Show(last.Next))
	case slices.Equal(p.keys(first.Items), p.keys(w.Pages[1].Items)) && (len(first.Items) == w.Size || w.Size == 0):
		return fmt.Sprintf("the %s %s gives the first page again", p.style, jsonval.Show(first.Next))
	case slices.Contains(keys[1:], keys[0]):
		return "after the last item it starts over"
	}
	return fmt.Sprintf("it gives %s again and again, and says that more follows", keys[len(keys)-1])
}

// Describe lists a walk's pages, for the detail of a finding.
func (p *Pager) Describe(w *Walk) string {
	const maxShown, maxKeys = 12, 160
	var lines []string
	for i, page := range w.Pages {
		if i == maxShown {
			lines = append(lines, fmt.Sprintf("and %d more pages", len(w.Pages)-i))
			break
		}
		keys := jsonval.Clip(strings.Join(p.keys(page.Items), "; "), maxKeys)
		lines = append(lines, fmt.Sprintf("%s %s: %d items (%s), next %s", p.style, jsonval.Show(page.At), len(page.Items), keys, jsonval.Show(page.Next)))
	}
	if w.Refused != nil {
		lines = append(lines, fmt.Sprintf("%s %s: failed with %s", p.style, jsonval.Show(w.Refused.At), jsonval.Show(w.Refused.Reply.Text)))
	}
	return strings.TrimSpace(strings.Join(append(lines, w.Endless), "\n"))
}
