package detect

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/target/sdk"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxUnendingItems is how much is kept of a list that has no last page.
const maxUnendingItems = 1000

// readFacts reads what the needs of scenarios, the client and the judge depend on.
func (d *detector) readFacts(ctx context.Context, s *session.Session, p *probe) *session.Facts {
	c := s.Client
	f := d.launcher.NewFacts(p.revision, p.transport)
	if exposed, known := d.server.Exposed(); known {
		f.Exposed = &exposed
	}
	f.Capabilities = jsonval.Map(p.result("capabilities"))
	defer d.noteUnread(f)
	f.Sessions = c.Session() != ""
	info := p.result("_meta", spec.MetaServerInfo)
	if info == nil {
		info = p.result("serverInfo")
	}
	f.Name = jsonval.String(info, "name")
	f.Version = jsonval.String(info, "version")
	if !p.revision.Modern() {
		f.Revision = p.agreed()
		if _, err := c.Notify(ctx, "notifications/initialized", nil); err != nil {
			return f
		}
	}
	page := d.readLists(ctx, c, f)
	// A server that has not given its tools is in no state to be asked more.
	if f.Capabilities["tools"] == nil || page != nil {
		seen := sdk.Seen{Revision: f.Revision, Capabilities: f.Capabilities, Greeting: s.Greeting.Received, Tools: f.Lists["tools"], Page: page}
		f.Library = sdk.Recognise(ctx, c, seen)
	}
	return f
}

// agreed returns the revision that the reply to initialize names. A greeting that names none is
// taken to accept the offer, so that its fault is reported even if the server speaks another era too.
func (p *probe) agreed() spec.Revision {
	version, isString := p.result("protocolVersion").(string)
	if !isString && p.result("capabilities") != nil {
		return p.revision
	}
	return spec.Revision(version)
}

// wantedLists returns the lists that the server declares and the run depends on.
func (d *detector) wantedLists(f *session.Facts) []spec.List {
	return slices.DeleteFunc(spec.Lists(), func(list spec.List) bool {
		wanted := list.Member == "tools" || slices.Contains(d.opts.Lists, list.Member)
		return !wanted || f.Capabilities[list.Capability] == nil
	})
}

func (d *detector) noteUnread(f *session.Facts) {
	for _, list := range d.wantedLists(f) {
		if f.Lists[list.Member] == nil {
			f.Unread = append(f.Unread, list.Member)
		}
	}
}

// readLists leaves out a list that cannot be read: the protocol suite says why.
// It returns the last page of the tools, if they were all read.
func (d *detector) readLists(ctx context.Context, c *client.Client, f *session.Facts) (toolPage *wire.Event) {
	f.Unending = map[string]error{}
	for _, list := range d.wantedLists(f) {
		items, last, err := c.List(ctx, list)
		endless := errors.Is(err, client.ErrEndless)
		_, refused := errors.AsType[*wire.Refused](err)
		switch {
		case refused || wire.IsBarred(err):
			f.Refusal = cmp.Or(f.Refusal, err)
		case err == nil && (len(items) > 0 && !last.Message.Failed() || jsonval.Array(last.Message["result"], list.Member) != nil):
			f.SetList(list.Member, d.deduplicate(list, items))
			if list.Member == "tools" {
				toolPage = last.Received
			}
		case endless || wire.IsLimit(err) && len(items) > 0:
			d.sawUnending = true
			f.Unending[list.Method] = err
			f.SetList(list.Member, slices.Clone(items[:min(len(items), maxUnendingItems)]))
			if !endless {
				return toolPage // the connection or the time is used up
			}
		case client.TimedOut(err) && d.launcher.Pace.Timeout(d.launcher.Timeout) < d.launcher.Timeout:
			return toolPage // it has let several requests wait, and the rest would only wait too
		}
	}
	return toolPage
}

// deduplicate returns an equal list from another revision if there is one, which saves holding both.
func (d *detector) deduplicate(list spec.List, items []any) []any {
	if !reflect.DeepEqual(d.lists[list.Member], items) {
		d.lists[list.Member] = items
	}
	return d.lists[list.Member]
}
