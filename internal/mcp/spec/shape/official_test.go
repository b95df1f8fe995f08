package shape_test

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

type obj = map[string]any

func schemaDir(t *testing.T) string {
	t.Helper()
	dir := os.Getenv("MCPCONFORM_TEST_DATA")
	if dir == "" {
		t.Skip("MCPCONFORM_TEST_DATA is unset; it names the folder that holds mcp-schema/REVISION/schema.json")
	}
	return filepath.Join(dir, "mcp-schema")
}

func readJSON(t *testing.T, path string) any {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return decode(t, string(data))
}

// dig follows keys through objects, and gives nil where one is missing.
func dig(v any, keys ...string) obj {
	o, _ := v.(obj)
	for _, key := range keys {
		o, _ = o[key].(obj)
	}
	return o
}

func list(v any) []any { l, _ := v.([]any); return l }

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// An official is one revision's schema.json, corrected to agree with schema.ts.
type official struct {
	rev      spec.Revision
	defs     obj
	compiled map[string]*jsonschema.Schema
}

// correct lists every way in which we depart from schema.json.
func (o *official) correct() {
	// The generator turns each `number` into an integer unless told not to. These
	// are plain numbers in schema.ts and in the prose. Request ids, progress tokens
	// and ttlMs stay integers, because the prose says that they are.
	numbers := []string{"size", "total", "maxTokens", "minLength", "maxLength", "minItems", "maxItems", "ttl", "pollInterval"}
	eachPlace(o.defs, nil, func(_ []any, v any) {
		for _, name := range numbers {
			switch member := dig(v, "properties", name); {
			case member["type"] == "integer":
				member["type"] = "number"
			case slices.Contains(list(member["type"]), "integer"):
				member["type"] = []any{"number", "null"}
			}
		}
	})
	// The generator drops null and fractions from JSONValue.
	if o.defs["JSONValue"] != nil {
		o.defs["JSONValue"] = obj{}
	}
	// Two rules that schema.ts states in comments, which the generator cannot read.
	dig(o.defs, "CompleteResult", "properties", "completion", "properties", "values")["maxItems"] = json.Number("100")
	if def := dig(o.defs, "InputRequiredResult"); def != nil {
		def["anyOf"] = []any{obj{"required": []any{"inputRequests"}}, obj{"required": []any{"requestState"}}}
	}
}

func loadOfficial(t *testing.T, rev spec.Revision) *official {
	t.Helper()
	doc := dig(readJSON(t, filepath.Join(schemaDir(t), string(rev), "schema.json")))
	section := "$defs"
	if doc[section] == nil {
		section = "definitions"
	}
	o := &official{rev: rev, defs: dig(doc, section), compiled: map[string]*jsonschema.Schema{}}
	o.correct()

	c := jsonschema.NewCompiler()
	c.AssertFormat()
	c.RegisterFormat(&jsonschema.Format{Name: "byte", Validate: func(v any) error {
		s, _ := v.(string)
		_, err := base64.StdEncoding.DecodeString(s)
		return err
	}})
	for _, name := range []string{"uri", "uri-template"} {
		c.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(any) error { return nil }})
	}
	if err := c.AddResource("urn:mcp", doc); err != nil {
		t.Fatal(err)
	}
	for name := range o.defs {
		o.compiled[name] = c.MustCompile("urn:mcp#/" + section + "/" + name)
	}
	return o
}

func refName(s any) string {
	ref, _ := dig(s)["$ref"].(string)
	return ref[strings.LastIndex(ref, "/")+1:]
}

// methods maps each method in a union such as ServerRequest to its definition.
func (o *official) methods(union string) map[string]string {
	names := map[string]string{}
	for _, member := range list(dig(o.defs, union)["anyOf"]) {
		name := refName(member)
		names[dig(o.defs, name, "properties", "method")["const"].(string)] = name
	}
	return names
}

// A kind is one thing that a server may send: a class and a method or error code.
type kind struct{ class, name string }

// kinds maps what the revision lets a server send to its definition. It comes
// from the schema's own unions, so a method that we forgot is noticed.
func (o *official) kinds() map[kind]string {
	kinds := map[kind]string{}
	for method, def := range o.methods("ServerNotification") {
		kinds[kind{"notification", method}] = def
	}
	for method, def := range o.methods("ServerRequest") {
		kinds[kind{"request", method}] = def
	}
	for method, def := range o.methods("ClientRequest") {
		def = strings.TrimSuffix(def, "Request") + "Result"
		if o.defs[def] == nil {
			def = "Result"
		}
		kinds[kind{"result", method}] = def
	}
	for def := range o.defs {
		for _, part := range list(dig(o.defs, def, "properties", "error")["allOf"]) {
			if code, ok := dig(part, "properties", "code")["const"].(json.Number); ok {
				kinds[kind{"error", code.String()}] = def
			}
		}
	}
	return kinds
}

// accepts is the official verdict on a message of a kind whose definition, if
// the revision has one, is def.
func (o *official) accepts(k kind, def string, message obj) bool {
	fits := func(def string, v any) bool { return o.compiled[def].Validate(v) == nil }
	envelope := maps.Clone(message)
	envelope["jsonrpc"] = "2.0"
	envelope["id"] = "1"
	envelope["method"] = k.name
	switch k.class {
	case "notification":
		return fits("JSONRPCNotification", envelope) && fits(def, envelope)
	case "request":
		return fits("JSONRPCRequest", envelope) && fits(def, envelope)
	case "error":
		e := maps.Clone(dig(message, "error"))
		e["code"], e["message"] = json.Number(k.name), "m"
		envelope["error"] = e
		return def == "" || fits(def, envelope)
	}

	// schema.json does not say which result answers which request; the prose does.
	result := dig(message, "result")
	resultType, typed := result["resultType"].(string)
	_, hasTask := result["task"]
	_, hasContent := result["content"]
	switch {
	case def == "":
		def = "Result"
	case o.rev.Modern() && resultType == "input_required":
		if len(list(dig(o.defs, def+"Response", "properties", "result")["anyOf"])) == 0 {
			return false
		}
		def = "InputRequiredResult"
	case o.rev.Modern() && typed && resultType != "complete":
		def = "Result"
	case o.defs["CreateTaskResult"] != nil && def == "CallToolResult" && hasTask && !hasContent:
		def = "CreateTaskResult"
	}
	return fits("Result", message["result"]) && fits(def, message["result"])
}
