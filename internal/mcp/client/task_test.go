package client

import (
	"strings"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func TestTheResultOfAnotherTaskIsNotTheCalls(t *testing.T) {
	state := jsonval.Object{"taskId": "theirs", "status": "completed", "result": jsonval.Object{"content": []any{}}}
	poll := &Reply{Message: wire.Message{"result": state}, Received: &wire.Event{}}
	task := &Task{ID: "ours", State: state, Last: poll, call: &Call{}, described: true}
	if task.Ended() {
		t.Fatal("the task counts as ended, so it would not be cancelled")
	}
	reply, err := task.finish(t.Context(), time.Now(), time.Minute)
	if err != nil || !strings.Contains(reply.Unfinished, `described the task "theirs"`) {
		t.Errorf("got %+v and %v; want the task to be given up", reply, err)
	}
}
