package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// How much of a server's text a report holds.
const (
	MaxName    = 200
	maxMessage = 1000
	MaxFrame   = 600
	maxDetail  = 6000

	maxShownFrame = 2000 // in a transcript
)

// showEvent writes an event as it was on the wire, with the headers that MCP gives a meaning.
func showEvent(e *wire.Event) string {
	if e == nil {
		return ""
	}
	var parts []string
	switch {
	case e.Kind == wire.Status:
		parts = append(parts, fmt.Sprintf("HTTP %d", e.Code))
	case e.Verb != "":
		parts = append(parts, e.Verb)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Header)) {
		meaningful := strings.HasPrefix(name, "Mcp-") || slices.Contains([]string{"Origin", "Host", "Www-Authenticate", "Last-Event-Id"}, name)
		if meaningful || name == "Content-Type" && e.Kind == wire.Status {
			parts = append(parts, fmt.Sprintf("[%s: %s]", name, e.Header.Get(name)))
		}
	}
	return strings.TrimSpace(strings.Join(append(parts, string(e.Data)), " "))
}

// cleanFrame makes the text of an event fit for a report. A cut names the size of the whole frame.
func (b *Builder) cleanFrame(text string, e *wire.Event, limit int) string {
	if e == nil {
		return ""
	}
	text = jsonval.ClipStart(text, limit, len(text)+e.Cut)
	return b.settings.Secrets.Clean(text, len(text))
}

// transcript writes the events around a finding, and marks the one that it is about.
func (b *Builder) transcript(f session.Finding) (frames []Frame) {
	for _, e := range f.Events {
		frame := Frame{Seq: e.Seq, From: "server", Text: showEvent(e), Marked: e == cmp.Or(f.Received, f.Sent, f.Source)}
		frame.Millis = float64(max(0, e.Time.Sub(f.Events[0].Time).Microseconds())) / 1000
		switch e.Kind {
		case wire.Sent:
			frame.From = "client"
		case wire.Ended, wire.Closed, wire.Abandoned, wire.Overflow:
			what := map[wire.Kind]string{wire.Ended: "the HTTP response ended", wire.Closed: "the connection closed", wire.Abandoned: "the runner gave up"}[e.Kind]
			frame.From = ""
			frame.Text = strings.Join(slices.DeleteFunc([]string{what, e.Note, frame.Text}, func(s string) bool { return s == "" }), ": ")
		}
		frame.Text = b.cleanFrame(frame.Text, e, maxShownFrame)
		frames = append(frames, frame)
	}
	return frames
}
