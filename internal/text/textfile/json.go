package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxBrackets keeps the recursive parser, which has no limit of its own, within the stack.
const maxBrackets = 200_000

// JSONError says where a file is wrong, and why. It never quotes a value, which may be a secret.
type JSONError struct {
	Line, Column int
	Cause        string
}

func (e *JSONError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Cause)
}

func errorAt(data []byte, offset int, cause string) *JSONError {
	before := data[:max(0, min(offset, len(data)))]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	return &JSONError{
		Line:   1 + bytes.Count(before, []byte("\n")),
		Column: 1 + utf8.RuneCount(before[lineStart:]),
		Cause:  cause,
	}
}

// DecodeJSON reads plain JSON. It refuses a key that an object has twice, since one of its values would be lost.
func DecodeJSON(data []byte) (any, error) {
	if _, err := StandardJSON(data); err != nil {
		return nil, err
	}
	if bad := syntaxError(data); bad != nil {
		return nil, errorAt(data, int(bad.Offset)-1, "a comment, or a comma after the last item; remove it")
	}
	if err := checkUniqueKeys(data); err != nil {
		return nil, err
	}
	return jsonval.Decode(data)
}

// StandardJSON returns valid JSON, with spaces in the place of comments and trailing commas.
func StandardJSON(data []byte) ([]byte, error) {
	if json.Valid(data) {
		return data, nil
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, &JSONError{1, 1, "the file is empty"}
	}
	if line := ConflictLine(data); line > 0 {
		return nil, &JSONError{line, 1, ErrConflict.Error()}
	}
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) <= maxBrackets {
		data = append(bytes.Clone(data), '\n') // a last comment needs its line end
		tree, err := hujson.Parse(data)
		if err != nil {
			return nil, explainJSON(data)
		}
		tree.Standardize()
		data = tree.Pack()
	}
	if bad := syntaxError(data); bad != nil {
		return nil, errorAt(data, int(bad.Offset)-1, bad.Error())
	}
	return data, nil
}

func syntaxError(data []byte) *json.SyntaxError {
	bad, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	return bad
}

// checkUniqueKeys reports the first key that an object has twice. The data is valid JSON.
func checkUniqueKeys(data []byte) error {
	tree, err := hujson.Parse(data)
	if err != nil {
		return explainJSON(data)
	}
	for v := range tree.All() {
		object, ok := v.Value.(*hujson.Object)
		if !ok {
			continue
		}
		seen := map[string]bool{}
		for _, member := range object.Members {
			literal, _ := member.Name.Value.(hujson.Literal)
			key := literal.String()
			if seen[key] {
				return errorAt(data, member.Name.StartOffset, fmt.Sprintf("the key %q comes twice; keep one", jsonval.Clip(key, 100)))
			}
			seen[key] = true
		}
	}
	return nil
}
