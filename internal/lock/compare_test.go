package lock

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// parse reads JSON that is written with single quotes.
func parse(t testing.TB, text string) any {
	t.Helper()
	v, err := jsonval.Decode([]byte(strings.ReplaceAll(text, "'", `"`)))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func offering(t testing.TB, member string, items ...any) *Catalogue {
	t.Helper()
	c, err := New("2025-11-25", nil, map[string][]any{member: items})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func schemaChanges(t testing.TB, field string, before, after any) Changes {
	t.Helper()
	tool := func(s any) *Catalogue { return offering(t, "tools", jsonval.Object{"name": "t", field: s}) }
	return Compare(tool(before), tool(after))
}

// worst is the first letter of the gravest kind, or "-".
func worst(cs Changes) string {
	if len(cs) == 0 {
		return "-"
	}
	return string(cs[0].Kind[:1])
}

func TestAChangeIsReportedOnceWithItsPathAndValues(t *testing.T) {
	before := parse(t, `{'properties':{'next':{'$ref':'#'},'a b':{'enum':[1,2]},'n':{'maximum':5}}}`)
	after := parse(t, `{'properties':{'next':{'$ref':'#'},'a b':{'enum':[1,2,3]},'n':{'maximum':4}}}`)
	for field, want := range map[string]string{
		"inputSchema":  `breaking .n.maximum 5 4;compatible ["a b"].enum [1,2] [1,2,3];`,
		"outputSchema": `breaking ["a b"].enum [1,2] [1,2,3];compatible .n.maximum 5 4;`,
	} {
		got := ""
		for _, c := range schemaChanges(t, field, before, after) {
			got += fmt.Sprintf("%s %s %s %s;", c.Kind, strings.TrimPrefix(c.Path, "tools.t."+field+".properties"), c.Before, c.After)
		}
		if got != want {
			t.Errorf("%s: got %s; want %s", field, got, want)
		}
	}
}

func TestTheOrderWithinASchemaIsNoChange(t *testing.T) {
	before := parse(t, `{'required':['a','b'],'anyOf':[{'enum':[1,3]},{'enum':[2,1]}]}`)
	after := parse(t, `{'required':['b','a'],'anyOf':[{'enum':[1,2]},{'enum':[3,1]}]}`)
	file := func(s any) string {
		data, err := offering(t, "tools", jsonval.Object{"name": "t", "inputSchema": s}).Encode()
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	if file(before) != file(after) {
		t.Errorf("the lock files differ:\n%s\n%s", file(before), file(after))
	}
}
