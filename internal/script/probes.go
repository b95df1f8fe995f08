package script

import (
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// probePrelude holds what the protocol scenarios share. described puts into words a message, the lack
// of one, or what http gave. refusesHeaders allows for a gateway, which need not answer in JSON-RPC.
// asksFirst holds for a response that wants input or a capability before it gives the answer.
const probePrelude = `
def described:
	if . == null then "no reply"
	elif has("ended") and .status == null then "no answer"
	elif has("ended") then "HTTP \(.status)" + (if .response then " with \(.response | described)" else "" end)
	elif .error != null then "the error \(.error.code? // .error)"
	elif has("result") then "a result"
	else "the message \(.method)" end;
def asksFirst: [.result.resultType?] == ["input_required"] or [.error.code?] == [-32021];
def refusesHeaders:
	if .response then .status == 400 and .response.error.code == -32020 else .status >= 400 and .status < 500 end;`

// listedNames returns the names of the tools and prompts, and the URIs of the resources, that detection read.
func listedNames(f *session.Facts) jsonval.Object {
	listed := jsonval.Object{}
	for list, key := range map[string]string{"tools": "name", "prompts": "name", "resources": "uri"} {
		names := []any{}
		for _, item := range f.Lists[list] {
			if name := jsonval.String(item, key); name != "" {
				names = append(names, name)
			}
		}
		listed[list] = names
	}
	return listed
}
