package clientfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Server is an entry with its references filled in. It has a Command or a URL.
type Server struct {
	Command []string
	Dir     string   // "" for the current folder
	Env     []string // NAME=value
	Unset   []string // variables that the command must not inherit
	URL     string
	Header  []string // Name: value
	Private []string // NAME=value for each part of the above that may be a credential by itself
	Public  []string // NAME=value for variables that are not meant to be secret, and are hidden only if they look so
	Added   []string // NAME=value for the variables that the client sets for every server; Env wins over them
	Notes   []string // where the client would refuse the entry, or read it otherwise than it seems to be meant

	name   string
	owner  *client  // nil if it is not known
	passed []string // the variables that the entry asks to inherit
}

// Name returns the server's key in the file, or "" if it is from none.
func (s *Server) Name() string { return s.name }

// Overrides are values that the user gives directly, which win over those in the file.
type Overrides struct {
	Env    []string // NAME=value
	Header []string // Name: value
}

// reader makes a Server of an entry. Its errors name keys and never values, which may be secrets.
type reader struct {
	root    any // the whole file
	name    string
	raw     entry
	dialect dialect
	entry   jsonval.Object // the keys of raw that the dialect has
	inputs  []any
	over    Overrides
	file    string
	folder  string // the file's
	project string // or "" if the file belongs to none
	here    string
	keep    []string // the names whose references someone else fills in

	server Server
}

// swallowedBackslash matches a path such as C:\tools, in which JSON has read \t as a tab.
var swallowedBackslash = regexp.MustCompile(`(^|=)[A-Za-z]:(\\[^\n]*)?[\x08\f\n\r\t]`)

// maxType is how much of an unknown type is shown.
const maxType = 40

// transport returns "stdio" or "http" for the types that mean those, and any other as it is.
func (r *reader) transport() string {
	kind := jsonval.String(r.entry, "type")
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(kind)) {
	case "":
		return ""
	case "stdio", "local":
		return "stdio"
	case "http", "streamablehttp", "sse", "remote":
		return "http"
	}
	return kind
}

func (r *reader) isRemote() bool {
	return r.transport() == "http" || r.transport() != "stdio" && !r.given("command") && r.given(r.urlKey())
}

func (r *reader) read() error {
	kind := r.transport()
	switch {
	case r.entry == nil:
		return errors.New("its entry is not an object")
	case kind != "" && kind != "stdio" && kind != "http":
		return fmt.Errorf("its type is %q; the runner speaks stdio, http and sse", jsonval.Clip(kind, maxType))
	case r.isRemote():
		return r.remote()
	case kind == "stdio" || r.given("command"):
		return r.local()
	case r.raw.section == "context_servers":
		return errors.New(`it has neither "command" nor "url", so only an extension of Zed knows how to start it; give its command after --`)
	}
	return errors.New(`it has neither "command" nor "url"`)
}

// ParseURL reads a server's URL. The error leaves the URL out, since it may hold a secret.
func ParseURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("not an http or https URL, such as http://127.0.0.1:3000/mcp")
	}
	return u, nil
}

func (r *reader) remote() error {
	key := r.urlKey()
	address, err := r.text(key, r.entry[key], public)
	if err != nil {
		return err
	}
	r.server.URL = strings.TrimSpace(address)
	if _, err := ParseURL(r.server.URL); err != nil {
		return fmt.Errorf("%s is %w", key, err)
	}
	key = r.dialect.headers
	headers, err := r.object(key)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if headers[name] == nil || r.replacesHeader(name) {
			continue
		}
		if !httpguts.ValidHeaderFieldName(name) {
			return r.badHeaderName(key)
		}
		value, err := r.text(key+"."+name, headers[name], credential)
		if err != nil {
			return err
		}
		err = r.addHeader(key+"."+name, name, value)
		if err != nil {
			return err
		}
	}
	if r.dialect.codex {
		return r.headersFromVariables()
	}
	return nil
}

func isHeader(name string) func(string) bool {
	return func(header string) bool { return strings.HasPrefix(strings.ToLower(header), strings.ToLower(name)+":") }
}

func (r *reader) replacesHeader(name string) bool {
	return slices.ContainsFunc(r.over.Header, isHeader(name))
}

func (r *reader) badHeaderName(key string) error {
	return fmt.Errorf("%s has a key that is no header's name; write %s", key, r.example("Name"))
}

func (r *reader) addHeader(key, name, value string) error {
	value = strings.TrimSpace(value)
	if !httpguts.ValidHeaderFieldValue(value) {
		return fmt.Errorf("%s has a line break or another control character", key)
	}
	r.server.Header = append(r.server.Header, name+": "+value)
	return nil
}

