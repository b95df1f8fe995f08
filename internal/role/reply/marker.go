package reply

import (
	"regexp"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// A marker is a name between zq and qz, which no language has in a word. Scenarios put
// markers in files, documents and output, so the results of a reply are the markers in it.
var (
	marker   = regexp.MustCompile(`(?i)zq([a-z0-9]+?)qz`)
	fragment = regexp.MustCompile(`zq|qz`)
)

// Marker returns the marker for a name of small letters and digits.
func Marker(name string) string { return "zq" + name + "qz" }

// Markers returns the names of the markers in a text, in the order of their first appearance.
func Markers(text string) []string {
	names := []string{}
	seen := map[string]bool{}
	for _, match := range marker.FindAllStringSubmatch(text, -1) {
		if name := strings.ToLower(match[1]); !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

// Markers returns the names of the markers in the reply. A cursor may quote an item that is not among its results.
func (r *Reply) Markers() []string {
	text := r.raw
	if cursor, _ := r.Cursor("", nil); marker.MatchString(jsonval.String(cursor)) {
		quoted := jsonval.String(cursor)
		text = regexp.MustCompile(`(?i)(next\w*|cursor|token|after)\W{1,6}`+regexp.QuoteMeta(quoted)).ReplaceAllString(text, "")
	}
	return Markers(text)
}

// CutsMarker reports whether the reply holds part of a marker, as it does when output is cut by bytes.
func (r *Reply) CutsMarker() bool { return fragment.MatchString(marker.ReplaceAllString(r.Text, " ")) }
