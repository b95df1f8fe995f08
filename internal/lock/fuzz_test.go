package lock

import (
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func FuzzFileReadsAsItWasWritten(f *testing.F) {
	f.Add([]byte(`{"formatVersion":1,"revision":"2025-11-25","capabilities":{"tools":{}},"prompts":{"p":{"arguments":[{"name":"a"}]}},` +
		`"resources":{},"resourceTemplates":{},"tools":{"t":{"inputSchema":{"$ref":"#"},"annotations":{"readOnlyHint":true}}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := decode(data)
		if err != nil {
			return
		}
		written, err := first.Encode()
		if err != nil {
			t.Fatal(err)
		}
		second, err := decode(written)
		if err != nil {
			t.Fatal(err)
		}
		if cs := Compare(first, second); len(cs) > 0 {
			t.Error(cs.Text())
		}
	})
}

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
		for _, field := range []string{"inputSchema", "outputSchema"} {
			if cs := schemaChanges(t, field, a, b); worst(cs) == "b" && len(schemaChanges(t, field, b, a)) == 0 {
				t.Errorf("%s: there is no change on the way back from\n%s", field, cs.Text())
			}
			if cs := schemaChanges(t, field, a, reworded); worst(cs) == "b" && !strings.Contains(cs[0].Why, "cannot decide") {
				t.Errorf("%s: a description breaks\n%s", field, cs.Text())
			}
		}
	})
}
