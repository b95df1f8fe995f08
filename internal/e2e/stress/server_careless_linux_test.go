package stress

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// carelessClients returns what careless clients do meanwhile. Each takes the transports in turn.
func (s *target) carelessClients() map[string]func(round int) error {
	steps := map[string]func(*client) error{
		"left in mid-request":  (*client).leaveInRequest,
		"left in mid-call":     (*client).leaveInCall,
		"left in mid-response": (*client).leaveInResponse,
		"abandoned session":    func(*client) error { return nil },
		"slow sender":          (*client).sendSlowly,
		"oversized":            func(c *client) error { return c.sendTooMuch(9 << 20) },
		"oversized in chunks":  func(c *client) error { return c.sendTooMuch(-1) },
	}
	all := map[string]func(int) error{}
	add := func(name string, first int, step func(*client) error) {
		all[name] = func(round int) error {
			c, err := s.connect(transport((first + round) % transports))
			if err != nil {
				return err
			}
			defer c.leave()
			return step(c)
		}
	}
	for name, step := range steps {
		for first := range transports {
			add(fmt.Sprint(name, " ", first), first, func(c *client) error { s.count(name); return step(c) })
		}
	}
	for i, path := range []string{"/sse", "/mcp", "/message", "/mcp/", "//mcp", "/", "*", "/debug/pprof/", "/mcp?access_token=" + stressToken} {
		add("no token for "+path, i, func(c *client) error { return c.callWithoutToken(path) })
	}
	return all
}

// storeBulk stores the memories of which leaveInResponse asks for a list.
func storeBulk(t *testing.T, s *target) {
	c, err := s.connect(stateless)
	must(t, err)
	defer c.leave()
	_, err = c.call("store_memory", `"project":"bulk","content":%q`, strings.Repeat("-", 1<<20))
	must(t, err)
}

func wire(req *http.Request) []byte {
	var b bytes.Buffer
	_ = req.Write(&b) // a buffer takes every write
	return b.Bytes()
}

// raw writes data on a connection of its own, which it resets after then has run.
func (c *client) raw(data []byte, then func(*bufio.Reader) error) error {
	conn, err := net.Dial("tcp", c.addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	// Neither can fail, since the connection is open.
	_ = conn.(*net.TCPConn).SetLinger(0)
	_ = conn.SetDeadline(time.Now().Add(replyTimeout))
	if _, err := conn.Write(data); err != nil {
		return err
	}
	return then(bufio.NewReader(conn))
}

func hangUp(*bufio.Reader) error {
	time.Sleep(20 * time.Millisecond) // so that the server has most often begun
	return nil
}

func (c *client) leaveInRequest() error {
	data := wire(c.toolRequest("list_searches", ""))
	if err := c.raw(data[:30], hangUp); err != nil {
		return err
	}
	return c.raw(data[:len(data)-10], hangUp)
}

// leaveInCall asks for few rows: unread ones are kept by design, which would hide a leak.
func (c *client) leaveInCall() error {
	for tool, arguments := range map[string]string{
		"start_process":  `"command":"sleep 0.5","timeout_ms":60000`,
		"store_memory":   `"content":"left behind"`,
		"search_symbols": `"pattern":"client item","mode":"fts"`,
		"start_search":   fmt.Sprintf(`"path":%q,"pattern":"Item1","searchType":"content","maxResults":5`, c.root),
	} {
		if err := c.raw(wire(c.toolRequest(tool, arguments)), hangUp); err != nil {
			return err
		}
	}
	return nil
}

func (c *client) leaveInResponse() error {
	return c.raw(wire(c.toolRequest("list_memories", `"project":"bulk"`)), func(r *bufio.Reader) error {
		if c.events != nil {
			r = c.events
		}
		_, err := io.CopyN(io.Discard, r, 10_000)
		return err
	})
}

type trickle struct{ io.ReadCloser }

func (t trickle) Read(p []byte) (int, error) {
	time.Sleep(50 * time.Millisecond)
	return t.ReadCloser.Read(p[:min(len(p), 20)])
}

func (c *client) sendSlowly() error {
	req := c.toolRequest("start_process", `"command":"echo slow","timeout_ms":60000`)
	req.Body, req.ContentLength = trickle{req.Body}, -1
	data, err := c.exchange(req)
	if err == nil && !bytes.Contains(data, []byte(`"output":"slow\n"`)) {
		return fmt.Errorf("got %s", data)
	}
	return err
}

// sendTooMuch stops one byte past the limit: if it wrote on, a reset could overtake the refusal.
func (c *client) sendTooMuch(declared int) error {
	const sent = 8<<20 + 1
	head, _, _ := bytes.Cut(wire(c.toolRequest("list_searches", "")), []byte("\r\n\r\n"))
	lines := slices.DeleteFunc(strings.Split(string(head), "\r\n"), func(line string) bool { return strings.HasPrefix(line, "Content-Length") })
	framing, end := fmt.Sprintf("Content-Length: %d\r\n\r\n", declared), ""
	if declared < 0 {
		framing = fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n", sent)
		end = "\r\n0\r\n\r\n"
	}
	data := slices.Concat([]byte(strings.Join(append(lines, framing), "\r\n")), make([]byte, sent), []byte(end))
	if err := c.raw(data, wantStatus(http.StatusRequestEntityTooLarge)); err != nil {
		return err
	}
	_, err := c.call("list_sessions", "") // the session is none the worse
	return err
}

func wantStatus(want int) func(*bufio.Reader) error {
	return func(r *bufio.Reader) error {
		line, err := r.ReadString('\n')
		if !strings.HasPrefix(line, fmt.Sprint("HTTP/1.1 ", want)) {
			return fmt.Errorf("got %q, %v; want %d", line, err, want) //nolint:errorlint // err may be nil
		}
		return nil
	}
}

// trace is the file that a command would leave, had it run without the token.
func (s *target) trace() string { return filepath.Join(s.root, ".ran") }

// callWithoutToken sends what would be served if only it had the token, in a live session.
func (c *client) callWithoutToken(path string) error {
	if path == "/message" && c.transport == overSSE {
		path = c.path
	}
	for _, credentials := range []string{"", "Bearer", "Bearer wrong", "Bearer " + stressToken[:len(stressToken)-1], "Basic " + stressToken} {
		req := c.toolRequest("start_process", fmt.Sprintf(`"command":"touch '%s'","timeout_ms":1000`, c.trace()))
		req.Header.Del("Authorization")
		if credentials != "" {
			req.Header.Set("Authorization", credentials)
		}
		_, rest, _ := bytes.Cut(wire(req), []byte("\r\n"))
		for verb := range strings.FieldsSeq("GET HEAD POST PUT PATCH DELETE OPTIONS TRACE") {
			if err := c.raw(fmt.Appendf(nil, "%s %s HTTP/1.1\r\n%s", verb, path, rest), wantStatus(http.StatusUnauthorized)); err != nil {
				return fmt.Errorf("%s with %q: %w", verb, credentials, err)
			}
			c.count("refused for want of the token")
		}
	}
	return nil
}
