package report

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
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
	for _, detour := range e.Detours {
		if detour.Path != "" {
			parts = append(parts, fmt.Sprintf("HTTP %d to %s, then", detour.Code, detour.Path))
		} else {
			parts = append(parts, fmt.Sprintf("HTTP %d and a wait of %v, then", detour.Code, detour.Wait.Round(time.Millisecond)))
		}
	}
	switch {
	case e.Kind == wire.Status:
		parts = append(parts, fmt.Sprintf("HTTP %d", e.Code))
	case e.Verb != "":
		parts = append(parts, strings.TrimSpace(e.Verb+" "+e.Path))
	}
	for _, name := range slices.Sorted(maps.Keys(e.Header)) {
		value := e.Header.Get(name)
		if name == "Location" {
			value, _, _ = strings.Cut(value, "?") // the query may hold a secret
		}
		meaningful := strings.HasPrefix(name, "Mcp-") || slices.Contains([]string{"Origin", "Host", "Www-Authenticate", "Last-Event-Id", "Location", "Retry-After"}, name)
		if meaningful || name == "Content-Type" && e.Kind == wire.Status {
			parts = append(parts, fmt.Sprintf("[%s: %s]", name, value))
		}
	}
	return strings.TrimSpace(strings.Join(append(parts, string(e.Data)), " "))
}

// showReceived writes what a finding received. An HTTP error, or a response that
// came by a detour, is shown with both its status and its body.
func showReceived(f session.Finding) string {
	if f.Received == nil {
		return ""
	}
	var status, body *wire.Event
	for _, e := range append([]*wire.Event{f.Received}, f.Events...) {
		switch {
		case e.Exchange != f.Received.Exchange:
		case e.Kind == wire.Status:
			status = e
		case e.Kind == wire.Received || e.Kind == wire.Body:
			body = cmp.Or(body, e)
		}
	}
	if status == nil || body == nil || status.Code < http.StatusBadRequest && len(status.Detours) == 0 {
		return showEvent(f.Received)
	}
	return showEvent(status) + " " + showEvent(body)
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

// shown takes the secrets out of what a scenario printed and got. Since that is shown although
// nothing is wrong, those that the runner can only tell by their look go too.
func (b *Builder) shown(all []session.Shown) (printed, trace []Printed) {
	clean := func(text string) string { return secret.RedactShapes(b.settings.Secrets.Clean(text, len(text))) }
	for _, s := range all {
		entry := Printed{Line: s.Line, Label: clean(s.Label), Text: clean(s.Text)}
		trace = append(trace, entry)
		if s.IsPrint {
			printed = append(printed, entry)
		}
	}
	return printed, trace
}
