package serve

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	v2024    = mcp.ProtocolVersion20241105
	march    = mcp.ProtocolVersion20250326
	june     = mcp.ProtocolVersion20250618
	november = mcp.ProtocolVersion20251125

	burst = 4 * queueLength
)

// fixture is a service whose tools use everything that a family might.
type fixture struct {
	*service
	t         *testing.T
	started   chan struct{} // by each call of "block"
	cancelled chan struct{} // likewise
	release   chan struct{} // close it to let them return
}

func newFixture(t *testing.T) *fixture {
	d := NewDispatcher("fixture", "1")
	f := &fixture{
		service: newService(d, defaultLimits()), t: t,
		started: make(chan struct{}, 100), cancelled: make(chan struct{}, 100), release: make(chan struct{}),
	}
	server.WithLogging()(d)
	server.WithResourceCapabilities(true, false)(d)
	type result = *mcp.CallToolResult
	add := func(name string, h server.ToolHandlerFunc) { d.AddTool(mcp.NewTool(name), h) }
	add("block", func(ctx context.Context, _ mcp.CallToolRequest) (result, error) {
		f.started <- struct{}{}
		select {
		case <-f.release:
		case <-ctx.Done():
			f.cancelled <- struct{}{}
		}
		return mcp.NewToolResultText("released"), nil
	})
	add("progress", func(ctx context.Context, r mcp.CallToolRequest) (result, error) {
		for i := range burst {
			params := map[string]any{"progressToken": "mangled", "progress": i, "message": r.Params.Name}
			if err := d.SendNotificationToClient(ctx, "notifications/progress", params); err != nil {
				return nil, err
			}
		}
		return mcp.NewToolResultText("done"), nil
	})
	add("log", func(ctx context.Context, _ mcp.CallToolRequest) (result, error) {
		return mcp.NewToolResultText("done"), d.SendLogMessageToClient(ctx, mcp.NewLoggingMessageNotification(mcp.LoggingLevelDebug, "l", "hello"))
	})
	add("panic", func(context.Context, mcp.CallToolRequest) (result, error) { panic("on purpose") })
	add("ask", func(_ context.Context, r mcp.CallToolRequest) (result, error) {
		if answer := server.SamplingResponse(r.Params.InputResponses, "q"); answer != nil {
			return mcp.NewToolResultText(answer.Model), nil
		}
		question := mcp.SamplingMessage{Role: mcp.RoleUser, Content: mcp.NewTextContent("?")}
		return server.NewInputRequestBuilder("s").
			Sample("q", mcp.CreateMessageParams{Messages: []mcp.SamplingMessage{question}, MaxTokens: 1}).ToolResult(), nil
	})
	d.AddTool(mcp.Tool{
		Name: "a_rich", Title: "Rich", Annotations: mcp.ToolAnnotation{ReadOnlyHint: new(true)},
		RawInputSchema:  json.RawMessage(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`),
		RawOutputSchema: json.RawMessage(`{"type":"object"}`),
	}, func(context.Context, mcp.CallToolRequest) (result, error) {
		return &mcp.CallToolResult{
			Content:           []mcp.Content{mcp.NewAudioContent("AA==", "audio/wav"), mcp.NewResourceLink("x:/a", "a", "", "")},
			StructuredContent: map[string]int{"n": 1},
		}, nil
	})
	return f
}

func await[T any](t *testing.T, ch <-chan T) T {
	t.Helper()
	select {
	case v := <-ch:
		return v
	case <-time.After(time.Minute):
		t.Fatal("gave up waiting")
		panic("unreachable")
	}
}

// client speaks raw frames over any transport.
type client struct {
	t        *testing.T
	revision string
	caps     string
	send     func(frame string)
	inbox    chan string
	hangUp   func() // stdio only
	signal   func() // stdio only
	exited   chan error
}

func (f *fixture) newClient(revision string) *client {
	return &client{t: f.t, revision: revision, caps: `{}`, inbox: make(chan string, 2*burst), exited: make(chan error, 1)}
}

func (f *fixture) overStdio(revision string) *client {
	c := f.newClient(revision)
	inR, inW := io.Pipe()
	outR, outW := io.Pipe()
	ctx, signal := context.WithCancel(context.Background())
	c.signal = signal
	var wg sync.WaitGroup
	wg.Go(func() {
		c.exited <- f.stdio(ctx, inR, outW)
		outW.Close()
	})
	wg.Go(func() {
		defer close(c.inbox)
		for lines := bufio.NewScanner(outR); lines.Scan(); {
			c.inbox <- lines.Text()
		}
	})
	c.send = func(frame string) { fmt.Fprintln(inW, frame) }
	c.hangUp = func() { inW.Close() }
	f.t.Cleanup(func() { c.hangUp(); wg.Wait() })
	return c
}

// site is a fixture served over HTTP on loopback.
type site struct {
	*fixture
	url  string
	web  *http.Client
	stop func()
}

func (f *fixture) listen(access Access) *site {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		f.t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- f.http(ctx, l, access) }()
	s := &site{fixture: f, url: "http://" + l.Addr().String(), web: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
	s.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			f.t.Error(err)
		}
	})
	f.t.Cleanup(s.stop)
	return s
}

// reply is an HTTP response whose body the test's end closes.
type reply struct {
	status int
	header http.Header
	body   *bufio.Reader
}

func (r reply) text() string {
	data, _ := io.ReadAll(r.body)
	return string(data)
}

// do sends headers given as "Name: value"; "Name:" removes a default.
func (s *site) do(ctx context.Context, method, path, body string, headers ...string) reply {
	req, _ := http.NewRequestWithContext(ctx, method, s.url+path, strings.NewReader(body))
	req.Header.Set("Content-Type", jsonType)
	req.Header.Set("Accept", jsonType+", "+eventsType)
	for _, h := range headers {
		switch name, value, _ := strings.Cut(h, ":"); {
		case name == "Host":
			req.Host = strings.TrimSpace(value)
		case value == "":
			req.Header.Del(name)
		default:
			req.Header.Set(name, strings.TrimSpace(value))
		}
	}
	resp, err := s.web.Do(req)
	if err != nil {
		return reply{body: bufio.NewReader(strings.NewReader(err.Error()))}
	}
	context.AfterFunc(ctx, func() { resp.Body.Close() })
	return reply{resp.StatusCode, resp.Header, bufio.NewReader(resp.Body)}
}

func (s *site) post(body string, headers ...string) reply {
	return s.do(s.t.Context(), "POST", "/mcp", body, headers...)
}

// session returns the header that names a new session.
func (s *site) session(revision string) string {
	return "Mcp-Session-Id: " + s.post(initialize(revision, `{}`)).header.Get("Mcp-Session-Id")
}

func (r reply) forward(inbox chan<- string) {
	if r.header.Get("Content-Type") == jsonType {
		inbox <- r.text()
	}
	for lines := bufio.NewScanner(r.body); lines.Scan(); {
		if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
			inbox <- data
		}
	}
}

func (f *fixture) overSSE(revision string) *client {
	s := f.listen(Access{})
	c := f.newClient(revision)
	go s.do(f.t.Context(), "GET", "/sse", "").forward(c.inbox)
	endpoint := c.next()
	c.send = func(frame string) { s.do(f.t.Context(), "POST", endpoint, frame).forward(c.inbox) }
	return c
}

func (f *fixture) overHTTP(revision string) *client {
	s := f.listen(Access{})
	c := f.newClient(revision)
	session := "Mcp-Session-Id:"
	c.send = func(frame string) {
		m := parseFrame([]byte(frame)).messages[0]
		if m.method == "initialize" && revision != modern {
			r := s.post(frame)
			session += r.header.Get("Mcp-Session-Id")
			go s.do(f.t.Context(), "GET", "/mcp", "", session).forward(c.inbox)
			r.forward(c.inbox)
			return
		}
		name, named := m.params.text("name")
		if !named {
			name, named = m.params.text("uri")
		}
		if !named {
			name, _ = m.params.text("taskId")
		}
		post := func() {
			s.post(frame, session, "Mcp-Protocol-Version: "+revision, "Mcp-Method:"+m.method, "Mcp-Name:"+name).forward(c.inbox)
		}
		if m.kind == request {
			go post()
		} else {
			post()
		}
	}
	return c
}

// everywhere runs a test on each transport in each revision, after any handshake.
func everywhere(t *testing.T, revs []string, caps string, test func(*testing.T, *fixture, *client)) {
	for name, connect := range map[string]func(*fixture, string) *client{
		"stdio": (*fixture).overStdio, "http": (*fixture).overHTTP, "sse": (*fixture).overSSE,
	} {
		for _, revision := range revs {
			t.Run(name+"/"+revision, func(t *testing.T) {
				f := newFixture(t)
				c := connect(f, revision)
				c.caps = caps
				test(t, f, c.open())
			})
		}
	}
}

func initialize(revision, caps string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":"init","method":"initialize","params":{"protocolVersion":%q,"capabilities":%s,"clientInfo":{"name":"t","version":"1"}}}`, revision, caps)
}

func (c *client) open() *client {
	if c.revision != modern {
		c.send(initialize(c.revision, c.caps))
		c.expect(`"protocolVersion":"` + c.revision)
		c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	return c
}

// frameOf builds a request from the members of its params and of its _meta.
func frameOf(id, method, params string, meta ...string) string {
	if params != "" {
		params += ","
	}
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q,"params":{%s"_meta":{%s}}}`, id, method, params, strings.Join(meta, ","))
}

func modernMeta(version, caps string) string {
	return fmt.Sprintf(`%q:%q,%q:%s`, mcp.MetaKeyProtocolVersion, version, mcp.MetaKeyClientCapabilities, caps)
}

func (c *client) request(id, method, params string, meta ...string) {
	if c.revision == modern {
		meta = append(meta, modernMeta(modern, c.caps))
	}
	c.send(frameOf(id, method, params, meta...))
}

func (c *client) call(id, tool string, meta ...string) {
	c.request(id, "tools/call", `"name":"`+tool+`"`, meta...)
}

func (c *client) cancel(id string) {
	c.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":` + id + `}}`)
}

func (c *client) next() string {
	c.t.Helper()
	return await(c.t, c.inbox)
}

func (c *client) expect(parts ...string) string {
	c.t.Helper()
	frame := c.next()
	check(c.t, frame, parts...)
	return frame
}

// expectNothingElse shows that the server still answers, and had no more to say.
func (c *client) expectNothingElse() {
	c.t.Helper()
	c.request(`"last"`, "tools/list", "")
	c.expect(`"id":"last"`, `"tools"`)
}

// check wants each part in text, or out of it if the part starts with "!".
func check(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if want, negated := strings.CutPrefix(part, "!"); strings.Contains(text, want) == negated {
			t.Fatalf("want %s\n  in %s", part, text)
		}
	}
}
