package judge

import (
	"regexp"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

var (
	arrayIndex = regexp.MustCompile(`\[\d+\]`)
	schemaRoot = regexp.MustCompile(`^result\.tools\[\]\.inputSchema(\.type)?$`)
	date       = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
)

func (j *Judge) checkResponse(req *request, e *wire.Event, m wire.Message) {
	// A request of the other era gets an answer of that era, or none that is defined.
	modern := req.params("_meta", spec.MetaVersion) != nil && req.Method() != "initialize"
	if modern != j.rev.Modern() {
		return
	}
	ev := evidence{sent: req.event, received: e}
	switch {
	case m.Failed():
		j.checkError(req, ev, m)
		j.checkTaskError(req, ev, m)
	case j.isAboutTask(req, m["result"]):
		j.checkTaskResult(req, ev, jsonval.Map(m["result"]))
	case m.Has("result"):
		j.checkResult(req, ev, m["result"])
	}
}

func (j *Judge) checkResult(req *request, ev evidence, result any) {
	method := req.Method()
	switch method {
	case "initialize":
		j.checkVersion(req, ev, result)
		j.peers.server = jsonval.Map(result, "capabilities")
	case "server/discover":
		j.peers.server = jsonval.Map(result, "capabilities")
	case "tasks/result":
		if call := j.taskCalls[jsonval.String(req.params("taskId"))]; call != nil {
			req, method = call, call.Method() // its result is that of the call which made the task
		}
	}
	if members, isObject := result.(jsonval.Object); isObject {
		mended, defined := j.checkResultType(req, ev, members)
		if !defined {
			j.checkMetaKeys(ev, result)
			return
		}
		result = mended
	}
	j.checkShape(req, ev, method, result)
	if _, isObject := result.(jsonval.Object); !isObject {
		return
	}
	j.checkServerInfo(ev, method, result)
	j.checkFeatures(req, ev, result)
}

func (j *Judge) checkShape(req *request, ev evidence, method string, result any) {
	for _, p := range shape.Result(j.rev, method, result) {
		path := arrayIndex.ReplaceAllString(p.Path, "[]")
		switch {
		case path == "result.ttlMs" || path == "result.cacheScope":
			j.report("caching.hints", ev, "%s: %s", method, p.Message)
		case schemaRoot.MatchString(path):
			j.report("tools.schema-root", ev, "%s", p.Message)
		case j.leftToSchemaCheck(result, p.Path):
		case j.reportedAsBoolean(ev, result, p):
		case isNeededToConnect(req):
			j.report("message.result", ev.because(path).stopsClients(), "%s: %s", method, p.Message)
		default:
			j.report("message.result", ev.because(path), "%s: %s", method, p.Message)
		}
	}
}

func (j *Judge) checkServerInfo(ev evidence, method string, result any) {
	if jsonval.Get(result, "_meta", spec.MetaServerInfo) == nil {
		j.report("meta.server-info", ev, "the result of %s has no %s in _meta", method, spec.MetaServerInfo)
	}
}

func (j *Judge) checkVersion(req *request, ev evidence, result any) {
	version, isString := jsonval.Get(result, "protocolVersion").(string)
	switch agreed := spec.Revision(version); {
	case !isString: // the shape check says so
	case agreed.Known() && !agreed.Modern():
		j.rev = agreed
	case agreed.Known():
		j.report("lifecycle.version", ev, "the server chose %s, a version that has no initialize", version)
	case version == req.params("protocolVersion"):
		j.report("lifecycle.version", ev, "the server accepted %s, a version that does not exist", jsonval.Show(version))
	case !date.MatchString(version) || agreed < spec.NewestModern && version != prerelease:
		j.report("lifecycle.version", ev, "the server chose %s, a version that does not exist", jsonval.Show(version))
	}
}

// plainMeta reports whether _meta holds just what every request in the revision has. If it holds
// anything else, the scenario that put it there says what a refusal means.
func (r *request) plainMeta(rev spec.Revision) bool {
	if rev.Modern() && r.params("_meta", spec.MetaVersion) != string(rev) {
		return false
	}
	for key := range jsonval.Map(r.params("_meta")) {
		if key != spec.MetaVersion && key != spec.MetaCapabilities && key != spec.MetaClientInfo {
			return false
		}
	}
	capabilities := r.params("_meta", spec.MetaCapabilities)
	return !jsonval.Has(capabilities, "experimental") && !jsonval.Has(capabilities, "extensions")
}

// prerelease was never published, but SDKs still speak it.
const prerelease = "2024-10-07"

func (j *Judge) checkError(req *request, ev evidence, m wire.Message) {
	data, hasData := jsonval.Map(m["error"])["data"]
	for _, p := range shape.ErrorData(j.rev, m.Code(), data, hasData) {
		j.report("message.error-data", ev.because(p.Path), "error %d: %s", m.Code(), p.Message)
	}
	j.checkErrorCode(req, ev, m)
	if req.event.HandMade || req.dropped { // a cancelled request may well end in an error
		return
	}
	method, failure := req.Method(), jsonval.Show(m["error"])
	list, isList := spec.ListNamed(method)
	switch offered := spec.Revision(jsonval.String(req.params("protocolVersion"))); {
	case method == "initialize" && offered == j.rev && !j.peers.initialized && req.params("clientInfo") != nil:
		j.report("lifecycle.initialize", ev, "initialize failed with %s", failure)
	case method == "server/discover" && j.rev.Modern() && req.plainMeta(j.rev):
		j.report("discover.required", ev, "server/discover failed with %s", failure)
	case isList && j.declares(list.Capability):
		j.checkListError(req, ev.because(method), list, m)
	}
}

// checkListError tells a list that the server does not serve from one that it could not give this time.
func (j *Judge) checkListError(req *request, ev evidence, list spec.List, m wire.Message) {
	failure := jsonval.Show(m["error"])
	switch code := m.Code(); {
	case code == spec.CodeMethodNotFound && list.Member == "resourceTemplates":
		j.report("client.templates", ev, "the server declares resources, but %s failed with %s", list.Method, failure)
	case code == spec.CodeMethodNotFound:
		j.report("capabilities.served", ev, "the server declares %s, but %s failed with %s", list.Capability, list.Method, failure)
	case code == spec.CodeInternal && req.params("cursor") == nil && req.plainMeta(j.rev):
		j.report(spec.RuleTrouble, ev, "the %s could not be judged, since %s failed inside the server with %s", list.Member, list.Method, failure)
	}
}

// isNeededToConnect reports whether a client that refuses the result of req is left with no server, or with none of its tools.
func isNeededToConnect(req *request) bool {
	if req.Method() == "tools/list" {
		return req.params("cursor") == nil || !req.event.HandMade
	}
	return req.Method() == "initialize" || req.Method() == "server/discover"
}
