package suite

import (
	"slices"

	"github.com/mcpconform/mcpconform/internal/schema/sample"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// allowTools makes arguments for the tools that the user lets the protocol suite call.
func (r *run) allowTools(revisions []*session.Facts) error {
	permission := r.settings.Permission()
	anyAllowed := false
	for _, facts := range revisions {
		for _, tool := range permission.Tools(facts) {
			name := jsonval.String(tool, "name")
			args := sample.For(tool["inputSchema"], facts.Revision)
			given, isGiven := permission.Arguments[name]
			if isGiven {
				args = sample.From(given, tool["inputSchema"], facts.Revision)
			}
			if args.Valid == nil {
				r.results.Note("%s was not called: no arguments could be made from its schema; give them with --call 'TOOL={...}'", jsonval.Show(name))
				continue
			}
			facts.Allowed = append(facts.Allowed, session.Allowed{Tool: tool, Arguments: args})
			anyAllowed = true
		}
	}
	if err := permission.Check(revisions); err != nil {
		return err
	}
	unread := slices.ContainsFunc(revisions, func(f *session.Facts) bool { return slices.Contains(f.Unread, "tools") })
	switch {
	case !permission.ReadOnly || anyAllowed || len(revisions) == 0:
	case unread:
		r.results.Note("--call-read-only found no tool to call: the list of tools could not be read")
	default:
		r.results.Note("--call-read-only found no tool to call: none is annotated with readOnlyHint")
	}
	return nil
}
