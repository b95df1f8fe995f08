package script

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// How much of what a scenario prints, and of its replies, is kept.
const (
	maxShown      = 200 // prints, and as many replies
	maxPrintBytes = 16_000
	maxReplyBytes = 2000
	maxLabelBytes = 300
)

func printCommand() *command {
	return &command{
		name: "print", params: []param{optional("JQ", program)}, offline: true,
		doc: "Show `.`, or each output of JQ, in the report: a string as it is, and anything else as JSON. It checks nothing.",
		run: func(s *state, in invocation) error {
			src := cmp.Or(in.get("JQ"), ".")
			values, err := s.evalAll(src)
			if err != nil {
				return err
			}
			s.show(true, "print "+src, func() string { return jsonval.Clip(printed(values), maxPrintBytes) })
			return nil
		},
	}
}

func printed(values []any) string {
	var lines []string
	for _, value := range values {
		text, isString := value.(string)
		if !isString {
			var out bytes.Buffer
			_ = json.Indent(&out, jsonval.Encode(value), "", "  ") // the input is JSON
			text = out.String()
		}
		lines = append(lines, text)
	}
	return strings.Join(lines, "\n")
}

// show keeps a print or a reply for the report, until there are too many of its kind.
func (s *state) show(isPrint bool, label string, text func() string) {
	count, kind := &s.replies, "replies"
	if isPrint {
		count, kind = &s.prints, "prints"
	}
	*count++
	shown := session.Shown{Line: s.step.at.line, IsPrint: isPrint, Label: s.step.context() + jsonval.Clip(oneLine(label), maxLabelBytes)}
	switch {
	case *count <= maxShown:
		shown.Text = text()
	case *count == maxShown+1:
		shown.Text = fmt.Sprintf("(not shown, nor are later ones: the limit is %d %s)", maxShown, kind)
	default:
		return
	}
	s.outcome.Shown = append(s.outcome.Shown, shown)
}

// oneLine joins the lines of an argument.
func oneLine(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return strings.Join(lines, " ")
}

// showReply keeps a reply to one of the user's own scenarios, without what every message has.
func (s *state) showReply(r *client.Reply) {
	if !s.env.Own || r == s.session.Greeting {
		return
	}
	label := jsonval.String(r.Sent.Value, "method")
	params := maps.Clone(jsonval.Map(r.Sent.Value, "params"))
	delete(params, "_meta")
	if label == "tools/call" {
		label, params = "call "+jsonval.String(params, "name"), jsonval.Map(params, "arguments")
	}
	if len(params) > 0 {
		label += " " + string(jsonval.Encode(params))
	}
	var reply any = bareResponse(r.Message)
	if result := jsonval.Get(reply, "result"); result != nil {
		reply = result
	}
	s.showValue(label, reply)
}

func (s *state) showValue(label string, value any) {
	if s.env.Own {
		s.show(false, label, func() string { return jsonval.Clip(string(jsonval.Encode(value)), maxReplyBytes) })
	}
}
