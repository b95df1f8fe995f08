package compat

import (
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// What breaks one way must be some change the other way, and prose alone breaks nothing.
func FuzzNoSchemaChangeIsLost(f *testing.F) {
	for line := range strings.Lines(strings.TrimSpace(schemaTable)) {
		row := strings.Fields(strings.ReplaceAll(line, "'", `"`))
		f.Add([]byte(row[1]), []byte(row[2]))
	}
	f.Fuzz(func(t *testing.T, before, after []byte) {
		read := func(data []byte) jsonval.Object {
			v, err := jsonval.Decode(data)
			if err != nil {
				return nil
			}
			return jsonval.Map(v)
		}
		a, b, reworded := read(before), read(after), read(before)
		if a == nil || b == nil {
			return
		}
		reworded["description"] = "reworded"
		for _, side := range []side{input, output} {
			if found := differences(side, a, b); worst(found) == "b" && len(differences(side, b, a)) == 0 {
				t.Errorf("side %d: there is no change on the way back from %+v", side, found)
			}
			if found := differences(side, a, reworded); worst(found) == "b" && !strings.Contains(found[0].Why, "cannot decide") {
				t.Errorf("side %d: a description breaks: %+v", side, found)
			}
		}
	})
}
