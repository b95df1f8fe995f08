package serve

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/exercise"
)

const (
	everyCapability = `{"sampling":{},"elicitation":{},"roots":{}}`
	asking          = "test_input_required_result_"

	nameAnswer     = `{"action":"accept","content":{"name":"Ada"}}`
	greetingAnswer = `{"role":"assistant","model":"m","content":{"type":"text","text":"Hi"}}`
	rootsAnswer    = `{"roots":[{"uri":"file:///a"}]}`
)

func exerciseClient(t *testing.T, connect func(*fixture, string) *client, revision, caps string) *client {
	f := newFixture(t)
	stop, err := exercise.Register(f.dispatcher, tools.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	c := connect(f, revision)
	c.caps = caps
	return c.open()
}

// exercising is everywhere with the exercise family.
func exercising(t *testing.T, revs []string, caps string, test func(*client)) {
	for name, connect := range map[string]func(*fixture, string) *client{
		"stdio": (*fixture).overStdio, "http": (*fixture).overHTTP, "sse": (*fixture).overSSE,
	} {
		for _, revision := range revs {
			t.Run(name+"/"+revision, func(t *testing.T) { test(exerciseClient(t, connect, revision, caps)) })
		}
	}
}

func (c *client) answerNext(result string, parts ...string) {
	c.t.Helper()
	c.send(`{"jsonrpc":"2.0","id":` + string(asObject([]byte(c.expect(parts...)))["id"]) + `,"result":` + result + `}`)
}

// retry returns the requestState of the reply, as JSON.
func (c *client) retry(tool string, state json.RawMessage, responses string, parts ...string) json.RawMessage {
	c.t.Helper()
	params := `"name":"` + asking + tool + `","inputResponses":{` + responses + `}`
	if state != nil {
		params += `,"requestState":` + string(state)
	}
	c.request("1", "tools/call", params)
	return asObject(asObject([]byte(c.expect(parts...)))["result"])["requestState"]
}

func TestFixturesAnswerOrNameWhatIsWrong(t *testing.T) {
	const arguments = `"ref":{"type":"ref/prompt","name":"test_prompt_with_arguments"},`
	const template = `"ref":{"type":"ref/resource","uri":"test://template/{id}/data"},`
	exercising(t, revisions(), `{}`, func(c *client) {
		for _, x := range [][]string{
			{"resources/read", `"uri":"test://template/a%22b/data"`, `{\"id\":\"a\\\"b\"}`},
			{"resources/read", `"uri":"test://nothing"`, `"data":{"uri":"test://nothing"}`},
			{"prompts/get", `"name":"test_prompt_with_arguments","arguments":{"arg1":"a"}`, "-32602", "arg2"},
			{"prompts/get", `"name":"test_prompt_with_embedded_resource","arguments":{"resourceUri":"x:a b"}`, "-32602", "must be a URI"},
			{"completion/complete", arguments + `"argument":{"name":"arg1","value":"Par"}`, `["paris","parma"]`},
			{"completion/complete", arguments + `"argument":{"name":"arg1","value":"z"}`, `"values":[]`},
			{"completion/complete", arguments + `"argument":{"name":"arg3","value":""}`, "-32602", "arg3"},
			{"completion/complete", template + `"argument":{"name":"id","value":""}`, `"100"]`, `"total":150`, `"hasMore":true`},
		} {
			c.request("1", x[0], x[1])
			c.expect(x[2:]...)
		}
	})
}

func TestReadingNeedsAURI(t *testing.T) {
	c := exerciseClient(t, (*fixture).overStdio, mcp.ProtocolVersion20251125, `{}`)
	c.request("1", "resources/read", "")
	c.expect("-32602", "uri must be a string")
}

func TestFixturesAskNothingThatWasNotDeclared(t *testing.T) {
	exercising(t, revisions(), `{"roots":{},"elicitation":{"url":{}}}`, func(c *client) {
		refusal := `"isError":true`
		if c.revision == modern {
			refusal = "-32021"
		}
		for _, tool := range []string{asking + "multiple_inputs", asking + "elicitation", "test_missing_capability"} {
			c.call("1", tool)
			c.expect(refusal)
		}
		c.call("1", asking+"capabilities")
		c.expect("roots/list", "!elicitation/create", "!sampling/createMessage")
	})
}

func TestFixturesAskByRequestBeforeTheModernEra(t *testing.T) {
	exercising(t, revisions()[1:], everyCapability, func(c *client) {
		c.call("1", asking+"sampling")
		c.answerNext(greetingAnswer, "sampling/createMessage")
		c.expect("capital_question: Hi")
		if c.revision < mcp.ProtocolVersion20251125 {
			c.call("2", "test_elicitation_sep1330_enums")
			c.expect(`"isError":true`, "needs revision 2025-11-25")
		}
		c.call("3", asking+"multi_round")
		if c.revision < mcp.ProtocolVersion20250618 {
			c.expect(`"isError":true`, "needs revision 2025-06-18")
			return
		}
		c.answerNext(nameAnswer, "elicitation/create")
		c.answerNext(`{"action":"accept","content":{"color":"teal"}}`, "elicitation/create")
		c.expect("Ada", "teal", "!requestState")
	})
}

func TestFixturesRememberAnswersInTheirState(t *testing.T) {
	exercising(t, []string{modern}, everyCapability, func(c *client) {
		first := c.retry("multiple_inputs", nil, `"user_name":`+nameAnswer, `"user_name"`, `"greeting"`, `"client_roots"`)
		second := c.retry("multiple_inputs", first, `"user_name":`+nameAnswer+`,"other":1`, `!"user_name"`, `"greeting"`)
		rest := `"greeting":` + greetingAnswer + `,"client_roots":` + rootsAnswer
		c.retry("capabilities", second, rest, "-32602", "another request")
		c.retry("multiple_inputs", second, rest, `"complete"`, "state-ok", "Ada", "Hi", "file:///a")
	})
}

func TestFixturesCheckAnswers(t *testing.T) {
	c := exerciseClient(t, (*fixture).overStdio, modern, everyCapability)
	for _, x := range [][]string{
		{"elicitation", `"user_name":{"action":"decline"}`, `"complete"`, "declined"},
		{"elicitation", `"user_name":7`, "-32602", "not an elicitation result"},
		{"elicitation", `"user_name":null`, "-32602", "action"},
		{"elicitation", `"user_name":{"action":"accept"}`, "-32602", "missing property"},
		{"elicitation", `"user_name":{"action":"accept","content":{"name":1}}`, "-32602", "want string"},
		{"elicitation", `"user_name":` + strings.Replace(nameAnswer, "Ada", strings.Repeat("a", 1<<16), 1), "-32602", "longer than"},
		{"sampling", `"capital_question":{"content":[{"type":"text","text":"a"},{"type":"image"}]}`, "a [image]"},
		{"sampling", `"capital_question":{"content":null}`, "-32602", "no type"},
		{"list_roots", `"client_roots":{}`, "-32602", "not a list of roots"},
	} {
		c.retry(x[0], nil, x[1], x[2:]...)
	}
}

func TestWatchedResourceUpdatesItsSubscribersOnly(t *testing.T) {
	const watched = `"test://watched-resource"`
	for _, revision := range revisions() {
		synctest.Test(t, func(t *testing.T) {
			c := exerciseClient(t, (*fixture).overStdio, revision, `{}`)
			time.Sleep(4 * time.Second)
			c.expectNothingElse()
			if revision == modern {
				c.request("1", "subscriptions/listen", `"notifications":{"resourceSubscriptions":[`+watched+`]}`)
			} else {
				c.request("1", "resources/subscribe", `"uri":`+watched)
			}
			c.expect("!error")
			c.expect("notifications/resources/updated", watched)
			c.request("2", "resources/read", `"uri":`+watched)
			c.expect("Updates so far: 2")
		})
	}
}
