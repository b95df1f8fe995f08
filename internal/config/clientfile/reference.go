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
	"github.com/mcpconform/mcpconform/internal/text/textfile"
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
	// referenceOrBare also matches Gemini CLI's $NAME.
	referenceOrBare = regexp.MustCompile(reference.String() + `|\$[A-Za-z_]\w*`)
	// bracedReference matches opencode's {KIND:NAME}.
	bracedReference = regexp.MustCompile(`\{(env|file):([^{}]+)\}`)
	notInName       = regexp.MustCompile(`[^A-Z0-9]`)
)

// ErrUnset ends the error for a reference to a variable that is not set.
var ErrUnset = errors.New("is not set")

func (r *reader) expand(text string, as valueKind) (expanded string, err error) {
	pattern, resolve := reference, r.resolve
	switch {
	case r.dialect.braces:
		pattern, resolve = bracedReference, r.resolveBraced
	case r.dialect.literal:
		return text, nil
	case r.dialect.bare:
		pattern = referenceOrBare
	}
	expanded = pattern.ReplaceAllStringFunc(text, func(ref string) string {
		value, refErr := resolve(ref, as)
		err = cmp.Or(err, refErr)
		return value
	})
	return expanded, err
}

func (r *reader) resolveBraced(ref string, as valueKind) (string, error) {
	match := bracedReference.FindStringSubmatch(ref)
	if match[1] == "file" {
		return r.fileContent(match[2])
	}
	return r.variable(match[2], as)
}

// resolveBare leaves a $NAME that is not set as text, since it may be a part of a password or of a script.
func (r *reader) resolveBare(ref string, as valueKind) string {
	value, isSet := os.LookupEnv(ref[1:])
	if !isSet {
		return ref
	}
	r.keepPrivate(ref[1:], value, as)
	return value
}

func (r *reader) resolve(ref string, as valueKind) (string, error) {
	match := reference.FindStringSubmatch(ref)
	if match == nil {
		return r.resolveBare(ref, as), nil
	}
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
		if kind == "file" && r.file != "" { // only in a client's file
			return r.fileContent(strings.TrimSuffix(strings.TrimPrefix(ref, "${file:"), "}"))
		}
		return "", fmt.Errorf("only the editor knows ${%s:%s}; write its value, or ${env:NAME}", kind, name)
	}
	value, isSet := os.LookupEnv(name)
	_, isOwn := r.own(name)
	switch {
	case value == "" && hasFallback:
		value, err := r.expand(fallback, as)
		r.keepPrivate(name, value, as)
		return value, err
	case !isSet && isOwn && kind == "" && as == argument:
		return ref, nil // the server fills it in itself, as mcp-remote does
	}
	return r.variable(name, as)
}

func (r *reader) variable(name string, as valueKind) (string, error) {
	value, isSet := os.LookupEnv(name)
	switch {
	case !isSet:
		return "", fmt.Errorf("the environment variable %s %w", name, ErrUnset)
	case as == credential && strings.TrimSpace(value) == "":
		return "", fmt.Errorf("the environment variable %s is empty", name)
	}
	r.keepPrivate(name, value, as)
	return value, nil
}

// maxReferredFile is the size of the largest file whose content may stand in a value.
const maxReferredFile = 64 << 10

// fileContent returns the trimmed text of a file, which is taken for a secret.
func (r *reader) fileContent(path string) (string, error) {
	path = ExpandHome(path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.folder, path)
	}
	data, err := textfile.Read(path)
	if err != nil {
		return "", err
	}
	if len(data) > maxReferredFile {
		return "", fmt.Errorf("%s: larger than the limit of %d KiB for a value", path, maxReferredFile>>10)
	}
	value := strings.TrimSpace(string(data))
	r.keepPrivate("file", value, private)
	return value, nil
}

func (r *reader) keepPrivate(name, value string, as valueKind) {
	if as == private || as == credential || secret.Named(name) {
		r.server.Private = append(r.server.Private, name+"="+strings.TrimSpace(value))
	}
}

func (r *reader) workspace() string { return cmp.Or(r.project, r.here) }

func (r *reader) predefined(name string) string {
	switch name {
	case "workspaceFolder", "workspaceRoot":
		return r.workspace()
	case "CLAUDE_PROJECT_DIR":
		return cmp.Or(os.Getenv(name), r.workspace())
	case "workspaceFolderBasename":
		return filepath.Base(r.workspace())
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
	r.keepPrivate(label, value, private)
	return value, nil
}
