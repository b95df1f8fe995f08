package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// turn is a request, and the place for what the server makes of it.
type turn struct {
	ctx      context.Context
	request  any
	out      io.Writer
	frame    string              // the format that frames a message
	response http.ResponseWriter // over Streamable HTTP only
}

const (
	notification = `{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`
	progress     = `{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":1,"progress":1}}`
	dripPause    = 50 * time.Millisecond
)

func faults() map[string]func(*turn) {
	return map[string]func(*turn){
		"endless-line": func(t *turn) { t.flood("x") },
		"endless-json": func(t *turn) {
			opening, _, _ := strings.Cut(t.frame, "%s")
			t.write(opening + `{"jsonrpc":"2.0","result":"`)
			t.flood("x")
		},
		"endless-body": func(t *turn) {
			t.response.Header().Set("Content-Type", "application/json")
			t.flood("[1],")
		},
		"endless-header": func(t *turn) {
			if conn, _, err := http.NewResponseController(t.response).Hijack(); err == nil {
				defer conn.Close()
				t.out, t.response = conn, nil
				t.write("HTTP/1.1 200 OK\r\n")
				t.flood("X-More: more\r\n")
			}
		},
		"notifications": func(t *turn) { t.flood(t.framed(notification)) },
		"requests":      func(t *turn) { t.flood(t.framed(`{"jsonrpc":"2.0","id":"again","method":"ping"}`)) },
		"garbage":       func(t *turn) { t.flood(t.framed("not a message")) },
		"fat-garbage":   func(t *turn) { t.flood(t.framed(strings.Repeat("x", 20<<20))) },
		"deep":          func(t *turn) { t.reply(`"tools":[],"extra":` + nested(`[`, ``, `]`, 9990)) },
		"too-deep":      func(t *turn) { t.reply(`"tools":[],"extra":` + nested(`[`, ``, `]`, 1_000_000)) },
		"deep-schema":   func(t *turn) { t.replyWithSchema(1, nested(`{"not":`, `{}`, `}`, 9990)) },
		"tiny-values":   func(t *turn) { t.reply(`"tools":[],"extra":[` + strings.Repeat(`{"":0},`, 30<<20/7) + `0]`) },
		"many-values":   func(t *turn) { t.reply(`"tools":[],"extra":[` + strings.Repeat(`{"":0},`, 400_000) + `0]`) },
		"empty-pages":   func(t *turn) { t.page(0) },
		"fat-pages":     func(t *turn) { t.page(1 << 20) },
		"slow-pages": func(t *turn) {
			time.Sleep(dripPause)
			t.page(1)
		},
		"ref-bomb":       func(t *turn) { t.replyWithSchema(20, refBomb()) },
		"anyof-bomb":     func(t *turn) { t.replyWithSchema(40, branches(12)) },
		"one-anyof-bomb": func(t *turn) { t.replyWithSchema(1, branches(16)) },
		"pattern-bomb":   func(t *turn) { t.replyWithSchema(20, patternBomb) },
		"drip-bytes":     func(t *turn) { t.drip("x") },
		"drip-comments":  func(t *turn) { t.drip(": still here\n\n") },
		"drip-progress":  func(t *turn) { t.drip(t.framed(progress)) },
		"never-ends": func(t *turn) {
			t.reply(`"tools":[]`)
			t.drip(": still here\n\n")
		},
		"stuck": func(t *turn) { hang(t.ctx) }, // over stdio it reads no more
		"stubborn-stuck": func(t *turn) {
			ignoreSignals()
			hang(t.ctx)
		},
	}
}

func (t *turn) framed(message string) string { return fmt.Sprintf(t.frame, message) }

func (t *turn) write(text string) bool {
	_, err := io.WriteString(t.out, text)
	if t.response != nil {
		_ = http.NewResponseController(t.response).Flush() // the next write fails too
	}
	return err == nil
}

func (t *turn) flood(text string) {
	for block := strings.Repeat(text, 1+64<<10/len(text)); t.write(block); {
		continue
	}
}

func (t *turn) drip(text string) {
	for t.write(text) {
		time.Sleep(dripPause)
	}
}

func (t *turn) reply(members string) {
	id := jsonval.Encode(jsonval.Get(t.request, "id"))
	t.write(t.framed(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"resultType":"complete","ttlMs":0,"cacheScope":"public",%s}}`, id, members)))
}

// page replies with a fresh cursor, and with a tool if size is not 0.
func (t *turn) page(size int) {
	n, _ := strconv.Atoi(jsonval.String(t.request, "params", "cursor")) // any other is the first page
	tool := ""
	if size > 0 {
		tool = fmt.Sprintf(`{"name":"t%d","description":%q,"inputSchema":{"type":"object"}}`, n, strings.Repeat("x", size))
	}
	t.reply(fmt.Sprintf(`"tools":[%s],"nextCursor":"%d"`, tool, n+1))
}

// replyWithSchema lists tools whose one argument has the schema. No two are alike, so no cache helps.
func (t *turn) replyWithSchema(count int, schema string) {
	tools := make([]string, count)
	for i := range tools {
		tools[i] = fmt.Sprintf(`{"name":"t%d","annotations":{"readOnlyHint":true},`+
			`"inputSchema":{"type":"object","title":"t%[1]d","required":["a"],"properties":{"a":%s}}}`, i, schema)
	}
	t.reply(`"tools":[` + strings.Join(tools, ",") + `]`)
}

func nested(before, core, after string, depth int) string {
	return strings.Repeat(before, depth) + core + strings.Repeat(after, depth)
}

const patternBomb = `{"type":"string","pattern":"^(?=(a+)+$)(a*)*\\1b","default":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"}`

// refBomb doubles at each of its 60 steps.
func refBomb() string {
	defs := `"d60":{"type":"string"}`
	for i := range 60 {
		defs += fmt.Sprintf(`,"d%d":{"allOf":[{"$ref":"#/properties/a/$defs/d%d"},{"$ref":"#/properties/a/$defs/d%[2]d"}]}`, i, i+1)
	}
	return `{"$ref":"#/properties/a/$defs/d0","$defs":{` + defs + `}}`
}

func branches(depth int) string {
	if depth == 0 {
		return `{"type":"string"}`
	}
	inner := branches(depth - 1)
	return fmt.Sprintf(`{%q:[%s,%[2]s]}`, []string{"anyOf", "allOf"}[depth%2], inner)
}

func hang(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(10 * time.Minute): // so that a test that fails leaves nothing for ever
		os.Exit(1)
	}
}
