package fake

import (
	"crypto/rand"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"
)

// response writes replies to one HTTP response. The first decides its status and form.
type response struct {
	server *Server
	w      http.ResponseWriter
	stream bool
	prime  bool

	mu             sync.Mutex
	started, ended bool
}

func (o *response) write(reply *Reply) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.ended {
		return
	}
	if !o.started {
		o.start(reply)
	}
	for _, f := range reply.Frames {
		text := f.String()
		if o.stream && !f.Unframed {
			text = "data: " + strings.ReplaceAll(text, "\n", "\ndata: ") + "\n\n"
		}
		time.Sleep(f.Pause)
		o.print(text)
	}
	if o.stream && len(reply.Frames) == 0 {
		_ = http.NewResponseController(o.w).Flush() // the headers alone
	}
}

func (o *response) start(reply *Reply) {
	o.started = true
	o.stream = reply.interim || len(reply.Frames) > 1 || o.stream && reply.Status == http.StatusOK
	h := o.w.Header()
	if o.stream {
		h.Set("Content-Type", "text/event-stream")
		h.Set("X-Accel-Buffering", "no")
	} else if len(reply.Frames) > 0 {
		h.Set("Content-Type", "application/json")
	}
	maps.Copy(h, reply.Header)
	o.w.WriteHeader(reply.Status)
	if o.stream && o.prime {
		o.print("id: " + rand.Text() + "\ndata:\n\n")
	}
}

func (o *response) print(text string) {
	_, _ = io.WriteString(o.w, o.server.spell(text)) // the client may have left
	if o.stream {
		_ = http.NewResponseController(o.w).Flush()
	}
}

// end keeps other requests from writing once the handler has returned.
func (o *response) end() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.ended = true
}
