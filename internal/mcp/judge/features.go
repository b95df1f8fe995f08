package judge

import (
	"maps"
	"regexp"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// checkFeatures applies the rules that go beyond a result's shape.
func (j *Judge) checkFeatures(req *request, ev evidence, result any) {
	j.checkMetaKeys(ev, result)
	method := req.Method()
	j.checkTasks(ev, method, result)
	j.checkImplementation(ev, jsonval.Get(result, "_meta", spec.MetaServerInfo))
	j.noteName(jsonval.Get(result, "_meta", spec.MetaServerInfo))
	if j.rev.Modern() && jsonval.Get(result, "resultType") == "input_required" {
		j.checkInputRequests(ev, req.capabilities(), result)
		return
	}
	if list, ok := spec.ListNamed(method); ok {
		j.checkList(req, ev, list, result)
	}
	switch method {
	case "initialize":
		j.checkImplementation(ev, jsonval.Get(result, "serverInfo"))
		j.noteName(jsonval.Get(result, "serverInfo"))
		j.checkInstructions(result)
	case "server/discover":
		j.checkInstructions(result)
		j.checkExtensions(ev, jsonval.Map(result, "capabilities", "extensions"))
		if j.declares("tasks") {
			j.report("tasks-extension.old-capability", ev, "the server declares both the tasks extension and the capability tasks, which that replaces")
		}
	case "tools/call":
		if id := jsonval.String(result, "task", "taskId"); id != "" && req.params("task") != nil {
			j.taskCalls[id] = req
		}
		j.checkToolResult(req, ev, result)
		j.checkBlocks(ev, method, jsonval.Array(result, "content"))
	case "prompts/get":
		for _, message := range jsonval.Array(result, "messages") {
			j.checkBlocks(ev, method, []any{jsonval.Get(message, "content")})
		}
	case "resources/read":
		for _, contents := range jsonval.Array(result, "contents") {
			j.checkURI(ev, jsonval.Get(contents, "uri"))
			j.checkMetaKeys(ev, contents)
		}
	}
}

func (j *Judge) checkList(req *request, ev evidence, list spec.List, result any) {
	items := jsonval.Array(result, list.Member)
	if len(items) > 0 && j.lacks(list.Capability) {
		j.report("capabilities.declared", ev.because(list.Capability), "the server lists %s without declaring %s", list.Member, list.Capability)
	}
	scope := jsonval.String(result, "cacheScope")
	if first := j.scopes[list.Method]; req.params("cursor") == nil {
		j.scopes[list.Method] = scope
	} else if first != "" && scope != "" && first != scope && !req.event.HandMade {
		j.report("caching.page-scope", ev, "%s: the first page is %s, and a later one %s", list.Method, first, scope)
	}
	for _, item := range items {
		switch list.Member {
		case "tools":
			j.checkTool(jsonval.Map(item))
		case "resources":
			j.checkURI(ev, jsonval.Get(item, "uri"))
			j.checkLastModified(ev, item)
		case "resourceTemplates":
			j.checkTemplate(ev, jsonval.Get(item, "uriTemplate"))
			j.checkLastModified(ev, item)
		}
		j.checkIcons(ev, item)
		j.checkMetaKeys(ev, item)
	}
}

func (j *Judge) checkBlocks(ev evidence, method string, blocks []any) {
	for _, block := range blocks {
		j.checkMetaKeys(ev, block)
		j.checkLastModified(ev, block)
		switch jsonval.String(block, "type") {
		case "image", "audio":
			j.checkMediaType(ev, method, block)
		case "resource":
			j.checkURI(ev, jsonval.Get(block, "resource", "uri"))
			j.checkMetaKeys(ev, jsonval.Get(block, "resource"))
			if j.lacks("resources") && method == "tools/call" {
				j.report("content.embedded", ev, "the server embeds a resource without declaring resources")
			}
		case "resource_link":
			j.checkURI(ev, jsonval.Get(block, "uri"))
			j.checkIcons(ev, block)
		}
	}
}

const (
	keyLabel  = `[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?`
	keyPrefix = keyLabel + `(\.` + keyLabel + `)*/`
	keyName   = `([A-Za-z0-9]([\w.-]*[A-Za-z0-9])?)?`
)

var (
	metaKey     = regexp.MustCompile(`^(` + keyPrefix + `)?` + keyName + `$`)
	extensionID = regexp.MustCompile(`^` + keyPrefix + keyName + `$`)
)

func (j *Judge) checkMetaKeys(ev evidence, owner any) {
	j.checkTrace(ev, jsonval.Map(owner, "_meta"))
	for _, key := range slices.Sorted(maps.Keys(jsonval.Map(owner, "_meta"))) {
		if !metaKey.MatchString(key) {
			j.report("meta.key-format", ev, "_meta has the key %s", jsonval.Show(key))
		}
	}
}

func (j *Judge) checkExtensions(ev evidence, extensions jsonval.Object) {
	for _, id := range slices.Sorted(maps.Keys(extensions)) {
		if !extensionID.MatchString(id) {
			j.report("discover.extension-id", ev, "an extension is called %s", jsonval.Show(id))
		}
	}
}

// checkErrorCode applies the modern era's division of the reserved codes.
func (j *Judge) checkErrorCode(req *request, ev evidence, m wire.Message) {
	code := m.Code()
	ev = ev.because(jsonval.Key(int(code)))
	switch {
	case code == spec.CodeResourceNotFound && req.Method() == "resources/read":
		j.report("resources.not-found", ev, "resources/read failed with %d, a code that this revision has retired; want -32602", code)
	case code == spec.CodeResourceNotFound || code == spec.CodeURLElicitation:
		j.report("errors.reserved", ev, "%s failed with %d, a code that this revision has retired", req.Method(), code)
	case code < spec.CodeUnsupportedVersion && code >= -32099:
		j.report("errors.reserved", ev, "%s failed with %d, a code kept for the specification", req.Method(), code)
	case code > spec.CodeHeaderMismatch && code <= -32000:
		j.report("errors.legacy-range", ev, "%s failed with %d", req.Method(), code)
	case code <= -32100 && code >= -32768 && code != -32700 && (code > -32600 || code < -32603):
		j.report("errors.custom-range", ev, "%s failed with %d", req.Method(), code)
	}
	if j.over != spec.HTTP {
		return
	}
	// A missing capability may show only once a stream has begun, but an unknown method is known
	// before. Where the request names a tool or the like, it may be that which was not found.
	switch status := j.statusOf(ev.received); {
	case code == spec.CodeMissingCapability && status != 400 && ev.received.SSE == nil:
		j.report("http.error-status", ev, "the error %d came with status %d; want 400", code, status)
	case code == spec.CodeMethodNotFound && req.params("name") == nil && req.params("uri") == nil && status != 404:
		j.report("http.error-status", ev, "the error %d came with status %d; want 404", code, status)
	}
}
