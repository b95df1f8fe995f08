package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	draft7   = `"$schema":"http://json-schema.org/draft-07/schema#"`
	draft20  = `"$schema":"https://json-schema.org/draft/2020-12/schema"`
	aString  = `{"type":"string"}`
	twoTexts = `[` + aString + `,` + aString + `]`
)

// toolWith returns a sound tool, in which these members replace or join the usual ones.
func toolWith(members string) string {
	return `{"name":"t","inputSchema":{"type":"object","properties":{}},` + members + `}`
}

func named(name string) string { return toolWith(`"name":"` + name + `"`) }

func input(keywords string) string {
	return toolWith(`"inputSchema":{"type":"object","properties":{},` + keywords + `}`)
}

func output(keywords string) string {
	return toolWith(`"outputSchema":{"type":"object",` + keywords + `}`)
}

func argument(schema string) string { return input(`"properties":{"a":` + schema + `}`) }

func pattern(source string) string {
	return argument(`{"type":"string","pattern":` + string(jsonval.Encode(source)) + `}`)
}

func letters(n int) string { return strings.Repeat("x", n) }

// listed returns the findings for a server called "PostHog MCP" that lists one tool.
func listed(rev spec.Revision, tool string) []Finding {
	var params, members string
	if rev.Modern() {
		params = `"_meta":{"` + spec.MetaVersion + `":"` + string(rev) + `"}`
		members = `"resultType":"complete","ttlMs":0,"cacheScope":"public","_meta":{"` + spec.MetaServerInfo + `":{"name":"PostHog MCP","version":"1"}},`
	}
	events := transcriptOf([]byte(`>{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{`+params+`}}
{"jsonrpc":"2.0","id":1,"result":{`+members+`"tools":[`+tool+`]}}`), spec.Stdio)
	return New(spec.Builtin(), rev, spec.Stdio, Known{Name: "PostHog MCP"}).Review(events, true)
}

func clientsOf(f Finding) string {
	var apps []string
	for _, r := range f.Rejections() {
		apps = append(apps, string(r.Client))
	}
	return strings.Join(apps, " ")
}

func summary(findings []Finding) (text string) {
	for _, f := range findings {
		text += fmt.Sprintf("\n%s [%s] %s", f.Rule.ID, clientsOf(f), f.Message)
	}
	return text
}

// twins are a definition with one fault, and the same written portably.
type twins struct {
	rule, clients    string
	rev              spec.Revision // "" for the newest
	place            string        // a part of the message
	faulty, portable string
}

func nameAndTextTwins() []twins {
	described := func(text string) string { return toolWith(`"description":"` + text + `"`) }
	return []twins{
		{"client.tool-name", "claude openai", "", `"a.b"`, named("a.b"), named("a_b")},
		{"client.tool-name", "openai cursor", "", "1 to 64", named(letters(65)), named(letters(52))},
		{"client.tool-name", "claude openai cursor", spec.V20250618, "1 to 64", named(letters(129)), named(letters(52))},
		{"tools.name", "claude openai", "", `"a b"`, named("a b"), named("a-b")},
		{"tools.name", "claude openai cursor", "", "1 to 128", named(letters(129)), named("a")},
		{"client.name-length", "cursor", "", `"posthog", the two names have 60`, named(letters(53)), named(letters(52))},
		{"client.argument-name", "claude", "", `"ids[]"`, input(`"properties":{"ids[]":{}}`), argument(`{"properties":{"ids[]":{}}}`)},
		{"client.description-length", "claude", "", "2049 characters", described(letters(2049)), described(strings.Repeat("é", 2048))},
		{"client.invisible-text", "", "", ": description has U+200B", described(`a\u200bb`), described("a b")},
		{"client.invisible-text", "", "", ": title has U+202E", toolWith(`"title":"\u202eab"`), toolWith(`"title":"ba"`)},
		{"client.invisible-text", "", "", "annotations.title has U+FEFF", toolWith(`"annotations":{"title":"\ufeffa"}`), toolWith(`"annotations":{"title":"a"}`)},
		{
			"client.invisible-text", "", "", "inputSchema.properties.a.anyOf[1].description has U+E0041, a Unicode tag, at character 3, the first of 2",
			argument(`{"anyOf":[{},{"description":"é \udb40\udc41\udb40\udc42"}]}`), argument(`{"default":{"description":"\udb40\udc41"}}`),
		},
	}
}

