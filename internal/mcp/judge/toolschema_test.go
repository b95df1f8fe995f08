package judge

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

func TestEverySubschemaOfAnInputSchemaIsJudged(t *testing.T) {
	const (
		bareArray = `{"type":"array"}`
		mirrored  = `{"type":"string","x-mcp-header":"Zone"}`
	)
	for _, tt := range []struct {
		keywords, rule, place string
		want                  bool
	}{
		{`"dependencies":{"a":{"properties":{"b":` + bareArray + `}}}`, "client.array-items", "inputSchema.dependencies.a.properties.b", true},
		{`"dependencies":{"a":{"$ref":"#/$defs/b"}},"$defs":{"b":{}}`, "client.ref", "inputSchema.dependencies.a", true},
		{`"dependencies":{"a":{"properties":{"b":` + mirrored + `}}}`, "tools.header-annotation", "inputSchema.dependencies.a.properties.b", true},
		{`"properties":{"a":{"contentSchema":` + mirrored + `}}`, "tools.header-annotation", "inputSchema.properties.a.contentSchema", true},
		{`"properties":{"a":{"properties":{"b":` + mirrored + `}}}`, "tools.header-annotation", "", false},
		{`"default":` + bareArray, "client.array-items", "", false},
	} {
		events := transcriptOf([]byte(`>{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":{"`+spec.MetaVersion+`":"2026-07-28"}}}
{"jsonrpc":"2.0","id":1,"result":{"resultType":"complete","tools":[{"name":"t","inputSchema":{"type":"object",`+tt.keywords+`}}]}}`), spec.HTTP)
		findings := New(spec.Builtin(), spec.NewestModern, spec.HTTP, Known{}).Review(events, true)
		got := slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule.ID == tt.rule && strings.Contains(f.Message, tt.place) })
		if got != tt.want {
			t.Errorf("%s: %s is reported at %q: %v; want %v", tt.keywords, tt.rule, tt.place, got, tt.want)
		}
	}
}
