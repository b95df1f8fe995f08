package judge

import (
	"maps"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// checkModernRequest reports a request from a server of the era that has none.
func (j *Judge) checkModernRequest(ev evidence, method string) {
	j.report("input.no-requests", ev, "the server sent the request %s", method)
}

// checkInputRequests looks at what an unfinished result asks of the client.
func (j *Judge) checkInputRequests(ev evidence, declared jsonval.Object, result any) {
	j.checkInputKeys(ev)
	requests := jsonval.Map(result, "inputRequests")
	for _, key := range slices.Sorted(maps.Keys(requests)) {
		j.checkClientFeature(ev, declared, jsonval.String(requests[key], "method"), jsonval.Get(requests[key], "params"))
	}
}

// checkClientFeature holds a request for sampling, elicitation or roots to what
// the client has declared.
func (j *Judge) checkClientFeature(ev evidence, declared jsonval.Object, method string, params any) {
	feature := spec.ClientFeature(method)
	if feature == "" {
		return
	}
	ev = ev.because(method)
	j.checkAsked(ev, feature, params)
	switch {
	case declared[feature] == nil && j.rev.Modern():
		j.report("input.declared", ev, "the server asked for %s, which the request did not declare", feature)
	case declared[feature] == nil:
		j.reportUnnegotiated(ev, "the server sent %s although the client did not declare %s", method, feature)
	case feature == "elicitation" && jsonval.Get(params, "mode") == "url" && jsonval.Get(declared, feature, "url") == nil:
		j.report("elicitation.mode", ev, "the server used URL mode, which the client did not declare")
	case feature == "elicitation" && jsonval.Get(params, "mode") != "url" && jsonval.Get(declared, feature, "url") != nil && jsonval.Get(declared, feature, "form") == nil:
		j.report("elicitation.mode", ev, "the server sent a form to a client that declared only URL mode")
	case feature == "sampling" && (jsonval.Get(params, "tools") != nil || jsonval.Get(params, "toolChoice") != nil) && jsonval.Get(declared, feature, "tools") == nil:
		j.report("sampling.tools", ev, "the server offered tools for sampling, which the client did not declare")
	}
	if context := jsonval.String(params, "includeContext"); context != "" && context != "none" && jsonval.Get(declared, feature, "context") == nil {
		j.report("sampling.context", ev, "includeContext is %q, which the client did not declare", context)
	}
}
