package draft

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/target/profile"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Server is what a draft is written for, apart from its tools.
type Server struct {
	Name    string
	Command []string // nil if the runner does not start it
	// Known is the built-in profile that is written for it, whose isolation the draft takes over. It may be nil.
	Known *profile.Profile
}

// missing says, for each role, what was looked for in vain.
func missing() map[string]string {
	return map[string]string{
		role.Paging:   "no tool takes a cursor, an offset or a page number of its own",
		role.Search:   "no tool seems to search files for a pattern",
		role.Process:  "no tool seems to run a shell command",
		role.Ranking:  "no pair of tools seems to store texts and search them",
		role.Timeouts: "no tool seems to take as long as it is told to; the process role serves too",
	}
}

// writer writes YAML line by line, since the library cannot comment out a key.
type writer struct{ strings.Builder }

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

// setting writes a line, as a comment unless it is to take effect.
func (w *writer) setting(isActive bool, line string) {
	if !isActive {
		line = "# " + line
	}
	w.line("%s", line)
}

// comment writes a server's words on one line, so that they cannot become keys.
func (w *writer) comment(indent, text string) {
	w.line("%s# %s", indent, strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text))
}

var plainScalar = regexp.MustCompile(`^[A-Za-z_$][\w$./-]*$`)

// scalar writes a text so that YAML reads it back the same, also inside braces.
func scalar(text string) string {
	var read any
	switch {
	case plainScalar.MatchString(text) && yaml.Unmarshal([]byte(text), &read) == nil && read == text:
		return text
	case strings.IndexFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) >= 0:
		return strconv.Quote(text)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// Profile returns the draft as a profile.
func (d *Draft) Profile(server Server) string {
	w := &writer{}
	w.comment("", "A draft, guessed from the list of tools. Read it before you use it: its roles run commands and store")
	w.comment("", "documents. Save it as profile.yaml, and add --profile profile.yaml to conformance run.")
	w.comment("", "Or paste it into mcpconform.yaml, without the lines of version and server.")
	w.line("version: 1")
	if server.Name != "" {
		w.line("server: %s", scalar(server.Name))
	}
	d.writeIsolation(w, server)
	w.line("\nroles:")
	for _, name := range role.Names() {
		d.writeRole(w, name)
	}
	return w.String()
}

func (d *Draft) writeRole(w *writer, name string) {
	guesses := d.of(name)
	switch {
	case len(guesses) == 0:
		w.comment("  ", name+": "+missing()[name])
	case d.binds(name):
		w.line("  %s:", name)
	default:
		w.line("  # %s:", name)
	}
	for _, g := range guesses {
		for _, comment := range g.comments {
			w.comment("    ", comment)
		}
		binding := fmt.Sprintf("%s: {tool: %s, args: %s", scalar(g.name), scalar(g.tool.name), scalar(g.args))
		for _, extra := range g.extra {
			if extra[0] != "fill" {
				extra[1] = scalar(extra[1])
			}
			binding += ", " + extra[0] + ": " + extra[1]
		}
		if g.disabled {
			binding = "# " + binding
		}
		w.line("    %s}", binding)
	}
}

func (d *Draft) writeIsolation(w *writer, server Server) {
	stores := d.binds(role.Ranking)
	switch {
	case len(server.Command) == 0 && stores:
		w.line("")
		w.comment("", "The ranking role needs an empty store for each scenario, so it runs only if the runner starts the server.")
	case len(server.Command) == 0:
	case server.Known != nil:
		w.line("")
		w.comment("", "This keeps the server to scratch folders, as the built-in profile "+server.Known.Name+" does.")
		writeKnown(w, server.Known)
	default:
		d.writeFolders(w, server.Command)
	}
}

func writeKnown(w *writer, known *profile.Profile) {
	if known.Dir != "" {
		w.line("dir: %s", scalar(known.Dir))
	}
	if len(known.Setup) > 0 {
		var words []string
		for _, word := range known.Setup {
			words = append(words, scalar(word))
		}
		w.line("setup: [%s]", strings.Join(words, ", "))
	}
	for _, section := range []struct {
		key    string
		values map[string]string
	}{{"env", known.Env}, {"files", known.Files}} {
		if len(section.values) > 0 {
			w.line("%s:", section.key)
		}
		for _, name := range jsonval.SortedKeys(section.values) {
			w.line("  %s: %s", scalar(name), scalar(section.values[name]))
		}
	}
}

func (d *Draft) writeFolders(w *writer, command []string) {
	if slices.ContainsFunc(d.tools, func(t *tool) bool { return t.says(`^list allowed director`) }) {
		w.line("")
		w.comment("", "The server reads only the folders that it is given, so this adds the scenario's to its command.")
		w.comment("", "If the server wants a flag before a folder, put that first in the list.")
		w.line("args: [$WORK]")
	}
	stores, mayStore := d.binds(role.Ranking), len(d.of(role.Ranking)) > 0
	if mayStore || d.wantsWork {
		w.line("")
		needsOwn := needsOwnFolder(command)
		switch {
		case needsOwn:
			w.comment("", "The command seems to need the current folder. If it does not, this keeps the server's files out of it.")
		case !stores && !d.wantsWork:
			w.comment("", "If you turn the ranking role on, remove this # too. The line keeps the server's files out of the current folder.")
		}
		w.setting(!needsOwn && (stores || d.wantsWork), "dir: $WORK")
	}
	if !mayStore {
		return
	}
	w.comment("", "Each scenario needs an empty store. If a variable says where the server keeps its data, set it")
	w.comment("", "here too, as in  DB_PATH: $DATA/store.db. The runner checks this before it runs the ranking role.")
	w.setting(stores, "env:")
	for _, variable := range storeVariables(filepath.Base(command[0])) {
		w.setting(stores, "  "+variable)
	}
}

// storeVariables returns the lines of env that move a server's data to $DATA.
func storeVariables(program string) []string {
	lines := []string{"HOME: $DATA", "USERPROFILE: $DATA", "XDG_DATA_HOME: $DATA"}
	// Without their caches, launchers would download the server again for each scenario.
	switch {
	case strings.HasPrefix(program, "np"):
		return append(lines, "npm_config_cache: $USER_HOME/.npm", "npm_config_userconfig: $USER_HOME/.npmrc")
	case strings.HasPrefix(program, "uv"):
		return append(lines, "UV_CACHE_DIR: $USER_HOME/.cache/uv", "UV_PYTHON_INSTALL_DIR: $USER_HOME/.local/share/uv/python")
	case strings.HasPrefix(program, "python"):
		return append(lines, "PYTHONUSERBASE: $USER_HOME/.local")
	}
	return lines
}

// needsOwnFolder reports whether a command would not start from another folder. Relative paths of files are made absolute anyway.
func needsOwnFolder(command []string) bool {
	return slices.ContainsFunc(command[1:], func(word string) bool {
		return slices.Contains([]string{"run", "start", "-m", ".", "-c", "tsx", "ts-node"}, word) || strings.HasPrefix(word, "./") && filepath.Ext(word) == ""
	})
}
