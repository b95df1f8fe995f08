package clientfile

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// A note names at most maxKeys keys, and shows at most maxName bytes of each name. It shows no value.
const (
	maxKeys = 5
	maxName = 100
)

// tell adds a note on what the file's client does.
func (r *reader) tell(format string, args ...any) {
	r.server.Notes = append(r.server.Notes, r.server.owner.name+" "+fmt.Sprintf(format, args...))
}

// some lists the first few keys.
func some(keys []string) string {
	last := len(keys) - 1
	switch {
	case last == 0:
		return keys[0]
	case last >= maxKeys:
		return fmt.Sprintf("%s and %d more", strings.Join(keys[:maxKeys], ", "), len(keys)-maxKeys)
	}
	return strings.Join(keys[:last], ", ") + " and " + keys[last]
}

// findsEntry reports whether the client comes upon the entry at all, and otherwise notes why not.
func (r *reader) findsEntry() bool {
	owner := r.server.owner
	switch {
	case owner == claudeCode && filepath.Base(r.folder) == ".claude" && filepath.Base(r.file) != ".claude.json":
		r.tell("does not look for servers in the folder .claude; move them to .mcp.json in the project's folder")
	case !slices.Contains(owner.sections, r.raw.section):
		r.tell("looks for servers under %s, and this one is under %s; move it there", owner.sections[0], r.raw.section)
	default:
		return true
	}
	return false
}

// checkEntry notes where the file's client would not do what the entry seems to ask for.
func (r *reader) checkEntry() {
	owner := r.server.owner
	r.checkType()
	for _, key := range slices.Sorted(maps.Keys(owner.lacks)) {
		if value := jsonval.Get(r.raw.value, key); !isBlank(value) {
			r.tell("has no key %s; %s", key, owner.lacks[key])
		}
	}
	r.checkText()
	if owner.checks != nil {
		owner.checks(r)
	}
	r.checkReferences()
	r.checkRelativePaths()
}

// isBlank reports whether a value asks for nothing, so that it does no harm if a client passes over it.
func isBlank(value any) bool {
	switch value := value.(type) {
	case jsonval.Object:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil || value == "" || value == false
}

func (r *reader) checkType() {
	owner := r.server.owner
	kind := jsonval.String(r.entry, "type")
	key, needed := "command", owner.needsType[0]
	if r.isRemote() {
		key, needed = r.urlKey(), owner.needsType[1]
	}
	switch {
	case !r.given(key):
	case owner.localOnly && r.isRemote() && !r.given("command"):
		r.tell("skips an entry that has %s and no command; add the server under Settings > Connectors, or start a bridge such as mcp-remote", key)
	case kind == "" && needed != "":
		r.tell("refuses an entry that has %s and no type; add \"type\": %q", key, needed)
	case kind != "" && owner.types != nil && !slices.Contains(owner.types, kind):
		r.tell("does not know the type %q; write one of %s", jsonval.Clip(kind, maxType), strings.Join(owner.types, ", "))
	}
}

func (r *reader) checkText() {
	var keys []string
	for _, f := range r.fields() {
		if _, isText := f.value.(string); !isText && isScalar(f.value) {
			keys = append(keys, f.key)
		}
	}
	if len(keys) > 0 && r.server.owner.wantsText {
		r.tell("wants text in %s; put the value in quotes", some(keys))
	}
}

// folderFlag matches the flags with which uv, npm, go and others change their folder.
var folderFlag = regexp.MustCompile(`^(--(directory|project|prefix|cwd|dir)|-C)(=|$)`)

// relativeWords returns the words of the command that are, or may be, relative paths.
func (r *reader) relativeWords() (words []field) {
	for i, f := range r.words() {
		word, _ := f.value.(string)
		if folderFlag.MatchString(word) {
			break
		}
		looksLikePath := strings.ContainsAny(word, `/\`) || i > 0 && strings.Contains(word, ".")
		isRooted := filepath.IsAbs(word) || strings.IndexAny(word, `/\~`) == 0
		if looksLikePath && !isRooted && !strings.ContainsAny(word, "${:") {
			words = append(words, f)
		}
	}
	return words
}

func exists(dir string, f field) bool {
	_, err := os.Stat(filepath.Join(dir, jsonval.String(f.value)))
	return err == nil
}

func (r *reader) checkRelativePaths() {
	owner := r.server.owner
	if owner.roams == "" || r.project != "" || r.geminiProject() != "" || r.isRemote() || r.given("cwd") {
		return
	}
	var keys []string
	for _, f := range r.relativeWords() {
		word := filepath.ToSlash(jsonval.String(f.value))
		if filepath.Clean(word) == "." && owner.roams == whereItIsUsed {
			continue // the project at hand is just what is meant
		}
		if strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../") || exists(r.here, f) || exists(r.folder, f) {
			keys = append(keys, f.key)
		}
	}
	if len(keys) > 0 {
		r.tell("starts this server %s, so the relative path in %s may lead nowhere; write the full path", owner.roams, some(keys))
	}
}

func (r *reader) checkEnabled() {
	if r.entry["enabled"] == false {
		r.tell("does not start this server, since enabled is false; set it to true")
	}
}

func (r *reader) checkForOpencode() {
	r.checkEnabled()
	if _, isText := r.entry["command"].(string); isText {
		r.tell(`wants a list in command; write "command": ["program", "argument"]`)
	}
}

func (r *reader) checkForGemini() {
	allowed := jsonval.Array(r.root, "mcp", "allowed")
	if len(allowed) > 0 && !holds(allowed, r.name) {
		r.tell("does not start this server, since mcp.allowed does not name it; add it there")
	}
	if holds(jsonval.Array(r.root, "mcp", "excluded"), r.name) {
		r.tell("does not start this server, since mcp.excluded names it; remove it there")
	}
	ways := slices.DeleteFunc([]string{"httpUrl", "url", "command"}, func(key string) bool { return !r.given(key) })
	if len(ways) > 1 {
		r.tell("uses %s and passes over %s; keep only one", ways[0], some(ways[1:]))
	}
}

func (r *reader) checkForClaudeCode() {
	if slices.Contains([]string{"workspace", "claude-in-chrome", "computer-use", "Claude Preview", "Claude Browser"}, r.name) {
		r.tell("skips a server called %q, since it has one of that name built in; rename it", r.name)
	}
	for project, settings := range jsonval.Map(r.root, "projects") {
		if holds(jsonval.Array(settings, "disabledMcpServers"), r.name) && within(project, r.workspace()) && within(r.workspace(), project) {
			r.tell("does not start this server in this project, since disabledMcpServers names it; switch it on with /mcp")
			break
		}
	}
	if filepath.Base(r.file) != ".mcp.json" {
		return
	}
	for _, name := range []string{"settings.json", "settings.local.json"} {
		data, _ := textfile.Read(filepath.Join(r.folder, ".claude", name)) // a file that cannot be read rejects nothing
		settings, _ := jsonval.Decode(data)
		if holds(jsonval.Array(settings, "disabledMcpjsonServers"), r.name) {
			r.tell("does not start this server, since disabledMcpjsonServers in .claude/%s names it; remove it there", name)
		}
	}
}

func holds(list []any, name string) bool { return slices.Contains(list, any(name)) }
