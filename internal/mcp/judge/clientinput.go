package judge

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// What messages call a tool's two schemas.
const (
	inputSchema  = "inputSchema"
	outputSchema = "outputSchema"
)

var argumentName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)

// invalidInput returns the evidence for an input schema that cannot be used. Claude Code
// and VS Code each hold it to one meta-schema, and cope with any other fault.
func (d definition) invalidInput(doc jsonval.Object) evidence {
	doc = withObjectRoot(doc)
	if !isInvalid(d.tools.schemas.fault(doc, d.rev)) || hasBrokenPattern(doc) {
		return d.ev.in()
	}
	var refusing []spec.App
	if !declaresOtherDialect(doc) {
		refusing = append(refusing, spec.Claude)
	}
	doc["$schema"] = "http://json-schema.org/draft-07/schema#"
	if isInvalid(d.tools.schemas.fault(doc, d.rev)) {
		refusing = append(refusing, spec.VSCode)
	}
	return d.ev.in(refusing...)
}

func isInvalid(fault *schema.Error) bool { return fault != nil && fault.Kind == schema.Invalid }

// hasBrokenPattern reports a fault that a meta-schema need not show.
func hasBrokenPattern(doc jsonval.Object) bool {
	return slices.ContainsFunc(subschemas(doc, schema.InSchema), func(s *schema.Subschema) bool {
		_, err := schema.ReadPattern(jsonval.String(s.Object, "pattern"))
		return err != nil
	})
}

func declaresOtherDialect(doc jsonval.Object) bool {
	dialect := jsonval.String(doc, "$schema")
	return dialect != "" && !strings.Contains(dialect, "/draft/2020-12/")
}

// checkInput warns of what is legal in an input schema, but refused by a client.
// The fault, if there is one, has been reported already.
func (d definition) checkInput(doc jsonval.Object, fault *schema.Error) {
	d.checkRoot(doc)
	for _, s := range subschemas(doc, schema.InSchema) {
		d.checkItems(s)
		if fault == nil {
			d.checkRef(s)
		}
		if isInvalid(fault) { // Each of the rest might be that same fault.
			continue
		}
		d.checkTuple(s)
		d.checkBooleans(s)
		d.checkPatterns(s)
		d.checkRequired(s)
		if s.Parent != nil && geminiReads(s) {
			d.checkTypes(s)
		}
	}
	if fault == nil {
		d.checkSize(doc)
	}
}

func (d definition) checkRoot(doc jsonval.Object) {
	// The properties may be in a branch or a definition, and then come to the top with the mend for that.
	composed := doc["$ref"] != nil
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		if doc[keyword] != nil {
			composed = true
			d.warn("client.root-combinator", d.ev, "the Claude and OpenAI APIs refuse %s at the top of an input schema", keyword)
		}
	}
	if doc["type"] == "object" && !jsonval.Has(doc, "properties") && !composed {
		d.warn("client.properties", d.ev, "the OpenAI API refuses inputSchema, an object without properties")
	}
	if doc["not"] != nil {
		d.warn("client.root-keyword", d.ev, "the OpenAI API refuses inputSchema.not, and VS Code removes it")
	}
	if doc["enum"] != nil {
		d.warn("client.root-keyword", d.ev.in(spec.OpenAI), "the OpenAI API refuses inputSchema.enum")
	}
	if doc["if"] != nil {
		d.warn("client.root-keyword", d.ev.in(spec.VSCode), "VS Code removes inputSchema.if, with its then and else")
	}
	for _, argument := range slices.Sorted(maps.Keys(jsonval.Map(doc["properties"]))) {
		if !argumentName.MatchString(argument) {
			d.warn("client.argument-name", d.ev, "the Claude API refuses the argument name %s", jsonval.Show(argument))
		}
	}
}

func (d definition) checkItems(s *schema.Subschema) {
	const withoutItems = "%s %s, an array without items"
	const both = "VS Code and the OpenAI API refuse"
	inVSCode := s.Object["type"] == "array" && vsCodeReads(s)
	if inVSCode && s.Object["items"] == false {
		d.warn("client.array-items", d.ev.in(spec.VSCode), "VS Code refuses %s, an array with items set to false", s.Place(inputSchema))
	}
	if !allowsType(s, "array") || s.Object["items"] != nil {
		return
	}
	ev := d.ev
	ev.formerly = d.label + ": " + fmt.Sprintf(withoutItems, both, inputPath(s))
	if inVSCode {
		d.warn("client.array-items", ev, withoutItems, both, s.Place(inputSchema))
	} else {
		d.warn("client.array-items", ev.in(spec.OpenAI), withoutItems, "the OpenAI API refuses", s.Place(inputSchema))
	}
}

func (d definition) checkRef(s *schema.Subschema) {
	const message = "some Gemini clients fail on the $ref at %s"
	_, isRef := s.Object["$ref"].(string)
	if !isRef {
		return
	}
	ev := d.ev
	ev.formerly = d.label + ": " + fmt.Sprintf(message, inputPath(s))
	d.warn("client.ref", ev, message, s.Place(inputSchema))
}

