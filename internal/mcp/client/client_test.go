package client

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// patient is a timeout that no passing test reaches.
const patient = time.Minute

// exchange is a request to a test server, and the way to answer it.
type exchange struct {
	http.ResponseWriter
	verb, method, session, lastEvent string
	id                               any
}

func (x exchange) result() string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"protocolVersion":"2025-11-25"}}`, jsonval.Key(x.id))
}

func (x exchange) events(text string) {
	x.Header().Set("Content-Type", wire.MediaStream)
	fmt.Fprint(x, text)
}

// overHTTP returns a legacy client of a server that numbers its sessions, and
// leaves to special the requests for which that returns true.
func overHTTP(t *testing.T, special func(exchange) bool) *Client {
	t.Helper()
	var mu sync.Mutex
	sessions := 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		msg, _ := jsonval.Decode(body)
		x := exchange{w, r.Method, jsonval.String(msg, "method"), r.Header.Get(spec.HeaderSession), r.Header.Get("Last-Event-Id"), jsonval.Get(msg, "id")}
		mu.Lock()
		defer mu.Unlock()
		if x.method == "initialize" {
			sessions++
			w.Header().Set(spec.HeaderSession, strconv.Itoa(sessions))
		}
		switch {
		case special(x):
		case x.id == nil:
			w.WriteHeader(http.StatusAccepted)
		default:
			fmt.Fprint(w, x.result())
		}
	}))
	t.Cleanup(server.Close)
	address, _ := url.Parse(server.URL)
	c := New(wire.NewHTTP(address, wire.Route{}), Options{Revision: spec.V20251125, Timeout: patient})
	t.Cleanup(func() { c.Close(t.Context()) })
	return c
}

func open(t *testing.T, c *Client) {
	t.Helper()
	_, err := c.Open(t.Context(), patient)
	if err != nil {
		t.Fatal(err)
	}
}

func sentWith(c *Client, verb string) (sessions []string) {
	events, _ := c.Conn().Log().Since(0)
	for _, e := range events {
		if e.Verb == verb {
			sessions = append(sessions, e.Header.Get(spec.HeaderSession))
		}
	}
	return sessions
}

func TestTheStreamOfInitializeIsResumedInItsSession(t *testing.T) {
	var held string
	c := overHTTP(t, func(x exchange) bool {
		switch {
		case x.method == "initialize":
			held = x.result()
			x.events("id: a\nretry: 1\ndata:\n\n")
		case x.lastEvent == "a" && x.session == "1":
			x.events("data: " + held + "\n\n")
		default:
			return false
		}
		return true
	})
	open(t, c)
	if c.Session() != "1" {
		t.Errorf("the session is %q; want 1", c.Session())
	}
}

func TestAWaitThatTheServerAsksForIsKeptAndNotCounted(t *testing.T) {
	t.Parallel()
	for name, putOff := range map[string]func(exchange){
		"retry": func(x exchange) { x.events("id: a\nretry: 3000\ndata:\n\n") },
		"Retry-After": func(x exchange) {
			x.Header().Set("Retry-After", "3")
			x.WriteHeader(http.StatusServiceUnavailable)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var due time.Time
			var held string
			c := overHTTP(t, func(x exchange) bool {
				switch {
				case held == "":
					held = x.result()
					due = time.Now().Add(3 * time.Second)
					putOff(x)
				case time.Now().Before(due):
					x.WriteHeader(http.StatusBadRequest)
				default:
					x.events("data: " + held + "\n\n")
				}
				return true
			})
			_, err := c.Await(t.Context(), c.Start(Request{Method: "ping"}), 2500*time.Millisecond)
			if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestTooLongAWaitIsNotTheServersFault(t *testing.T) {
	c := overHTTP(t, func(x exchange) bool {
		if x.method == "ping" {
			x.events("id: a\nretry: 3600000\ndata:\n\n")
			return true
		}
		x.Header().Set("Retry-After", "3600")
		x.WriteHeader(http.StatusServiceUnavailable)
		return true
	})
	for _, method := range []string{"ping", "tools/list"} {
		_, err := c.Do(t.Context(), Request{Method: method})
		_, blamed := errors.AsType[*NoReply](err)
		if err == nil || blamed {
			t.Errorf("%s: the error is %v; want one of the runner's own", method, err)
		}
	}
}

func TestTheGetStreamIsReopened(t *testing.T) {
	c := overHTTP(t, func(x exchange) bool {
		switch {
		case x.verb != http.MethodGet:
			return false
		case x.lastEvent == "":
			x.events("id: a\nretry: 20\ndata:\n\n")
		default:
			x.events(`data: {"jsonrpc":"2.0","method":"notifications/late"}` + "\n\n")
		}
		return true
	})
	open(t, c)
	c.Listen(t.Context())
	_, _, err := c.NextWhileOpen(t.Context(), 0, patient, func(_ *wire.Event, m wire.Message) bool { return m.Method() == "notifications/late" })
	if err != nil {
		t.Error(err)
	}
}

func TestALostSessionIsReplaced(t *testing.T) {
	for name, use := range map[string]func(*Client) error{
		"request": func(c *Client) error {
			_, err := c.Do(t.Context(), Request{Method: "lost"})
			return err
		},
		"notification": func(c *Client) error {
			_, err := c.Notify(t.Context(), "lost", nil)
			return err
		},
		"hand-made": func(c *Client) error {
			_, err := c.Fetch(t.Context(), wire.Frame{Verb: http.MethodPost, Data: []byte(`{"id":"x","method":"lost"}`), Header: c.Header(http.MethodPost, nil)})
			return err
		},
	} {
		c := overHTTP(t, func(x exchange) bool {
			lost := x.method == "lost" && x.session == "1"
			if lost {
				x.WriteHeader(http.StatusNotFound)
			}
			return lost
		})
		open(t, c)
		err := use(c)
		got := sentWith(c, http.MethodPost)
		if want := []string{"", "1", "1", "", "2", "2"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: the POSTs had the sessions %q, and the error is %v; want %q", name, got, err, want)
		}
	}
}

func TestEverySessionIsEnded(t *testing.T) {
	c := overHTTP(t, func(exchange) bool { return false })
	open(t, c)
	_, err := c.Fetch(t.Context(), wire.Frame{Verb: http.MethodPost, Data: []byte(`{"jsonrpc":"2.0","id":"x","method":"initialize"}`)})
	if err != nil {
		t.Fatal(err)
	}
	c.Close(t.Context())
	if got := sentWith(c, http.MethodDelete); !slices.Equal(got, []string{"1", "2"}) {
		t.Errorf("the sessions %q were ended; want 1 and 2", got)
	}
}

func TestARequestThatIsNotSentIsNotTheServersFault(t *testing.T) {
	c := overHTTP(t, func(exchange) bool { return false })
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another origin was contacted") }))
	defer other.Close()
	for _, f := range []wire.Frame{{URL: other.URL}, {Header: http.Header{"X-Note": {"a\x01b"}}}} {
		_, err := c.Fetch(t.Context(), f)
		_, blamed := errors.AsType[*NoReply](err)
		if err == nil || blamed || !strings.Contains(err.Error(), "was not sent") {
			t.Errorf("the error is %v; want that the request was not sent", err)
		}
	}
}

// overStdio returns a modern client of a server that writes what answer gives for each line.
func overStdio(t *testing.T, answer func(msg any) string) *Client {
	t.Helper()
	serverIn, stdin := io.Pipe()
	stdout, serverOut := io.Pipe()
	go func() {
		for lines := bufio.NewScanner(serverIn); lines.Scan(); {
			msg, _ := jsonval.Decode(lines.Bytes())
			fmt.Fprint(serverOut, answer(msg))
		}
	}()
	conn := wire.NewStdio(stdin, stdout, func() string { return "closed" })
	t.Cleanup(conn.Close)
	return New(conn, Options{Revision: spec.V20260728, Timeout: patient})
}

func errorWithoutID(message string) string {
	return `{"jsonrpc":"2.0","id":null,"error":{"code":-32602,"message":"` + message + `"}}` + "\n"
}

func TestErrorsWithoutAnIDArePairedInOrder(t *testing.T) {
	c := overStdio(t, func(msg any) string {
		if !jsonval.Has(msg, "id") {
			return ""
		}
		return errorWithoutID(jsonval.String(msg, "method"))
	})
	for _, methods := range [][]string{{"a"}, {"b", "c", "d"}, {"e"}} {
		var calls []*Call
		for _, method := range methods {
			calls = append(calls, c.Start(Request{Method: method}))
		}
		for _, call := range calls {
			reply, err := c.Await(t.Context(), call, patient)
			if err != nil || jsonval.String(reply.Message["error"], "message") != call.Method {
				t.Fatalf("%s got %+v and the error %v", call.Method, reply, err)
			}
		}
		_, _ = c.Notify(t.Context(), "notifications/ignored", nil)
	}
}

func TestTheErrorForAMalformedFrameIsNotPairedWithTheNextRequest(t *testing.T) {
	c := overStdio(t, func(msg any) string {
		if msg == nil {
			return ""
		}
		return errorWithoutID("not JSON")
	})
	c.SendRaw(wire.Frame{Data: []byte("{")})
	reply, err := c.Await(t.Context(), c.Start(Request{Method: "ping"}), 2*doubtGrace)
	if !TimedOut(err) {
		t.Errorf("the reply is %+v and the error %v; want a timeout", reply, err)
	}
}

func TestAModernNotificationHasMetaUnlessItIsBare(t *testing.T) {
	c := overStdio(t, func(any) string { return "" })
	_, _ = c.Notify(t.Context(), "notifications/cancelled", jsonval.Object{"requestId": 1})
	_, _ = c.NotifyBare(t.Context(), "notifications/cancelled", jsonval.Object{"requestId": 1})
	events, _ := c.Conn().Log().Since(0)
	if jsonval.String(events[0].Value, "params", "_meta", spec.MetaVersion) != "2026-07-28" || jsonval.Get(events[1].Value, "params", "_meta") != nil {
		t.Errorf("the frames are %s and %s", events[0].Data, events[1].Data)
	}
}

func TestAnObligingFollowerReachesTheResult(t *testing.T) {
	c := overStdio(t, func(msg any) string {
		params := jsonval.Get(msg, "params")
		outcome := `"result":{"done":true}`
		switch {
		case jsonval.Get(params, "_meta", spec.MetaCapabilities, "roots") == nil:
			outcome = `"error":{"code":-32021,"message":"","data":{"requiredCapabilities":{"roots":{}}}}`
		case jsonval.Get(params, "requestState") == "first":
			outcome = `"result":{"resultType":"input_required","inputRequests":{"r":{"method":"roots/list"}}}`
		case jsonval.Get(params, "inputResponses", "r", "roots") == nil:
			outcome = `"result":{"resultType":"input_required","requestState":"first"}`
		}
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", jsonval.Key(jsonval.Get(msg, "id")), outcome)
	})
	reply, err := c.Complete(t.Context(), c.Start(Request{Method: "resources/read", Obliging: true}), patient)
	if err != nil || jsonval.Get(reply.Message["result"], "done") != true {
		t.Errorf("the reply is %+v and the error %v", reply, err)
	}
}
