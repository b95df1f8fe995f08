package fake

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Reply is what the server is about to write. Every frame and every HTTP
// request gets one, even if it has no frames.
type Reply struct {
	Request *Request
	Method  string // the request's; for a message sent during a call, its own; "metadata", "issuer", "token" and the like for OAuth; else the HTTP verb
	Frames  []Frame

	// Over HTTP only. A Content-Type set here replaces the true one.
	Status int
	Header http.Header

	interim bool // the response is still to come
}

// Frame is a message, or bytes in place of one.
type Frame struct {
	Value    any           // a JSON value
	Text     string        // written instead of Value, if not empty
	Unframed bool          // leave out the newline, or the event around it
	Pause    time.Duration // before it is written
}

func (f Frame) String() string {
	if f.Text != "" || f.Value == nil {
		return f.Text
	}
	return string(jsonval.Encode(f.Value))
}

// Edit changes a reply.
type Edit func(*Reply)

// When edits the replies for which holds is true.
func When(holds func(*Reply) bool, edits ...Edit) Behaviour {
	return func(s *Server) {
		s.replies = append(s.replies, func(r *Reply) {
			if holds(r) {
				for _, edit := range edits {
					edit(r)
				}
			}
		})
	}
}

// Always edits every reply.
func Always(edits ...Edit) Behaviour { return When(func(*Reply) bool { return true }, edits...) }

// On edits the replies with this Method.
func On(method string, edits ...Edit) Behaviour {
	return When(func(r *Reply) bool { return r.Method == method }, edits...)
}

// OnTool edits the responses to calls of one tool.
func OnTool(name string, edits ...Edit) Behaviour {
	return When(func(r *Reply) bool { return r.Method == "tools/call" && r.Request.Param("name") == name }, edits...)
}

// Misread passes each incoming object through jq before the server looks at
// it, which is the shortest way to leave a check out.
func Misread(program string) Behaviour {
	run := compile(program)
	return Before(func(r *Request) { r.Message = jsonval.Map(run(r.Message, r)[0]) })
}

// Before shows f each incoming object before the server looks at it.
func Before(f func(*Request)) Behaviour {
	return func(s *Server) { s.requests = append(s.requests, f) }
}

// Intercept puts f in front of the HTTP endpoints, like a proxy or a middleware.
func Intercept(f func(w http.ResponseWriter, req *http.Request, next http.Handler)) Behaviour {
	return func(s *Server) { s.intercepts = append(s.intercepts, f) }
}

// Respell replaces the matches of a regexp in the bytes of each write, framing included.
func Respell(pattern, replacement string) Behaviour {
	return func(s *Server) {
		re := regexp.MustCompile(pattern)
		s.spellings = append(s.spellings, func(text string) string { return re.ReplaceAllString(text, replacement) })
	}
}

func (s *Server) spell(text string) string {
	for _, respell := range s.spellings {
		text = respell(text)
	}
	return text
}

// Rewrite replaces each message with the outputs of jq: none drops it, several
// add frames, and a string is written as it is. $request is the request.
func Rewrite(program string) Edit {
	run := compile(program)
	return func(r *Reply) {
		var frames []Frame
		for _, f := range r.Frames {
			if f.Value == nil {
				frames = append(frames, f)
				continue
			}
			frames = append(frames, framesOf(run(f.Value, r.Request))...)
		}
		r.Frames = frames
	}
}

// Add puts the outputs of jq first, even in a reply without frames. Its input is the request.
func Add(program string) Edit {
	run := compile(program)
	return func(r *Reply) { r.Frames = append(framesOf(run(r.Request.Message, r.Request)), r.Frames...) }
}

func framesOf(values []any) []Frame {
	frames := make([]Frame, len(values))
	for i, v := range values {
		if text, isText := v.(string); isText {
			frames[i].Text = text
		} else {
			frames[i].Value = v
		}
	}
	return frames
}

// compile panics, since a faulty program is a mistake in the test. The work
// waits for the first use, so that a process pays only for its own behaviours.
func compile(program string) func(input any, r *Request) []any {
	compiled := sync.OnceValues(func() (*jq.Program, error) { return jq.Compile("", program, jq.Vars{"request": nil}) })
	return func(input any, r *Request) []any {
		p, err := compiled()
		if err != nil {
			panic(fmt.Sprintf("fake: jq %s: %v", program, err))
		}
		outputs, err := p.All(context.Background(), input, jq.Vars{"request": r.Message})
		if err != nil {
			panic(fmt.Sprintf("fake: jq %s: %v", program, err))
		}
		return outputs
	}
}

// Reframe replaces each frame's bytes, framing included, with what f makes of its JSON.
func Reframe(f func(json string) string) Edit {
	return func(r *Reply) {
		for i, frame := range r.Frames {
			r.Frames[i] = Frame{Text: f(frame.String()), Unframed: true}
		}
	}
}

// Drop writes no frame.
func Drop(r *Reply) { r.Frames = nil }

// OnGetStream copies the messages to the session's GET stream, if one is open.
func OnGetStream(r *Reply) {
	if stream := r.Request.conv.getStream(); stream != nil {
		stream.write(&Reply{Frames: r.Frames})
	}
}

// Delay holds a reply back, for as long as the client stays.
func Delay(d time.Duration) Edit {
	return func(r *Reply) {
		select {
		case <-time.After(d):
		case <-r.Request.ctx.Done():
		}
	}
}

// Status sets the HTTP status.
func Status(code int) Edit { return func(r *Reply) { r.Status = code } }

// Header sets an HTTP header, or without values removes it.
func Header(name string, values ...string) Edit {
	return func(r *Reply) { r.Header[http.CanonicalHeaderKey(name)] = values }
}

// Exit logs some last words and ends the process, so it is not for Listen.
func Exit(status int, lastWords string) Edit {
	return func(*Reply) {
		fmt.Fprintln(os.Stderr, lastWords)
		os.Exit(status)
	}
}
