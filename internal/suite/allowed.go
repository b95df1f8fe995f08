package suite

import (
	"fmt"
	"slices"

	"github.com/mcpconform/mcpconform/internal/schema/sample"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// allow makes arguments for the tools that the user lets the protocol suite call.
func (r *run) allow(lanes []*script.Facts) error {
	for _, f := range lanes {
		for _, tool := range r.allowedTools(f) {
			args := sample.For(tool["inputSchema"], f.Revision)
			if args.Valid == nil {
				r.note("%s was not called: no arguments could be made from its schema", jsonval.Show(tool["name"]))
				continue
			}
			f.Allowed = append(f.Allowed, script.Allowed{Tool: tool, Arguments: args})
		}
	}
	if err := r.checkCalls(lanes); err != nil {
		return err
	}
	if r.cfg.CallReadOnly && !slices.ContainsFunc(lanes, func(f *script.Facts) bool { return len(f.Allowed) > 0 }) {
		r.note("--call-read-only found no tool to call: none is annotated with readOnlyHint")
	}
	return nil
}

// allowedTools returns the first definition of each tool that the user lets the runner call.
func (r *run) allowedTools(f *script.Facts) (tools []jsonval.Object) {
	seen, readOnly := map[string]bool{}, readOnlyTools(f)
	for _, tool := range f.Lists["tools"] {
		name := jsonval.String(tool, "name")
		if !seen[name] && (slices.Contains(r.cfg.Call, name) || r.cfg.CallReadOnly && readOnly[name]) {
			seen[name], tools = true, append(tools, jsonval.Map(tool))
		}
	}
	return tools
}

// checkCalls catches a typo in --call. With no list at all, the protocol suite has more to say.
func (r *run) checkCalls(lanes []*script.Facts) error {
	listed, hasList := map[string]bool{}, false
	for _, f := range lanes {
		hasList = hasList || f.Lists["tools"] != nil
		for _, tool := range f.Lists["tools"] {
			listed[jsonval.String(tool, "name")] = true
		}
	}
	for _, name := range r.cfg.Call {
		if hasList && !listed[name] {
			return fmt.Errorf("--call %s: the server lists no such tool", name)
		}
	}
	return nil
}

// readOnlyTools requires every definition under a name to say so, since a call goes by the name.
func readOnlyTools(f *script.Facts) map[string]bool {
	readOnly := map[string]bool{}
	for _, tool := range f.Lists["tools"] {
		name := jsonval.String(tool, "name")
		others, seen := readOnly[name]
		readOnly[name] = (others || !seen) && jsonval.Get(tool, "annotations", "readOnlyHint") == true
	}
	return readOnly
}
