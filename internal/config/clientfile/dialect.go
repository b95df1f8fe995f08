package clientfile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// dialect is how the runner reads an entry. It follows from the entry's shape, so it needs no owner.
// Most clients share one shape, in which the runner fills in the references of them all.
type dialect struct {
	env, headers string   // the names of these keys
	ignores      []string // keys of the shared shape that mean nothing here
	folder       string   // the hidden folder in which a project keeps the file

	literal bool // ${...} and ~ are plain text
	bare    bool // $NAME is a reference
	braces  bool // {env:NAME} and {file:PATH} are references
	codex   bool // some keys name variables of the environment
}

func dialectOf(e entry, owner *client) dialect {
	kind := jsonval.String(e.value, "type")
	switch {
	case e.section == "mcp_servers":
		return dialect{env: "env", headers: "http_headers", ignores: []string{"type", "envFile"}, folder: ".codex", literal: true, codex: true}
	case e.section == "context_servers":
		return dialect{env: "env", headers: "headers", ignores: []string{"type", "envFile", "cwd"}, folder: ".zed", literal: true}
	case e.section == "mcp" || e.section == "mcp.servers" && (kind == "local" || kind == "remote"):
		return dialect{env: "environment", headers: "headers", ignores: []string{"envFile"}, folder: ".opencode", literal: true, braces: true}
	}
	onlyHTTPURL := jsonval.Has(e.value, "httpUrl") && !jsonval.Has(e.value, "url") && !jsonval.Has(e.value, "command")
	return dialect{env: "env", headers: "headers", bare: owner == gemini || onlyHTTPURL}
}

// keys returns those of an entry that the runner reads.
func (d dialect) keys(e entry) jsonval.Object {
	keys := maps.Clone(jsonval.Map(e.value))
	if nested := jsonval.Map(keys, "command"); nested != nil && e.section == "context_servers" { // Zed's old shape
		keys["command"] = nested["path"]
		keys["args"] = nested["args"]
		keys["env"] = nested["env"]
	}
	maps.DeleteFunc(keys, func(key string, _ any) bool { return slices.Contains(d.ignores, key) })
	return keys
}

// place is the part of an entry in which a value stands.
type place int

const (
	inCommand place = iota // the program or an argument
	inEnv
	inCwd
	inAddress
	inHeaders
)

// field is a value as the file has it, under the name that messages give it.
type field struct {
	key   string
	value any
	place place
}

// words returns the program and then its arguments.
func (r *reader) words() []field {
	var words []field
	addList := func(key string) {
		for i, value := range jsonval.Array(r.entry, key) {
			words = append(words, field{fmt.Sprintf("%s[%d]", key, i), value, inCommand})
		}
	}
	if r.dialect.braces {
		addList("command")
	}
	if len(words) == 0 {
		words = append(words, field{"command", r.entry["command"], inCommand})
	}
	addList("args")
	return words
}

// fields returns all the values that the server gets, also those that a flag replaces.
func (r *reader) fields() []field {
	members := func(key string, in place) (fields []field) {
		object := jsonval.Map(r.entry, key)
		for _, name := range slices.Sorted(maps.Keys(object)) {
			fields = append(fields, field{key + "." + jsonval.Clip(name, maxName), object[name], in})
		}
		return fields
	}
	if r.isRemote() {
		return append([]field{{r.urlKey(), r.entry[r.urlKey()], inAddress}}, members(r.dialect.headers, inHeaders)...)
	}
	return slices.Concat(r.words(), members(r.dialect.env, inEnv), []field{{"cwd", r.entry["cwd"], inCwd}})
}

func (r *reader) given(key string) bool { return r.entry[key] != nil && r.entry[key] != "" }

// urlKey returns the key that holds the server's address, or "url" if none does.
func (r *reader) urlKey() string {
	for _, key := range []string{"url", "httpUrl", "serverUrl"} {
		if r.given(key) {
			return key
		}
	}
	return "url"
}

// home expands a leading ~, in the dialects that have it.
func (r *reader) home(path string) string {
	if r.dialect.literal {
		return path
	}
	return ExpandHome(path)
}