func rootTwins() []twins {
	const either = `[{"required":["a"]},{"required":["b"]}]`
	return []twins{
		{"client.properties", "openai", "", "inputSchema,", toolWith(`"inputSchema":{"type":"object","required":["a"]}`), argument(`{"type":"object"}`)},
		{"client.root-combinator", "claude openai vscode", "", "oneOf", input(`"oneOf":` + either), argument(`{"type":"object","oneOf":` + either + `}`)},
		{"client.root-combinator", "claude openai vscode", "", "anyOf", toolWith(`"inputSchema":{"type":"object","anyOf":[{"type":"object","properties":{},"required":["a"]}]}`), argument(aString)},
		{"client.root-keyword", "openai vscode", "", "inputSchema.not", input(`"not":{"required":["a"]}`), input(`"properties":{"not":{"not":{}}}`)},
		{"client.root-keyword", "openai", "", "inputSchema.enum", input(`"enum":[{}]`), input(`"properties":{"enum":` + aString + `}`)},
		{"client.root-keyword", "vscode", "", "inputSchema.if", input(`"if":{"properties":{"a":{"enum":[1]}}},"then":{"required":["b"]}`), input(`"properties":{"if":{}}`)},
		{"client.output-dialect", "claude", "", "outputSchema.$schema", output(draft7), output(draft20)},
		{"client.output-dialect", "claude", spec.V20250618, "draft-07", output(draft7), input(draft7)},
	}
}

func invalidTwins() []twins {
	const tuple = `{"type":"array","items":` + twoTexts + `}`
	return []twins{
		{"client.schema-usable", "claude vscode", spec.V20250618, "properties.a.type", argument(`{"type":"int"}`), argument(`{"type":"integer"}`)},
		{"client.schema-usable", "", "", "#/$defs/gone", argument(`{"$ref":"#/$defs/gone"}`), argument(aString)},
		{"tools.schema-valid", "claude vscode", "", "properties.a.type", argument(`{"type":["int","null"]}`), argument(`{"type":"integer"}`)},
		{"tools.schema-valid", "vscode", "", "properties.a.type", input(draft7 + `,"properties":{"a":{"type":"int"}}`), input(draft7)},
		{"tools.schema-valid", "claude", "", "properties.a.items", argument(tuple), argument(`{"type":"array","items":{}}`)},
		{"tools.schema-valid", "", "", "properties.a.pattern", pattern("(?=a"), pattern("a")},
		{"tools.schema-valid", "", "", "outputSchema", output(`"properties":{"a":{"type":"int"}}`), output(`"properties":{}`)},
	}
}

func subschemaTwins() []twins {
	const (
		pair    = `{"type":"array","items":` + aString + `,"minItems":2,"maxItems":2}`
		closed  = `{"type":"array","prefixItems":` + twoTexts + `,"items":false}`
		missing = `{"type":"object","properties":{"b":{}},"required":["b","c"]}`
	)
	sized := func(keyword string, n int) string { return `{"type":"string","` + keyword + `":"` + letters(n) + `"}` }
	return []twins{
		{"client.array-items", "openai vscode", "", "inputSchema.properties.a.anyOf[1],", argument(`{"anyOf":[{},{"type":"array"}]}`), argument(pair)},
		{"client.array-items", "openai", "", "inputSchema.$defs.b,", input(`"$defs":{"b":{"type":"array"}}`), argument(`{"examples":[{"type":"array"}]}`)},
		{"client.array-items", "vscode", "", "inputSchema.properties.a,", argument(closed), argument(pair)},
		{"client.tuple", "claude gemini vscode", "", "inputSchema.properties.a.items,", input(draft7 + `,"properties":{"a":{"type":"array","items":` + twoTexts + `}}`), argument(pair)},
		{"client.tuple", "claude gemini vscode", spec.V20250618, "a.items,", argument(`{"type":"array","items":` + twoTexts + `}`), argument(`{"default":{"items":[{}]},"properties":{"items":{}}}`)},
		{"client.tuple", "cursor", "", "outputSchema.properties.a.items ", output(`"properties":{"a":` + closed + `}`), output(`"properties":{"a":` + pair + `}`)},
		{"client.boolean-schema", "claude openai gemini", "", "inputSchema.properties.a is true", argument("true"), argument(`{"additionalProperties":true}`)},
		{"client.boolean-schema", "claude", "", `outputSchema.properties["a b"] is false`, output(`"properties":{"a b":false}`), output(`"additionalProperties":false`)},
		{"client.boolean-schema", "openai gemini", spec.V20251125, "properties.a.properties.b is true", argument(`{"properties":{"b":true}}`), argument(`{"not":{"properties":{"b":false}}}`)},
		{"tools.property-schema", "claude openai gemini", spec.V20251125, "inputSchema.properties.a", argument("true"), argument("{}")},
		{"client.look-around", "openai", "", "inputSchema.properties.a.pattern", pattern(`^(?!\.)`), pattern(`^\(?!`)},
		{"client.look-around", "openai", "", "a.pattern", pattern(`a(?=b)`), pattern(`[(?=b)][\](?!]`)},
		{"client.look-around", "openai", "", "a.pattern", pattern(`(?<=a)b`), pattern(`(?<name>a)(?:b)`)},
		{"client.look-around", "openai", "", "a.pattern", pattern(`\\(?<!a)`), input(`"properties":{"pattern":{"type":"string","default":"(?=a)"}},"examples":[{"pattern":"(?=a)"}]`)},
		{"client.property-escape", "openai", "", "a.pattern", pattern(`[\p{L}_]`), pattern(`\\p{2}`)},
		{"client.property-escape", "openai", "", `inputSchema.patternProperties["\\P{N}"]`, input(`"patternProperties":{"\\P{N}":{}}`), output(`"patternProperties":{"\\P{N}":{}}`)},
		{"client.enum", "gemini", "", "inputSchema.properties.a.enum[1]", argument(`{"enum":["a",2]}`), argument(`{"type":"string","enum":["a","2"]}`)},
		{"client.enum", "gemini", "", "inputSchema.properties.a.anyOf[0],", argument(`{"anyOf":[{"enum":["a"]}]}`), argument(`{"type":"string","anyOf":[{"enum":["a"]}]}`)},
		{"client.type-list", "gemini", "", "inputSchema.properties.a.type", argument(`{"type":["string","null"]}`), argument(`{"anyOf":[` + aString + `,{"type":"null"}]}`)},
		{"client.type-list", "gemini", "", "a.items.type", argument(`{"items":{"type":["object","null"]}}`), output(`"properties":{"a":{"type":["string","null"]}}`)},
		{"client.required", "gemini vscode", "", `inputSchema.required[0] is "b"`, input(`"required":["b"]`), input(`"required":["b"],"properties":{"b":{}}`)},
		{"client.required", "gemini", "", `inputSchema.$defs.a.required[1] is "c"`, input(`"$defs":{"a":` + missing + `}`), argument(`{"type":"object","required":["c"]}`)},
		{"client.required", "vscode", "", `a.oneOf[0].required[1]`, argument(`{"oneOf":[` + missing + `]}`), argument(`{"const":` + missing + `}`)},
		{"client.ref", "gemini", "", "inputSchema.properties.a.anyOf[1]", argument(`{"anyOf":[{},{"$ref":"#"}]}`), argument(`{"properties":{"$ref":` + aString + `}}`)},
		{"client.schema-size", "openai", "", "5001 bytes", argument(sized("description", 4930)), argument(sized("description", 4929))},
		{"client.schema-size", "openai", "", "inputSchema", argument(sized("description", 6000)), input(`"properties":{"a":` + sized("default", 6000) + `},"$defs":{"b":` + sized("description", 6000) + `}`)},
	}
}

