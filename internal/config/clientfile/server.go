package clientfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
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
}

// Overrides are values that the user gives directly, which win over those in the file.
type Overrides struct {
	Env    []string // NAME=value
	Header []string // Name: value
}

// reader makes a Server of an entry. Its errors name keys and never values, which may be secrets.
type reader struct {
	entry   jsonval.Object
	inputs  []any
	over    Overrides
	folder  string // the file's
	project string // or "" if the file belongs to none
	here    string
	keep    []string // the names whose references someone else fills in

	server Server
}

// swallowedBackslash matches a path such as C:\tools, in which JSON has read \t as a tab.
var swallowedBackslash = regexp.MustCompile(`(^|=)[A-Za-z]:(\\[^\n]*)?[\x08\f\n\r\t]`)

func (r *reader) read() error {
	if r.entry == nil {
		return errors.New("its entry is not an object")
	}
	given := func(key string) bool { return r.entry[key] != nil && r.entry[key] != "" }
	switch kind := jsonval.String(r.entry, "type"); strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(kind)) {
	case "stdio":
		return r.local()
	case "http", "streamablehttp", "sse":
		return r.remote()
	case "":
	default:
		return fmt.Errorf("its type is %q; the runner speaks stdio, http and sse", jsonval.Clip(kind, 40))
	}
	switch {
	case given("command"):
		return r.local()
	case given("url"):
		return r.remote()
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

func (r *reader) remote() (err error) {
	s := &r.server
	s.URL, err = r.text("url", r.entry["url"], public)
	if err != nil {
		return err
	}
	s.URL = strings.TrimSpace(s.URL)
	if _, err := ParseURL(s.URL); err != nil {
		return fmt.Errorf("url is %w", err)
	}
	headers, err := r.object("headers")
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		replaces := func(header string) bool { return strings.HasPrefix(strings.ToLower(header), strings.ToLower(name)+":") }
		if headers[name] == nil || slices.ContainsFunc(r.over.Header, replaces) {
			continue
		}
		if !httpguts.ValidHeaderFieldName(name) {
			return errors.New(`headers has a key that is no header's name; write {"Name": "value"}`)
		}
		value, err := r.text("headers."+name, headers[name], credential)
		if err != nil {
			return err
		}
		value = strings.TrimSpace(value)
		if !httpguts.ValidHeaderFieldValue(value) {
			return fmt.Errorf("headers.%s has a line break or another control character", name)
		}
		s.Header = append(s.Header, name+": "+value)
	}
	return nil
}

func (r *reader) local() error {
	s := &r.server
	if err := r.environment(); err != nil {
		return err
	}
	program, err := r.text("command", r.entry["command"], public)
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
	s.Dir = cmp.Or(s.Dir, r.project)
	if s.Dir != "" {
		if info, err := os.Stat(s.Dir); err != nil || !info.IsDir() {
			return fmt.Errorf("it is to start in %q (cwd), which is not a folder", s.Dir)
		}
	}
	program, err = r.locate(expandHome(program))
	if err != nil {
		return err
	}
	s.Command = []string{program}
	args, isList := r.entry["args"].([]any)
	if !isList && r.entry["args"] != nil {
		return errors.New(`args is not a list; write ["one", "two"]`)
	}
	for i, value := range args {
		arg, err := r.text(fmt.Sprintf("args[%d]", i), value, argument)
		if err != nil {
			return err
		}
		s.Command = append(s.Command, expandHome(arg))
	}
	return nil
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
			return "", errors.New(`command has spaces, and no program has that name; if it holds arguments, move them: "command": "npx", "args": ["-y", "server"]`)
		}
	}
	return program, nil
}

func (r *reader) inDir(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(cmp.Or(r.server.Dir, r.here), path)
}

// path reads a key whose value may be relative: to the project, or else to the file, or else to the current folder.
func (r *reader) path(key string) (string, error) {
	path, err := r.text(key, r.entry[key], public)
	path = expandHome(path)
	if err != nil || path == "" || filepath.IsAbs(path) {
		return path, err
	}
	for _, base := range []string{r.project, r.folder, r.here} {
		if _, err := os.Stat(filepath.Join(base, path)); base != "" && err == nil {
			return filepath.Join(base, path), nil
		}
	}
	return filepath.Join(cmp.Or(r.project, r.folder), path), nil
}

func (r *reader) object(key string) (jsonval.Object, error) {
	object := jsonval.Map(r.entry, key)
	if list, isList := r.entry[key].([]any); object == nil && r.entry[key] != nil && (!isList || len(list) > 0) {
		return nil, fmt.Errorf(`%s is not an object; write {"NAME": "value"}`, key)
	}
	return object, nil
}

// text returns a scalar as text, with its references filled in.
func (r *reader) text(key string, value any, as valueKind) (string, error) {
	switch value := value.(type) {
	case nil:
		return "", nil
	case bool:
		return strconv.FormatBool(value), nil
	case json.Number:
		return value.String(), nil
	case string:
		if swallowedBackslash.MatchString(value) {
			return "", fmt.Errorf(`%s looks like a Windows path whose backslash JSON took for an escape; write \\ or /`, key)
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
	return "", fmt.Errorf("%s is a list or an object; want text", key)
}
