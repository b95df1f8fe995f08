package judge

import (
	"regexp"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	metaRelatedTask = "io.modelcontextprotocol/related-task"
	// minTaskID is the least that can hold 64 random bits. The specification gives no figure,
	// so only an id that is surely too short fails.
	minTaskID = 11
)

var timestamp = regexp.MustCompile(`^\d{4}-?\d\d-?\d\dT\d\d`)

// checkTasks looks at the tasks of 2025-11-25 that a result or a status notification describes.
func (j *Judge) checkTasks(ev evidence, method string, body any) {
	if j.rev.Modern() {
		return
	}
	tasks := []any{body}
	switch method {
	case "tools/call":
		tasks = []any{jsonval.Get(body, "task")}
	case "tasks/list":
		tasks = jsonval.Array(body, "tasks")
	case "tasks/get", "tasks/cancel", "notifications/tasks/status":
	default:
		return
	}
	if method != "tools/call" && jsonval.Get(body, "_meta", metaRelatedTask) != nil {
		j.report("tasks.no-related", ev, "%s repeats its task in _meta", method)
	}
	for _, task := range tasks {
		id, isTask := jsonval.Get(task, "taskId").(string)
		if !isTask {
			continue
		}
		j.checkTaskTimes("tasks.timestamps", ev, task)
		if method == "tasks/get" && jsonval.Get(task, "status") == "failed" && jsonval.String(task, "statusMessage") == "" {
			j.report("tasks.status-message", ev, "a task has failed without a statusMessage")
		}
		if method == "tools/call" && isAnonymous(ev.sent) && len(id) < minTaskID {
			j.report("tasks.id-entropy", ev, "the task id %s is short enough to guess, and nothing else ties the task to its client", jsonval.Show(id))
		}
	}
}

func (j *Judge) checkTaskTimes(rule string, ev evidence, task any) {
	for _, member := range []string{"createdAt", "lastUpdatedAt"} {
		text, isString := jsonval.Get(task, member).(string)
		if isString && !timestamp.MatchString(text) {
			j.report(rule, ev, "%s is %s", member, jsonval.Show(text))
		}
	}
}

// isAnonymous reports whether a request has no header that could tell its client from another.
func isAnonymous(sent *wire.Event) bool {
	common := []string{"Accept", "Content-Type", "User-Agent", spec.HeaderVersion}
	for name := range sent.Header {
		if !slices.Contains(common, name) {
			return false
		}
	}
	return true
}
