package judge

import (
	"regexp"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	metaRelatedTask = "io.modelcontextprotocol/related-task"
	// minTaskID is the least that can hold 96 random bits.
	minTaskID = 16
)

var timestamp = regexp.MustCompile(`^\d{4}-?\d\d-?\d\dT\d\d`)

// checkTasks looks at the tasks that a result or a status notification describes.
func (j *Judge) checkTasks(ev evidence, method string, body any) {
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
		for _, member := range []string{"createdAt", "lastUpdatedAt"} {
			if text, isString := jsonval.Get(task, member).(string); isString && !timestamp.MatchString(text) {
				j.report("tasks.timestamps", ev, "%s is %s", member, jsonval.Show(text))
			}
		}
		if method == "tasks/get" && jsonval.Get(task, "status") == "failed" && jsonval.String(task, "statusMessage") == "" {
			j.report("tasks.status-message", ev, "a task has failed without a statusMessage")
		}
		anonymous := ev.sent != nil && ev.sent.Header != nil && ev.sent.Header.Get("Authorization") == "" && ev.sent.Header.Get("Mcp-Session-Id") == ""
		if method == "tools/call" && anonymous && len(id) < minTaskID {
			j.report("tasks.id-entropy", ev, "the task id %s is short enough to guess, and nothing else ties the task to its client", jsonval.Show(id))
		}
	}
}
