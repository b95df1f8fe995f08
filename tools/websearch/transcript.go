package websearch

import (
	"bytes"
	"cmp"
	"strings"
)

// maxPartial bounds the text kept for a timeout.
const maxPartial = 4 << 20

// A message holds the fields we use of any of the CLI's messages.
type message struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	SessionID string `json:"session_id"`
	Version   string `json:"claude_code_version"`
	Parent    string `json:"parent_tool_use_id"`
	Error     string `json:"error"`
	Message   turn   `json:"message"`
	Event     struct {
		Type    string `json:"type"`
		Message turn   `json:"message"`
		Delta   block  `json:"delta"`
	} `json:"event"`

	Result    string   `json:"result"`
	IsError   bool     `json:"is_error"`
	APIStatus int      `json:"api_error_status"`
	Errors    []string `json:"errors"`
	Cost      *float64 `json:"total_cost_usd"`
	Usage     usage    `json:"usage"`
}

type turn struct {
	ID      string  `json:"id"`
	Content []block `json:"content"`
}

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type usage struct {
	Input     *int64 `json:"input_tokens"`
	Output    *int64 `json:"output_tokens"`
	CacheRead *int64 `json:"cache_read_input_tokens"`
}

// A transcript is what the messages so far add up to.
type transcript struct {
	result    *message
	sessionID string
	version   string // of the CLI
	apiError  string // the kind of API error that the last reply stood for

	replies  [][]byte // the text of each finished reply
	size     int      // of replies
	lastID   string   // of the last of replies
	streamed []byte   // deltas that no complete message has repeated yet
	streamID string
}

func (t *transcript) add(m *message) {
	if t.result != nil || m.Parent != "" {
		return
	}
	switch m.Type {
	case "result":
		t.result = m
		t.sessionID = cmp.Or(m.SessionID, t.sessionID)
	case "system":
		switch m.Subtype {
		case "init":
			t.sessionID = m.SessionID
			t.version = m.Version
		case "api_retry":
			t.streamed = nil // the reply starts over
		}
	case "stream_event":
		if m.Event.Type == "message_start" {
			t.keep(t.streamID, t.streamed)
			t.streamed = nil
			t.streamID = m.Event.Message.ID
		} else if m.Event.Delta.Type == "text_delta" && len(t.streamed) < maxPartial {
			t.streamed = append(t.streamed, m.Event.Delta.Text...)
		}
	case "assistant":
		t.apiError = m.Error
		if m.Error == "" {
			t.complete(m.Message)
		}
	}
}

// complete puts a reply, which may come block by block, in the place of its deltas.
func (t *transcript) complete(r turn) {
	var text []byte
	for _, b := range r.Content {
		if b.Type == "text" {
			text = append(text, b.Text...)
		}
	}
	rest, ahead := bytes.CutPrefix(t.streamed, text)
	t.streamed = nil
	if ahead {
		t.streamed = rest
	}
	t.keep(r.ID, text)
}

func (t *transcript) keep(id string, text []byte) {
	text = text[:min(len(text), maxPartial-t.size)]
	if len(text) == 0 {
		return
	}
	if id == "" || id != t.lastID {
		t.replies = append(t.replies, nil)
	}
	last := &t.replies[len(t.replies)-1]
	*last = append(*last, text...)
	t.lastID = id
	t.size += len(text)
}

// partial ends the transcript and returns the text written so far.
func (t *transcript) partial(hidden secrets) string {
	t.keep(t.streamID, t.streamed)
	t.streamed = nil
	var parts []string
	for _, text := range t.replies {
		parts = append(parts, hidden.redactCut(strings.ToValidUTF8(string(text), "")))
	}
	return strings.Join(parts, "\n\n")
}
