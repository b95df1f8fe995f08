package judge

import (
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	listenMethod = "subscriptions/listen"
	ackMethod    = "notifications/subscriptions/acknowledged"
)

// filterMember returns the member of a subscription's filter that asks for a
// notification, or "" for one that does not travel on subscriptions.
func filterMember(method string) string {
	return map[string]string{
		"notifications/tools/list_changed":     "toolsListChanged",
		"notifications/prompts/list_changed":   "promptsListChanged",
		"notifications/resources/list_changed": "resourcesListChanged",
		"notifications/resources/updated":      "resourceSubscriptions",
	}[method]
}

func asksFor(filter any, member string) bool {
	return jsonval.Get(filter, member) == true || len(jsonval.Array(filter, member)) > 0
}

// checkSubscription holds a modern notification to the subscription that it belongs to.
func (j *Judge) checkSubscription(ev evidence, method string, params any) {
	member, id := filterMember(method), jsonval.Get(params, "_meta", spec.MetaSubscription)
	if method == taskNotification && j.hasTasks() {
		member = "taskIds"
	}
	if member == "" && method != ackMethod {
		return
	}
	isListen := func(r *request) bool { return r != nil && r.Method() == listenMethod }
	req := j.byID[jsonval.Key(id)]
	if id == nil || !isListen(req) {
		candidates := j.open
		if j.over == spec.HTTP {
			candidates = j.carried[ev.received.Exchange]
		}
		i := slices.IndexFunc(candidates, func(r *request) bool { return isListen(r) && !r.dropped })
		// The extension does not forbid news of a task in the course of a request that it relates to.
		relates := func(r *request) bool { return j.concernsTask(r, jsonval.String(params, "taskId")) }
		if i < 0 && method == taskNotification && id == nil && slices.ContainsFunc(candidates, relates) {
			return
		}
		if i < 0 {
			j.report("subscriptions.filter", ev, "%s came outside any subscription", method)
			return
		}
		req = candidates[i]
		j.report("subscriptions.id", evidence{sent: req.event, received: ev.received},
			"the subscription id of %s is %s; want %s", method, jsonval.Show(id), jsonval.Show(req.Message["id"]))
	}
	ev.sent = req.event
	filter := req.params("notifications")
	if method == ackMethod {
		req.acked = true
		for name := range jsonval.Map(params, "notifications") {
			if asksFor(jsonval.Get(params, "notifications"), name) && !asksFor(filter, name) {
				j.report("subscriptions.filter", ev, "the acknowledgement grants more than was asked for")
				break
			}
		}
		return
	}
	if !req.acked {
		j.report("subscriptions.ack-first", ev, "%s came before the acknowledgement", method)
	}
	if !asksFor(filter, member) {
		j.report("subscriptions.filter", ev, "%s came although the subscription did not ask for %s", method, member)
		return
	}
	task, named := jsonval.Get(params, "taskId").(string)
	if member == "taskIds" && named && !slices.Contains(jsonval.Array(filter, member), any(task)) {
		j.report("subscriptions.filter", ev, "%s came for the task %s, which the subscription did not ask for", method, jsonval.Show(task))
	}
}
