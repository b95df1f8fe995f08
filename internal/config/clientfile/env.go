package clientfile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

var (
	blankLine  = regexp.MustCompile(`^[ \t]*(#.*)?(\n|$)`)
	assignment = regexp.MustCompile(`^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=(?:(#\S*)|[ \t]*` +
		`(?:"((?s:[^"\\]|\\.)*)"|'([^']*)'|([^\s"'“‘#].*?)??))(?:[ \t]+#.*|[ \t]*)(?:\n|$)`)
)

// environment reads envFile and then env, which wins.
func (r *reader) environment() error {
	s := &r.server
	file, err := r.path("envFile")
	if err != nil {
		return err
	}
	if file != "" {
		s.Env, err = readEnvFile(file)
		if err != nil {
			return fmt.Errorf("envFile: %w", err)
		}
	}
	env, err := r.object(r.dialect.env)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		sets := func(entry string) bool { return strings.HasPrefix(entry, name+"=") }
		switch {
		case name == "" || strings.ContainsAny(name, "=\x00"):
			return fmt.Errorf(`%s has a key that is no variable's name; write %s`, r.dialect.env, r.example("NAME"))
		case slices.ContainsFunc(r.over.Env, sets):
		case env[name] == nil:
			s.Env = slices.DeleteFunc(s.Env, sets)
			s.Unset = append(s.Unset, name)
		default:
			value, err := r.text(r.dialect.env+"."+name, env[name], private)
			if err != nil {
				return err
			}
			s.Env = append(s.Env, name+"="+r.home(value))
		}
	}
	if r.dialect.codex {
		return r.passVariables()
	}
	return r.addClientsVariables()
}

// own looks up a variable among those that are given for the server.
func (r *reader) own(name string) (string, bool) {
	for _, entry := range slices.Backward(slices.Concat(r.server.Env, r.over.Env)) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value, true
		}
	}
	return "", false
}

// readEnvFile leaves a $ alone, as VS Code does. The dotenv libraries expand it, and so spoil passwords.
func readEnvFile(path string) ([]string, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	unescape := strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\"`, `"`)
	var env []string
	for text, line := string(data), 1; text != ""; {
		read := blankLine.FindString(text)
		if read == "" {
			match := assignment.FindStringSubmatch(text)
			if match == nil {
				return nil, fmt.Errorf("%s:%d: not NAME=VALUE, with plain quotes or none", path, line)
			}
			read = match[0]
			env = append(env, match[1]+"="+match[2]+unescape.Replace(match[3])+match[4]+match[5])
		}
		text = text[len(read):]
		line += strings.Count(read, "\n")
	}
	return env, nil
}
