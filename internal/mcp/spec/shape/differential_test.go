package shape_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
)

// A sample is a message without its envelope, and the places to mutate in it.
type sample struct {
	kind    kind
	message obj
	places  [][]any
}

// root is the part of a message that the package is given.
func (k kind) root() []any {
	switch k.class {
	case "result":
		return []any{"result"}
	case "error":
		return []any{"error", "data"}
	}
	return []any{"params"}
}

func (k kind) covers(path []any) bool {
	root := k.root()
	return len(path) >= len(root) && slices.Equal(path[:len(root)], root)
}

func (k kind) places(message obj) (places [][]any) {
	eachPlace(message, nil, func(path []any, _ any) {
		if k.covers(path) {
			places = append(places, path)
		}
	})
	return places
}

// sortedKinds gives each kind's definitions, those that stand in for a result too.
func sortedKinds(o *official) ([]kind, map[kind][]string) {
	defs := map[kind][]string{}
	for k, def := range o.kinds() {
		defs[k] = []string{def}
		for _, other := range []string{"CreateTaskResult", "InputRequiredResult"} {
			if def == "CallToolResult" && o.defs[other] != nil {
				defs[k] = append(defs[k], other)
			}
		}
	}
	return slices.SortedFunc(maps.Keys(defs), func(a, b kind) int { return cmp.Compare(a.class+a.name, b.class+b.name) }), defs
}

// generated returns samples that between them have every field of the revision.
func generated(o *official) (samples []sample) {
	kinds, defs := sortedKinds(o)
	for _, k := range kinds {
		for _, def := range defs[k] {
			s := dig(o.defs, def)
			if k.class == "result" {
				s = obj{"type": "object", "properties": obj{"result": s}}
			}
			for _, in := range o.instances(s) {
				if !k.covers(in.focus) {
					continue
				}
				message := obj{in.focus[0].(string): dig(in.value)[in.focus[0].(string)]}
				if k.class == "result" && o.rev.Modern() {
					resultType := map[bool]string{false: "complete", true: "input_required"}[def == "InputRequiredResult"]
					message = dig(put(message, []any{"result", "resultType"}, resultType))
				}
				samples = append(samples, sample{k, message, [][]any{in.focus}})
			}
		}
	}
	return samples
}

// carriers puts the examples of a message's parts into a message. A key holds
// patterns for their folders.
var carriers = map[string]struct{ class, name, message string }{
	"Tool":               {"result", "tools/list", `{"result":{"resultType":"complete","ttlMs":0,"cacheScope":"public","tools":[$]}}`},
	"Resource":           {"result", "resources/list", `{"result":{"resultType":"complete","ttlMs":0,"cacheScope":"public","resources":[$]}}`},
	"*ResourceContents":  {"result", "resources/read", `{"result":{"resultType":"complete","ttlMs":0,"cacheScope":"public","contents":[$]}}`},
	"ServerCapabilities": {"result", "server/discover", `{"result":{"resultType":"complete","ttlMs":0,"cacheScope":"public","supportedVersions":[],"capabilities":$}}`},
	"TextContent ImageContent AudioContent ResourceLink EmbeddedResource": {"result", "tools/call", `{"result":{"resultType":"complete","content":[$]}}`},
	"ElicitRequest CreateMessageRequest ListRootsRequest":                 {"result", "prompts/get", `{"result":{"resultType":"input_required","inputRequests":{"a":$}}}`},
	"ElicitRequest*Params":       {"result", "resources/read", `{"result":{"resultType":"input_required","inputRequests":{"a":{"method":"elicitation/create","params":$}}}}`},
	"CreateMessageRequestParams": {"result", "tools/call", `{"result":{"resultType":"input_required","inputRequests":{"a":{"method":"sampling/createMessage","params":$}}}}`},
	"SamplingMessage":            {"result", "tools/call", `{"result":{"resultType":"input_required","inputRequests":{"a":{"method":"sampling/createMessage","params":{"maxTokens":1,"messages":[$]}}}}}`},
	"*Schema":                    {"result", "tools/call", `{"result":{"resultType":"input_required","inputRequests":{"a":{"method":"elicitation/create","params":{"message":"m","requestedSchema":{"type":"object","properties":{"p":$}}}}}}}`},
	"ClientCapabilities":         {"error", "-32021", `{"error":{"data":{"requiredCapabilities":$}}}`},
}

// examples returns the official examples of what a server sends.
func examples(t *testing.T, o *official) (samples []sample) {
	read := func(def string) (values []any) {
		paths, _ := filepath.Glob(filepath.Join(schemaDir(t), string(o.rev), "examples", def, "*.json"))
		for _, path := range paths {
			values = append(values, readJSON(t, path))
		}
		return values
	}
	add := func(k kind, message any) { samples = append(samples, sample{k, dig(message), k.places(dig(message))}) }

	kinds, defs := sortedKinds(o)
	for _, k := range kinds {
		for _, def := range defs[k] {
			whole, bare := def, def+"Params"
			if k.class == "result" {
				whole, bare = def+"Response", def
			}
			for _, v := range read(whole) {
				add(k, v)
			}
			for _, v := range read(bare) {
				add(k, put(obj{}, k.root(), v))
			}
		}
	}
	for _, patterns := range sortedKeys(carriers) {
		c := carriers[patterns]
		for pattern := range strings.FieldsSeq(patterns) {
			parts := read(pattern)
			if len(parts) == 0 {
				t.Errorf("no example matches %s", pattern)
			}
			for _, part := range parts {
				add(kind{c.class, c.name}, decode(t, strings.Replace(c.message, "$", text(part), 1)))
			}
		}
	}
	return samples
}

