package serve

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func bothEras() []string { return []string{november, modern} }

func TestIDsAreEchoedExactly(t *testing.T) {
	everywhere(t, revisions(), `{}`, func(_ *testing.T, _ *fixture, c *client) {
		for _, id := range []string{`0`, `0`, `-1`, `"7"`, `""`, `9007199254740993`, `123456789012345678901234567890`, `1.0`} {
			c.request(id, "tools/list", "")
			c.expect(`"id":` + id + `,"result"`)
		}
	})
}

func TestBadRequestsGetTheirErrors(t *testing.T) {
	everywhere(t, bothEras(), `{}`, func(_ *testing.T, _ *fixture, c *client) {
		for _, tt := range []struct{ method, params, want string }{
			{"no/such", ``, `-32601`},
			{"prompts/list", ``, `-32601`},
			{"tools/list", `"cursor":"YWJj"`, `-32602`},
			{"tools/list", `"cursor":7`, `-32602`},
			{"tools/call", `"name":"missing"`, `-32602`},
			{"tools/call", `"name":"log","arguments":[]`, `-32602`},
			{"tools/call", `"name":"panic"`, `-32603`},
		} {
			c.request(`1`, tt.method, tt.params)
			c.expect(`"id":1,`, `"code":`+tt.want)
		}
		c.expectNothingElse()
	})
}

func TestMalformedFramesAreAnsweredAndSurvived(t *testing.T) {
	everywhere(t, []string{june, november, modern}, `{}`, func(_ *testing.T, _ *fixture, c *client) {
		noID := `!"id"`
		if c.revision == june {
			noID = `"id":null`
		}
		for _, tt := range []struct{ frame, code, id string }{
			{`{"jsonrpc":`, `-32700`, noID},
			{"\"\xff\"", `-32700`, noID},
			{`{} {}`, `-32700`, noID},
			{`[]`, `-32600`, noID},
			{`42`, `-32600`, noID},
			{`null`, `-32600`, noID},
			{`[{"jsonrpc":"2.0","id":1,"method":"ping"}]`, `-32600`, noID},
			{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, `-32600`, noID},
			{`{"jsonrpc":"2.0","id":true,"method":"ping"}`, `-32600`, noID},
			{`{"jsonrpc":"2.0","id":null,"method":"ping"}`, `-32600`, noID},
			{`{"jsonrpc":"2.0","id":1.5,"method":"ping"}`, `-32600`, noID},
			{`{"jsonrpc":"1.0","id":1,"method":"ping"}`, `-32600`, `"id":1`},
			{`{"jsonrpc":"2.0","id":1}`, `-32600`, `"id":1`},
			{`{"jsonrpc":"2.0","id":1,"method":"ping","params":3}`, `-32600`, `"id":1`},
			{`{"jsonrpc":"2.0","id":1,"method":"ping","params":[]}`, `-32602`, `"id":1`},
		} {
			c.send(tt.frame)
			c.expect(`"code":`+tt.code, tt.id)
		}
		c.expectNothingElse()
	})
}

func TestNotificationsAndStrayResponsesGoUnanswered(t *testing.T) {
	everywhere(t, []string{november}, `{}`, func(_ *testing.T, _ *fixture, c *client) {
		c.send(`{"jsonrpc":"2.0","method":"no/such"}`)
		c.send(`{"jsonrpc":"2.0","method":"tools/list","params":7}`)
		c.send(`{"jsonrpc":"2.0","method":"notifications/cancelled"}`)
		c.cancel(`99`)
		c.send(`{"jsonrpc":"2.0","id":5,"result":{}}`)
		c.send(`{"jsonrpc":"2.0","id":null,"error":{"code":1,"message":"x"}}`)
		c.expectNothingElse()
	})
}

func TestBatchesAreServedInTheirRevision(t *testing.T) {
	everywhere(t, []string{march}, `{}`, func(_ *testing.T, _ *fixture, c *client) {
		const note = `{"jsonrpc":"2.0","method":"x"}`
		c.send(`[` + frameOf(`1`, "ping", "") + `,` + note + `,7,` + initialize(march, `{}`) + `]`)
		c.expect(`[{"jsonrpc":"2.0","id":1,"result":{}},{"jsonrpc":"2.0","id":null,"error":{"code":-32600`, `"id":"init","error"`)
		c.send(`[` + note + `]`)
		c.expectNothingElse()
	})
}

func TestProgressArrivesWholeAndBeforeItsResponse(t *testing.T) {
	everywhere(t, []string{v2024, modern}, `{}`, func(_ *testing.T, _ *fixture, c *client) {
		message := `"message"`
		if c.revision == v2024 {
			message = `!"message"`
		}
		c.call(`1`, "progress", `"progressToken":9007199254740993`)
		for i := range burst {
			c.expect(fmt.Sprintf(`"progress":%d,"progressToken":9007199254740993}`, i), message)
		}
		c.expect(`"id":1,"result"`)
		c.call(`2`, "progress")
		c.expect(`"id":2,"result"`)
	})
}

