package config

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/target/profile"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

func TestTheSchemaHasJustTheKeysThatAreRead(t *testing.T) {
	data, err := os.ReadFile("../../docs/mcpconform.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var schema jsonval.Object
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	for pointer, read := range map[string]reflect.Type{
		"/properties":                reflect.TypeFor[projectFile](),
		"/$defs/binding/properties":  reflect.TypeFor[role.Binding](),
		"/$defs/identity/properties": reflect.TypeFor[identityKeys](),
		"/$defs/tool/properties":     reflect.TypeFor[profile.Tool](),
	} {
		described := jsonval.SortedKeys(jsonval.Map(jsonval.At(schema, pointer)))
		if diff := cmp.Diff(slices.Sorted(maps.Keys(textfile.Keys(read))), described); diff != "" {
			t.Errorf("%s (-read +described):\n%s", pointer, diff)
		}
	}
}

func FuzzProjectFile(f *testing.F) {
	f.Add("version: 1\ncommand: [node, server.js]\nenv: {DB: $DATA/db}\nscenarios: scenarios\nroles: {}\n")
	f.Add("url: &a http://localhost\nheaders: {A: *a}\ncall: [*a]\ntools: {x: }\n")
	builtin := fstest.MapFS{"testdata/scripts/protocol/x.txtar": {}}
	f.Fuzz(func(t *testing.T, text string) {
		var c Config
		p := Project{Dir: ".", ownsServer: true}
		if p.read([]byte(text), &c, builtin) == nil && !c.namesServer() {
			t.Errorf("%q was accepted, but names no server", text)
		}
	})
}
