package memory

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/tooltest"
)

// client calls the tools through a server that validates both ways.
type client struct {
	t      *testing.T
	server *server.MCPServer
}

func newClient(t *testing.T, folder string) client {
	return client{t, tooltest.Serve(t, Register, tools.Config{Data: folder, Text: tools.TextProse})}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c client) call(tool, args string) (text string, isError bool) {
	c.t.Helper()
	r, err := tooltest.Call(c.t.Context(), c.server, tool, args)
	must(c.t, err)
	text = r.Content[0].(mcp.TextContent).Text
	if data, _ := r.StructuredContent.(json.RawMessage); len(r.Content) != 1 || !r.IsError && string(data) != text {
		c.t.Errorf("%s: got %+v; want one block that is the structured content", tool, r)
	}
	return text, r.IsError
}

// want compares a reply with ids and times replaced by ID and TIME, and returns the first id.
func (c client) want(tool, args, want string) string {
	c.t.Helper()
	ids := regexp.MustCompile(`"[0-9a-f]{32}"`)
	times := regexp.MustCompile(`"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"`)
	text, isError := c.call(tool, args)
	if got := times.ReplaceAllString(ids.ReplaceAllString(text, "ID"), "TIME"); got != want || isError {
		c.t.Errorf("%s %s:\n got %s\nwant %s", tool, args, got, want)
	}
	return ids.FindString(text)
}

func TestAMemorysLife(t *testing.T) {
	const stored, none = `{"id":ID,"message":"Memory stored"}`, `{"count":0,"results":[]}`
	c := newClient(t, t.TempDir())
	id := `"id":` + c.want("store_memory", `"content":" <Tabs>\u0000win\r\n","project":""`, stored)
	c.want("store_memory", `"content":"Ship it","category":"lesson","importance":9.0,"project":"web"`, stored)
	first := `{"id":ID,"content":" <Tabs>\u0000win\r\n","category":"general","importance":5,"project":null,"created_at":TIME`
	second := `{"id":ID,"content":"Ship it","category":"lesson","importance":9,"project":"web","created_at":TIME}`
	c.want("list_memories", ``, `{"count":2,"memories":[`+second+`,`+first+`}]}`)
	c.want("list_memories", `"offset":1`, `{"count":1,"memories":[`+first+`}]}`)
	c.want("list_memories", `"offset":2`, `{"count":0,"memories":[]}`)
	for _, args := range []string{`"limit":1`, `"project":"web"`, `"category":"lesson"`} {
		c.want("list_memories", args, `{"count":1,"memories":[`+second+`]}`)
	}
	c.want("search_memory", `"query":"win"`, `{"count":1,"results":[`+first+`,"retrieval_count":1}]}`)
	c.want("search_memory", `"query":"tab","project":""`, `{"count":1,"results":[`+first+`,"retrieval_count":2}]}`)
	c.want("search_memory", `"query":"web lesson general"`, none)

	const rest = `,"project":null,"created_at":TIME,"retrieval_count":2,"updated_at":TIME,"last_accessed":TIME,"type":"memory","source":"manual","session_id":null}}`
	c.want("update_memory", id+`,"content":"Spaces"`, `{"success":true,"memory":{"id":ID,"content":"Spaces","category":"general","importance":5`+rest)
	c.want("update_memory", id+`,"category":"context","importance":2`, `{"success":true,"memory":{"id":ID,"content":"Spaces","category":"context","importance":2`+rest)
	c.want("search_memory", `"query":"tabs"`, none)
	c.want("search_memory", `"query":"space"`, `{"count":1,"results":[{"id":ID,"content":"Spaces","category":"context","importance":2,"project":null,"created_at":TIME,"retrieval_count":3}]}`)
	c.want("delete_memory", id, `{"success":true,"message":"Memory deleted"}`)
	c.want("search_memory", `"query":"space"`, none)
	if text, isError := c.call("delete_memory", id); !isError {
		t.Errorf("a second delete gave %s", text)
	}
}

func TestBadCallsSayWhyAndCreateNothing(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "data")
	c := newClient(t, folder)
	for _, test := range []struct{ tool, args, want string }{
		{"search_memory", `"query":" \n"`, "query is empty"},
		{"search_memory", `"query":"a","limit":2.5`, "limit"},
		{"store_memory", `"content":""`, "content is empty"},
		{"store_memory", `"content":"` + strings.Repeat("a", maxText+1) + `"`, "over the limit"},
		{"store_memory", `"content":"a","importance":11`, "importance"},
		{"store_memory", `"content":"a","category":"misc"`, "category"},
		{"update_memory", `"id":"x","content":""`, "content is empty"},
		{"update_memory", `"id":"x","project":"p"`, "project"},
		{"update_memory", `"id":"x"`, "not found"},
		{"delete_memory", `"id":""`, "not found"},
	} {
		if text, isError := c.call(test.tool, test.args); !isError || !strings.Contains(text, test.want) {
			t.Errorf("%s %.40s: got %.200s; want an error with %q", test.tool, test.args, text, test.want)
		}
	}
	c.want("search_memory", `"query":"a"`, `{"count":0,"results":[]}`)
	c.want("list_memories", ``, `{"count":0,"memories":[]}`)
	if _, err := os.Stat(folder); !os.IsNotExist(err) {
		t.Errorf("the data folder was made: %v", err)
	}
}
