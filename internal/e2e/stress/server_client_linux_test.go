package stress

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

const handshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`

type transport int

const (
	stateless transport = iota // /mcp in 2026-07-28
	inSession                  // /mcp after a handshake
	overSSE
	transports = 3
)

// A client makes one call at a time. All number their requests alike, so a reply that strays shows by its content.
type client struct {
	*target
	transport transport
	http      *http.Client
	path      string
	session   string
	stream    io.Closer // with events, over SSE
	events    *bufio.Reader
	id        int
}

func (s *target) connect(over transport) (*client, error) {
	c := &client{target: s, transport: over, path: "/mcp", http: &http.Client{Transport: &http.Transport{}, Timeout: *stressFor + replyTimeout}}
	if over == stateless {
		return c, nil
	}
	if over == overSSE {
		resp, err := c.http.Do(c.request(http.MethodGet, "/sse", "")) //nolint:bodyclose // leave closes it
		if err != nil {
			return nil, err
		}
		c.stream = resp.Body
		c.events = bufio.NewReader(resp.Body)
		endpoint, err := nextEvent(c.events)
		if err != nil {
			return nil, err
		}
		c.path = string(endpoint)
	}
	if _, err := c.exchange(c.request(http.MethodPost, c.path, handshake)); err != nil {
		c.leave()
		return nil, err
	}
	return c, nil
}

// leave drops the connections without a goodbye, as most clients do.
func (c *client) leave() {
	if c.stream != nil {
		c.stream.Close()
	}
	c.http.CloseIdleConnections()
}

func (c *client) request(method, path, body string) *http.Request {
	req, _ := http.NewRequest(method, "http://"+c.addr+path, strings.NewReader(body)) // the URL is sound
	req.Header = http.Header{
		"Authorization": {"Bearer " + stressToken}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	if c.session != "" {
		req.Header.Set(mcp.HeaderSessionID, c.session)
	}
	return req
}

func (c *client) toolRequest(tool, arguments string) *http.Request {
	c.id++
	meta := ""
	if c.transport == stateless {
		meta = fmt.Sprintf(`,"_meta":{%q:%q,%q:{}}`, mcp.MetaKeyProtocolVersion, mcp.ProtocolVersion20260728, mcp.MetaKeyClientCapabilities)
	}
	req := c.request(http.MethodPost, c.path,
		fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{%s}%s}}`, c.id, tool, arguments, meta))
	if c.transport == stateless {
		req.Header.Set(mcp.HeaderProtocolVersion, mcp.ProtocolVersion20260728)
		req.Header.Set(mcp.HeaderMethod, "tools/call")
		req.Header.Set(mcp.HeaderName, tool)
	}
	return req
}

func nextEvent(r *bufio.Reader) ([]byte, error) {
	for {
		line, err := r.ReadBytes('\n')
		if data, ok := bytes.CutPrefix(bytes.TrimSpace(line), []byte("data: ")); ok || err != nil {
			return data, err
		}
	}
}

// exchange returns the structured content of the reply, which must be the very next message.
func (c *client) exchange(req *http.Request) (json.RawMessage, error) {
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if id := resp.Header.Get(mcp.HeaderSessionID); id != "" {
		c.session = id
	}
	data, err := io.ReadAll(resp.Body)
	switch {
	case err != nil:
	case resp.StatusCode == http.StatusAccepted && c.events != nil:
		defer time.AfterFunc(replyTimeout, func() { c.stream.Close() }).Stop()
		data, err = nextEvent(c.events)
	case resp.Header.Get("Content-Type") == "text/event-stream":
		data, err = nextEvent(bufio.NewReader(bytes.NewReader(data)))
	}
	if err != nil {
		return nil, fmt.Errorf("the reply was lost: %w", err)
	}
	var reply struct {
		ID     int
		Result *struct {
			IsError           bool
			StructuredContent json.RawMessage
		}
	}
	if json.Unmarshal(data, &reply) != nil || reply.ID != c.id || reply.Result == nil || reply.Result.IsError {
		return nil, fmt.Errorf("request %d got %s: %s", c.id, resp.Status, data)
	}
	return reply.Result.StructuredContent, nil
}

// answer has the members of every tool's result that the checks look at.
type answer struct {
	ID, SessionID, State, Output string
	NextOffset                   *int
	Rows, Results                []row
}

type row struct {
	ID, Content, Name, File, Text string
	Line, StartLine               int
}

func (c *client) call(tool, format string, args ...any) (a answer, err error) {
	data, err := c.exchange(c.toolRequest(tool, fmt.Sprintf(format, args...)))
	if err != nil {
		return a, fmt.Errorf("%s: %w", tool, err)
	}
	c.count(tool)
	return a, json.Unmarshal(data, &a)
}

// work checks an answer that no other request in flight has. A client keeps to
// one family, or all would end up waiting for the slowest.
func (c *client) work(client, round int) error {
	families := []func(client, round int) error{c.search, c.findSymbol, c.remember, c.echo}
	if round == 0 { // a burst, in which no search may push out another's rows
		if err := c.search(client, itemsPerFile-1); err != nil {
			return err
		}
	}
	return families[client%len(families)](client, round)
}

func expect(tool string, got []row, want row) error {
	if len(got) != 1 || got[0] != want {
		return fmt.Errorf("%s gave %+v; want %+v", tool, got, want)
	}
	return nil
}

func (c *client) search(client, round int) error {
	item := round % itemsPerFile
	name := itemName(client, item)
	a, err := c.call("start_search", `"path":%q,"pattern":"%s\\(","searchType":"content","contextLines":0`, c.root, name)
	rows := a.Rows
	for err == nil && a.NextOffset != nil {
		a, err = c.call("get_more_search_results", `"sessionId":%q,"offset":%d`, a.SessionID, *a.NextOffset)
		rows = append(rows, a.Rows...)
	}
	if err != nil {
		return err
	}
	return expect("the search", rows, row{File: c.root + "/" + fileName(client), Line: item + 2, Text: "func " + name + "() {}"})
}

func (c *client) findSymbol(client, round int) error {
	item := round % itemsPerFile
	a, err := c.call("search_symbols", `"pattern":"^%s$"`, itemName(client, item))
	if err != nil {
		return err
	}
	return expect("search_symbols", a.Results, row{Name: itemName(client, item), File: fileName(client), StartLine: item + 2})
}

func (c *client) remember(client, round int) error {
	word := fmt.Sprintf("c%dr%d", client, round)
	stored, err := c.call("store_memory", `"content":%q`, word)
	if err != nil {
		return err
	}
	found, err := c.call("search_memory", `"query":%q`, word)
	if err != nil {
		return err
	}
	_, err = c.call("delete_memory", `"id":%q`, stored.ID)
	return errors.Join(err, expect("search_memory", found.Results, row{ID: stored.ID, Content: word}))
}

func (c *client) echo(client, round int) error {
	word := fmt.Sprintf("c%dr%d", client, round)
	a, err := c.call("start_process", `"command":"echo %s","timeout_ms":%d`, word, replyTimeout.Milliseconds())
	if err == nil && (a.State != "exited" || a.Output != word+"\n") {
		return fmt.Errorf("echo %s gave %+v", word, a)
	}
	return err
}
