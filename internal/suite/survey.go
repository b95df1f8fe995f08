package suite

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxUnendingItems is how much is kept of a list that has no last page.
const maxUnendingItems = 1000

// survey learns what the needs of scenarios, the client and the judge depend
// on. A list that cannot be read stays empty: the protocol suite says why.
func (pr *prober) survey(ctx context.Context, c *client.Client, p *probe) *script.Facts {
	f := pr.newFacts(p.revision, p.transport)
	if exposed, known := pr.server.Exposed(); known {
		f.Exposed = &exposed
	}
	f.Capabilities, f.Sessions = jsonval.Map(p.result("capabilities")), c.Session() != ""
	info := p.result("_meta", spec.MetaServerInfo)
	if info == nil {
		info = p.result("serverInfo")
	}
	f.Name, f.Version = jsonval.String(info, "name"), jsonval.String(info, "version")
	if !p.revision.Modern() {
		f.Revision = spec.Revision(jsonval.String(p.result("protocolVersion")))
		if _, err := c.Notify(ctx, "notifications/initialized", nil); err != nil {
			return f
		}
	}
	for _, list := range spec.Lists() {
		if list.Member != "tools" && !pr.needs(list.Member) || f.Capabilities[list.Capability] == nil {
			continue
		}
		items, last, err := c.List(ctx, list)
		switch endless := errors.Is(err, client.ErrEndless); {
		case err == nil && !last.Message.Failed():
			f.Lists[list.Member] = pr.shared(list, items)
		case endless || err != nil && wire.IsLimit(err.Error()) && len(items) > 0:
			pr.learnt.noteUnending(f.Revision, list.Method, err)
			f.Lists[list.Member] = slices.Clone(items[:min(len(items), maxUnendingItems)])
			if !endless {
				return f // the connection or the time is used up
			}
		case client.TimedOut(err) && pr.learnt.pace.Timeout(pr.cfg.Timeout) < pr.cfg.Timeout:
			return f // it has let several requests wait, and the rest would only wait too
		}
	}
	return f
}

// shared returns an equal list from another revision if there is one, which saves holding both.
func (pr *prober) shared(list spec.List, items []any) []any {
	if !reflect.DeepEqual(pr.lists[list.Member], items) {
		pr.lists[list.Member] = items
	}
	return pr.lists[list.Member]
}

func (r *run) newFacts(rev spec.Revision, over spec.Transport) *script.Facts {
	f := &script.Facts{Revision: rev, Transport: over, Lists: map[string][]any{}, Headers: slices.Sorted(maps.Keys(r.target.Header))}
	if u := r.target.URL; u != nil {
		f.URL = u.Scheme + "://" + u.Host + u.EscapedPath()
	}
	return f
}

// needs reports whether any scenario depends on what a list holds.
func (p *Plan) needs(member string) bool {
	return slices.ContainsFunc(p.Selected, func(s *Scenario) bool { return slices.Contains(s.Lists, member) })
}
