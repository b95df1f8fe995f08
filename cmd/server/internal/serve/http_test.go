package serve

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// String puts a whole response where check can see it.
func (r reply) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "HTTP %d\n", r.status)
	_ = r.header.Write(&b)
	return b.String() + r.text()
}

func TestHTTPStatuses(t *testing.T) {
	f := newFixture(t)
	f.limits.frameBytes = 1000
	s := f.listen(Access{})
	session := s.session(november)
	ended := s.session(november)
	check(t, s.do(t.Context(), "DELETE", "/mcp", "", ended).String(), "HTTP 204")

	const version, note = "Mcp-Protocol-Version: " + modern, `{"jsonrpc":"2.0","method":"x"}`
	meta := modernMeta(modern, `{}`)
	ping := frameOf(`1`, "ping", "")
	list := frameOf(`1`, "tools/list", "", meta)
	call := frameOf(`1`, "tools/call", `"name":"a_rich","arguments":{"region":"é"}`, meta)
	const listing, calling, region = "Mcp-Method: tools/list", "Mcp-Method: tools/call", "Mcp-Param-Region: =?base64?w6k=?="
	type l = []string
	for name, tt := range map[string]struct {
		line, body    string
		headers, want l
	}{
		"request in a session":     {"POST /mcp", ping, l{session}, l{"HTTP 200", `"result":{}`}},
		"notification":             {"POST /mcp", note, l{session}, l{"HTTP 202", "Content-Length: 0"}},
		"no session":               {"POST /mcp", ping, nil, l{"HTTP 400", `"id":1`}},
		"invented session":         {"POST /mcp", ping, l{"Mcp-Session-Id: x"}, l{"HTTP 404"}},
		"ended session":            {"POST /mcp", ping, l{ended}, l{"HTTP 404"}},
		"stream of ended session":  {"GET /mcp", "", l{ended}, l{"HTTP 404"}},
		"bad version in a session": {"POST /mcp", ping, l{session, "Mcp-Protocol-Version: 1"}, l{"HTTP 400"}},
		"failed handshake":         {"POST /mcp", frameOf(`1`, "initialize", ""), nil, l{"-32602", "!Mcp-Session-Id"}},
		"unknown method, legacy":   {"POST /mcp", frameOf(`1`, "x", ""), l{session}, l{"HTTP 200", "-32601"}},
		"not JSON":                 {"POST /mcp", "{", l{session}, l{"HTTP 400", "-32700"}},
		"wrong content type":       {"POST /mcp", ping, l{session, "Content-Type: text/plain"}, l{"HTTP 415"}},
		"stream not accepted":      {"POST /mcp", ping, l{session, "Accept: */*, text/event-stream;q=0"}, l{"HTTP 406"}},
		"body too large":           {"POST /mcp", ping + strings.Repeat(" ", 1000), l{session}, l{"HTTP 413"}},
		"PUT":                      {"PUT /mcp", ping, l{session}, l{"HTTP 405", "Allow: "}},

		"modern":                  {"POST /mcp", list, l{version, listing, ended}, l{"HTTP 200", "!Mcp-Session-Id"}},
		"modern GET":              {"GET /mcp", "", l{version}, l{"HTTP 405"}},
		"modern notification":     {"POST /mcp", note, l{version}, l{"HTTP 202"}},
		"modern response":         {"POST /mcp", `{"jsonrpc":"2.0","id":1,"result":{}}`, l{version}, l{"HTTP 400", `!"id"`}},
		"no version header":       {"POST /mcp", list, l{listing}, l{"HTTP 400", "-32020"}},
		"other version header":    {"POST /mcp", list, l{listing, "Mcp-Protocol-Version: " + june}, l{"HTTP 400", "-32020"}},
		"unsupported version":     {"POST /mcp", frameOf(`1`, "tools/list", "", modernMeta("1900-01-01", `{}`)), l{listing, "Mcp-Protocol-Version: 1900-01-01"}, l{"HTTP 400", "-32022"}},
		"no metadata":             {"POST /mcp", frameOf(`1`, "tools/list", ""), l{version, listing}, l{"HTTP 400", "-32602"}},
		"no method header":        {"POST /mcp", list, l{version}, l{"HTTP 400", "-32020"}},
		"other method header":     {"POST /mcp", list, l{version, calling}, l{"HTTP 400", "-32020"}},
		"unknown method":          {"POST /mcp", frameOf(`1`, "x", "", meta), l{version, "Mcp-Method: x"}, l{"HTTP 404", "-32601"}},
		"encoded headers":         {"POST /mcp", call, l{version, calling, region, "Mcp-Name: =?base64?YV9yaWNo?="}, l{"HTTP 200"}},
		"other name header":       {"POST /mcp", call, l{version, calling, region, "Mcp-Name: log"}, l{"HTTP 400", "-32020"}},
		"no parameter header":     {"POST /mcp", call, l{version, calling, "Mcp-Name: a_rich"}, l{"HTTP 400", "-32020"}},
		"unencoded header":        {"POST /mcp", call, l{version, calling, "Mcp-Name: a_rich", "Mcp-Param-Region: é"}, l{"HTTP 400", "-32020"}},
		"missing capability":      {"POST /mcp", frameOf(`1`, "tools/call", `"name":"ask"`, meta), l{version, calling, "Mcp-Name: ask"}, l{"HTTP 400", "-32021"}},
		"POST to the old stream":  {"POST /sse", ping, nil, l{"HTTP 405"}},
		"old POST, no session":    {"POST /message", ping, nil, l{"HTTP 400"}},
		"old POST, wrong session": {"POST /message?sessionId=x", ping, nil, l{"HTTP 404"}},
	} {
		t.Run(name, func(t *testing.T) {
			method, path, _ := strings.Cut(tt.line, " ")
			check(t, s.do(t.Context(), method, path, tt.body, tt.headers...).String(), tt.want...)
		})
	}
}

