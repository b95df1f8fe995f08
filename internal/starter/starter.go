// Package starter writes a project's first scenario, Go test and CI workflow.
package starter

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"github.com/mcpconform/mcpconform/internal/text/quote"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

//go:embed templates
var templates embed.FS

// Server says how the files reach the server.
type Server struct {
	Command []string
	URL     string
}

// Target returns the server as arguments of conformance run, for a shell.
func (s Server) Target() string {
	var args []string
	if s.URL != "" {
		args = append(args, "--url", s.URL)
	}
	if len(s.Command) > 0 {
		args = append(append(args, "--"), s.Command...)
	}
	return quote.Shell(args...)
}

// CommandLine returns the command, quoted as the Action's input wants it.
func (s Server) CommandLine() string { return quote.Shell(s.Command...) }

// Fields returns the server as fields of a mcpconform.Config, in Go.
func (s Server) Fields() string {
	var fields []string
	if len(s.Command) > 0 {
		fields = append(fields, fmt.Sprintf("Command: %#v", s.Command))
	}
	if s.URL != "" {
		fields = append(fields, "URL: "+strconv.Quote(s.URL))
	}
	return strings.Join(fields, ", ")
}

// A File is one of those that Write makes.
type File struct {
	Path string
	Kept bool // it was there already, and is as it was
}

// Write makes the files in dir that are not there yet.
func Write(dir string, s Server) ([]File, error) {
	if target := s.Target(); strings.Contains(target, "${{") || strings.ContainsFunc(target, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return nil, errors.New("a workflow cannot hold a command with ${{, a line break or a control character; put it in a script, and name that")
	}
	var files []File
	for _, name := range []string{"scenarios/first.txtar", "scenarios/scenarios_test.go", ".github/workflows/mcpconform.yml"} {
		var text bytes.Buffer
		if err := template.Must(template.ParseFS(templates, "templates/"+path.Base(name)+".tmpl")).Execute(&text, s); err != nil {
			return files, err
		}
		file := File{Path: filepath.Join(dir, filepath.FromSlash(name))}
		err := textfile.Create(file.Path, text.Bytes())
		file.Kept = errors.Is(err, fs.ErrExist)
		if err != nil && !file.Kept {
			return files, err
		}
		files = append(files, file)
	}
	return files, nil
}
