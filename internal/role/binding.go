package role

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Bindings is the roles key of a profile: by role, then by operation.
type Bindings map[string]map[string]*Binding

// Binding says which tool carries out an operation, and how.
type Binding struct {
	Tool string
	Args string // jq that makes the tool's arguments from the operation's variables

	// These are jq programs that read a reply. Without one, the runner looks for the usual names.
	Handle  string // the id of a search, a command or a document
	Items   string // the results
	Next    string // where the next page begins
	Total   string // the number of items on all pages
	Done    string // whether the search or the command has ended
	Waiting string // whether the command waits for input

	Fill bool // paging only: the ranking role first stores the items to page through

	kind     kind
	name     string
	uses     []string // the variables in Args
	args     *jq.Program
	programs map[string]*jq.Program // by the key of each reader that is given
}

// Compile checks every binding. prelude defines jq functions that they may use.
func (all Bindings) Compile(prelude string) error {
	for _, role := range slices.Sorted(maps.Keys(all)) {
		for _, name := range slices.Sorted(maps.Keys(all[role])) {
			if err := all[role][name].compile(role, name, prelude); err != nil {
				return fmt.Errorf("roles.%s.%s: %w", role, name, err)
			}
		}
	}
	return all.checkTogether()
}

// checkTogether finds operations that are of no use without another.
func (all Bindings) checkTogether() error {
	for _, k := range kinds() {
		isBound := func(name string) bool { return all[k.role][name] != nil }
		if isBound(k.name) && k.after != nil && !slices.ContainsFunc(k.after, isBound) {
			return fmt.Errorf("roles.%s.%s: it is of no use without %s", k.role, k.name, strings.Join(k.after, " or "))
		}
	}
	ranks := all[Ranking]["add"] != nil && all[Ranking]["query"] != nil
	if len(all[Ranking]) > 0 && !ranks {
		return errors.New("roles.ranking: bind both add and query")
	}
	for _, name := range slices.Sorted(maps.Keys(all[Paging])) {
		if all[Paging][name].Fill && !ranks {
			return fmt.Errorf("roles.paging.%s: fill stores its items through the ranking role, so bind that too", name)
		}
	}
	return nil
}

func (b *Binding) compile(role, name, prelude string) (err error) {
	k, err := findKind(role, name)
	switch {
	case err != nil:
		return err
	case b == nil || b.Tool == "":
		return errors.New("it needs a tool, as in {tool: NAME, args: 'JQ'}")
	case b.Fill && role != Paging:
		return errors.New("only the paging role has fill")
	}
	b.kind = k
	b.name = name
	if err := b.compileArgs(prelude); err != nil {
		return fmt.Errorf("args: %w", err)
	}
	b.programs = map[string]*jq.Program{}
	readers := map[string]string{"handle": b.Handle, "items": b.Items, "next": b.Next, "total": b.Total, "done": b.Done, "waiting": b.Waiting}
	for _, key := range slices.Sorted(maps.Keys(readers)) {
		if readers[key] == "" {
			continue
		}
		b.programs[key], err = jq.Compile(prelude, readers[key], b.declared())
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func (b *Binding) declared() jq.Vars {
	vars := jq.Vars{"WORK": nil, "DATA": nil}
	for _, name := range b.kind.variables() {
		vars[name] = nil
	}
	return vars
}

func (b *Binding) compileArgs(prelude string) (err error) {
	source := cmp.Or(b.Args, "{}")
	b.args, err = jq.Compile(prelude, source, b.declared())
	if err != nil {
		return fmt.Errorf("%w; the variables of this operation are $%s", err, strings.Join(b.kind.variables(), ", $"))
	}
	// A variable is in use if the program does not compile without it.
	b.uses = slices.DeleteFunc(b.kind.variables(), func(name string) bool {
		others := b.declared()
		delete(others, name)
		_, err := jq.Compile(prelude, source, others)
		return err == nil
	})
	if len(b.kind.needs) > 0 && !slices.ContainsFunc(b.kind.needs, b.Takes) {
		return fmt.Errorf("it must use $%s", strings.Join(b.kind.needs, " or $"))
	}
	return nil
}

// Role returns the role that the binding belongs to.
func (b *Binding) Role() string { return b.kind.role }

// Name returns the operation's full name, such as search.content.
func (b *Binding) Name() string { return b.kind.role + "." + b.name }

// Takes reports whether the arguments use a variable.
func (b *Binding) Takes(variable string) bool { return slices.Contains(b.uses, variable) }

// OnlyReads reports whether the operation pages through what the server already has.
func (b *Binding) OnlyReads() bool { return b.kind.role == Paging && !b.Fill && !b.Takes("dir") }

// Reads reports whether the binding has a program with this key, such as "next".
func (b *Binding) Reads(key string) bool { return b.programs[key] != nil }

// Read runs the program with this key on a reply. A program without output gives null,
// and one for items with several gives their array.
func (b *Binding) Read(ctx context.Context, key string, r *reply.Reply, vars jq.Vars) (any, error) {
	if !b.Reads(key) || r.Failed {
		return nil, nil
	}
	outputs, err := b.programs[key].All(ctx, r.Result, vars)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the profile's roles.%s.%s cannot read the reply %s: %w", b.Name(), key, jsonval.Show(r.Text), err)
	case len(outputs) == 0:
		return nil, nil
	case key == "items" && (len(outputs) > 1 || outputs[0] != nil && jsonval.Array(outputs[0]) == nil):
		return outputs, nil
	}
	return outputs[0], nil
}
