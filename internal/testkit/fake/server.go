// Package fake is an MCP server for tests. Left alone it conforms, in both eras
// and over every transport; a Behaviour makes it odd or faulty in one line:
//
//	fake.On("tools/list", fake.Rewrite(`del(.result.tools[0].name)`))
//	fake.On("notifications/initialized", fake.Status(200))
//	fake.Always(fake.Rewrite(`., .`))
//
// It spells out the protocol's names itself, so that a misspelling in the
// runner cannot hide behind the same one here.
package fake

import (
	"crypto/rand"
	"net/http"
	"slices"
	"sync"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Object is a JSON object.
type Object = jsonval.Object

const modernRevision = "2026-07-28"

// Server is what a Behaviour may change before serving starts.
type Server struct {
	Name         string
	Capabilities Object   // less what a revision lacks; a feature that is not here is not served
	Revisions    []string // newest first
	Tools        []Tool
	Prompts      []Object
	Resources    []Object
	Templates    []Object
	PageSize     int
	Stream       bool // answer POSTed requests with event streams, not plain JSON
	Stateless    bool // issue no session ids
	SessionID    func() string
	Concurrent   bool                // answer all requests side by side, not only those that wait
	Token        string              // the bearer token that every HTTP request needs
	Issuer       *Issuer             // or else one of its tokens
	Resumes      func(*Request) bool // whether the client must reopen the stream to get the response

	omitted    []Check
	starts     []func()
	ends       []func()
	intercepts []func(http.ResponseWriter, *http.Request, http.Handler)
	spellings  []func(string) string
	requests   []func(*Request)
	replies    []Edit

	mu        sync.Mutex
	jobs      map[string]int // how often each has been asked about
	released  chan struct{}
	listeners []*Request
	tasks     []*task
	works     map[string]*work // the tasks of the extension
}

// Behaviour changes a server.
type Behaviour func(*Server)

// New returns a conforming server, changed by each behaviour in turn.
func New(behaviours ...Behaviour) *Server {
	s := &Server{
		Name:         "fake",
		Revisions:    []string{modernRevision, "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"},
		Capabilities: capabilities(),
		SessionID:    rand.Text,
		Resumes:      func(r *Request) bool { return r.Param("name") == "test_reconnection" },
		Tools:        slices.Concat(tools(), readOnlyTools(), fixtures(), inputFixtures()),
		Prompts:      prompts(), Resources: resources(), Templates: templates(),
		PageSize: 2, jobs: map[string]int{}, released: make(chan struct{}),
	}
	All(behaviours...)(s)
	return s
}

// All combines behaviours.
func All(behaviours ...Behaviour) Behaviour {
	return func(s *Server) {
		for _, b := range behaviours {
			b(s)
		}
	}
}

// Speaks limits the server to these revisions, newest first.
func Speaks(revisions ...string) Behaviour { return func(s *Server) { s.Revisions = revisions } }

// Legacy makes a server that has never heard of the modern era.
func Legacy(s *Server) { s.Revisions = s.era(false) }

// Modern makes a server without initialize.
func Modern(s *Server) { s.Revisions = s.era(true) }

// Streaming makes a server that answers POSTed requests with event streams.
func Streaming(s *Server) { s.Stream = true }

// AtStart runs f before a server in a process of its own reads anything.
func AtStart(f func()) Behaviour { return func(s *Server) { s.starts = append(s.starts, f) } }

// AtEnd runs f when the stdin of a server in a process of its own has closed.
func AtEnd(f func()) Behaviour { return func(s *Server) { s.ends = append(s.ends, f) } }

// Without makes a server that neither declares nor serves these capabilities.
func Without(capabilities ...string) Behaviour {
	return func(s *Server) {
		for _, name := range capabilities {
			delete(s.Capabilities, name)
		}
	}
}

// Plain makes a server with nothing but a few tools, none of them a test_* fixture.
func Plain(s *Server) { s.Capabilities, s.Tools = Object{"tools": Object{}}, tools() }

// Bearer makes a server that wants this token, and publishes how to get one.
func Bearer(token string) Behaviour { return func(s *Server) { s.Token = token } }

func (s *Server) era(modern bool) []string {
	return slices.DeleteFunc(slices.Clone(s.Revisions), func(rev string) bool { return (rev >= modernRevision) != modern })
}
