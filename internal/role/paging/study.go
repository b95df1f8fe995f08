package paging

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Needle is the word that every marked file and document holds, and the role's $pattern.
const Needle = "needle"

// minItems is the least that can be paged through.
const minItems = 3

var (
	countsFromOne  = regexp.MustCompile(`(?i)\b(1|one)[- ](based|indexed)|\b(start(s|ing)?|begin(s|ning)?) (at|from|with) 1\b`)
	countsFromZero = regexp.MustCompile(`(?i)\b(0|zero)[- ](based|indexed)|\b(start(s|ing)?|begin(s|ning)?) (at|from|with) 0\b`)
)

// Study finds out how a tool pages, and walks through it twice to see whether its data stays the same.
// known names the markers of the items that it should have, if the scenario has made them.
func Study(ctx context.Context, op *role.Operation, call role.Caller, known []string) (*Pager, error) {
	p := &Pager{op: op, call: call, known: known, volatile: map[string]bool{}}
	styles := []string{byCursor, byOffset, byPage}
	p.style = styles[slices.IndexFunc(styles, op.Takes)]
	p.position = op.Carrier(ctx, p.style)
	for _, step := range []func(context.Context) error{p.findFirst, p.findSmallSize, p.findItems, p.checkArguments, p.walkTwice} {
		if err := step(ctx); err != nil {
			if role.IsUnfit(err) {
				return nil, p.cannot("%v", err)
			}
			return nil, err
		}
	}
	return p, nil
}

// findFirst finds a page size that the tool accepts, and whether it counts from 0 or from 1.
func (p *Pager) findFirst(ctx context.Context) error {
	first, stated := p.statedFirst()
	p.first = first
	page, err := p.findSize(ctx)
	if err != nil || stated || p.style != byPage {
		return err
	}
	// Where pages count from 1, page 0 is refused, empty or the same.
	zero, err := p.Fetch(ctx, 0, p.size)
	if err != nil || zero.Reply.Failed {
		return ignoreUnfit(err)
	}
	if own := p.roughly(zero); own != "" && own != p.roughly(page) && !p.callsItselfAnother(zero) {
		p.first = 0
	}
	return nil
}

// callsItselfAnother reports whether a reply to page 0 calls itself another page.
func (p *Pager) callsItselfAnother(zero *Page) bool {
	n, found := zero.Reply.Number("page currentpage pagenumber")
	return found && n != 0
}

func ignoreUnfit(err error) error {
	if role.IsUnfit(err) {
		return nil
	}
	return err
}

func (p *Pager) statedFirst() (first int, stated bool) {
	described := jsonval.String(p.position.Schema, "description")
	if n, found := jsonval.Int(p.position.Schema, "default"); found && (n == 1 || n == 0 && p.style == byOffset) {
		return int(n), true
	}
	least, hasLeast := jsonval.Int(p.position.Schema, "minimum")
	above, hasAbove := jsonval.Int(p.position.Schema, "exclusiveMinimum")
	switch {
	case hasLeast && least == 1, hasAbove && above == 0, countsFromOne.MatchString(described):
		return 1, true
	case countsFromZero.MatchString(described):
		return 0, true
	case p.style == byPage:
		return 1, false
	}
	return 0, false
}

// findSize tries smaller and smaller pages, since a server may refuse a size that its schema allows.
func (p *Pager) findSize(ctx context.Context) (page *Page, err error) {
	sizes := []int{0}
	if p.op.Takes("limit") {
		sizes = []int{100, 50, 20, 10, 5, 0}
	}
	for _, size := range sizes {
		p.size = size
		page, err = p.Fetch(ctx, nil, size)
		if ignoreUnfit(err) != nil {
			return nil, err
		}
		if err == nil && !page.Reply.Failed {
			return page, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return nil, p.cannot("it failed with %s; bind it under roles.paging, with arguments that it accepts", jsonval.Show(page.Reply.Text))
}

// roughly tells pages apart before it is known where their items are. It is "" for a page without any.
func (p *Pager) roughly(page *Page) string {
	items := page.Items
	if arrays := page.Reply.Arrays(); len(items) == 0 && len(arrays) > 0 {
		items = jsonval.Array(page.Reply.Data, arrays[0]...)
	}
	return strings.Join(p.keys(items), "\n")
}

// findSmallSize tries larger and larger pages, since a server may have a least size that its schema does not state.
func (p *Pager) findSmallSize(ctx context.Context) error {
	for _, size := range []int{2, 5, 10, 20, 50} {
		p.small = p.allowedSize(ctx, size)
		if p.small == p.size {
			return nil
		}
		page, err := p.Fetch(ctx, nil, p.small)
		if err != nil || !page.Reply.Failed {
			return err
		}
	}
	p.small = p.size
	return nil
}

// SmallSize returns the smallest page size from 2 up that works, or 0 if no size can be sent.
func (p *Pager) SmallSize() int { return p.small }

// NearestSize returns the first page size from least up that the tool takes. A size of 0 leaves it to the server.
func (p *Pager) NearestSize(ctx context.Context, least int) int {
	if least > 0 && p.small > 2 {
		least = max(least, p.small)
	}
	return p.allowedSize(ctx, least)
}

func (p *Pager) allowedSize(ctx context.Context, least int) int {
	for size := least; size > 0 && size < p.size; size++ {
		if _, err := p.op.Arguments(ctx, jq.Vars{"limit": size, "pattern": Needle, "WORK": "/", "DATA": "/"}); err == nil {
			return size
		}
	}
	return min(max(least, 0), p.size)
}

func (p *Pager) walkTwice(ctx context.Context) (err error) {
	p.reference, err = p.walk(ctx, p.size, maxPages)
	if err != nil {
		return err
	}
	if err := p.checkEnough(ctx); err != nil || p.reference.Endless != "" {
		return err
	}
	p.steady = true
	return p.checkSteady(ctx)
}

// checkEnough makes sure that there is more than one page to be had.
func (p *Pager) checkEnough(ctx context.Context) error {
	walk := p.reference
	count := len(walk.items())
	switch {
	case walk.Endless != "":
		return nil
	case walk.Refused != nil && count > 0:
		return nil
	case p.known != nil && len(reply.Markers(strings.Join(p.keys(walk.items()), " "))) == 0:
		return p.cannot("it lists none of the items that were made for it; check its binding, and that the server may read $WORK")
	case count < minItems:
		return p.cannot("it has %d items, which is too few; give it more data, or bind it under roles.paging with arguments that find more", count)
	case len(walk.Pages) > 1 && len(walk.Pages[1].Items) > 0:
		return nil
	}
	if p.small == 0 || p.small >= count {
		return p.cannot("its %d items came on one page, and no smaller one can be asked for; give it more data, or bind it under roles.paging with $limit and next", count)
	}
	page, err := p.Fetch(ctx, nil, p.small)
	if err == nil && p.style == byCursor && !p.op.Reads("next") && page.Next == nil && len(page.Items) < count {
		return p.cannot("no cursor was found in its reply; bind it under roles.paging, with next")
	}
	return err
}