func text(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

// A comparison holds our verdicts against one revision's official ones.
type comparison struct {
	t              *testing.T
	official       *official
	kinds          map[kind]string
	valid, invalid int
	disagreements  int
}

func (c *comparison) fail(k kind, message obj, format string, args ...any) {
	c.t.Errorf("%v %s\n\t"+format, append([]any{k, text(message)}, args...)...)
	c.disagreements++
	if c.disagreements == 10 {
		c.t.FailNow()
	}
}

func (c *comparison) compare(k kind, message obj) (problems []shape.Problem, defined bool) {
	def := c.kinds[k]
	problems, defined = check(c.official.rev, k, message)
	if k.class == "notification" || k.class == "request" {
		if defined != (def != "") {
			c.fail(k, message, "defined = %v", defined)
		}
		if def == "" {
			return nil, false
		}
	}
	accepted := c.official.accepts(k, def, message)
	if accepted != (len(problems) == 0) {
		c.fail(k, message, "the official schema accepts it: %v; we found %v", accepted, problems)
	}
	if accepted {
		c.valid++
	} else {
		c.invalid++
	}
	return problems, true
}

// mutate tries every replacement at every place. When one change spoils a valid
// message, the problems must lie at that place.
func (c *comparison) mutate(s sample) {
	before, defined := c.compare(s.kind, s.message)
	if !defined {
		return
	}
	for _, place := range s.places {
		for _, replacement := range replacements() {
			mutant := dig(put(s.message, place, replacement))
			problems, _ := c.compare(s.kind, mutant)
			for _, p := range problems {
				if len(before) == 0 && !strings.HasPrefix(p.Path, blamed(place, replacement)) {
					c.fail(s.kind, mutant, "changed %v, but found %v", place, p)
				}
			}
		}
	}
}

// blamed is the path under which a change shows. Dropping a member that chooses
// between alternatives can show at its siblings.
func blamed(place []any, replacement any) (path string) {
	choosers := []any{"resultType", "task", "requestState", "mode", "blob", "anyOf"}
	if last := place[len(place)-1]; slices.Contains(choosers, last) && (replacement == dropped{} || last == "resultType") {
		place = place[:len(place)-1]
	}
	for _, step := range place {
		if i, ok := step.(int); ok {
			path = phrase.Item(path, i)
		} else {
			path = phrase.Member(path, step.(string))
		}
	}
	return path
}

// graft changes several places at once, with parts of other messages too, which
// makes the hybrids that single changes do not: text with blob, task with content.
func (c *comparison) graft(samples []sample, rounds int) {
	random := rand.New(rand.NewPCG(1, 2))
	objects := func(s sample) (paths [][]any, values []obj) {
		eachPlace(s.message, nil, func(path []any, v any) {
			if len(dig(v)) > 0 && s.kind.covers(path) {
				paths, values = append(paths, path), append(values, dig(v))
			}
		})
		return paths, values
	}
	for range rounds {
		i := random.IntN(len(samples))
		s := samples[i]
		for range 1 + random.IntN(3) {
			paths, _ := objects(s)
			// Neighbours in the list show the same part of a message.
			_, donors := objects(samples[min(i+random.IntN(30), len(samples)-1)])
			if len(paths) == 0 || len(donors) == 0 {
				break
			}
			donor := donors[len(donors)-1-random.IntN(min(2, len(donors)))]
			key := sortedKeys(donor)[random.IntN(len(donor))]
			value := donor[key]
			if all := replacements(); random.IntN(3) == 0 {
				value = all[random.IntN(len(all))]
			}
			path := paths[len(paths)-1-random.IntN(min(2, len(paths)))]
			s.message = dig(put(s.message, append(slices.Clip(path), key), value))
		}
		c.compare(s.kind, s.message)
	}
}

func TestOfficialExamplesPass(t *testing.T) {
	samples := examples(t, loadOfficial(t, spec.V20260728))
	for _, s := range samples {
		problems, defined := check(spec.V20260728, s.kind, s.message)
		var got, want []string
		for _, p := range problems {
			got = append(got, p.Path)
		}
		// This example lacks the caching hints that schema.ts and the prose require.
		// schema.json lets it through only by taking it for an InputRequiredResult.
		if s.message["id"] == "read-resource-example" {
			want = []string{"result.ttlMs", "result.cacheScope"}
		}
		if !slices.Equal(got, want) || !defined {
			t.Errorf("%v %s: defined %v, %v", s.kind, text(s.message), defined, problems)
		}
	}
	t.Logf("%d examples", len(samples))
}

// Every revision judges every revision's samples, which shows a field that is
// checked too early or too late as well as one that is not checked.
func TestAgreesWithOfficialSchemas(t *testing.T) {
	var officials []*official
	var samples []sample
	for _, rev := range spec.Revisions() {
		o := loadOfficial(t, rev)
		officials = append(officials, o)
		samples = append(samples, generated(o)...)
	}
	samples = append(samples, examples(t, officials[len(officials)-1])...)
	seen := map[string]bool{}
	samples = slices.DeleteFunc(samples, func(s sample) bool {
		key := text([]any{s.kind.class, s.kind.name, s.message, s.places})
		repeat := seen[key]
		seen[key] = true
		return repeat
	})

	for _, o := range officials {
		t.Run(string(o.rev), func(t *testing.T) {
			t.Parallel()
			c := comparison{t: t, official: o, kinds: o.kinds()}
			for _, s := range samples {
				c.mutate(s)
			}
			c.graft(samples, 5000)
			t.Logf("%d valid and %d invalid messages", c.valid, c.invalid)
			if c.valid < 1000 || c.invalid < 1000 {
				t.Error("too few messages on one side for the comparison to mean much")
			}
		})
	}
}
