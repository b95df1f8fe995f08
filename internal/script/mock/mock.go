// Package mock stands in for an HTTP API that the server under test calls. It
// listens on loopback, answers by the routes that it is given, and keeps the requests.
package mock

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on what a mock takes from the server.
const (
	maxRequests   = 10_000
	maxBodyBytes  = 64 << 20 // of all requests together
	headerTimeout = time.Minute
)

// Route says how to answer some requests.
type Route struct {
	Method  string
	Pattern Pattern
	Times   int // how many requests it answers; 0 for all
	Status  int
	Header  http.Header
	Delay   time.Duration
	// Body gives a string for text, nil for no body, and anything else for JSON.
	Body func(request jsonval.Object) (any, error)

	answered int
}

func (r *Route) String() string { return r.Method + " " + r.Pattern.text }

func (r *Route) usedUp() bool { return r.Times > 0 && r.answered >= r.Times }

// Unrouted is the error for a request that no route answers.
type Unrouted struct {
	Request string // its method, path and query
	Routes  []string
}

func (u *Unrouted) Error() string {
	return "the server sent " + u.Request + " to the mock, which has no route for it"
}

// Server is a mock that is listening. It is safe for concurrent use.
type Server struct {
	URL string

	http   *http.Server
	served chan struct{}

	mu       sync.Mutex
	routes   []*Route
	requests []any
	bytes    int
	fault    error // the first since Fault was called
}

// Start returns a mock without routes. Its delays end with ctx, or when it is closed.
func Start(ctx context.Context) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot start the mock: %w", err)
	}
	s := &Server{URL: "http://" + listener.Addr().String(), served: make(chan struct{})}
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: headerTimeout, ErrorLog: log.New(io.Discard, "", 0),
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	go func() {
		defer close(s.served)
		_ = s.http.Serve(listener) // it returns when the mock is closed
	}()
	return s, nil
}

// Close drops every connection, and stops listening.
func (s *Server) Close() {
	_ = s.http.Close() // nothing is left to lose
	<-s.served
}

// Add adds a route, which wins over those before it.
func (s *Server) Add(r Route) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.routes = append(s.routes, &r)
}

// Requests returns {method, path, query, headers, body, json, status} for each request so far.
func (s *Server) Requests() []any {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]any{}, s.requests...)
}

// Fault returns the first reason, since it was last called, why a request could not be answered.
func (s *Server) Fault() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	fault := s.fault
	s.fault = nil
	return fault
}

func (s *Server) serve(w http.ResponseWriter, req *http.Request) {
	body, err := io.ReadAll(io.LimitReader(req.Body, maxBodyBytes+1))
	if err != nil {
		return // the server has given up on it
	}
	request := describe(req, body)
	route, err := s.take(req, request, len(body))
	var content any
	if err == nil {
		content, err = route.Body(request)
	}
	if err != nil {
		s.mu.Lock()
		s.fault = cmp.Or(s.fault, err)
		s.mu.Unlock()
		http.Error(w, err.Error(), http.StatusNotImplemented)
		return
	}
	select {
	case <-time.After(route.Delay):
		route.write(w, content)
	case <-req.Context().Done():
	}
}

// take keeps a request, and returns the route that is to answer it.
func (s *Server) take(req *http.Request, request jsonval.Object, size int) (*Route, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bytes += size
	if len(s.requests) == maxRequests || s.bytes > maxBodyBytes {
		return nil, fmt.Errorf("the mock got more than its limit of %d requests or %d MiB", maxRequests, maxBodyBytes>>20)
	}
	kept := maps.Clone(request)
	s.requests = append(s.requests, kept)
	for _, r := range slices.Backward(s.routes) {
		if r.Method == req.Method && !r.usedUp() && r.Pattern.matches(req.URL) {
			r.answered++
			kept["status"] = r.Status
			return r, nil
		}
	}
	kept["status"] = http.StatusNotImplemented
	unrouted := &Unrouted{Request: req.Method + " " + jsonval.Clip(req.URL.RequestURI(), 300)}
	for _, r := range s.routes {
		text := r.String()
		if r.usedUp() {
			text += fmt.Sprintf(" (used up by -times %d)", r.Times)
		}
		unrouted.Routes = append(unrouted.Routes, text)
	}
	return nil, unrouted
}

func (r *Route) write(w http.ResponseWriter, content any) {
	text, isText := content.(string)
	switch {
	case isText:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	case content != nil:
		w.Header().Set("Content-Type", "application/json")
		text = string(jsonval.Encode(content))
	}
	maps.Copy(w.Header(), r.Header)
	w.WriteHeader(r.Status)
	_, _ = io.WriteString(w, text) // the server need not read it
}

func describe(req *http.Request, body []byte) jsonval.Object {
	headers, query := jsonval.Object{}, jsonval.Object{}
	for name, values := range req.Header {
		headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	for name, values := range req.URL.Query() {
		query[name] = strings.Join(values, ",")
	}
	decoded, _ := jsonval.Decode(body) // null if it is not JSON
	return jsonval.Object{"method": req.Method, "path": req.URL.EscapedPath(), "query": query, "headers": headers, "body": string(body), "json": decoded}
}

// Pattern is a path, in which * stands for any one segment, and the query parameters that a request must have.
type Pattern struct {
	text     string
	segments []string
	query    url.Values
}

// ParsePattern reads a pattern such as /users/*/tickets?state=open.
func ParsePattern(text string) (p Pattern, err error) {
	if !strings.HasPrefix(text, "/") {
		return p, errors.New("PATH starts with /, as in /users/*")
	}
	path, query, _ := strings.Cut(text, "?")
	p.text = text
	p.segments, err = segments(path)
	if err != nil {
		return p, fmt.Errorf("PATH: %w", err)
	}
	if slices.ContainsFunc(p.segments, func(s string) bool { return s != "*" && strings.Contains(s, "*") }) {
		return p, errors.New("in PATH, * stands for one whole segment, as in /users/*/tickets")
	}
	p.query, err = url.ParseQuery(query)
	if err != nil {
		return p, fmt.Errorf("the query of PATH: %w", err)
	}
	return p, nil
}

// segments splits a path before it decodes it, so that %2F stays inside its segment.
func segments(path string) (parts []string, err error) {
	parts = strings.Split(path, "/")
	for i := range parts {
		parts[i], err = url.PathUnescape(parts[i])
		if err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func (p Pattern) matches(u *url.URL) bool {
	query := u.Query()
	for name, values := range p.query {
		if slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(query[name], value) }) {
			return false
		}
	}
	parts, _ := segments(u.EscapedPath()) // none if it is malformed
	return slices.EqualFunc(p.segments, parts, func(want, got string) bool { return want == got || want == "*" && got != "" })
}
