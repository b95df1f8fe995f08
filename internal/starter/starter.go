// Package starter writes a project's file, first scenario, Go test and CI workflow.
package starter

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"go.yaml.in/yaml/v3"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

//go:embed templates
var templates embed.FS

// Server says how the files reach the server.
type Server struct {
	Command []string
	URL     string
	Config  string // a client's file, as it is seen from the project's folder
	Name    string // the server's in that file
	Header  []string
	Env     []string
	Access  config.Access
}

// Keys returns the server as keys of a project file.
func (s Server) Keys() (string, error) {
	keys := struct {
		Command []string          `yaml:",omitempty,flow"`
		URL     string            `yaml:",omitempty"`
		Config  string            `yaml:",omitempty"`
		Server  string            `yaml:",omitempty"`
		Headers map[string]string `yaml:",omitempty"`
		Env     map[string]string `yaml:",omitempty"`
		Access  config.Access     `yaml:",inline"`
	}{s.Command, s.URL, s.Config, s.Name, map[string]string{}, map[string]string{}, s.Access}
	for _, entry := range s.Header {
		name, value, _ := strings.Cut(entry, ":")
		keys.Headers[name] = strings.TrimSpace(value)
	}
	for _, entry := range s.Env {
		name, value, _ := strings.Cut(entry, "=")
		keys.Env[name] = value
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(keys)
	return text.String(), err
}

// variable matches ${NAME}, and the $NAME that may end a header.
var variable = regexp.MustCompile(`\$\{([A-Za-z_]\w*)\}|^[\w-]+: *(?:\w+ +)?\$([A-Z_][A-Z0-9_]*)$`)

// Variables names those that the project file takes from the environment.
func (s Server) Variables() (names []string) {
	for _, text := range slices.Concat(s.Command, s.Header, s.Env, []string{s.URL, s.Access.Proxy, s.Access.OAuthIssuer, s.Access.OAuthClientID}) {
		for _, match := range variable.FindAllStringSubmatch(text, -1) {
			names = append(names, match[1]+match[2])
		}
	}
	if s.Access.OAuthClientID != "" {
		names = append(names, auth.SecretVariable)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return slices.Contains([]string{"WORK", "DATA", "CLI", "USER_HOME", "HOME", "PATH"}, name)
	})
}

// A File is one of those that Write makes.
type File struct {
	Path string
	Kept bool // it was there already, and is as it was
}

// Write makes the files in dir that are not there yet.
func Write(dir string, s Server) ([]File, error) {
	project, err := config.ProjectIn(dir)
	if err != nil {
		return nil, err
	}
	values := struct {
		Server
		Project string
	}{s, filepath.Base(project)}
	var files []File
	for _, name := range []string{config.ProjectFile, "scenarios/first.txtar", "scenarios/scenarios_test.go", ".github/workflows/mcpconform.yml"} {
		var text bytes.Buffer
		if err := template.Must(template.ParseFS(templates, "templates/"+path.Base(name)+".tmpl")).Execute(&text, values); err != nil {
			return files, err
		}
		file := File{Path: filepath.Join(dir, filepath.FromSlash(name))}
		if name == config.ProjectFile {
			file.Path = project
		}
		err := textfile.Create(file.Path, text.Bytes())
		file.Kept = errors.Is(err, fs.ErrExist)
		if err != nil && !file.Kept {
			return files, err
		}
		files = append(files, file)
	}
	return files, nil
}
