package role

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Operation is a binding together with the tool that a server lists for it.
type Operation struct {
	*Binding
	Definition jsonval.Object
	Guessed    bool // no profile binds it; it was found from the tool's schema

	set    *Set
	schema func() *schema.Schema // nil if the schema cannot be used
}

// Set holds the operations of one server in one revision. A nil *Set has none.
type Set struct {
	operations []*Operation
	tools      map[string]jsonval.Object
	revision   spec.Revision
}

// NewSet returns a set without operations for a server that has these tools, by name.
func NewSet(tools map[string]jsonval.Object, rev spec.Revision) *Set {
	return &Set{tools: tools, revision: rev}
}

// Add adds compiled bindings.
func (s *Set) Add(all Bindings, guessed bool) {
	for _, role := range Names() {
		for _, name := range slices.Sorted(maps.Keys(all[role])) {
			op := &Operation{Binding: all[role][name], Definition: s.tools[all[role][name].Tool], Guessed: guessed, set: s}
			op.schema = sync.OnceValue(func() *schema.Schema {
				compiled, _ := schema.Compile(op.Definition["inputSchema"], s.revision) // the protocol suite reports a faulty one
				return compiled
			})
			s.operations = append(s.operations, op)
		}
	}
}

// Find returns the operations with any of these names, or says why there is none. A role's name stands for all of its own.
func (s *Set) Find(names ...string) (found []*Operation, whyNone string) {
	whyNone = "no profile binds " + strings.Join(names, " or ")
	if slices.Contains(names, Paging) {
		whyNone = "no tool that may be called seems to page; --call-read-only allows the read-only ones"
	}
	if s == nil {
		return nil, whyNone
	}
	for _, op := range s.operations {
		switch {
		case !slices.Contains(names, op.Name()) && !slices.Contains(names, op.Role()):
		case op.Definition == nil:
			whyNone = fmt.Sprintf("the server lists no tool %s, which the profile binds to %s", op.Tool, op.Name())
		default:
			found = append(found, op)
		}
	}
	if len(found) > 0 {
		return found, ""
	}
	return nil, whyNone
}

// Sibling returns another operation of the same role, or nil if the server lacks it.
func (op *Operation) Sibling(name string) *Operation {
	found, _ := op.set.Find(op.Role() + "." + name)
	if len(found) == 0 {
		return nil
	}
	return found[0]
}

// Wait is how long a call with these variables has been told that it may take.
func (op *Operation) Wait(vars jq.Vars) time.Duration {
	seconds, given := jsonval.Float(vars["seconds"])
	if !given && op.name != "run" { // that one's default only keeps the server's own timeout out of the way
		seconds = float64(op.kind.seconds)
	}
	if !op.Takes("seconds") {
		return 0
	}
	return time.Duration(seconds * float64(time.Second))
}
