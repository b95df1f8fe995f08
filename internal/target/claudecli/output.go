package claudecli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"
)

const success = "success"

func subtypes() []string {
	return []string{success, "error_max_turns", "error_during_execution", "error_max_budget_usd", "error_max_structured_output_retries"}
}

// maxSplits bounds the pauses inside one message.
const maxSplits = 8

type object = map[string]any

// output writes a run as the documentation shows it, in the format that was asked for.
// A reader that has gone ends the process by SIGPIPE, so writes are not checked.
type output struct {
	to    io.Writer
	run   Run
	plan  Plan
	turns int // whose cost it reports
}

func (o output) format() string { return cmp.Or(flags(o.run.Flags).last("output-format"), "text") }
func (o output) model() string  { return cmp.Or(flags(o.run.Flags).last("model"), "sonnet") }

func usage() object {
	return object{"input_tokens": 120, "output_tokens": 45, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 30}
}

// begin writes all up to the last word of the text: a search, its result, and the answer in pieces.
func (o output) begin() {
	if o.format() != "stream-json" {
		return
	}
	o.message(object{
		"type": "system", "subtype": "init", "model": o.model(), "cwd": o.run.Dir, "tools": append([]string{}, o.run.Flags["tools"]...),
		"mcp_servers": []object{}, "permissionMode": "default", "apiKeySource": "none", "claude_code_version": cmp.Or(o.plan.Version, version),
	})
	o.assistant("msg_1", "tool_use", object{"type": "tool_use", "id": "toolu_1", "name": "WebSearch", "input": object{"query": "words"}})
	found := object{"type": "tool_result", "tool_use_id": "toolu_1", "content": "Raw search results, which are not the answer."}
	o.message(object{"type": "user", "parent_tool_use_id": nil, "message": object{"role": "user", "content": []object{found}}})
	if !o.streams() {
		o.assistant("msg_2", "end_turn", object{"type": "text", "text": o.plan.Text})
		return
	}
	o.event(object{"type": "message_start", "message": o.apiMessage("msg_2", nil)})
	o.event(object{"type": "content_block_start", "index": 0, "content_block": object{"type": "text", "text": ""}})
	for piece := range strings.SplitAfterSeq(o.plan.Text, " ") {
		o.event(object{"type": "content_block_delta", "index": 0, "delta": object{"type": "text_delta", "text": piece}})
	}
}

func (o output) streams() bool { return flags(o.run.Flags).has("include-partial-messages") }

// end writes the rest, and returns the exit status.
func (o output) end() (status int) {
	p := o.plan
	if o.streams() {
		o.event(object{"type": "content_block_stop", "index": 0})
		o.event(object{"type": "message_delta", "delta": object{"stop_reason": "end_turn"}, "usage": usage()})
		o.event(object{"type": "message_stop"})
		o.assistant("msg_2", "end_turn", object{"type": "text", "text": p.Text})
	}
	const turnsPerDollar = 80
	cost := float64(o.turns) / turnsPerDollar
	failed := p.Subtype != success || p.APIErrorStatus != 0
	result := object{
		"type": "result", "subtype": p.Subtype, "is_error": failed, "duration_ms": 900, "duration_api_ms": 800, "num_turns": 2,
		"stop_reason": "end_turn", "total_cost_usd": cost, "usage": usage(), "permission_denials": []object{},
		"modelUsage": object{o.model(): object{
			"inputTokens": 120, "outputTokens": 45, "cacheReadInputTokens": 30, "cacheCreationInputTokens": 0, "webSearchRequests": 1, "costUSD": cost,
		}},
	}
	if p.Subtype == success {
		result["result"] = p.Text
	} else {
		result["errors"] = append([]string{}, p.Errors...)
	}
	if p.APIErrorStatus != 0 {
		result["api_error_status"] = p.APIErrorStatus
	}
	if o.format() == "text" {
		o.write(p.Text + strings.Join(p.Errors, "\n"))
	} else {
		o.message(result)
	}
	if failed {
		return 1
	}
	return 0
}

func (o output) apiMessage(id string, stopReason any, content ...object) object {
	return object{
		"id": id, "type": "message", "role": "assistant", "model": o.model(),
		"content": append([]object{}, content...), "stop_reason": stopReason, "usage": usage(),
	}
}

func (o output) assistant(id, stopReason string, block object) {
	o.message(object{"type": "assistant", "parent_tool_use_id": nil, "message": o.apiMessage(id, stopReason, block)})
}

func (o output) event(event object) {
	o.message(object{"type": "stream_event", "parent_tool_use_id": nil, "event": event})
}

func (o output) message(m object) {
	m["session_id"], m["uuid"] = o.run.SessionID, "00000000-0000-4000-9000-000000000000"
	line, _ := json.Marshal(m) // it holds only strings, numbers and collections
	o.write(string(line))
}

func (o output) write(line string) {
	for n := 0; o.plan.Split && n < maxSplits; n++ {
		wide := strings.IndexFunc(line, func(r rune) bool { return utf8.RuneLen(r) > 1 && r != utf8.RuneError })
		if wide < 0 {
			break
		}
		fmt.Fprint(o.to, line[:wide+1])
		line = line[wide+1:]
		time.Sleep(pollInterval)
	}
	fmt.Fprintln(o.to, line)
}
