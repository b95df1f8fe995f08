package script

import (
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// probePrelude holds what the protocol scenarios share:
//   - described puts into words a message, the lack of one, or what http gave.
//   - asksFirst holds for a response that wants input or a capability before it gives the answer.
//   - names gives the sorted names of a list's items.
//   - isAsListed holds for the first page of a list if it agrees with what detection read.
//   - variesByConnection takes the names from three connections, and then from the third again. A list
//     may change with time, so it is blamed only if no two connections agree and it holds still on one.
//   - refusesHeaders allows for a gateway, which need not answer in JSON-RPC.
//   - isServed holds for what http gave if the request got past the server's guard.
//   - isProtected holds for a URL that is HTTPS or leads to this machine.
//   - covers holds for the name of a resource that is the URL, or a whole beginning of it.
//   - headerList, admits and exposes read the CORS headers in what http gave.
//   - blamesHeaders holds if a request was refused for its headers, by the server or a gateway.
const probePrelude = `
def described:
	if . == null then "no reply"
	elif has("ended") and .status == null then "no answer"
	elif has("ended") and .redirect then "HTTP \(.redirect.status) to \(.redirect.path), and there \(del(.redirect) | described)"
	elif has("ended") then "HTTP \(.status)" + (if .response then " with \(.response | described)" else "" end)
	elif .error != null then "the error \(.error.code? // .error)"
	elif has("result") then "a result"
	else "the message \(.method)" end;
def asksFirst: [.result.resultType?] == ["input_required"] or [.error.code?] == [-32021];
def names: [.[]?.name? | strings] | sort;
def isAsListed($list): (.result[$list]? | names) as $page | ($server.listed[$list] | sort) as $known
	| if .result.nextCursor? == null then $page == $known else $page - $known == [] end;
def variesByConnection: length == 4 and (.[:3] | unique | length) == 3 and .[2] == .[3];
def isServed: .status != null and .status < 300 or .response.id != null and (.status | IN(401, 403) | not);
def isProtected: test("^https://|^http://(localhost|127(\\.\\d+){3}|\\[::1\\])(:\\d+)?([/?]|$)"; "i");
def asResource: capture("^(?<origin>\\w+://[^/?#]*)(?<path>[^?]*)") // {origin: "", path: .}
	| (.origin | ascii_downcase | sub("^(?<a>http://.*):80$|^(?<b>https://.*):443$"; .a // .b)) + (.path | rtrimstr("/")) + "/";
def covers($url): asResource as $name | ($name | test("://")) and ($url | asResource | startswith($name));
def headerList($name): .headers[$name] // "" | ascii_downcase | [scan("[^, ]+")];
def admits($origin): .headers["access-control-allow-origin"] | IN("*", $origin);
def exposes($name): headerList("access-control-expose-headers") | any(IN("*", $name));
def blamesHeaders: .response.error.code == -32020 or .status == 400 and .response == null;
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
