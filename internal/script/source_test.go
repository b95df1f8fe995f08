package script

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

func TestIncludesAreLimited(t *testing.T) {
	for _, c := range []struct {
		depth, times int
		want         string
	}{
		{maxIncludeDepth, 1, "<nil>"},
		{maxIncludeDepth + 1, 1, "xxxxxxxx:1: includes are nested deeper than the limit of 8 (included from s:2)"},
		{maxIncludeDepth, 20, "more than the limit of 100000 lines"},
	} {
		// The fixture x includes xx, and so on.
		fixtures := func(name string) (*Tree, error) {
			if len(name) == c.depth {
				return ParseTree(name, []byte("alive\n"))
			}
			return ParseTree(name, []byte(strings.Repeat("include "+name+"x\n", c.times)))
		}
		_, err := Parse("s", "s", []byte("connect\ninclude x\n"), Library{Rules: spec.Builtin(), Fixtures: fixtures})
		if got := fmt.Sprint(err); !strings.Contains(got, c.want) || strings.Contains(got, "\n") {
			t.Errorf("%d deep, %d times: got %.300s; want only %s", c.depth, c.times, got, c.want)
		}
	}
}
