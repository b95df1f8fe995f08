package suite

import (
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
			args := sample.For(tool["inputSchema"], facts.Revision)
			if args.Valid == nil {
				r.results.Note("%s was not called: no arguments could be made from its schema", jsonval.Show(tool["name"]))
				continue
			}
			facts.Allowed = append(facts.Allowed, session.Allowed{Tool: tool, Arguments: args})
			anyAllowed = true
		}
	}
	if err := permission.Check(revisions); err != nil {
		return err
	}
	if permission.ReadOnly && !anyAllowed {
		r.results.Note("--call-read-only found no tool to call: none is annotated with readOnlyHint")
	}
	return nil
}
