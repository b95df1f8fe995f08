package fake

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func prompts() []Object {
	return []Object{
		{"name": "greet", "description": "Greets someone.", "arguments": []any{Object{"name": "who", "required": true}}},
		{"name": "review", "description": "Asks for a review."},
		{"name": "summarise", "description": "Asks for a summary."},
		{"name": askingPrompt, "description": "Asks the user first."},
	}
}

func resources() []Object {
	var all []Object
	for _, name := range []string{"a", "b", "c"} {
		all = append(all, Object{"uri": "fake://notes/" + name, "name": name, "mimeType": "text/plain"})
	}
	return append(all, Object{"uri": "test://static-text", "name": "text"}, Object{"uri": "test://static-binary", "name": "binary", "mimeType": "image/png"})
}

func templates() []Object { return []Object{{"uriTemplate": "fake://notes/{name}", "name": "note"}} }

// feature answers the methods that belong to a capability.
func (r *Request) feature() (Object, *rpcError) {
	s := r.conv.server
	switch family, _, _ := strings.Cut(r.Method(), "/"); {
	case r.modern() && r.Method() == "subscriptions/listen":
		return r.listen()
	case r.Method() == "completion/complete" && r.serves("completions"):
		return r.complete()
	case family == "tasks" && r.servesTasks():
		return r.workMethod()
	case !r.serves(family):
		return nil, r.noMethod()
	case family == "tasks":
		return r.taskMethod()
	}
	switch r.Method() {
	case "tools/list":
		return r.pageOf("tools", len(s.Tools), func(i int) Object { return s.Tools[i].definition(r) })
	case "prompts/list":
		return r.page("prompts", s.Prompts)
	case "resources/list":
		return r.page("resources", s.Resources)
	case "resources/templates/list":
		return r.page("resourceTemplates", s.Templates)
	case "tools/call":
		return r.callTool()
	case "prompts/get":
		return r.getPrompt()
	case "resources/read":
		return r.readResource()
	case "resources/subscribe", "resources/unsubscribe":
		if !r.modern() {
			return Object{}, nil // no resource ever changes
		}
	case "logging/setLevel":
		if !r.modern() {
			return r.setLevel()
		}
	}
	return nil, r.noMethod()
}

func (r *Request) noMethod() *rpcError {
	return &rpcError{code: codeNoMethod, message: "no method " + r.Method()}
}

func (r *Request) complete() (Object, *rpcError) {
	if r.Param("ref", "type") == "ref/prompt" && find(r.conv.server.Prompts, "name", r.Param("ref", "name")) == nil {
		return nil, invalidParams("unknown prompt")
	}
	return Object{"completion": Object{"values": []any{"Ada", "Alan"}, "total": 2, "hasMore": false}}, nil
}

func (r *Request) page(member string, items []Object) (Object, *rpcError) {
	return r.pageOf(member, len(items), func(i int) Object { return items[i] })
}

// pageOf makes only the items of one page, since a list may be long.
func (r *Request) pageOf(member string, total int, item func(int) Object) (Object, *rpcError) {
	start := 0
	if cursor := r.Param("cursor"); cursor != nil {
		number, issued := strings.CutPrefix(jsonval.String(cursor), "from-")
		start, _ = strconv.Atoi(number)
		if !issued || start <= 0 || start >= total {
			return nil, invalidParams("unknown cursor")
		}
	}
	end := min(start+r.conv.server.PageSize, total)
	items := []any{}
	for i := start; i < end; i++ {
		items = append(items, item(i))
	}
	result := Object{member: items}
	if end < total {
		result["nextCursor"] = "from-" + strconv.Itoa(end)
	}
	return result, nil
}

func find(items []Object, key string, value any) Object {
	if i := slices.IndexFunc(items, func(item Object) bool { return item[key] == jsonval.String(value) }); i >= 0 {
		return items[i]
	}
	return nil
}

func (r *Request) getPrompt() (Object, *rpcError) {
	prompt := find(r.conv.server.Prompts, "name", r.Param("name"))
	if prompt == nil {
		return nil, invalidParams("unknown prompt")
	}
	words := jsonval.String(prompt, "name")
	if words == askingPrompt && r.modern() && r.declares("elicitation") && r.Param("inputResponses", "elicitation") == nil {
		return inputRequired([]string{"elicitation"}), nil
	}
	for _, argument := range jsonval.Array(prompt, "arguments") {
		name := jsonval.String(argument, "name")
		value, given := r.Param("arguments", name).(string)
		if !given && jsonval.Get(argument, "required") == true {
			return nil, invalidParams(name + " is required")
		}
		words += " " + value
	}
	return Object{"messages": []any{Object{"role": "user", "content": textBlock(words)}}}, nil
}

func (r *Request) readResource() (Object, *rpcError) {
	resource := find(r.conv.server.Resources, "uri", r.Param("uri"))
	if resource == nil {
		err := &rpcError{code: codeNoResource, message: "unknown resource", data: Object{"uri": r.Param("uri")}}
		if r.modern() {
			err.code = codeInvalidParams
		}
		return nil, err
	}
	if resource["mimeType"] == "image/png" {
		return Object{"contents": []any{Object{"uri": resource["uri"], "mimeType": "image/png", "blob": someBytes}}}, nil
	}
	text := "note " + jsonval.String(resource, "name")
	return Object{"contents": []any{Object{"uri": resource["uri"], "mimeType": "text/plain", "text": text}}}, nil
}

func textBlock(text string) Object { return Object{"type": "text", "text": text} }
