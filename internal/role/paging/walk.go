package paging

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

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
)

// Walk is a series of pages from the first one on.
type Walk struct {
	Size     int
	Pages    []*Page
	Complete bool   // it reached the last page
	Endless  string // why it never would, or ""
	Refused  *Page  // one that failed, although the page before had led to it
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
	for len(w.Pages) < pageLimit && count < maxItems {
		page, err := p.Fetch(ctx, at, size)
		if err != nil {
			return nil, err
		}
		if p.endsAt(w, page, count) {
			return w, nil
		}
		w.Pages = append(w.Pages, page)
		count += len(page.Items)
		empty++
		if len(page.Items) > 0 {
			empty = 0
		}
		if page.Next == nil || empty > 0 && p.mayTail(page) {
			w.Complete = true
			return w, nil
		}
		visit := fmt.Sprint(page.Next, p.keys(page.Items))
		visits[visit]++
		switch {
		case visits[visit] == maxVisits:
			w.Endless = fmt.Sprintf("it leads to the %s %s again and again", p.style, jsonval.Show(page.Next))
		case empty == maxEmptyPages && size == p.size:
			w.Endless = fmt.Sprintf("%d empty pages in a row each said that more follows", empty)
		}
		if w.Endless != "" {
			return w, nil
		}
		at = page.Next
	}
	if isPeriodic(p.keys(w.items())) {
		w.Endless = fmt.Sprintf("after %d pages it still gives items that it has given before", len(w.Pages))
	}
	return w, nil
}

// endsAt ends a walk at a page that is not part of it.
func (p *Pager) endsAt(w *Walk, page *Page, count int) bool {
	if len(w.Pages) == 0 {
		if page.Reply.Failed {
			w.Refused = page
		}
		return page.Reply.Failed
	}
	last := w.Pages[len(w.Pages)-1]
	if page.Reply.Failed && last.promised {
		w.Refused = page
		return true
	}
	// The runner has only looked beyond the end. A server may refuse that, or give its last page once more.
	isShort := len(last.Items) < len(w.Pages[0].Items)
	reachedTotal := last.total != nil && count >= *last.total
	clamped := !last.promised && (isShort || reachedTotal) && p.style == byPage && slices.Equal(p.keys(page.Items), p.keys(last.Items))
	w.Complete = page.Reply.Failed || clamped
	return w.Complete
}

func (p *Pager) mayTail(page *Page) bool {
	more, _ := page.Reply.More()
	return !more && fmt.Sprint(page.Next) == fmt.Sprint(page.At) && tails.MatchString(jsonval.String(p.op.Definition, "description"))
}

// isPeriodic reports whether the second half of keys only repeats what came just before it. Keys that are all equal do not count.
func isPeriodic(keys []string) bool {
	half := len(keys) / 2
	if len(slices.Compact(slices.Clone(keys))) < 2 {
		return false
	}
	for period := 1; period <= half; period++ {
		if slices.Equal(keys[half:], keys[half-period:len(keys)-period]) {
			return true
		}
	}
	return false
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
