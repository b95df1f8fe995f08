package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	unknownField = regexp.MustCompile(`field (\S+) not found in type \S+`)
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
	if err == nil || errors.Is(err, io.EOF) {
		return nil
	}
	if te, ok := errors.AsType[*yaml.TypeError](err); ok {
		return errors.New(unknownField.ReplaceAllString(strings.Join(te.Errors, "; "), `unknown key "$1"`))
	}
	msg := strings.TrimPrefix(err.Error(), "yaml: ")
	if tabIndent.Match(data) {
		msg += " (YAML is indented with spaces, and this file has tabs)"
	}
	return errors.New(msg)
}
