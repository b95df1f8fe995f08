// Package paging walks through the pages of a tool, whatever it calls its
// arguments and members, and compares walks with pages of different sizes.
package paging

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// CannotPage is the error for a tool about which nothing can be said. That is no fault of the server's.
type CannotPage struct{ Reason string }

func (c *CannotPage) Error() string { return c.Reason }

// The variables that say where a page begins.
const (
	byCursor = "cursor"
	byOffset = "offset"
	byPage   = "page"
)

// Page is one reply.
type Page struct {
	At    any // the cursor, offset or page number that asked for it; nil for the start
	Reply *reply.Reply
	Items []any
	Next  any // nil if it is the last

	promised bool // the reply itself says that more follows
	counted  bool // Next is the runner's own sum
	blank    bool // it failed, or has no list where the others have one
	size     int  // that was asked for
	total    *int
}

// Pager pages through one tool.
type Pager struct {
	op    *role.Operation
	call  role.Caller
	known []string // the markers of the items that there should be; nil for the server's own data

	style     string
	position  schema.Property // the argument that takes it
	first     int             // the number of the first offset or page
	path      []string        // of the items in a reply's JSON
	hasPath   bool
	sample    any             // one of them
	size      int             // the largest page size that works; 0 if none is sent
	small     int             // the smallest from 2 up that works
	filtered  bool            // a page by offset was short, although more followed
	sharedIDs bool            // an id does not tell an item
	volatile  map[string]bool // members of items that change from call to call

	reference *Walk // with the largest pages
	steady    bool  // all such walks gave the same items
	shuffled  bool  // but not in the same order
}

func (p *Pager) cannot(format string, args ...any) error {
	return &CannotPage{p.op.Tool + " was not paged: " + fmt.Sprintf(format, args...)}
}

var rateLimited = regexp.MustCompile(`(?i)rate.?limit|too many requests|quota|throttl|slow down`)

// Fetch asks for one page. A size of 0 leaves it to the server. A failure counts only if it comes twice.
func (p *Pager) Fetch(ctx context.Context, at any, size int) (page *Page, err error) {
	for range 2 {
		page, err = p.fetchOnce(ctx, at, size)
		if err != nil || !page.blank {
			break
		}
		if rateLimited.MatchString(page.Reply.Text) {
			return nil, p.cannot("it limits the rate of calls, and said %s", jsonval.Show(page.Reply.Text))
		}
	}
	return page, err
}

func (p *Pager) fetchOnce(ctx context.Context, at any, size int) (*Page, error) {
	vars := jq.Vars{p.style: at, "pattern": Needle}
	if at == nil && p.style != byCursor {
		vars[p.style] = p.first
	}
	if size > 0 {
		vars["limit"] = size
	}
	r, err := p.call(p.op, vars)
	if err != nil {
		return nil, err
	}
	page := &Page{At: vars[p.style], Reply: r, size: size, blank: r.Failed}
	if r.Failed {
		return page, nil
	}
	page.Items, err = p.items(ctx, r, vars)
	if err != nil {
		return nil, err
	}
	page.blank = page.Items == nil && (p.hasPath || p.op.Reads("items") || p.known != nil)
	if err := p.readTotal(ctx, page, vars); err != nil {
		return nil, err
	}
	return page, p.readNext(ctx, page, vars)
}

func (p *Pager) items(ctx context.Context, r *reply.Reply, vars jq.Vars) ([]any, error) {
	switch {
	case p.op.Reads("items"):
		items, err := p.op.Read(ctx, "items", r, vars)
		return jsonval.Array(items), err
	case p.hasPath && len(p.path) == 0 && jsonval.Map(r.Data) != nil && sharesMembers(r.Data, p.sample):
		return []any{r.Data}, nil // each item has a block of its own, and there is only one
	case p.hasPath:
		return jsonval.Array(r.Data, p.path...), nil
	}
	var items []any
	for _, name := range r.Markers() {
		items = append(items, reply.Marker(name))
	}
	return items, nil
}

// sharesMembers tells an item from an object such as {"message": "no more"}.
func sharesMembers(a, b any) bool {
	return slices.ContainsFunc(jsonval.SortedKeys(jsonval.Map(a)), func(name string) bool { return jsonval.Has(b, name) })
}

// aboutPaging matches the names of objects that describe the list. A total in any other is of something else.
var aboutPaging = regexp.MustCompile(`meta|pag(e|ing|ination)|^info$|^cursors?$`)