func (d definition) checkTuple(s *schema.Subschema) {
	_, isList := s.Object["items"].([]any)
	if !isList {
		return
	}
	refusing := []spec.App{spec.Claude}
	if geminiReads(s) {
		refusing = append(refusing, spec.Gemini)
	}
	if s.Object["type"] == "array" && vsCodeKeeps(s) {
		refusing = append(refusing, spec.VSCode)
	}
	d.warn("client.tuple", d.ev.in(refusing...), "the Claude API refuses %s.items, a list of schemas", s.Place(inputSchema))
}

// checkPatterns also reads the keys of patternProperties, which the OpenAI API has to compile too.
func (d definition) checkPatterns(s *schema.Subschema) {
	syntax, _ := schema.ReadPattern(jsonval.String(s.Object, "pattern")) // A broken one makes the schema invalid.
	if syntax.LookAround {
		d.warn("client.look-around", d.ev, "the OpenAI API refuses the look-around in %s.pattern", s.Place(inputSchema))
	}
	if syntax.PropertyEscape {
		d.warn("client.property-escape", d.ev, `the OpenAI API refuses the \p{...} in %s.pattern`, s.Place(inputSchema))
	}
	for _, key := range slices.Sorted(maps.Keys(jsonval.Map(s.Object, "patternProperties"))) {
		syntax, _ = schema.ReadPattern(key)
		if syntax.PropertyEscape {
			place := phrase.Member(s.Place(inputSchema)+".patternProperties", key)
			d.warn("client.property-escape", d.ev, `the OpenAI API refuses the \p{...} in the key of %s`, place)
		}
	}
}

// checkRequired passes over a schema that only adds a condition, such as {"required": ["a"]} in a oneOf.
func (d definition) checkRequired(s *schema.Subschema) {
	properties, defines := s.Object["properties"].(jsonval.Object)
	if s.Object["type"] != "object" || !defines {
		return
	}
	var suffering []spec.App
	if geminiReads(s) {
		suffering = append(suffering, spec.Gemini)
	}
	if vsCodeKeeps(s) {
		suffering = append(suffering, spec.VSCode)
	}
	for i, name := range jsonval.Array(s.Object, "required") {
		if suffering != nil && !jsonval.Has(properties, jsonval.String(name)) {
			d.warn("client.required", d.ev.in(suffering...), "%s.required[%d] is %s, which is not among the properties beside it",
				s.Place(inputSchema), i, phrase.Value(name))
		}
	}
}

func (d definition) checkTypes(s *schema.Subschema) {
	types, isList := s.Object["type"].([]any)
	if isList {
		d.warn("client.type-list", d.ev, "some Gemini clients fail on %s.type, the list %s", s.Place(inputSchema), jsonval.Show(types))
	}
	values := jsonval.Array(s.Object, "enum")
	i := slices.IndexFunc(values, isNumberOrBoolean)
	switch {
	case i >= 0:
		d.warn("client.enum", d.ev, "some Gemini clients fail on %s.enum[%d], which is %s and not a string", s.Place(inputSchema), i, phrase.Value(values[i]))
	case values != nil && s.Object["type"] == nil && s.Object["$ref"] == nil:
		d.warn("client.enum", d.ev, "some Gemini clients fail on %s, an enum without a type", s.Place(inputSchema))
	}
}

func isNumberOrBoolean(v any) bool {
	switch v.(type) {
	case json.Number, bool:
		return true
	}
	return false
}

// reachedThrough reports whether only these keywords lead from the root to s.
func reachedThrough(s *schema.Subschema, keywords ...string) bool {
	return s.Parent == nil || slices.Contains(keywords, s.Keyword) && reachedThrough(s.Parent, keywords...)
}

// topKeyword returns the keyword of the root that leads to s, or "" for the root.
func topKeyword(s *schema.Subschema) string {
	for s.Depth > 1 {
		s = s.Parent
	}
	return s.Keyword
}

// geminiReads reports whether s describes a value, in a place where Gemini has been seen to refuse one.
// A branch of a schema that has a type only adds a condition to that.
func geminiReads(s *schema.Subschema) bool {
	switch s.Keyword {
	case "":
		return true
	case "properties", "items", "$defs", "definitions":
		return geminiReads(s.Parent)
	case "anyOf":
		return s.Parent.Object["type"] == nil && geminiReads(s.Parent)
	}
	return false
}

// vsCodeReads reports whether VS Code's search of a schema comes to s. It never enters definitions.
func vsCodeReads(s *schema.Subschema) bool {
	return reachedThrough(s, "properties", "items", "dependencies", "patternProperties", "additionalProperties",
		"anyOf", "allOf", "oneOf", "not", "if", "then", "else", "contains")
}

// vsCodeKeeps reports whether s is still there once VS Code has removed the conditions at the root.
func vsCodeKeeps(s *schema.Subschema) bool {
	removed := []string{"anyOf", "allOf", "oneOf", "not", "if", "then", "else"}
	return vsCodeReads(s) && !slices.Contains(removed, topKeyword(s))
}
