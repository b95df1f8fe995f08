package clientfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// valueKind is the kind of value that a ${...} reference stands in. It decides whether the variable
// may be empty or unset, and whether its value is hidden in output.
type valueKind int

const (
	public     valueKind = iota // hidden only if the variable's name suggests a secret
	argument                    // public, and may be meant for the server to fill in
	private                     // hidden
	credential                  // hidden, and never empty, which is how CI hands over a secret that it lacks
)

var (
	// reference matches ${KIND:NAME:-DEFAULT}. A shell's other forms, such as ${1} and ${x%y}, stay text.
	reference = regexp.MustCompile(`\$\{(?:([A-Za-z]+):([^-=+?\d{}:][^{}:]*)|([A-Za-z_]\w*|/))(:-(?:[^{}]|\{[^{}]*\})*)?\}`)
	notInName = regexp.MustCompile(`[^A-Z0-9]`)
)

// ErrUnset ends the error for a reference to a variable that is not set.
var ErrUnset = errors.New("is not set")

func (r *reader) expand(text string, as valueKind) (expanded string, err error) {
	expanded = reference.ReplaceAllStringFunc(text, func(ref string) string {
		value, refErr := r.resolve(ref, as)
		err = cmp.Or(err, refErr)
		return value
	})
	return expanded, err
}

func (r *reader) resolve(ref string, as valueKind) (string, error) {
	match := reference.FindStringSubmatch(ref)
	kind, name := match[1], match[2]+match[3]
	fallback, hasFallback := strings.CutPrefix(match[4], ":-")
	switch kind {
	case "":
		if slices.Contains(r.keep, name) {
			return ref, nil
		}
		if value := r.predefined(name); value != "" {
			return value, nil
		}
	case "input":
		return r.input(name)
	case "env":
	default:
		return "", fmt.Errorf("only the editor knows ${%s:%s}; write its value, or ${env:NAME}", kind, name)
	}
	value, isSet := os.LookupEnv(name)
	_, isOwn := r.own(name)
	switch {
	case value == "" && hasFallback:
		var err error
		value, err = r.expand(fallback, as)
		if err != nil {
			return "", err
		}
	case !isSet && isOwn && kind == "" && as == argument:
		return ref, nil // the server fills it in itself, as mcp-remote does
	case !isSet:
		return "", fmt.Errorf("the environment variable %s %w", name, ErrUnset)
	case as == credential && strings.TrimSpace(value) == "":
		return "", fmt.Errorf("the environment variable %s is empty", name)
	}
	r.note(name, value, as)
	return value, nil
}

func (r *reader) note(name, value string, as valueKind) {
	if as == private || as == credential || secret.Named(name) {
		r.server.Private = append(r.server.Private, name+"="+strings.TrimSpace(value))
	}
}

func (r *reader) predefined(name string) string {
	workspace := cmp.Or(r.project, r.here)
	switch name {
	case "workspaceFolder", "workspaceRoot":
		return workspace
	case "CLAUDE_PROJECT_DIR":
		return cmp.Or(os.Getenv(name), workspace)
	case "workspaceFolderBasename":
		return filepath.Base(workspace)
	case "cwd":
		return r.here
	case "pathSeparator", "/":
		return string(filepath.Separator)
	case "userHome":
		home, _ := os.UserHomeDir() // without one, it is reported as unset
		return home
	}
	return ""
}

// input gives what VS Code would have asked the user for.
func (r *reader) input(id string) (string, error) {
	name := "MCP_INPUT_" + notInName.ReplaceAllString(strings.ToUpper(id), "_")
	value := os.Getenv(name)
	label := name
	for _, input := range r.inputs {
		if jsonval.String(input, "id") != id {
			continue
		}
		value = cmp.Or(value, jsonval.String(input, "default"))
		if jsonval.Get(input, "password") == true {
			label = "password"
		}
	}
	if value == "" {
		return "", fmt.Errorf("the runner cannot prompt for ${input:%s}; set the environment variable %s", id, name)
	}
	r.note(label, value, private)
	return value, nil
}
