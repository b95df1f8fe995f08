package role

import (
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func TestMistakesInBindingsAreNamed(t *testing.T) {
	tests := []struct {
		role, name string
		binding    *Binding
		want       string
	}{
		{"serch", "content", &Binding{Tool: "t"}, `roles.serch.content: "serch" is not a role; there are paging, search`},
		{Search, "grep", &Binding{Tool: "t"}, `has no operation "grep"; there are content, names, more, stop`},
		{Search, "content", nil, "roles.search.content: it needs a tool"},
		{Search, "content", &Binding{Args: "{q: $pattern}"}, "it needs a tool"},
		{Search, "content", &Binding{Tool: "t"}, "args: it must use $pattern"},
		{Search, "content", &Binding{Tool: "t", Args: `{q: "$pattern"}`}, "args: it must use $pattern"},
		{Search, "names", &Binding{Tool: "t", Args: "{in: $dir}"}, "it must use $glob or $name"},
		{Search, "content", &Binding{Tool: "t", Args: "{q: $query}"}, "the variables of this operation are $pattern, $dir, $limit"},
		{Search, "content", &Binding{Tool: "t", Args: "{q: $pattern"}, "roles.search.content: args: "},
		{Search, "content", &Binding{Tool: "t", Args: "{q: $pattern}", Handle: ".data["}, "roles.search.content: handle: "},
		{Search, "content", &Binding{Tool: "t", Args: "{q: $pattern}", Fill: true}, "only the paging role has fill"},
		{Search, "more", &Binding{Tool: "t", Args: "{id: $handle}"}, "roles.search.more: it is of no use without content or names"},
		{Process, "read", &Binding{Tool: "t", Args: "{id: $handle}"}, "roles.process.read: it is of no use without start"},
		{Process, "input", &Binding{Tool: "t", Args: "{line: $text}"}, "roles.process.input: it is of no use without start"},
		{Ranking, "add", &Binding{Tool: "t", Args: "{text: $text}"}, "bind both add and query"},
		{Paging, "rows", &Binding{Tool: "t", Args: "{at: $offset}", Fill: true}, "fill stores its items through the ranking role"},
	}
	for _, test := range tests {
		err := Bindings{test.role: {test.name: test.binding}}.Compile("")
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s.%s %+v: got %v; want an error with %q", test.role, test.name, test.binding, err, test.want)
		}
	}
}

// bind returns the operations of a role by name. They all have the tool t, whose input schema is given.
func bind(t *testing.T, role, inputSchema string, args map[string]string) map[string]*Operation {
	t.Helper()
	all := Bindings{role: {}}
	for name, source := range args {
		all[role][name] = &Binding{Tool: "t", Args: source}
	}
	if err := all.Compile(""); err != nil {
		t.Fatal(err)
	}
	set := NewSet(map[string]jsonval.Object{"t": {"inputSchema": decode(t, inputSchema)}}, spec.V20251125)
	set.Add(all, false)
	operations := map[string]*Operation{}
	for _, op := range set.operations {
		operations[op.name] = op
	}
	return operations
}

func decode(t *testing.T, text string) jsonval.Object {
	t.Helper()
	value, err := jsonval.Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return jsonval.Map(value)
}

func TestArguments(t *testing.T) {
	tests := []struct {
		name, args, schema, vars string
		want                     string // the arguments, or a part of the error
		unfit                    bool
	}{
		{
			name: "nulls are left out at any depth", args: `{id: $handle, options: {max: $limit, in: [{at: $offset}]}}`, schema: `{}`,
			vars: `{"handle": "a"}`, want: `{"id":"a","options":{"in":[{}]}}`,
		},
		{name: "false and zero are sent", args: `{id: $handle, all: false, at: $offset}`, schema: `{}`, vars: `{"offset": 0}`, want: `{"all":false,"at":0}`},
		{name: "the folder and the time are never null", args: `{id: $handle, in: $dir, s: $seconds}`, schema: `{}`, vars: `{}`, want: `{"in":"/work","s":1}`},
		{
			name: "a required limit is made up", args: `{id: $handle, n: $limit}`, schema: `{"required": ["n"]}`,
			vars: `{}`, want: `{"n":50}`,
		},
		{
			name: "and kept within the schema", args: `{n: $limit, at: $offset}`, schema: `{"required": ["n", "at"], "properties": {"n": {"maximum": 20}, "at": {}}}`,
			vars: `{}`, want: `{"at":0,"n":10}`,
		},
		{
			name: "a scenario's own limit is never changed", args: `{id: $handle, n: $limit}`, schema: `{"properties": {"n": {"maximum": 20}}}`,
			vars: `{"limit": 30}`, want: "the schema of t does not allow what roles.search.more would send", unfit: true,
		},
		{name: "an id becomes a number", args: `{id: $handle}`, schema: `{"properties": {"id": {"type": "integer"}}}`, vars: `{"handle": "12"}`, want: `{"id":12}`},
		{name: "an id becomes text", args: `{id: $handle}`, schema: `{"properties": {"id": {"type": "string"}}}`, vars: `{"handle": 12}`, want: `{"id":"12"}`},
		{
			name: "an argument that the schema lacks", args: `{job: $handle}`, schema: `{"properties": {"id": {}}}`,
			vars: `{"handle": 1}`, want: "the argument job, which the schema of t lacks", unfit: true,
		},
		{
			name: "a nested one", args: `{options: {job: $handle}}`, schema: `{"properties": {"options": {"properties": {"id": {}}}}}`,
			vars: `{"handle": 1}`, want: "options.job, which the schema of t lacks", unfit: true,
		},
		{name: "no object", args: `[$handle]`, schema: `{}`, vars: `{"handle": 1}`, want: "roles.search.more.args gave [1]; want an object"},
		{name: "jq that fails", args: `{id: ($handle | error)}`, schema: `{}`, vars: `{"handle": "oops"}`, want: "the profile's roles.search.more.args: "},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			op := bind(t, Search, test.schema, map[string]string{"content": "{q: $pattern}", "more": test.args})["more"]
			vars := jq.Vars(decode(t, test.vars))
			vars["WORK"] = "/work"
			args, err := op.Arguments(t.Context(), vars)
			got := string(jsonval.Encode(args))
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, test.want) || IsUnfit(err) != test.unfit {
				t.Errorf("got %s, unfit %v; want %s, unfit %v", got, IsUnfit(err), test.want, test.unfit)
			}
		})
	}
}
