package textfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	unknownField = regexp.MustCompile(`field (\S+) not found in type \S+`)
	wrongType    = regexp.MustCompile("cannot unmarshal !!(\\w+)( `.*?`)? into ([^\\s;]+)")
	tabIndent    = regexp.MustCompile(`(?m)^ *\t`)
)

// DecodeYAML fills v from a YAML (or JSON) document whose format is at most
// the given version. Unknown keys are errors, so that a typo is not ignored.
func DecodeYAML(data []byte, version int, v any) error {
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
	if te, ok := errors.AsType[*yaml.TypeError](err); ok {
		msg := unknownField.ReplaceAllString(strings.Join(te.Errors, "; "), `unknown key "$1"`)
		return errors.New(wrongType.ReplaceAllStringFunc(msg, explainType))
	}
	msg := strings.TrimPrefix(err.Error(), "yaml: ")
	if tabIndent.Match(data) {
		msg += " (YAML is indented with spaces, and this file has tabs)"
	}
	if bytes.ContainsRune(data, '\u00a0') {
		msg += " (this file has a no-break space, which YAML does not take for a space)"
	}
	return errors.New(msg)
}

// explainType words a mismatch without the names of Go's types.
func explainType(msg string) string {
	match := wrongType.FindStringSubmatch(msg)
	got := cmp.Or(map[string]string{"seq": "a list", "map": "a mapping", "str": "the text"}[match[1]], "the value")
	want := cmp.Or(map[string]string{"string": "text", "int": "a number", "bool": "true or false"}[match[3]], "a mapping")
	if strings.HasPrefix(match[3], "[]") {
		want = "a list"
	}
	return "found " + got + match[2] + "; want " + want
}
