package judge

import (
	"net/http"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func (j *Judge) checkNotification(e *wire.Event, m wire.Message) {
	ev, method, params := evidence{received: e}, m.Method(), m["params"]
	if m.Has("id") {
		j.report("jsonrpc.notification-id", ev, "%s has the id %s", method, jsonval.Show(m["id"]))
	}
	problems, _ := shape.Notification(j.rev, method, params, m.Has("params"))
	j.reportShape("message.notification", ev, method, problems)
	j.checkMetaKeys(ev, params)
	j.checkTasks(ev, method, params)
	if j.rev.Modern() {
		j.checkSubscription(ev, method, params)
	}
	if j.disturbsTasks(ev, method, params) {
		return
	}
	switch method {
	case taskNotification:
		j.checkTaskNotification(ev, jsonval.Map(params))
	case "notifications/progress":
		j.checkProgress(ev, params)
	case "notifications/message":
		j.checkLog(ev, params)
	case "notifications/cancelled":
		j.checkCancelled(ev, params)
	case "notifications/resources/updated":
		j.checkDeclared(ev, method, "resources", "subscribe")
	case "notifications/tools/list_changed", "notifications/prompts/list_changed", "notifications/resources/list_changed":
		j.checkDeclared(ev, method, strings.Split(method, "/")[1], "listChanged")
	}
}

func (j *Judge) checkDeclared(ev evidence, method string, capability ...string) {
	if j.lacks(capability...) {
		j.reportUnnegotiated(ev.because(method), "the server sent %s without declaring %s", method, strings.Join(capability, "."))
	}
}

// reportUnnegotiated reports a rule that grew from SHOULD to MUST.
func (j *Judge) reportUnnegotiated(ev evidence, format string, args ...any) {
	j.report("capabilities.respected", ev, format, args...)
	j.report("capabilities.negotiated", ev, format, args...)
}

func (j *Judge) checkProgress(ev evidence, params any) {
	token := jsonval.Get(params, "progressToken")
	if token == nil {
		return // the shape check says so
	}
	req := j.byToken[jsonval.Key(token)]
	if req == nil {
		j.report("progress.token", ev, "progress has the token %s, which no request gave", jsonval.Show(token))
		return
	}
	ev.sent = req.event
	// Only within one stream does the order of arrival show the order of sending.
	if req.response != nil && req.response.Exchange == ev.received.Exchange && req.params("task") == nil {
		j.report("progress.stops", ev, "progress for %s came after its response", req.Method())
	}
	if j.over == spec.HTTP && ev.received.Exchange != req.event.Seq {
		j.report("http.related", ev, "progress for %s came on the stream of another request", req.Method())
	}
	value, ok := jsonval.Float(params, "progress")
	if !ok {
		return
	}
	stream := ev.received.Exchange
	if n := len(req.progress[stream]); n > 0 && value <= req.progress[stream][n-1] {
		j.report("progress.increases", ev, "progress went from %v to %v", req.progress[stream][n-1], value)
	}
	for other, values := range req.progress {
		if other != stream && slices.Contains(values, value) && j.sent[stream].Header.Get("Last-Event-Id") == "" {
			j.report("http.one-stream", ev, "the progress value %v came on two streams", value)
			break
		}
	}
	req.progress[stream] = append(req.progress[stream], value)
}

func severity(level any) int {
	return slices.Index([]string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}, jsonval.String(level))
}

func (j *Judge) checkLog(ev evidence, params any) {
	if j.lacks("logging") {
		j.report("logging.declared", ev, "the server sent a log message without declaring logging")
	}
	if j.holdsSecret != nil && j.holdsSecret(string(jsonval.Encode(params))) {
		j.report("logging.sensitive", ev, "a log message holds a credential that was given for the server")
	}
	if !j.rev.Modern() {
		return
	}
	// Over stdio a message does not say which request it is for, so any open one may excuse it.
	candidates := j.open
	if j.over == spec.HTTP {
		candidates, ev.sent = j.carried[ev.received.Exchange], j.sent[ev.received.Exchange]
	}
	lowest := -1
	for _, req := range candidates {
		asked := severity(req.params("_meta", spec.MetaLogLevel))
		if asked >= 0 && req.Method() != listenMethod && (lowest < 0 || asked < lowest) {
			lowest = asked
		}
	}
	switch level := jsonval.Get(params, "level"); {
	case lowest < 0:
		j.report("logging.opt-in", ev, "a log message came although no open request had asked for logs")
	case severity(level) >= 0 && severity(level) < lowest:
		j.report("logging.level", ev, "a message of the level %s came although a higher one was asked for", jsonval.Show(level))
	}
}

func (j *Judge) checkCancelled(ev evidence, params any) {
	id := jsonval.Get(params, "requestId")
	if id == nil {
		return
	}
	req := j.byID[jsonval.Key(id)]
	if j.rev.Modern() && (req == nil || req.Method() != listenMethod) || !j.rev.Modern() && !j.peers.serverIDs[jsonval.Key(id)] {
		// Over Streamable HTTP the request may be on its way in another stream.
		if sent := j.sent[ev.received.Exchange]; j.rev.Modern() || sent == nil || j.over == spec.SSE || sent.Verb == http.MethodPost {
			j.report("cancel.own-requests", ev, "the server cancelled the request %s, which is not its to cancel", jsonval.Show(id))
		}
	}
}
