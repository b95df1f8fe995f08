package lock

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// formatVersion is the version of the lock file, and of the JSON report of a check.
const formatVersion = 1

// These errors mark a file that holds no catalogue, but that an update may replace without loss.
var (
	ErrEmpty    = errors.New("the file is empty")
	ErrConflict = textfile.ErrConflict
)

// Read reads a lock file.
func Read(path string) (*Catalogue, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	c, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func decode(data []byte) (*Catalogue, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, ErrEmpty
	}
	has := func(key string) bool { return bytes.Contains(data, []byte(`"`+key+`"`)) }
	if line := textfile.ConflictLine(data); line > 0 && has("formatVersion") && has("resourceTemplates") {
		return nil, fmt.Errorf("line %d: %w", line, ErrConflict)
	}
	v, err := textfile.DecodeJSON(data)
	if bad, ok := errors.AsType[*textfile.JSONError](err); ok {
		return nil, fmt.Errorf("line %d: not a lock file, or a damaged one: %s", bad.Line, bad.Cause)
	}
	if err != nil {
		return nil, err
	}
	offer := jsonval.Map(v)
	version, _ := jsonval.Int(v, "formatVersion")
	switch {
	case version > formatVersion:
		return nil, fmt.Errorf("its formatVersion is %d, and this program reads up to %d; upgrade conformance", version, formatVersion)
	case jsonval.String(v, "formatVersion") != "":
		return nil, errors.New("its formatVersion is text; write the number without quotes")
	case version < 1 || jsonval.Map(v, "capabilities") == nil:
		return nil, errors.New("not a lock file: it lacks formatVersion or capabilities")
	}
	c := &Catalogue{Revision: spec.Revision(jsonval.String(v, "revision")), offer: offer}
	if !c.Revision.Known() {
		return nil, fmt.Errorf("its revision is %s; this program knows %v", jsonval.Show(offer["revision"]), spec.Revisions())
	}
	delete(offer, "formatVersion")
	delete(offer, "revision")
	for _, list := range spec.Lists() {
		items := jsonval.Map(offer, list.Member)
		if items == nil {
			return nil, fmt.Errorf("a damaged lock file: %s is not an object", list.Member)
		}
		for _, name := range jsonval.SortedKeys(items) {
			if jsonval.Map(items, name) == nil {
				return nil, fmt.Errorf("a damaged lock file: %s%s is not an object", list.Member, jsonval.PathStep(name))
			}
		}
	}
	return c, nil
}

// Encode returns the text of the lock file.
func (c *Catalogue) Encode() ([]byte, error) {
	file := jsonval.Object{"formatVersion": formatVersion, "revision": c.Revision}
	maps.Copy(file, c.offer)
	data, err := indented(file)
	if len(data) > textfile.MaxSize {
		return nil, fmt.Errorf("the catalogue takes %d bytes, and a lock file holds at most %d", len(data), textfile.MaxSize)
	}
	return data, err
}

func indented(v any) ([]byte, error) {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	err := enc.Encode(v)
	return out.Bytes(), err
}
