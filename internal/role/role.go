// Package role lets scenarios be written against what a tool is for. A profile
// binds the operations of a role, such as search.content, to a server's own tools.
// This package makes their arguments, and follows a search or a command to its end.
package role

import (
	"fmt"
	"slices"
	"strings"
)

// The roles.
const (
	Paging   = "paging"
	Search   = "search"
	Process  = "process"
	Ranking  = "ranking"
	Timeouts = "timeouts"
)

// Names lists the roles.
func Names() []string { return []string{Paging, Search, Process, Ranking, Timeouts} }

// kind describes one operation of a role.
type kind struct {
	role, name string   // the name is "" where the user chooses it
	needs      []string // a binding must use one of these variables
	optional   []string
	after      []string // a profile that binds it must bind one of these too
	follower   string   // the operation that reads on from this one
	seconds    int      // its $seconds, unless a scenario gives another
}

func kinds() []kind {
	words := strings.Fields
	return []kind{
		{role: Paging, needs: words("cursor offset page"), optional: words("limit dir pattern")},
		{role: Search, name: "content", needs: words("pattern"), optional: words("dir limit"), follower: "more"},
		{role: Search, name: "names", needs: words("glob name"), optional: words("dir limit"), follower: "more"},
		{role: Search, name: "more", after: words("content names"), needs: words("handle cursor offset"), optional: words("limit seconds pattern glob name dir"), follower: "more", seconds: 1},
		{role: Search, name: "stop", after: words("content names"), needs: words("handle")},
		{role: Process, name: "run", needs: words("command"), optional: words("seconds dir"), seconds: 20},
		{role: Process, name: "start", needs: words("command"), optional: words("seconds dir"), follower: "read", seconds: 3},
		{role: Process, name: "input", after: words("start"), needs: words("text"), optional: words("handle seconds"), follower: "read", seconds: 3},
		{role: Process, name: "read", after: words("start"), optional: words("handle seconds cursor offset limit"), follower: "read", seconds: 1},
		{role: Process, name: "stop", after: words("start"), optional: words("handle seconds"), seconds: 3},
		{role: Ranking, name: "add", needs: words("text"), optional: words("id")},
		{role: Ranking, name: "query", needs: words("query"), optional: words("limit")},
		{role: Ranking, name: "remove", needs: words("id handle text")},
		{role: Timeouts, name: "slow", needs: words("seconds"), seconds: 1},
	}
}

func (k kind) variables() []string { return slices.Concat(k.needs, k.optional) }

// findKind returns the kind of a role's operation, or says what there is instead.
func findKind(role, name string) (kind, error) {
	if !slices.Contains(Names(), role) {
		return kind{}, fmt.Errorf("%q is not a role; there are %s", role, strings.Join(Names(), ", "))
	}
	var names []string
	for _, k := range kinds() {
		if k.role == role && (k.name == name || k.name == "") {
			return k, nil
		}
		if k.role == role {
			names = append(names, k.name)
		}
	}
	return kind{}, fmt.Errorf("the %s role has no operation %q; there are %s", role, name, strings.Join(names, ", "))
}

// CheckName says why a name such as search.content names no operation. "paging" alone names all of that role's.
func CheckName(name string) error {
	role, operation, _ := strings.Cut(name, ".")
	_, err := findKind(role, operation)
	return err
}

// Variables lists the variables of all operations.
func Variables() []string {
	var all []string
	for _, k := range kinds() {
		all = append(all, k.variables()...)
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}
