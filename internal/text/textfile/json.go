package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxBrackets keeps the recursive parser, which has no limit of its own, within the stack.
const maxBrackets = 200_000

var (
	jsonPlace = regexp.MustCompile(`(?s)^hujson: line \d+, column \d+: (invalid character '.+?' )?`)
	oneLine   = regexp.MustCompile(`^"(?:[^"\\\n]|\\.)*"`)
	badEscape = regexp.MustCompile(`^"(?:[^"\\]|\\["\\/bfnrt]|\\u[[:xdigit:]]{4})*\\`)
)

// JSONError places a fault. It never quotes a value, which may be a secret.
type JSONError struct {
	Line, Column int
	Cause        string
}

func (e *JSONError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Cause)
}

func faultAt(data []byte, offset int, cause string) *JSONError {
	before := data[:max(0, min(offset, len(data)))]
	return &JSONError{1 + bytes.Count(before, []byte("\n")), 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]), cause}
}

// DecodeJSON reads plain JSON. It refuses a key that an object has twice, since one of its values would be lost.
func DecodeJSON(data []byte) (any, error) {
	if _, err := StandardJSON(data); err != nil {
		return nil, err
	}
	if bad := syntaxError(data); bad != nil {
		return nil, faultAt(data, int(bad.Offset)-1, "a comment, or a comma after the last item; remove it")
	}
	if err := uniqueKeys(data); err != nil {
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
			return nil, explainJSON(data, err)
		}
		tree.Standardize()
		data = tree.Pack()
	}
	if bad := syntaxError(data); bad != nil {
		return nil, faultAt(data, int(bad.Offset)-1, bad.Error())
	}
	return data, nil
}

func syntaxError(data []byte) *json.SyntaxError {
	bad, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	return bad
}

func explainJSON(data []byte, err error) error {
	var line, column, offset int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column) // without them, the place is the start
	for range line - 1 {
		offset += bytes.IndexByte(data[offset:], '\n') + 1
	}
	offset = max(0, min(offset+column-1, len(data)))
	rest := data[offset:]
	cause := jsonPlace.ReplaceAllString(err.Error(), "")
	r, _ := utf8.DecodeRune(rest)
	switch literal := strings.HasPrefix(cause, "invalid literal"); {
	case len(rest) == 0 || strings.HasSuffix(cause, "unexpected EOF"):
		offset = min(offset, len(bytes.TrimRight(data, " \t\n")))
		cause = "the file ends too soon; a bracket, quote or comment is not closed"
	case strings.ContainsRune(typographicQuotes, r):
		cause = `a typographic quote; type a plain "`
	case bytes.HasPrefix(rest, []byte(fence)):
		cause = fenceCause
	case r == '\'':
		cause = `a single quote; JSON takes "`
	case r == '\u00a0':
		cause = "a no-break space; type a plain space"
	case !unicode.IsPrint(r) && r != '\n':
		cause = fmt.Sprintf("the invisible character %U; remove it", r)
	case literal && r == '"' && !oneLine.Match(rest):
		cause = `this text has no plain " to close it on its line`
	case literal && r == '"' && badEscape.Match(rest):
		cause = `this text has a backslash that escapes nothing; in a Windows path, write \\ or /`
	case literal && r == '"':
		cause = `this text has a tab or another control character; write it as an escape, such as \t`
	case literal:
		cause = "not a JSON value; text and keys need double quotes"
	case strings.Contains(cause, "expecting ','"):
		cause = "a comma or a closing bracket is missing before this"
	default:
		cause = "unexpected text " + cause
	}
	return faultAt(data, offset, cause)
}

// uniqueKeys takes valid JSON.
func uniqueKeys(data []byte) error {
	tree, err := hujson.Parse(data)
	if err != nil {
		return explainJSON(data, err)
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
				return faultAt(data, member.Name.StartOffset, fmt.Sprintf("the key %q comes twice; keep one", jsonval.Clip(key, 100)))
			}
			seen[key] = true
		}
	}
	return nil
}