func allTwins() []twins {
	return slices.Concat(nameAndTextTwins(), rootTwins(), invalidTwins(), subschemaTwins())
}

func TestAFaultyDefinitionTripsOneRuleAndItsTwinNone(t *testing.T) {
	for _, tt := range allTwins() {
		t.Run(tt.rule, func(t *testing.T) {
			rev := cmp.Or(tt.rev, spec.NewestModern)
			if found := listed(rev, tt.portable); found != nil {
				t.Errorf("%.300s is portable, but gives%s", tt.portable, summary(found))
			}
			found := listed(rev, tt.faulty)
			if len(found) != 1 || found[0].Rule.ID != tt.rule || clientsOf(found[0]) != tt.clients || !strings.Contains(found[0].Message, tt.place) {
				t.Fatalf("%.300s gives%s\nwant only %s [%s] with %q", tt.faulty, summary(found), tt.rule, tt.clients, tt.place)
			}
			tool, _ := jsonval.Decode([]byte(tt.faulty))
			if found[0].Tool != jsonval.String(tool, "name") || found[0].Rule.Fix == "" {
				t.Errorf("%.300s gives the tool %q and the fix %q", tt.faulty, found[0].Tool, found[0].Rule.Fix)
			}
		})
	}
}

func TestEveryClientOfEveryRuleIsTripped(t *testing.T) {
	// These are not about a definition, and have the tests below.
	tripped := map[string]string{"client.start-time": "claude openai", "client.surrogate": "claude"}
	for _, tt := range allTwins() {
		tripped[tt.rule] += " " + tt.clients
	}
	for _, rule := range spec.Builtin().Rules() {
		for _, c := range rule.Clients {
			if !strings.Contains(tripped[rule.ID], string(c.Client)) {
				t.Errorf("no definition trips %s for %s", rule.ID, c.Client)
			}
		}
	}
}

func TestAFindingKeepsTheMessageOfTheRelease(t *testing.T) {
	for tool, want := range map[string]string{
		argument(`{"anyOf":[{"type":"array"}]}`):   `tool "t": VS Code and the OpenAI API refuse inputSchema.properties.a.anyOf, an array without items`,
		input(`"properties":{"a-b":{"$ref":"#"}}`): `tool "t": some Gemini clients fail on the $ref at inputSchema.properties.a-b`,
	} {
		found := listed(spec.NewestLegacy, tool)
		if len(found) != 1 || found[0].Formerly != want {
			t.Errorf("%s gives %+v; want one finding that was %q", tool, found, want)
		}
	}
}