func (r *reader) local() error {
	s := &r.server
	if err := r.environment(); err != nil {
		return err
	}
	if _, isList := r.entry["args"].([]any); !isList && r.entry["args"] != nil {
		return errors.New(`args is not a list; write ["one", "two"]`)
	}
	words := r.words()
	program, err := r.text(words[0].key, words[0].value, public)
	if err != nil {
		return err
	}
	if strings.TrimSpace(program) == "" {
		return errors.New("command is missing or empty")
	}
	s.Dir, err = r.path("cwd")
	if err != nil {
		return err
	}
	s.Dir = cmp.Or(s.Dir, r.project, r.folderOfPaths())
	if s.Dir != "" {
		if info, err := os.Stat(s.Dir); err != nil || !info.IsDir() {
			return fmt.Errorf("it is to start in %q (cwd), which is not a folder", s.Dir)
		}
	}
	program, err = r.locate(r.home(program))
	if err != nil {
		return err
	}
	s.Command = []string{program}
	for _, word := range words[1:] {
		arg, err := r.text(word.key, word.value, argument)
		if err != nil {
			return err
		}
		s.Command = append(s.Command, r.home(arg))
	}
	return nil
}

// geminiProject returns the folder that holds a project's .gemini, or "".
func (r *reader) geminiProject() string {
	if r.server.owner != gemini {
		return ""
	}
	return projectAbove(r.folder)
}

// folderOfPaths returns Gemini CLI's project if the command has a path that is found there and not here.
// Otherwise such a server starts in the current folder, which runs that work today may count on.
func (r *reader) folderOfPaths() string {
	project := r.geminiProject()
	if project != "" && slices.ContainsFunc(r.relativeWords(), func(f field) bool { return exists(project, f) && !exists(r.here, f) }) {
		return project
	}
	return ""
}

// locate looks for a program as the clients do, in the PATH that the server will have.
func (r *reader) locate(program string) (string, error) {
	if filepath.Base(program) == program {
		path, _ := r.own("PATH")
		for _, dir := range filepath.SplitList(path) {
			if found, err := exec.LookPath(r.inDir(filepath.Join(dir, program))); err == nil {
				return found, nil
			}
		}
	}
	if _, err := exec.LookPath(program); err != nil && strings.ContainsAny(program, " \t") {
		if _, err := os.Stat(r.inDir(program)); err != nil {
			return "", errors.New("command has spaces, and no program has that name; if it holds arguments, move them: " + r.exampleCommand())
		}
	}
	return program, nil
}

func (r *reader) exampleCommand() string {
	switch {
	case r.dialect.codex:
		return `command = "npx" and args = ["-y", "server"]`
	case r.dialect.braces:
		return `"command": ["npx", "-y", "server"]`
	}
	return `"command": "npx", "args": ["-y", "server"]`
}

func (r *reader) inDir(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(cmp.Or(r.server.Dir, r.here), path)
}

// path reads a key whose value may be relative: to the project, or else to the file, or else to the current folder.
// In the clients' own shapes it is relative only to the project.
func (r *reader) path(key string) (string, error) {
	path, err := r.text(key, r.entry[key], public)
	path = ExpandHome(path)
	if err != nil || path == "" || filepath.IsAbs(path) {
		return path, err
	}
	if r.dialect.literal {
		return filepath.Join(r.workspace(), path), nil
	}
	project := cmp.Or(r.project, r.geminiProject())
	for _, base := range []string{project, r.folder, r.here} {
		if _, err := os.Stat(filepath.Join(base, path)); base != "" && err == nil {
			return filepath.Join(base, path), nil
		}
	}
	return filepath.Join(cmp.Or(project, r.folder), path), nil
}

func (r *reader) object(key string) (jsonval.Object, error) {
	object := jsonval.Map(r.entry, key)
	if list, isList := r.entry[key].([]any); object == nil && r.entry[key] != nil && (!isList || len(list) > 0) {
		return nil, fmt.Errorf(`%s is not an object; write %s`, key, r.example("NAME"))
	}
	return object, nil
}

// example returns an object with one member, in the file's syntax.
func (r *reader) example(name string) string {
	if r.dialect.codex {
		return `{` + name + ` = "value"}`
	}
	return `{"` + name + `": "value"}`
}

func isScalar(value any) bool {
	switch value.(type) {
	case nil, []any, jsonval.Object:
		return false
	}
	return true
}

// text returns a scalar as text, with its references filled in.
func (r *reader) text(key string, value any, as valueKind) (string, error) {
	switch value := value.(type) {
	case nil:
		return "", nil
	case []any, jsonval.Object:
		return "", fmt.Errorf("%s is a list or an object; want text", key)
	case string:
		if swallowedBackslash.MatchString(value) {
			return "", fmt.Errorf(`%s looks like a Windows path whose backslash was taken for an escape; write \\ or /`, key)
		}
		text, err := r.expand(value, as)
		if err == nil && strings.ContainsRune(text, 0) {
			err = errors.New("it holds a NUL character")
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", key, err)
		}
		return text, nil
	}
	return fmt.Sprint(value), nil
}
