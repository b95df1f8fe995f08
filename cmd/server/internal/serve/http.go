package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const (
	jsonType   = "application/json"
	eventsType = "text/event-stream"
)

// HTTP serves /mcp and /sse on l until ctx ends, then lets calls in flight finish.
func HTTP(ctx context.Context, dispatcher *server.MCPServer, l net.Listener, access Access) error {
	return newService(dispatcher, defaultLimits()).http(ctx, l, access)
}

func (s *service) http(ctx context.Context, l net.Listener, access Access) error {
	streamable := &streamable{service: s, sessions: newSessions(s.limits), replay: newReplayBuffer(s.limits.replay)}
	defer streamable.sessions.endAll()
	sse := &sseTransport{service: s, inboxes: map[string]inbox{}}

	mux := http.NewServeMux()
	mux.Handle("/mcp", streamable)
	mux.HandleFunc(ssePath, sse.stream)
	mux.HandleFunc("POST "+messagePath, sse.post)
	srv := &http.Server{
		Handler:           access.guard(mux),
		ReadHeaderTimeout: transferTimeout,
		ReadTimeout:       transferTimeout, // net/http lifts it once the body is read
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		// Or net/http answers "OPTIONS *" itself, without the guard.
		DisableGeneralOptionsHandler: true,
	}
	defer srv.Close()
	failed := make(chan error, 1)
	go func() { failed <- srv.Serve(l) }()

	var err error
	select {
	case err = <-failed:
		err = fmt.Errorf("serving HTTP: %w", err)
	case <-ctx.Done():
	}
	waiting, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = srv.Shutdown(waiting) // what it leaves open, Close ends
	}()
	s.shutDown(done, nil)
	return err
}

// readFrame returns a POST's body, or a frame whose fault says why not.
func (s *service) readFrame(w http.ResponseWriter, r *http.Request) frame {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != jsonType {
		return faultyFrame(httpFault(http.StatusUnsupportedMediaType, "Content-Type must be "+jsonType))
	}
	limit := int64(s.limits.frameBytes)
	in := http.MaxBytesReader(w, r.Body, limit)
	if r.ContentLength > limit {
		// Nothing of it is kept, but many clients read no reply while they still have much to write.
		_, _ = io.Copy(io.Discard, in)
		return faultyFrame(s.tooLarge())
	}
	body, err := io.ReadAll(in)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return faultyFrame(s.tooLarge())
	}
	if err != nil {
		return faultyFrame(refuse(mcp.PARSE_ERROR, "reading the body: %v", err))
	}
	return parseFrame(body)
}

// accepts reports whether the request's Accept header admits a media type.
// The most specific range decides.
func accepts(r *http.Request, mediaType string) bool {
	header := strings.Join(r.Header.Values("Accept"), ",")
	if header == "" {
		return true
	}
	major, _, _ := strings.Cut(mediaType, "/")
	for _, want := range []string{mediaType, major + "/*", "*/*"} {
		for item := range strings.SplitSeq(header, ",") {
			if kind, params, _ := mime.ParseMediaType(item); kind == want {
				q, err := strconv.ParseFloat(params["q"], 64)
				return err != nil || q > 0
			}
		}
	}
	return false
}

func httpFault(status int, why string) *rpcError {
	return refuse(mcp.INVALID_REQUEST, "%s", why).withStatus(status)
}

// rejectFrame answers with a JSON-RPC error, under the request's id if there is one.
func rejectFrame(w http.ResponseWriter, f frame, revision string, e *rpcError) {
	m := f.messages[0]
	if f.batch || m.kind == response {
		m.id = nil
	}
	writeJSON(w, outgoing{data: encodeError(m.id, revision, e), status: e.status})
}

func writeJSON(w http.ResponseWriter, out outgoing) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferTimeout))
	w.Header().Set("Content-Type", jsonType)
	w.Header().Set("Content-Length", strconv.Itoa(len(out.data)))
	w.WriteHeader(out.status)
	_, _ = w.Write(out.data) // a client that has left needs no report
}