func TestCodexCountsEachDefinitionThatIsUsedOnce(t *testing.T) {
	doc, _ := jsonval.Decode([]byte(`{"items":{"$ref":"#/$defs/a"},"$defs":{"a":{"anyOf":[{"$ref":"#/$defs/a"},{"$ref":"#/$defs/b/items"}]},"b":{"type":"null"},"c":{"type":"null"}}}`))
	want := len(`{"items":{"$ref":"#/$defs/a"}}{"anyOf":[{"$ref":"#/$defs/a"},{"$ref":"#/$defs/b/items"}]}{"type":"null"}`)
	if got := codexSize(jsonval.Map(doc)); got != want {
		t.Errorf("the size is %d; want %d", got, want)
	}
}

func TestTheShortNameOfAServerHasOnlyTheWordsThatSaySomething(t *testing.T) {
	for own, want := range map[string]string{"github-mcp-server": "github", "mcp-servers/everything": "everything", "Notion API": "notion-api", "": "mcp"} {
		if got := shortName(own); got != want {
			t.Errorf("%q gives %q; want %q", own, got, want)
		}
	}
}

const greeting = `>{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}
{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"},"instructions":"%s"}}`

func reviewed(events []*wire.Event, over spec.Transport) []Finding {
	return New(spec.Builtin(), spec.NewestLegacy, over, Known{}).Review(events, true)
}

func TestAStartOfOverThirtySecondsIsTooSlow(t *testing.T) {
	const ping = "\n" + `>{"jsonrpc":"2.0","id":2,"method":"ping"}` + "\n" + `{"jsonrpc":"2.0","id":2,"result":{}}`
	for _, tt := range []struct {
		over spec.Transport
		took time.Duration
		want string
	}{
		{spec.Stdio, 30 * time.Second, ""},
		{spec.Stdio, 31 * time.Second, "\nclient.start-time [claude openai] the server took 31s to start and answer initialize, and Claude Code and Codex wait 30s"},
		{spec.HTTP, 31 * time.Second, ""},
	} {
		events := transcriptOf(fmt.Appendf(nil, greeting+ping, ""), tt.over)
		now := events[0].Time
		for _, e := range events {
			if e.Kind == wire.Received {
				now = now.Add(tt.took)
			}
			e.Time = now
		}
		if got := summary(reviewed(events, tt.over)); got != tt.want {
			t.Errorf("%s over %s gives %q; want %q", tt.took, tt.over, got, tt.want)
		}
	}
}

func TestLongInstructionsAreCut(t *testing.T) {
	for length, want := range map[int]int{2048: 0, 2049: 1} {
		found := reviewed(transcriptOf(fmt.Appendf(nil, greeting, letters(length)), spec.Stdio), spec.Stdio)
		if strings.Count(summary(found), "client.description-length [claude]") != want || len(found) != want {
			t.Errorf("%d characters give%s", length, summary(found))
		}
	}
}

func TestAFaultyResultNamesItsTool(t *testing.T) {
	const call = `>{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t"}}` + "\n"
	const result = `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"%s"}]}}`
	fits := 10<<20 - len(result) + len("%s") - len("\n")
	for _, tt := range []struct {
		over       spec.Transport
		text, want string
	}{
		{spec.Stdio, letters(fits), ""},
		{spec.Stdio, letters(fits + 1), "client.message-size []"},
		{spec.HTTP, letters(fits + 1), ""},
		{spec.Stdio, `\ud83d\ude00`, ""},
		{spec.Stdio, `\ud83d`, "client.surrogate [claude]"},
	} {
		var got string
		for _, f := range reviewed(transcriptOf(fmt.Appendf([]byte(call), result, tt.text), tt.over), tt.over) {
			got += fmt.Sprintf("%s [%s]", f.Rule.ID, clientsOf(f))
			if f.Tool != "t" {
				t.Errorf("%s is about the tool %q; want t", f.Rule.ID, f.Tool)
			}
		}
		if got != tt.want {
			t.Errorf("%d bytes over %s give %q; want %q", len(tt.text), tt.over, got, tt.want)
		}
	}
}

func TestHalfAnEmojiInALogBreaksNoRequest(t *testing.T) {
	events := transcriptOf([]byte(`{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"\ud83d"}}`), spec.Stdio)
	if got := summary(reviewed(events, spec.Stdio)); !strings.Contains(got, "client.surrogate []") {
		t.Errorf("it gives%s\nwant client.surrogate for no client", got)
	}
}
