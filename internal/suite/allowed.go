package suite

import (
	"fmt"
	"slices"

	"github.com/mcpconform/mcpconform/internal/jsonval"
	"github.com/mcpconform/mcpconform/internal/sample"
	"github.com/mcpconform/mcpconform/internal/script"
)

// allow makes arguments for the tools that the user lets the protocol suite call.
func (r *run) allow(lanes []*script.Facts) error {
	listed := map[string]bool{}
	for _, f := range lanes {
		for _, tool := range f.Lists["tools"] {
			name := jsonval.String(tool, "name")
			listed[name] = true
			if !slices.Contains(r.cfg.Call, name) && (!r.cfg.CallReadOnly || !isReadOnly(tool, f)) {
				continue
			}
			args := sample.For(jsonval.Get(tool, "inputSchema"), f.Revision)
			if args.Valid == nil {
				r.note("%s was not called: no arguments could be made from its schema", jsonval.Show(name))
				continue
			}
			f.Allowed = append(f.Allowed, script.Allowed{Tool: jsonval.Map(tool), Arguments: args})
		}
	}
	for _, name := range r.cfg.Call {
		// With no list at all, the protocol suite has more to say than this error.
		if !listed[name] && slices.ContainsFunc(lanes, func(f *script.Facts) bool { return f.Lists["tools"] != nil }) {
			return fmt.Errorf("--call %s: the server lists no such tool", name)
		}
	}
	if r.cfg.CallReadOnly && !slices.ContainsFunc(lanes, func(f *script.Facts) bool { return len(f.Allowed) > 0 }) {
		r.note("--call-read-only found no tool to call: none is annotated with readOnlyHint")
	}
	return nil
}

// isReadOnly requires every definition under the tool's name to say so, since a call goes by the name.
func isReadOnly(tool any, f *script.Facts) bool {
	hint := func(t any) bool { return jsonval.Get(t, "annotations", "readOnlyHint") == true }
	return hint(tool) && !slices.ContainsFunc(f.Lists["tools"], func(other any) bool {
		return jsonval.Get(other, "name") == jsonval.String(tool, "name") && !hint(other)
	})
}
