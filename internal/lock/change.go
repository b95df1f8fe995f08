package lock

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Kind says what a change means to a client.
type Kind string

// The kinds of change.
const (
	Breaking   Kind = "breaking"
	Compatible Kind = "compatible"
	Wording    Kind = "wording"
)

// Change is one difference between two catalogues. An absent value is empty.
type Change struct {
	Kind   Kind            `json:"kind"`
	Path   string          `json:"path"`
	Why    string          `json:"why"`
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after,omitempty"`
}

// Changes are in order of kind, the breaking ones first.
type Changes []Change

func (cs *Changes) add(kind Kind, path, why string, before, after any) {
	encode := func(v any) json.RawMessage {
		if v == nil {
			return nil
		}
		if raw, ok := v.(json.RawMessage); ok {
			return raw
		}
		return jsonval.Encode(v)
	}
	*cs = append(*cs, Change{kind, strings.TrimPrefix(path, "."), why, encode(before), encode(after)})
}

// Count returns the number of changes of a kind.
func (cs Changes) Count(kind Kind) (n int) {
	for _, c := range cs {
		if c.Kind == kind {
			n++
		}
	}
	return n
}

// Summary counts the changes in words.
func (cs Changes) Summary() string {
	return fmt.Sprintf("%d breaking, %d compatible, %d wording", cs.Count(Breaking), cs.Count(Compatible), cs.Count(Wording))
}

// Text returns the changes for a terminal.
func (cs Changes) Text() string {
	var out strings.Builder
	for _, c := range cs {
		before, after := excerpts(string(c.Before), string(c.After))
		fmt.Fprintf(&out, "%-10s  %s\n  why       %s\n  before    %s\n  after     %s\n\n",
			c.Kind, report.Plain(c.Path), c.Why, report.Plain(before), report.Plain(after))
	}
	return out.String()
}

// excerpts shortens two values so that the place where they part stays in view.
func excerpts(a, b string) (string, string) {
	const width, lead = 240, 40
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	cut := func(s string) string {
		if s == "" {
			return "(none)"
		}
		if from := common - lead; from > 0 && max(len(a), len(b)) > width {
			for !utf8.RuneStart(s[from]) {
				from++
			}
			s = "…" + s[from:]
		}
		return jsonval.Clip(s, width)
	}
	return cut(a), cut(b)
}

// JSON returns the changes as a JSON file. If the check could not be completed, trouble says why.
func (cs Changes) JSON(status int, trouble string, growth *Growth) ([]byte, error) {
	return indented(struct {
		FormatVersion int          `json:"formatVersion"`
		Status        int          `json:"status"`
		Error         string       `json:"error,omitempty"`
		Summary       map[Kind]int `json:"summary"`
		Changes       Changes      `json:"changes"`
		ToolTokens    *Growth      `json:"toolTokens,omitempty"`
	}{
		formatVersion, status, trouble,
		map[Kind]int{Breaking: cs.Count(Breaking), Compatible: cs.Count(Compatible), Wording: cs.Count(Wording)},
		append(Changes{}, cs...), growth,
	})
}
