package judge

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const ruleBooleanSchema = "client.boolean-schema"

// booleanProperties returns the names of the properties whose schema is true or false.
func booleanProperties(doc jsonval.Object) []string {
	properties := jsonval.Map(doc, "properties")
	return slices.DeleteFunc(slices.Sorted(maps.Keys(properties)), func(name string) bool {
		_, isBoolean := properties[name].(bool)
		return !isBoolean
	})
}

// atTopOf limits a finding to the clients that suffer from a boolean at the top of that schema.
func (ev evidence) atTopOf(root string) evidence {
	if root == outputSchema {
		return ev.in(spec.Claude)
	}
	return ev
}

// checkTopBooleans leaves the revisions that forbid them to tools.property-schema.
func (d definition) checkTopBooleans(doc jsonval.Object, root string) {
	if !d.rev.Modern() {
		return
	}
	for _, name := range booleanProperties(doc) {
		d.warn(ruleBooleanSchema, d.ev.atTopOf(root), "%s is %v, over which Claude Code loses every tool of the server",
			phrase.Member(root+".properties", name), jsonval.Get(doc, "properties", name))
	}
}

// checkBooleans looks at the properties of one object in an input schema.
func (d definition) checkBooleans(s *schema.Subschema) {
	if s.Parent == nil {
		d.checkTopBooleans(s.Object, inputSchema)
		return
	}
	if !geminiReads(s) { // Codex reads these places too. Elsewhere false is the usual way to state a condition.
		return
	}
	for _, name := range booleanProperties(s.Object) {
		d.warn(ruleBooleanSchema, d.ev.in(spec.OpenAI, spec.Gemini), "%s is %v, which Codex takes for a string",
			phrase.Member(s.Place(inputSchema)+".properties", name), jsonval.Get(s.Object, "properties", name))
	}
}

var topProperty = regexp.MustCompile(`^(result\.tools\[(\d+)\]\.(inputSchema|outputSchema)\.properties)[.[]`)

// reportedAsBoolean reports a fault in the shape of a list of tools if it is such a boolean, and says whether it is.
func (j *Judge) reportedAsBoolean(ev evidence, result any, p shape.Problem) bool {
	match := topProperty.FindStringSubmatch(p.Path)
	if match == nil {
		return false
	}
	i, _ := strconv.Atoi(match[2]) // The pattern admits only digits.
	tool, root := jsonval.Array(result, "tools")[i], match[3]
	isAtFault := func(name string) bool { return phrase.Member(match[1], name) == p.Path }
	if !slices.ContainsFunc(booleanProperties(jsonval.Map(tool, root)), isAtFault) {
		return false
	}
	ev.tool = jsonval.String(tool, "name")
	j.report("tools.property-schema", ev.atTopOf(root), "tools/list: %s", p.Message)
	return true
}
