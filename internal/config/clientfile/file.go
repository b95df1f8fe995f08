// Package clientfile reads a server's entry from the configuration file of an
// MCP client: Claude Desktop, Claude Code, Cursor or VS Code.
package clientfile

import (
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
	project string // the folder that ~/.claude.json lists it under, or ""
}

// Load returns the server called name in a file, or its only server if name is "". A value in over
// replaces the file's value, so the references in the latter need not be set.
func Load(path, name string, over Overrides) (*Server, error) {
	path = expandHome(path)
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

func load(data []byte, path, name string, over Overrides) (*Server, error) {
	data, err := textfile.StandardJSON(data)
	if err != nil {
		return nil, err
	}
	root, err := jsonval.Decode(data) // of two equal keys the last counts, as in the clients
	if err != nil {
		return nil, err
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(here, path)
	}
	name, e, err := choose(entries(root), name, here)
	if err != nil {
		return nil, err
	}
	r := &reader{entry: jsonval.Map(e.value), over: over, folder: filepath.Dir(path), here: here, project: e.project}
	if r.project == "" {
		r.project = projectOf(path)
	}
	for _, section := range sections(root) {
		inputs, _ := jsonval.Get(section, "inputs").([]any)
		r.inputs = append(r.inputs, inputs...)
	}
	if err := r.read(); err != nil {
		return nil, fmt.Errorf("server %q: %w", name, err)
	}
	return &r.server, nil
}

// sections returns the objects that may hold servers: the top, and mcp in VS Code's settings or workspace file.
func sections(root any) []any {
	return []any{root, jsonval.Get(root, "mcp"), jsonval.Get(root, "settings"), jsonval.Get(root, "settings", "mcp")}
}

func entries(root any) map[string][]entry {
	found := map[string][]entry{}
	add := func(section any, project string) {
		for _, key := range []string{"mcpServers", "servers", "mcp.servers"} {
			for name, value := range jsonval.Map(section, key) {
				found[name] = append(found[name], entry{value, project})
			}
		}
	}
	for _, section := range sections(root) {
		add(section, "")
	}
	projects := jsonval.Map(root, "projects")
	for _, project := range slices.Sorted(maps.Keys(projects)) {
		add(projects[project], project)
	}
	return found
}

func choose(found map[string][]entry, name, here string) (string, entry, error) {
	names := slices.Sorted(maps.Keys(found))
	switch {
	case len(names) == 0:
		return "", entry{}, errors.New(`it names no server; want an object called "mcpServers" or "servers", with an entry for each`)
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

// projectOf returns the project that a file belongs to, or "" for a user's own file.
func projectOf(path string) string {
	dir := filepath.Dir(path)
	name := strings.ToLower(filepath.Base(path))
	if name == ".mcp.json" || filepath.Ext(name) == ".code-workspace" {
		return dir
	}
	parent := filepath.Dir(dir)
	home, _ := os.UserHomeDir() // without one, no file is the user's own
	if base := filepath.Base(dir); base == ".vscode" || base == ".cursor" && parent != filepath.Clean(home) {
		return parent
	}
	return ""
}

func expandHome(path string) string {
	home, err := os.UserHomeDir()
	if err == nil && (path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`)) {
		return home + path[1:]
	}
	return path
}
