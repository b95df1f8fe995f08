package judge

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// tools holds the tool definitions seen, and the work already done on them.
type tools struct {
	defined map[string]jsonval.Object
	judged  map[string][]Finding      // The key is the definition as JSON.
	outputs map[string]*schema.Schema // The key is the schema as JSON. One that cannot be used is nil.
	schemas *Schemas

	// reportedByShape holds the schemas, as JSON, whose fault the check of the result's shape has reported.
	reportedByShape map[string]bool
}

func newTools(known Known) tools {
	t := tools{
		defined: map[string]jsonval.Object{}, judged: map[string][]Finding{}, outputs: map[string]*schema.Schema{},
		schemas: cmp.Or(known.Schemas, new(Schemas)), reportedByShape: map[string]bool{},
	}
	maps.Copy(t.defined, known.Tools)
	return t
}

func (j *Judge) checkTool(tool jsonval.Object) {
	name, named := tool["name"].(string)
	if !named {
		return
	}
	j.tools.defined[name] = tool
	key := string(jsonval.Encode(tool))
	if earlier, ok := j.tools.judged[key]; ok {
		j.findings = append(j.findings, earlier...)
		return
	}
	before := len(j.findings)
	ev := evidence{standing: true, tool: name} // The page is too long to show, and the message names the place.
	d := definition{Judge: j, ev: ev, label: "tool " + jsonval.Show(name), name: name, tool: tool}
	d.checkName()
	d.checkTexts()
	if doc, isObject := tool["inputSchema"].(jsonval.Object); isObject {
		fault := j.checkSchema(d.invalidInput(doc), d.label+": inputSchema", withObjectRoot(doc))
		j.checkHeaderAnnotations(ev, d.label, doc)
		d.checkInput(doc, fault)
	}
	if doc, isObject := tool["outputSchema"].(jsonval.Object); isObject {
		fault := j.checkSchema(d.unusableOutput(doc), d.label+": outputSchema", doc)
		d.checkOutput(doc, fault)
	}
	j.tools.judged[key] = slices.Clone(j.findings[before:])
}

// withObjectRoot corrects what tools.schema-root reports, so that other checks see only the rest.
func withObjectRoot(doc jsonval.Object) jsonval.Object {
	mended := maps.Clone(doc)
	mended["type"] = "object"
	return mended
}

var insideSchema = regexp.MustCompile(`^result\.tools\[(\d+)\]\.(inputSchema|outputSchema)[.[]`)

// leftToSchemaCheck settles which of two checks reports a fault at a path in a
// tool's schema: tools.schema-valid if it applies, and else the result's shape.
func (j *Judge) leftToSchemaCheck(result any, path string) bool {
	match := insideSchema.FindStringSubmatch(path)
	if match == nil {
		return false
	}
	i, _ := strconv.Atoi(match[1]) // The pattern admits only digits.
	tool := jsonval.Array(result, "tools")[i]
	doc := jsonval.Map(tool, match[2])
	if match[2] == "inputSchema" {
		doc = withObjectRoot(doc)
	}
	_, named := jsonval.Get(tool, "name").(string)
	if err := j.tools.schemas.fault(doc, j.rev); named && err != nil && err.Kind == schema.Invalid && j.rev >= spec.V20251125 {
		return true
	}
	j.tools.reportedByShape[jsonval.Key(doc)] = true
	return false
}

// checkSchema returns why the schema cannot be used, or nil.
func (j *Judge) checkSchema(ev evidence, label string, doc jsonval.Object) *schema.Error {
	err := j.tools.schemas.fault(doc, j.rev)
	switch {
	case err == nil:
	case err.Kind == schema.Invalid && j.rev >= spec.V20251125:
		j.report("tools.schema-valid", ev, "%s: %s", label, err.Message)
	case !j.tools.reportedByShape[jsonval.Key(doc)]:
		j.report("client.schema-usable", ev, "%s: %s", label, err.Message)
	}
	return err
}

func (j *Judge) checkToolResult(req *request, ev evidence, result any) {
	madeTask := jsonval.Has(result, "task") && !jsonval.Has(result, "content")
	if jsonval.Get(result, "isError") == true || madeTask {
		return
	}
	name := jsonval.String(req.params("name"))
	structured, has := jsonval.Map(result)["structuredContent"]
	isText := func(block any) bool { return jsonval.String(block, "type") == "text" }
	blocks, isList := jsonval.Get(result, "content").([]any) // if not, the shape check says so
	if has && isList && !slices.ContainsFunc(blocks, isText) {
		j.report("tools.structured-text", ev, "%s returned structuredContent and no text block", name)
	}
	doc, promised := j.tools.defined[name]["outputSchema"].(jsonval.Object)
	if !promised {
		return
	}
	if !has {
		j.report("tools.structured-output", ev.because(name), "%s has an outputSchema but returned no structuredContent", name)
		return
	}
	key := string(jsonval.Encode(doc))
	compiled, tried := j.tools.outputs[key]
	if !tried {
		compiled, _ = schema.Compile(doc, j.rev) // A faulty schema is reported with the list of tools.
		j.tools.outputs[key] = compiled
	}
	if compiled == nil {
		return
	}
	err := compiled.Validate(structured)
	if _, unjudged := errors.AsType[*schema.Error](err); err != nil && !unjudged {
		j.report("tools.structured-output", ev.because(name), "the structuredContent of %s breaks its outputSchema: %v", name, err)
	}
}
