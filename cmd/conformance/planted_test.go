package main

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const plantedSchema = `{"type": "object", "required": ["query"], "properties": {
	"query": {"type": "string"}, "limit": {"type": "integer"}, "timeoutMs": {"type": "integer", "minimum": 0},
	"order": {"enum": ["up", "down", "none"]},
	"filter": {"anyOf": [{"type": "null"}, {"$ref": "#/$defs/filter"}]}},
	"$defs": {"filter": {"type": "object", "properties": {"tags": {"type": "array", "items": {"type": "string"}}}}}}`

// planted gives the server a read-only tool, find, whose replies are edited when holds is true of its arguments.
func planted(holds func(args fake.Object) bool, edits ...fake.Edit) fake.Behaviour {
	input, err := jsonval.Decode([]byte(plantedSchema))
	must(err)
	find := fake.Tool{
		Name: "find", Description: "Finds nothing.",
		Call: func(_ *fake.Request, args fake.Object) fake.Object {
			if _, ok := args["query"].(string); !ok {
				return fake.Failure("query must be a string")
			}
			return fake.Data(fake.Object{"total": 0})
		},
		Extra: fake.Object{
			"inputSchema": input, "annotations": fake.Object{"readOnlyHint": true},
			"outputSchema": fake.Object{"type": "object", "properties": fake.Object{"total": fake.Object{"type": "integer"}}},
		},
	}
	return fake.All(func(s *fake.Server) { s.Tools = []fake.Tool{find, {Name: "erase", Call: erase}} }, fake.When(func(r *fake.Reply) bool {
		return r.Request.Param("name") == "find" && holds(jsonval.Map(r.Request.Param("arguments")))
	}, edits...))
}

func erase(*fake.Request, fake.Object) fake.Object {
	touch("erased")
	return fake.Text("erased")
}

// withPlanted adds the servers that the fuzzing scripts use.
func withPlanted(all fake.Catalogue) fake.Catalogue {
	number := func(name string, holds func(float64) bool) func(fake.Object) bool {
		return func(args fake.Object) bool {
			n, ok := jsonval.Float(args[name])
			return ok && holds(n)
		}
	}
	contains := func(part string) func(fake.Object) bool {
		return func(args fake.Object) bool { return strings.Contains(jsonval.String(args["query"]), part) }
	}
	crash := fake.Exit(3, "panic: out of cheese")
	var calls atomic.Int64

	all["mended"] = planted(func(fake.Object) bool { return false })
	all["nul-crash"] = planted(contains("\x00"), crash)
	all["long-crash"] = planted(func(args fake.Object) bool { return len(jsonval.String(args["query"])) > 255 }, crash)
	all["negative-hang"] = planted(number("limit", func(n float64) bool { return n < 0 }), fake.Drop)
	all["sleeps"] = planted(number("timeoutMs", func(n float64) bool { return n > 5000 }), fake.Drop)
	all["newline-print"] = planted(contains("\n"), func(*fake.Reply) { fmt.Println("searching") })
	all["tags-output"] = planted(func(args fake.Object) bool {
		tags, ok := jsonval.Get(args, "filter", "tags").([]any)
		return ok && len(tags) == 0
	}, fake.Rewrite(`if .result.isError | not then .result.structuredContent.total = null end`))
	all["dies-later"] = planted(func(args fake.Object) bool { return args["order"] == "down" }, func(*fake.Reply) {
		time.AfterFunc(50*time.Millisecond, func() { crash(nil) })
	})
	all["third-call"] = planted(func(fake.Object) bool { return calls.Add(1) == 3 }, crash)
	all["logs-calls"] = planted(func(args fake.Object) bool {
		f, err := os.OpenFile("calls", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
		must(err)
		defer f.Close()
		fmt.Fprintln(f, jsonval.Key(args))
		return false
	})
	all["secret-default"] = fake.All(planted(contains("swordfish"), crash), func(s *fake.Server) {
		jsonval.Map(s.Tools[0].Extra["inputSchema"], "properties", "query")["default"] = os.Getenv("API_TOKEN")
	})
	all["drops-connection"] = planted(contains("\x00"), fake.Drop, fake.Status(500))
	all["nul-once"] = fake.All(fake.AtStart(startOnce), planted(contains("\x00"), func(*fake.Reply) { touch("died") }, crash))
	return all
}
