package judge

import (
	"bytes"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// checkAsked looks at the content of a sampling or elicitation request.
func (j *Judge) checkAsked(ev evidence, feature string, params any) {
	switch {
	case feature == "sampling":
		j.checkToolTurns(ev, jsonval.Array(params, "messages"))
	case feature == "elicitation" && jsonval.Get(params, "mode") == "url":
		text, isString := jsonval.Get(params, "url").(string)
		if u, err := url.Parse(text); isString && (err != nil || u.Scheme == "" || uriMisfit.MatchString(text)) {
			j.report("elicitation.url", ev, "the URL is %s", jsonval.Show(text))
		}
	}
}

// checkToolTurns requires each use of a tool to be answered by the next message, which holds nothing else.
func (j *Judge) checkToolTurns(ev evidence, messages []any) {
	var unanswered []string
	for i, message := range append(slices.Clone(messages), nil) {
		blocks := jsonval.Array(message, "content")
		if block := jsonval.Map(message, "content"); block != nil {
			blocks = []any{block}
		}
		var uses, results []string
		for _, block := range blocks {
			switch jsonval.String(block, "type") {
			case "tool_use":
				uses = append(uses, jsonval.String(block, "id"))
			case "tool_result":
				results = append(results, jsonval.String(block, "toolUseId"))
			}
		}
		slices.Sort(results)
		switch {
		case len(results) > 0 && len(results) < len(blocks):
			j.report("sampling.tool-turns", ev, "messages[%d] mixes tool results with other content", i)
		case !slices.Equal(results, unanswered):
			j.report("sampling.tool-turns", ev, "messages[%d] has results for %q, but the message before used %q", i, results, unanswered)
		}
		unanswered = slices.Sorted(slices.Values(uses))
	}
}

// checkInputKeys reads the frame again, since decoding keeps only the last of two equal keys.
func (j *Judge) checkInputKeys(ev evidence) {
	var frame struct {
		Result struct{ InputRequests json.RawMessage }
	}
	if json.Unmarshal(ev.received.Data, &frame) != nil {
		return
	}
	dec, seen := json.NewDecoder(bytes.NewReader(frame.Result.InputRequests)), map[json.Token]bool{}
	if open, _ := dec.Token(); open != json.Delim('{') {
		return
	}
	for dec.More() {
		key, err := dec.Token()
		if err != nil || dec.Decode(new(json.RawMessage)) != nil {
			return
		}
		if seen[key] {
			j.report("input.unique-keys", ev, "inputRequests has the key %q twice", key)
		}
		seen[key] = true
	}
}

var traceparent = regexp.MustCompile(`^[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}(-|$)`)

// The W3C lets tracestate, but not baggage, have empty members.
var tracestate = regexp.MustCompile(`^(\s*|[^=,]+=[^,]*)(,(\s*|[^=,]+=[^,]*))*$`)
var baggage = regexp.MustCompile(`^\s*$|^[^=,]+=[^,]*(,[^=,]+=[^,]*)*$`)

func (j *Judge) checkTrace(ev evidence, meta jsonval.Object) {
	for _, field := range []struct {
		key    string
		format *regexp.Regexp
	}{{"traceparent", traceparent}, {"tracestate", tracestate}, {"baggage", baggage}} {
		value, present := meta[field.key]
		if text, isString := value.(string); present && (!isString || !field.format.MatchString(text)) {
			j.report("meta.trace", ev, "%s in _meta is %s", field.key, jsonval.Show(value))
		}
	}
}
