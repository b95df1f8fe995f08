// Package clientfile reads a server's entry from the configuration file of an MCP client,
// and says where that client would not do what the entry seems to ask for.
package clientfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// entry is a server as a file has it.
type entry struct {
	value   any
	section string // the key that it stands under
	project string // the folder that ~/.claude.json lists it under, or ""
}

// Load returns the server called name in a file, or its only server if name is "". A value in over
// replaces the file's value, so the references in the latter need not be set.
func Load(path, name string, over Overrides) (*Server, error) {
	path = ExpandHome(path)
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	s, err := load(data, path, name, over)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// load puts the notes into an error too, since they often say why the entry cannot be used.
func load(data []byte, path, name string, over Overrides) (*Server, error) {
	root, plain, err := decode(data, path)
	if err != nil {
		return nil, err
	}
	r, err := newReader(root, path, name)
	if err != nil {
		return nil, err
	}
	r.over = over
	s := &r.server
	s.name = r.name
	if s.owner != nil && !r.findsEntry() {
		s.owner = nil
	}
	if s.owner != nil {
		r.checkSaving(data, plain)
		r.checkEntry()
	}
	if r.entry["disabled"] == true && !r.dialect.codex {
		s.Notes = append(s.Notes, "the entry is marked as disabled, and the runner tests it all the same; remove that key if your client is to start it")
	}
	err = r.read()
	if err != nil {
		return nil, fmt.Errorf("server %q: %w%s", r.name, err, strings.Join(slices.Insert(s.Notes, 0, ""), "\nnote: "))
	}
	for i, note := range s.Notes {
		s.Notes[i] = path + ": " + note
	}
	return s, nil
}

// decode returns a file's content, and its text without what plain JSON forbids.
func decode(data []byte, path string) (root any, plain []byte, err error) {
	if isTOML(data, path) {
		root, err = decodeTOML(data)
		return root, data, err
	}
	plain, err = textfile.StandardJSON(data)
	if err != nil {
		return nil, nil, err
	}
	root, err = jsonval.Decode(plain) // of two equal keys the last counts, as in the clients
	return root, plain, err
}

// newReader finds the server's entry, and how to read it.
func newReader(root any, path, name string) (*reader, error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(here, path)
	}
	name, e, err := choose(entries(root, name), name, here)
	if err != nil {
		return nil, err
	}
	r := &reader{root: root, name: name, raw: e, file: path, folder: filepath.Dir(path), here: here}
	r.server.owner = ownerOf(path, root, e)
	r.dialect = dialectOf(e, r.server.owner)
	r.entry = r.dialect.keys(e)
	r.project = cmp.Or(e.project, projectOf(path, r.dialect))
	for _, settings := range []any{root, jsonval.Get(root, "settings")} {
		r.inputs = slices.Concat(r.inputs, jsonval.Array(settings, "inputs"), jsonval.Array(settings, "mcp", "inputs"))
	}
	return r, nil
}

// entries returns a file's servers by their names. Those in the shape that most clients share
// come first: the others count only if the server that is wanted is not among them.
func entries(root any, wanted string) map[string][]entry {
	found := map[string][]entry{}
	addShared := func(holder any, prefix, project string) {
		for _, key := range []string{"mcpServers", "servers", "mcp.servers"} {
			for name, value := range jsonval.Map(holder, key) {
				found[name] = append(found[name], entry{value, prefix + key, project})
			}
		}
	}
	for _, settings := range []any{root, jsonval.Get(root, "settings")} { // the latter in VS Code's workspace file
		addShared(settings, "", "")
		addShared(jsonval.Get(settings, "mcp"), "mcp.", "")
	}
	projects := jsonval.Map(root, "projects")
	for _, project := range slices.Sorted(maps.Keys(projects)) {
		addShared(projects[project], "", project)
	}
	if found[wanted] != nil || wanted == "" && len(found) > 0 {
		return found
	}
	for _, key := range []string{"mcp_servers", "context_servers", "mcp"} {
		for name, value := range jsonval.Map(root, key) {
			if key != "mcp" || isServer(value) {
				found[name] = append(found[name], entry{value: value, section: key})
			}
		}
	}
	return found
}

// isServer tells opencode's servers from the settings that it and other clients keep under mcp.
func isServer(value any) bool {
	return slices.ContainsFunc([]string{"type", "command", "url", "enabled"}, func(key string) bool {
		return jsonval.Has(value, key) && jsonval.Map(value, key) == nil
	})
}

func choose(found map[string][]entry, name, here string) (string, entry, error) {
	names := slices.Sorted(maps.Keys(found))
	switch {
	case len(names) == 0:
		return "", entry{}, errors.New(`it names no server; want an entry for each under mcpServers, servers, mcp_servers, context_servers or mcp`)
	case name == "" && len(names) > 1:
		return "", entry{}, fmt.Errorf("it has %d servers; choose one with --server: %s", len(names), list(names))
	case name == "":
		name = names[0]
	case found[name] == nil:
		return "", entry{}, fmt.Errorf("it has no server %q; there are %s", name, list(names))
	}
	// As in Claude Code, the entry of the project that we are in comes before the user's own.
	rank := func(e entry) int {
		switch {
		case e.project == "":
			return 1
		case within(e.project, here):
			return 1 + len(e.project)
		}
		return 0
	}
	best := slices.MaxFunc(found[name], func(a, b entry) int { return rank(a) - rank(b) })
	if rank(best) == 0 && len(found[name]) > 1 {
		var projects []string
		for _, e := range found[name] {
			projects = append(projects, e.project)
		}
		return "", entry{}, fmt.Errorf("several projects have a server %q; run in the folder of one: %s", name, list(projects))
	}
	return name, best, nil
}

func list(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return jsonval.Clip(strings.Join(quoted, ", "), 4000)
}

// within reports whether dir is the folder parent or lies in it, through links too.
func within(parent, dir string) bool {
	parent, err1 := filepath.EvalSymlinks(parent)
	dir, err2 := filepath.EvalSymlinks(dir)
	rel, err3 := filepath.Rel(parent, dir)
	return errors.Join(err1, err2, err3) == nil && filepath.IsLocal(rel)
}

func startsAtHome(path string) bool {
	return path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`)
}

// ExpandHome puts the home folder in the place of a leading ~.
func ExpandHome(path string) string {
	home, err := os.UserHomeDir()
	if err == nil && startsAtHome(path) {
		return home + path[1:]
	}
	return path
}
