package detect

import (
	"fmt"
	"slices"

	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Permission says which tools the user lets the runner call.
type Permission struct {
	Named     []string                  // by --call
	Arguments map[string]jsonval.Object // by tool, where the user gives them
	ReadOnly  bool                      // also all that are annotated as read-only
}

// Tools returns the first definition of each listed tool that may be called.
func (p Permission) Tools(facts *session.Facts) (tools []jsonval.Object) {
	seen := map[string]bool{}
	readOnly := readOnlyTools(facts)
	for _, tool := range facts.Lists["tools"] {
		name := jsonval.String(tool, "name")
		if !seen[name] && (slices.Contains(p.Named, name) || p.ReadOnly && readOnly[name]) {
			seen[name] = true
			tools = append(tools, jsonval.Map(tool))
		}
	}
	return tools
}

// Check catches a typo in a name. If no list of tools could be read, it leaves
// it to the protocol suite to say why.
func (p Permission) Check(revisions []*session.Facts) error {
	if !slices.ContainsFunc(revisions, func(f *session.Facts) bool { return f.Lists["tools"] != nil }) {
		return nil
	}
	for _, name := range p.Named {
		if !slices.ContainsFunc(revisions, func(f *session.Facts) bool { return f.Tools[name] != nil }) {
			return fmt.Errorf("--call %s: the server lists no such tool", name)
		}
	}
	return nil
}

// readOnlyTools requires every definition under a name to say so, since a call goes by the name.
func readOnlyTools(facts *session.Facts) map[string]bool {
	readOnly := map[string]bool{}
	for _, tool := range facts.Lists["tools"] {
		name := jsonval.String(tool, "name")
		others, seen := readOnly[name]
		readOnly[name] = (others || !seen) && jsonval.Get(tool, "annotations", "readOnlyHint") == true
	}
	return readOnly
}
