package serve

import (
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
)

// member says which revisions define a member, and what shape its value, or
// each element of it, has.
type member struct {
	name         string
	since, until string // until is the first revision without it
	shape        string
}

// members lists what differs between revisions in a shape: a method's result,
// the params of a message that the server sends, or a type within those.
func members(shape string) []member {
	const (
		march    = mcp.ProtocolVersion20250326
		june     = mcp.ProtocolVersion20250618
		november = mcp.ProtocolVersion20251125
	)
	meta := member{name: "_meta", since: june}
	title := member{name: "title", since: june}
	icons := member{name: "icons", since: november}
	annotations := member{name: "annotations", shape: "annotations"}
	cached := func(m member) []member {
		return []member{m, {name: "ttlMs", since: modern}, {name: "cacheScope", since: modern}}
	}
	switch shape {
	case "initialize":
		return []member{{name: "capabilities", shape: "capabilities"}, {name: "serverInfo", shape: "implementation"}}
	case "tools/list":
		return cached(member{name: "tools", shape: "tool"})
	case "prompts/list":
		return cached(member{name: "prompts", shape: "prompt"})
	case "resources/list":
		return cached(member{name: "resources", shape: "resource"})
	case "resources/templates/list":
		return cached(member{name: "resourceTemplates", shape: "resource"})
	case "resources/read":
		return cached(member{name: "contents", shape: "contents"})
	case "tools/call":
		return []member{{name: "content", shape: "content"}, {name: "structuredContent", since: june}}
	case "prompts/get", "sampling/createMessage":
		return []member{{name: "messages", shape: "message"}}
	case "elicitation/create":
		return []member{{name: "mode", since: november}}
	case "notifications/progress":
		return []member{{name: "message", since: march}}
	case "capabilities":
		return []member{{name: "completions", since: march}, {name: "tasks", since: november}, {name: "extensions", since: modern}}
	case "implementation":
		return []member{title, icons, {name: "description", since: november}, {name: "websiteUrl", since: november}}
	case "tool":
		return []member{
			meta, title, icons,
			{name: "annotations", since: march},
			{name: "outputSchema", since: june},
			{name: "execution", since: november, until: modern},
		}
	case "prompt":
		return []member{meta, title, icons, {name: "arguments", shape: "argument"}}
	case "argument":
		return []member{title}
	case "resource":
		return []member{meta, title, icons, annotations}
	case "contents":
		return []member{meta}
	case "message":
		return []member{{name: "content", shape: "content"}}
	case "content":
		return []member{meta, icons, annotations, {name: "resource", shape: "contents"}}
	case "annotations":
		return []member{{name: "lastModified", since: june}}
	}
	return nil
}

// restrict removes from o what the revision does not define, so that handlers
// can be written for the newest one alone.
func restrict(o object, shape, revision string) {
	if shape == "content" {
		replaceNewerContent(o, revision)
	}
	for _, m := range members(shape) {
		raw := o[m.name]
		switch {
		case raw == nil:
		case revision < m.since, m.until != "" && revision >= m.until:
			delete(o, m.name)
		case m.shape == "content" && revision >= mcp.ProtocolVersion20251125:
			// Nothing to remove, and content is the bulk of the traffic.
		case m.shape != "":
			o[m.name] = restrictValue(raw, m.shape, revision)
		}
	}
}

func restrictValue(raw json.RawMessage, shape, revision string) json.RawMessage {
	if raw[0] == '[' {
		var list []object
		if json.Unmarshal(raw, &list) != nil {
			return raw
		}
		for _, o := range list {
			restrict(o, shape, revision)
		}
		return encode(list)
	}
	o := asObject(raw)
	if o == nil {
		return raw
	}
	restrict(o, shape, revision)
	return encode(o)
}

// replaceNewerContent turns a block that the client could not parse into text
// that says what it was.
func replaceNewerContent(block object, revision string) {
	var text string
	switch kind, _ := block.text("type"); {
	case kind == "audio" && revision < mcp.ProtocolVersion20250326:
		mime, _ := block.text("mimeType")
		text = fmt.Sprintf("[%s audio, which revision %s cannot carry]", mime, revision)
	case kind == "resource_link" && revision < mcp.ProtocolVersion20250618:
		name, _ := block.text("name")
		uri, _ := block.text("uri")
		text = name + ": " + uri
	default:
		return
	}
	clear(block)
	block["type"] = encode("text")
	block["text"] = encode(text)
}