func TestAccess(t *testing.T) {
	s := newFixture(t).listen(Access{Token: "secret", Hosts: []string{"box.test"}})
	for header, want := range map[string][]string{
		"Authorization: bearer secret":        {"HTTP 200"},
		"Authorization:":                      {"HTTP 401", `Www-Authenticate: Bearer realm=`, "!invalid_token"},
		"Authorization: Basic secret":         {"HTTP 401"},
		"Authorization: Bearer secre":         {"HTTP 401", `error="invalid_token"`},
		"Origin: http://localhost:3000":       {"HTTP 200"},
		"Origin: http://[::1]":                {"HTTP 200"},
		"Origin: null":                        {"HTTP 403"},
		"Origin: http://localhost.other.test": {"HTTP 403"},
		"Host: BOX.test:80":                   {"HTTP 200"},
		"Host: other.test":                    {"HTTP 403"},
	} {
		t.Run(header, func(t *testing.T) {
			headers := []string{"Authorization: Bearer secret", header}
			check(t, s.post(initialize(november, `{}`), headers...).String(), want...)
			if want[0] != "HTTP 200" {
				check(t, s.do(t.Context(), "GET", "/sse", "", headers...).String(), want...)
			}
		})
	}
}

func TestStreamsArePrimedOnlyWhereClientsExpectIt(t *testing.T) {
	s := newFixture(t).listen(Access{})
	for revision, start := range map[string]string{june: "event: message\n", november: "id: ", modern: "event: message\n"} {
		meta := []string{`"progressToken":1`}
		headers := []string{s.session(revision)}
		if revision == modern {
			meta = append(meta, modernMeta(modern, `{}`))
			headers = []string{"Mcp-Protocol-Version: " + modern, "Mcp-Method: tools/call", "Mcp-Name: progress"}
		}
		r := s.post(frameOf(`1`, "tools/call", `"name":"progress"`, meta...), headers...)
		if body := r.text(); !strings.HasPrefix(body, start) || r.header.Get("X-Accel-Buffering") != "no" {
			t.Errorf("%s: got %v and %.60q", revision, r.header, body)
		}
	}
}

func TestHangingUpCancelsOnlyInTheModernEra(t *testing.T) {
	s := newFixture(t).listen(Access{})
	hangUpOn := func(body string, headers ...string) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go s.do(ctx, "POST", "/mcp", body, headers...)
		await(t, s.started)
	}
	session := s.session(november)
	hangUpOn(frameOf(`1`, "tools/call", `"name":"block"`), session)
	hangUpOn(frameOf(`1`, "tools/call", `"name":"block"`, modernMeta(modern, `{}`)),
		"Mcp-Protocol-Version: "+modern, "Mcp-Method: tools/call", "Mcp-Name: block")
	await(t, s.cancelled)
	check(t, s.post(frameOf(`1`, "ping", ""), session).text(), "still in flight")
	s.do(t.Context(), "DELETE", "/mcp", "", session)
	await(t, s.cancelled)
}

func TestShutdownEndsStreamsAndLetsCallsFinish(t *testing.T) {
	s := newFixture(t).listen(Access{})
	session := s.session(november)
	standing := s.do(t.Context(), "GET", "/mcp", "", session)
	old := s.do(t.Context(), "GET", "/sse", "")
	listen := s.post(frameOf(`1`, "subscriptions/listen", `"notifications":{}`, modernMeta(modern, `{}`)),
		"Mcp-Protocol-Version: "+modern, "Mcp-Method: subscriptions/listen")
	call := make(chan string)
	go func() { call <- s.post(frameOf(`1`, "tools/call", `"name":"block"`), session).text() }()
	await(t, s.started)
	go s.stop()
	check(t, standing.text(), "id: ", "!event:")
	check(t, old.text(), "event: endpoint\ndata: /message?sessionId=")
	check(t, listen.text(), "acknowledged", `"id":1,"result"`)
	close(s.release)
	check(t, await(t, call), "released")
}

func TestSessionsExpireAndGiveWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.limits.sessions = 2
		table := newSessions(f.limits)
		a := f.newConn(t.Context())
		b := f.newConn(t.Context())
		c := f.newConn(t.Context())
		table.add(a)
		table.add(b)
		busy := table.enter(a.id, "")
		if !table.add(c) || table.enter(b.id, "") != nil || b.ctx.Err() == nil {
			t.Error("the idle session did not give way")
		}
		other := table.enter(c.id, "")
		if table.add(f.newConn(t.Context())) {
			t.Error("a session in use gave way")
		}
		table.leave(other)
		time.Sleep(f.limits.sessionIdle) // on the bubble's clock
		if table.enter(c.id, "") != nil || table.enter(a.id, "") != busy {
			t.Error("want only the idle session expired")
		}
	})
}