func (p *Pager) guessTotal(r *reply.Reply) (total int, found bool) {
	names := "totalcount totalitems totalresults totalrecords totalelements totalrows totalentries"
	if len(p.path) > 0 {
		names = "total" + reply.Plain(p.path[len(p.path)-1]) + " " + names
	}
	if reply.Plain(p.position.Name()) == "pagetoken" {
		names += " totalsize" // elsewhere it is a number of bytes
	}
	names += " total"
	if r.Data == nil {
		return r.Number(names)
	}
	return reply.New(jsonval.Object{"data": aboutList(r.Data, p.path)}).Number(names)
}

// aboutList returns a value without the objects that neither lead to the items nor describe the list.
func aboutList(value any, path []string) jsonval.Object {
	kept := jsonval.Object{}
	for name, member := range jsonval.Map(value) {
		switch {
		case jsonval.Array(member) != nil:
		case len(path) > 0 && name == path[0]:
			kept[name] = aboutList(member, path[1:])
		case jsonval.Map(member) == nil || aboutPaging.MatchString(reply.Plain(name)):
			kept[name] = member
		}
	}
	return kept
}

func (p *Pager) readTotal(ctx context.Context, page *Page, vars jq.Vars) error {
	total, found := p.guessTotal(page.Reply)
	if estimate, _ := page.Reply.Flag("totalisestimate isestimate estimated approximate"); estimate {
		found = false
	}
	if p.op.Reads("total") {
		value, err := p.op.Read(ctx, "total", page.Reply, vars)
		if err != nil {
			return err
		}
		total, found = reply.Int(value)
	}
	if found && total >= 0 {
		page.total = &total
	}
	return nil
}

func (p *Pager) readNext(ctx context.Context, page *Page, vars jq.Vars) (err error) {
	if p.op.Reads("next") {
		page.Next, err = p.op.Read(ctx, "next", page.Reply, vars)
		if page.Next == true && p.style != byCursor {
			page.Next = p.after(page)
		}
		if page.Next == "" || page.Next == false {
			page.Next = nil
		}
		page.promised = page.Next != nil
		return err
	}
	more, saysMore := page.Reply.More()
	if saysMore && !more {
		return nil
	}
	if p.style == byCursor {
		page.Next = p.nextCursor(page)
		page.promised = more || page.Next != nil && !p.usesLastID(page)
		return nil
	}
	page.Next, page.promised = p.nextNumber(page)
	page.promised = page.promised || more
	if page.Next == nil && (more || len(page.Items) > 0 && !p.saysLast(page)) {
		page.Next = p.after(page)
		page.counted = true
	}
	return nil
}

// afterID matches the names of arguments that take the id of the last item that was seen.
var afterID = regexp.MustCompile(`^(after|afterid|startingafter|startafter|sinceid|lastid)$`)

func (p *Pager) usesLastID(page *Page) bool {
	_, hasCursor := page.Reply.Cursor(p.position.Name(), page.At)
	return !hasCursor && afterID.MatchString(reply.Plain(p.position.Name()))
}

func (p *Pager) nextCursor(page *Page) any {
	if p.usesLastID(page) && len(page.Items) > 0 {
		last := page.Items[len(page.Items)-1]
		if cursor := jsonval.Get(last, "cursor"); cursor != nil {
			return cursor
		}
		return idOf(last)
	}
	cursor, _ := page.Reply.Cursor(p.position.Name(), page.At)
	// Cursors that are numbers often end in one that cannot be a place.
	if n, isNumber := reply.Int(cursor); isNumber && (n < 0 || n == 0 && p.position.Schema["default"] != nil) {
		return nil
	}
	return cursor
}

// nextNumber returns the offset or page number that the reply names.
func (p *Pager) nextNumber(page *Page) (next any, found bool) {
	sent, _ := reply.Int(page.At)
	n, found := page.Reply.Number("nextpage nextpagenumber next")
	if p.style == byOffset {
		n, found = page.Reply.Offset(p.position.Name(), sent)
	}
	if !found || n <= 0 {
		return nil, false
	}
	return n, true
}

// saysLast reports whether a reply without a way forward is one that would have named it.
func (p *Pager) saysLast(page *Page) bool {
	if next, found := page.Reply.Field("nextoffset nextpage next"); found {
		return next == nil || next == false || next == ""
	}
	pages, found := page.Reply.Number("totalpages pagecount pagescount numpages lastpage pages")
	at, _ := reply.Int(page.At)
	return p.style == byPage && found && at-p.first+1 >= pages
}

// after counts on from a page. It goes by what came, since a server may have its own cap on the size.
func (p *Pager) after(page *Page) int {
	at, _ := reply.Int(page.At)
	if p.style == byPage {
		return at + 1
	}
	if len(page.Items) == 0 {
		return at + max(page.size, 1) // a filter has emptied it
	}
	return at + len(page.Items)
}
