// Package shape checks the structure of what a server sends against the
// definitions in each revision's schema.ts.
//
// Values are as encoding/json decodes them with UseNumber. Objects are open: a
// member that the revision does not define is ignored, even if another revision
// defines it. URI formats are left to the caller.
//
// A call reports at most 20 problems. No definition refers to itself, so a check
// goes no deeper than the definitions do, however deep the value.
package shape

import "github.com/mcpconform/mcpconform/internal/mcp/spec"

// Problem is one place where a message departs from its definition.
type Problem struct {
	// Path leads from the message's root to the member that is wrong or missing,
	// as in result.tools[3].name or params._meta["example.com/key"].
	Path string
	// Message names the member, what came and what is wanted.
	Message string
}

// Result checks the result of a request for method.
//
// Only the members common to all results are checked when the revision has no
// such method, or when resultType is neither "complete" nor "input_required":
// extensions may add both, and only the caller knows which were negotiated.
func Result(rev spec.Revision, method string, result any) []Problem {
	return checkRoot(rev, resultType(rev, method, result), result, true, "result")
}

func resultType(rev spec.Revision, method string, result any) jsonType {
	def, ok := results.find(rev, method)
	if !ok {
		return anyResult
	}
	members, _ := result.(map[string]any)
	if kind, ok := members["resultType"].(string); ok && rev.Modern() {
		switch {
		case kind == "complete":
			return def.typ
		case kind != "input_required":
			return anyResult
		case spec.MayAskForInput(method):
			return inputRequiredResult
		}
		return anyResult.with(req("resultType", enum{"complete"}))
	}
	_, hasTask := members["task"]
	_, hasContent := members["content"]
	if rev == spec.V20251125 && method == "tools/call" && hasTask && !hasContent {
		return createTaskResult
	}
	return def.typ
}

// Notification checks a notification's params. defined reports whether the
// revision lets a server send method; if not, nothing is checked.
func Notification(rev spec.Revision, method string, params any, hasParams bool) (problems []Problem, defined bool) {
	return checkParams(notifications, rev, method, params, hasParams)
}

// Request checks the params of a request from server to client. defined reports
// whether the revision lets a server send method; if not, nothing is checked.
func Request(rev spec.Revision, method string, params any, hasParams bool) (problems []Problem, defined bool) {
	return checkParams(requests, rev, method, params, hasParams)
}

func checkParams(methods object, rev spec.Revision, method string, params any, hasParams bool) ([]Problem, bool) {
	def, ok := methods.find(rev, method)
	if !ok || !hasParams && !def.required {
		return nil, ok
	}
	return checkRoot(rev, def.typ, params, hasParams, "params"), true
}

// ErrorData checks an error's data, if the revision prescribes any for code.
func ErrorData(rev spec.Revision, code int64, data any, hasData bool) []Problem {
	def, ok := errorData[code]
	if !ok || !def.in(rev) {
		return nil
	}
	return checkRoot(rev, def.typ, data, hasData, "error.data")
}
