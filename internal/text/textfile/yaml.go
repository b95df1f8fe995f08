package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// What comes along when text is copied from a document.
const (
	typographicQuotes = "“”„‘’‚«»"
	fence             = "```"
	fenceCause        = "the ``` of a Markdown code block; remove those lines"
)

var (
	tabIndent       = regexp.MustCompile(`(?m)^ *\t`)
	referenceInFlow = regexp.MustCompile(`(?m)^[^#\n]*: +[\[{][^"'\n]*\$\{`)
)

// DecodeYAML fills v from a YAML (or JSON) document whose format is at most
// the given version. Unknown keys are errors, so that a typo is not ignored.
func DecodeYAML(data []byte, version int, v any) error {
	if line := ConflictLine(data); line > 0 {
		return fmt.Errorf("line %d: %w", line, ErrConflict)
	}
	var tree yaml.Node
	if yaml.Unmarshal(data, &tree) == nil {
		if err := checkPastedCharacters(&tree); err != nil {
			return err
		}
	}
	// The version comes first: a later format's new keys would read as typos.
	var head struct{ Version int }
	if yaml.Unmarshal(data, &head) == nil && head.Version > version {
		return fmt.Errorf("format version %d is newer than this program's (%d); upgrade mcpconform", head.Version, version)
	}
	dec := yaml.NewDecoder(bytes.NewReader(data))
	dec.KnownFields(true)
	err := dec.Decode(v)
	for err == nil {
		var next any
		if err = dec.Decode(&next); next != nil {
			return errors.New("a second document follows ---, and would be ignored; join the two")
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		problems := findMismatches(&tree, reflect.TypeOf(v))
		if len(problems) == 0 { // such as a key that comes twice, which the library words well
			problems = typeErr.Errors
		}
		return errors.New(strings.Join(problems, "; "))
	}
	msg := strings.TrimPrefix(err.Error(), "yaml: ")
	if bytes.HasPrefix(data, []byte(fence)) || bytes.Contains(data, []byte("\n"+fence)) {
		msg += " (this file has " + fenceCause + ")"
	}
	if referenceInFlow.Match(data) {
		msg += " (between brackets or braces, put a value that has ${NAME} in it in quotes)"
	}
	if tabIndent.Match(data) {
		msg += " (YAML is indented with spaces, and this file has tabs)"
	}
	if bytes.ContainsRune(data, '\u00a0') {
		msg += " (this file has a no-break space, which YAML does not take for a space)"
	}
	return errors.New(msg)
}

// checkPastedCharacters finds what a word processor or a web page has put in, and YAML would take for part of a value.
func checkPastedCharacters(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode && n.Style == 0 {
		first, size := utf8.DecodeRuneInString(n.Value)
		last, _ := utf8.DecodeLastRuneInString(n.Value[size:])
		invisible := func(r rune) bool { return r > unicode.MaxASCII && unicode.In(r, unicode.Zs, unicode.Cf) }
		switch {
		case strings.ContainsRune(typographicQuotes, first) && strings.ContainsRune(typographicQuotes+`"'`, last):
			return fmt.Errorf("line %d: typographic quotes would become part of the value; type plain ones", n.Line)
		case invisible(first) || invisible(last) || strings.Contains(n.Value, ":\u00a0") && !strings.Contains(n.Value, " ") || strings.HasPrefix(n.Value, "-\u00a0"):
			return fmt.Errorf("line %d: a no-break space or another invisible character, which YAML does not take for a space; type a plain one", n.Line)
		}
	}
	for _, child := range n.Content {
		if err := checkPastedCharacters(child); err != nil {
			return err
		}
	}
	return nil
}
