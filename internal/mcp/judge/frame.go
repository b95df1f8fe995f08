package judge

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// framing remembers frames that could not be read, which explain a missing reply.
type framing struct {
	lastGarbled int           // the Seq of the newest frame that held an unreadable message
	junk        []*wire.Event // the lines on stdout since the last message
}

// checkFrame returns the messages in a frame, and reports a frame that has none.
func (j *Judge) checkFrame(e *wire.Event) []wire.Message {
	ev := evidence{received: e}
	messages := slices.DeleteFunc(e.Messages(), func(m wire.Message) bool { return !m.IsRPC() && !isNotification(m.Method()) })
	if len(messages) == 0 {
		j.noteJunk(e)
		return nil
	}
	j.settleJunk()
	if !utf8.Valid(e.Data) {
		j.report("jsonrpc.utf8", ev, "a message holds bytes that are not UTF-8")
	}
	j.checkSurrogates(e)
	j.checkMessageSize(e)
	if _, batch := e.Value.([]any); batch && j.rev != spec.V20250326 && !j.sentBatch {
		j.report("jsonrpc.no-batch", ev, "the server sent an array of messages")
	}
	return messages
}

func (j *Judge) noteJunk(e *wire.Event) {
	if j.over == spec.Stdio {
		j.framing.junk = append(j.framing.junk, e)
		return
	}
	j.framing.lastGarbled = e.Seq
	ev := evidence{sent: j.sent[e.Exchange], received: e}
	if e.Bad != nil {
		j.report("jsonrpc.json", ev, "the message is not JSON: %v", e.Bad)
	} else {
		j.report("jsonrpc.json", ev, "%s is not a JSON-RPC message", jsonval.Show(e.Value))
	}
}

// settleJunk reports a run of lines that are not messages. They are judged
// together, since only together do they tell a log from a badly framed message.
func (j *Judge) settleJunk() {
	lines := j.framing.junk
	j.framing.junk = nil
	start := slices.IndexFunc(lines, startsBadFrame)
	if start < 0 || !slices.ContainsFunc(lines[start:], func(e *wire.Event) bool { return mentionsRPC(e.Data) || isLengthHeader(e) }) {
		start = len(lines)
	}
	for _, e := range lines[:start] {
		ev := evidence{received: e}
		switch {
		case mentionsRPC(e.Data):
			j.framing.lastGarbled = e.Seq
			j.report("stdio.stdout-clean", ev, "a line on stdout looks like a message but cannot be read as one: %s", quote(e.Data))
		case len(bytes.TrimSpace(e.Data)) == 0:
			j.report("stdio.stdout-clean", ev, "stdout has an empty line")
		default:
			j.report("stdio.stdout-clean", ev, "stdout has a line that is not a message: %s", quote(e.Data))
		}
	}
	if start == len(lines) {
		return
	}
	j.framing.lastGarbled = lines[len(lines)-1].Seq
	switch e := lines[start]; {
	case isLengthHeader(e):
		j.report("stdio.framing", evidence{received: e}, "messages are preceded by a Content-Length header")
	case errors.Is(e.Bad, jsonval.ErrTrailing):
		j.report("stdio.framing", evidence{received: e}, "more follows a message on its line")
	default:
		j.report("stdio.framing", evidence{received: e}, "a message is spread over several lines, or was cut short")
	}
}

func startsBadFrame(e *wire.Event) bool {
	isObject := bytes.HasPrefix(bytes.TrimSpace(e.Data), []byte("{"))
	return isLengthHeader(e) || isObject && (errors.Is(e.Bad, io.ErrUnexpectedEOF) || errors.Is(e.Bad, jsonval.ErrTrailing))
}

func isLengthHeader(e *wire.Event) bool {
	const name = "content-length:"
	return len(e.Data) > len(name) && strings.EqualFold(string(e.Data[:len(name)]), name)
}

func mentionsRPC(data []byte) bool { return bytes.Contains(data, []byte("jsonrpc")) }

// checkEnd looks at what was left over when a stream ended by the server's doing.
func (j *Judge) checkEnd(e *wire.Event) {
	if e.Kind == wire.Closed {
		j.settleJunk()
	}
	if !e.ByClient {
		j.checkUnfinished(j.sent[e.Exchange], e)
	}
}

// checkUnfinished reports bytes that never became a line or an event.
func (j *Judge) checkUnfinished(sent, e *wire.Event) {
	ev := evidence{sent: sent, received: e}
	switch {
	case len(e.Data) == 0:
		return
	case mentionsRPC(e.Data):
		j.framing.lastGarbled = e.Seq
		j.report("stdio.framing", ev, "a message does not end in a newline")
		j.report("sse.framing", ev, "a message is not in an event that ends in a blank line")
	case e.Kind == wire.Closed:
		j.report("stdio.stdout-clean", ev, "stdout ends with text that is not a message: %s", quote(e.Data))
	}
}

func (j *Judge) checkEnvelope(e *wire.Event, m wire.Message) {
	ev := evidence{received: e}
	if m["jsonrpc"] != "2.0" {
		j.report("jsonrpc.version", ev, `"jsonrpc" is %s`, describe(m, "jsonrpc"))
	}
	if !m.IsResponse() {
		if m.Method() == "" {
			j.report("jsonrpc.envelope", ev, `"method" is %s, and there is no result or error`, describe(m, "method"))
		}
		return
	}
	switch {
	case m.Has("result") && m.Has("error"):
		j.report("jsonrpc.envelope", ev, "a response has both a result and an error")
	case !m.Has("result") && !m.Has("error"):
		j.report("jsonrpc.envelope", ev, "a response has neither a result nor an error")
	case m.Has("error"):
		j.checkErrorObject(ev, m)
	}
}

func (j *Judge) checkErrorObject(ev evidence, m wire.Message) {
	obj, ok := m["error"].(jsonval.Object)
	if !ok {
		j.report("jsonrpc.error-object", ev, "error is %s; want an object", describe(m, "error"))
		return
	}
	if _, ok := jsonval.Int(obj, "code"); !ok {
		j.report("jsonrpc.error-object", ev, "error.code is %s; want an integer", describe(obj, "code"))
	}
	if _, ok := obj["message"].(string); !ok {
		j.report("jsonrpc.error-object", ev, "error.message is %s; want a string", describe(obj, "message"))
	}
}

// describe shows a member that may be absent.
func describe(obj jsonval.Object, key string) string {
	if v, ok := obj[key]; ok {
		return jsonval.Show(v)
	}
	return "missing"
}

func isNotification(method string) bool { return strings.HasPrefix(method, "notifications/") }
