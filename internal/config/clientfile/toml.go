package clientfile

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

const (
	maxTOML = 1 << 20
	// The parser's time grows with the square of the number of keys.
	maxTOMLKeys = 20_000
)

var (
	jsonStart   = regexp.MustCompile(`^\s*[{/]`)
	serverTable = regexp.MustCompile(`(?m)^[ \t]*\[?[ \t]*mcp_servers\b`)
	// quotedPart is the end of a parser's message, from where it begins to quote the file.
	quotedPart = regexp.MustCompile(`(?s)( but got|:| U\+).*`)
)

func isTOML(data []byte, path string) bool {
	return !jsonStart.Match(data) && (strings.EqualFold(filepath.Ext(path), ".toml") || serverTable.Match(data))
}

// decodeTOML returns a file's tables. Its errors never quote the file, which may hold secrets.
func decodeTOML(data []byte) (any, error) {
	if len(data) > maxTOML {
		return nil, fmt.Errorf("larger than the limit of %d MiB for TOML", maxTOML>>20)
	}
	if bytes.Count(data, []byte("="))+bytes.Count(data, []byte("[")) > maxTOMLKeys {
		return nil, fmt.Errorf("more than the limit of %d keys, tables and lists for TOML", maxTOMLKeys)
	}
	var root map[string]any
	err := toml.Unmarshal(data, &root)
	if err == nil {
		return root, nil
	}
	if line := textfile.ConflictLine(data); line > 0 {
		return nil, fmt.Errorf("line %d: %w", line, textfile.ErrConflict)
	}
	placed, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return nil, errors.New("it is not valid TOML")
	}
	line, column := placed.Position()
	lines := bytes.Split(data, []byte("\n"))
	return nil, fmt.Errorf("line %d, column %d: %s", line, column, explainTOML(placed.Error(), lines[min(line, len(lines))-1]))
}

func explainTOML(message string, line []byte) string {
	mentions := func(words string) bool { return regexp.MustCompile(words).MatchString(message) }
	switch {
	case mentions(`already|redefin|should be a|cannot extend`):
		return "this key or table comes twice; keep one"
	case mentions(`escape|unicode|hex`) && bytes.ContainsRune(line, '\\'):
		return `a backslash between double quotes starts an escape; put a Windows path in single quotes, or write \\`
	case bytes.ContainsAny(line, "“”‘’\u00a0"):
		return "this line has typographic quotes or a no-break space; use plain ones"
	case mentions(`start of value|expected keyword`):
		return "this is no value of TOML; put text in quotes"
	}
	return "not valid TOML: " + quotedPart.ReplaceAllString(strings.TrimPrefix(message, "toml: "), "")
}
