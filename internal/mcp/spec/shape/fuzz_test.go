package shape

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Problems are few, placed and on one line, and a member that no revision defines changes none of them.
func FuzzShapes(f *testing.F) {
	f.Add("tools/list", `{"tools":[{"name":1,"inputSchema":{"type":"object"},"icons":[{}]}],"nextCursor":null}`)
	f.Add("tools/call", `{"resultType":"input_required","inputRequests":{"a\n":{"method":"roots/list"}},"content":[{"type":"resource"}]}`)
	f.Add("notifications/progress", `{"progressToken":1.5,"progress":"1"}`)
	f.Add("elicitation/create", `{"message":"","requestedSchema":{"type":"object","properties":{"a":{"type":"array"}}}}`)
	f.Fuzz(func(t *testing.T, method, text string) {
		value, err := jsonval.Decode([]byte(text))
		if err != nil {
			return
		}
		places := func() (paths []string) {
			for _, rev := range spec.Revisions() {
				ofNotification, _ := Notification(rev, method, value, true)
				ofRequest, _ := Request(rev, method, value, true)
				for _, problems := range [][]Problem{Result(rev, method, value), ofNotification, ofRequest} {
					if len(problems) > 20 {
						t.Errorf("%s: %d problems", rev, len(problems))
					}
					for _, p := range problems {
						paths = append(paths, p.Path)
						if p.Path == "" || p.Message == "" || strings.ContainsAny(p.Message, "\r\n") {
							t.Errorf("%s: %q", rev, p)
						}
					}
				}
			}
			return paths
		}
		before := places()
		if members, isObject := value.(jsonval.Object); isObject {
			members["vendorMember"] = true
		}
		if after := places(); !slices.Equal(before, after) {
			t.Errorf("the problems are at %q, and with another member at %q", before, after)
		}
	})
}