func TestLogsFollowTheRequestedLevel(t *testing.T) {
	everywhere(t, bothEras(), `{}`, func(_ *testing.T, _ *fixture, c *client) {
		c.call(`1`, "log")
		c.expect(`"id":1,"result"`)
		if c.revision != modern {
			c.request(`2`, "logging/setLevel", `"level":"debug"`)
			c.expect(`"id":2,"result"`)
		}
		c.call(`3`, "log", `"`+mcp.MetaKeyLogLevel+`":"debug"`)
		c.expect(`notifications/message`, `hello`)
		c.expect(`"id":3,"result"`)
	})
}

func TestCancelledRequestIsNotAnswered(t *testing.T) {
	everywhere(t, []string{november}, `{}`, func(t *testing.T, f *fixture, c *client) {
		c.call(`"7"`, "block")
		await(t, f.started)
		c.cancel(`7`) // another id
		c.request(`"7"`, "tools/list", "")
		c.expect(`still in flight`)
		c.cancel(`"\u0037"`)
		await(t, f.cancelled)
		c.expectNothingElse()
	})
}

func TestSlowCallsDoNotBlockOthers(t *testing.T) {
	everywhere(t, bothEras(), `{}`, func(t *testing.T, f *fixture, c *client) {
		const calls = 30
		for i := range calls {
			c.call(strconv.Itoa(i), "block")
			await(t, f.started)
		}
		c.expectNothingElse()
		close(f.release)
		for range calls {
			c.expect(`released`)
		}
	})
}

func TestResultsHoldOnlyWhatTheRevisionDefines(t *testing.T) {
	everywhere(t, revisions(), `{}`, func(_ *testing.T, _ *fixture, c *client) {
		since := func(revision, part string) string {
			if c.revision < revision {
				return "!" + part
			}
			return part
		}
		c.request(`1`, "tools/list", "")
		c.expect(since(march, `"annotations"`), since(june, `"outputSchema"`), since(june, `"title"`),
			since(modern, `"ttlMs"`), since(modern, `"cacheScope"`), since(modern, `"resultType"`))
		c.call(`2`, "a_rich")
		c.expect(`x:/a`, since(march, `"type":"audio"`), since(june, `"resource_link"`),
			since(june, `"structuredContent"`), since(modern, mcp.MetaKeyServerInfo))
	})
}

func TestCursorsPageThroughEveryToolOnce(t *testing.T) {
	f := newFixture(t)
	server.WithPaginationLimit(4)(f.dispatcher)
	c := f.overStdio(modern)
	c.request(`1`, "tools/list", "")
	first := c.next()
	cursor := string(asObject(asObject([]byte(first))["result"])["nextCursor"])
	c.request(`2`, "tools/list", `"cursor":`+cursor)
	both := first + c.expect(`!nextCursor`)
	for name := range f.dispatcher.ListTools() {
		if n := strings.Count(both, `"name":"`+name+`"`); n != 1 {
			t.Errorf("%s is listed %d times", name, n)
		}
	}
	c.request(`3`, "resources/list", `"cursor":`+cursor)
	c.expect(`-32602`)
}

func TestInputIsRequestedAsTheEraRequires(t *testing.T) {
	const answer = `{"role":"assistant","model":"the-model","content":{"type":"text","text":"!"}}`
	everywhere(t, bothEras(), `{"sampling":{}}`, func(_ *testing.T, _ *fixture, c *client) {
		c.call(`"a"`, "ask")
		question := c.expect(`sampling/createMessage`)
		if c.revision == modern {
			check(c.t, question, `"resultType":"input_required"`)
			c.request(`"b"`, "tools/call", `"name":"ask","requestState":"s","inputResponses":{"q":`+answer+`}`)
		} else {
			c.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, asObject([]byte(question))["id"], answer))
		}
		c.expect(`the-model`)
	})
}

func TestInputIsNotRequestedOfAClientThatCannotGiveIt(t *testing.T) {
	everywhere(t, bothEras(), `{}`, func(_ *testing.T, _ *fixture, c *client) {
		c.call(`1`, "ask")
		if frame := c.expect(`"id":1,"error"`, `sampling`); c.revision == modern {
			check(c.t, frame, `-32021`, `"requiredCapabilities":{"sampling":{}}`)
		}
	})
}

func TestChangesReachOnlySubscribers(t *testing.T) {
	everywhere(t, bothEras(), `{}`, func(_ *testing.T, f *fixture, c *client) {
		tag := `!subscriptionId`
		if c.revision == modern {
			tag = `subscriptionId":9007199254740993`
			c.request(`9007199254740993`, "subscriptions/listen", `"notifications":{"toolsListChanged":true,"resourceSubscriptions":["x:/a"]}`)
			c.expect(`acknowledged`, tag, `"notifications":{"resourceSubscriptions":["x:/a"]}`)
			f.dispatcher.SendNotificationToAllClients(mcp.MethodNotificationToolsListChanged, nil)
		} else {
			c.request(`1`, "resources/subscribe", `"uri":"x:/a"`)
			c.expect(`"result":{}`)
		}
		for _, uri := range []string{"x:/other", "x:/a"} {
			f.dispatcher.SendNotificationToAllClients(mcp.MethodNotificationResourceUpdated, map[string]any{"uri": uri})
		}
		c.expect(`resources/updated`, `x:/a`, tag)
		c.expectNothingElse()
	})
}
