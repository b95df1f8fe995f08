package judge

import (
	"maps"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// checkResultType returns the result with the resultType that it is to be judged by, so that an
// odd one hides nothing else. It returns false for a result whose shape only an extension defines.
func (j *Judge) checkResultType(req *request, ev evidence, result jsonval.Object) (jsonval.Object, bool) {
	method := req.Method()
	kind, isString := result["resultType"].(string)
	switch {
	case !j.rev.Modern() || kind == "complete" || kind == "input_required" && spec.MayAskForInput(method):
		return result, true
	case !isString:
		j.report("result.type", ev, "%s: result.resultType is %s; want a string", method, describe(result, "resultType"))
	case kind == "input_required":
		j.report("result.type", ev, "%s: resultType is %q, but this method cannot ask for input", method, kind)
	case kind == "task" && j.hasTasks():
		j.report("tasks-extension.result-type", ev, "%s: resultType is %q, but only tools/call can make a task", method, kind)
	case kind != "" && j.mayBeOfExtension(req, kind):
		return nil, false
	default:
		j.report("result.type", ev, "%s: resultType is %s, and no extension that could define it is declared by both the request and the server", method, jsonval.Show(kind))
	}
	if kind == "task" && jsonval.Has(result, "taskId") {
		return nil, false
	}
	mended := maps.Clone(result)
	mended["resultType"] = "complete"
	if spec.MayAskForInput(method) && (jsonval.Has(result, "inputRequests") || jsonval.Has(result, "requestState")) {
		mended["resultType"] = "input_required"
	}
	return mended, true
}

// mayBeOfExtension reports whether the request declares an extension that could define the kind of result, and that the server may have too.
func (j *Judge) mayBeOfExtension(req *request, kind string) bool {
	for id := range jsonval.Map(req.params("_meta", spec.MetaCapabilities, "extensions")) {
		couldDefine := id != spec.ExtensionTasks || kind == "task"
		if couldDefine && !j.lacks("extensions", id) {
			return true
		}
	}
	return false
}
