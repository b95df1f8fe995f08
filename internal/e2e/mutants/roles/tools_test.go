package roles

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// callArgs is the arguments of a call.
type callArgs fake.Object

func (a callArgs) text(name string) string { return jsonval.String(fake.Object(a), name) }

// number returns an argument, or the fallback if it was not sent.
func (a callArgs) number(name string, fallback int) int {
	n, sent := jsonval.Int(fake.Object(a), name)
	if !sent {
		return fallback
	}
	return int(n)
}

// declare makes a tool from a signature such as "grep pattern:string limit?:integer=50", where 50 is a default.
func declare(signature, description string, call func(*fake.Request, callArgs) fake.Object) fake.Tool {
	words := strings.Fields(signature)
	properties := fake.Object{}
	required := []any{}
	for _, word := range words[1:] {
		name, kind, _ := strings.Cut(word, ":")
		name, optional := strings.CutSuffix(name, "?")
		kind, usual, _ := strings.Cut(kind, "=")
		property := fake.Object{"type": kind}
		if usual != "" {
			property["default"] = json.Number(usual)
		}
		properties[name] = property
		if !optional {
			required = append(required, name)
		}
	}
	schema := fake.Object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
	return fake.Tool{
		Name: words[0], Description: description, Extra: fake.Object{"inputSchema": schema},
		Call: func(r *fake.Request, args fake.Object) fake.Object { return call(r, callArgs(args)) },
	}
}

// asciiJSON returns a result whose text is indented JSON in ASCII, as Python writes it.
func asciiJSON(data fake.Object) fake.Object {
	encoded, err := json.MarshalIndent(data, "", "  ")
	if err != nil {
		panic(err)
	}
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(string(encoded))) {
		if unit < 0x80 {
			out.WriteRune(rune(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return fake.Text(out.String())
}

func inQuickRun(d design) design {
	d.quick = true
	return d
}
