package record

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

var writingTool = regexp.MustCompile(`(^|[^A-Za-z])(?i:create|add|store|save|write|update|delete|remove|set|move|insert|append|edit|put|rename|remember|increment)($|[^a-z])`)

// pick returns jq that keeps the members that every revision has, and its output for v.
func pick(v any, members ...string) (string, jsonval.Object) {
	kept := jsonval.Object{}
	for _, member := range members {
		kept[member] = jsonval.Get(v, member)
	}
	return "{" + strings.Join(members, ", ") + "}", kept
}

func (r *recorder) listPage(s *step, list spec.List, result jsonval.Object) {
	if result == nil || r.listed[s.method] { // clients try lists that a server lacks
		r.file.set(s.sent, "")
		return
	}
	members := []string{list.Key, "description"}
	if list.Member == "tools" {
		members = append(members, "inputSchema")
	}
	if s.items == nil {
		s.items = []any{}
	}
	for _, item := range jsonval.Array(result, list.Member) {
		_, kept := pick(item, members...)
		s.items = append(s.items, kept)
		if jsonval.Get(item, "annotations", "readOnlyHint") == true {
			r.readOnly[jsonval.String(item, "name")] = true
		}
	}
	if jsonval.String(result, "nextCursor") != "" {
		r.leaveOut(s, "was not read to its end")
		r.awaiting = append(r.awaiting, s)
		return
	}
	filter, _ := pick(nil, members...)
	r.listed[s.method] = true
	s.line = "list " + list.Member
	s.name = r.unique(slug(list.Member), "-")
	s.filter = "map(" + filter + ")"
	s.value = s.items
	if list.Member == "resources" {
		r.index(s, ".", "", s.items)
	}
	r.markChanged(s)
}

// finish makes the lines for a request that has its final reply.
func (r *recorder) finish(s *step, response jsonval.Object) {
	var whyNot string
	s.answers, whyNot = r.answerLines(s)
	if whyNot != "" {
		r.leaveOut(s, whyNot)
		r.forgetRoots()
		return
	}
	if s.number < r.latest {
		s.answered = r.file.add()
	}
	r.latest = max(r.latest, s.number)
	result := jsonval.Map(response, "result")
	s.name = r.unique(cmp.Or(slug(s.tool), slug(s.method), "reply"), "-")
	s.failed = result == nil || result["isError"] == true
	s.line = "request " + s.target()
	if s.tool != "" {
		s.line = "call " + s.target()
	}
	r.markChanged(s)
	switch {
	case result == nil: // the codes differ between revisions
		s.filter = ".error.message"
		s.value = jsonval.Get(response, "error", "message")
		r.index(s, ".error.message", "", s.value)
	case s.tool == "":
		own := ownParams(result)
		for _, key := range []string{"resultType", "ttlMs", "cacheScope"} {
			delete(own, key)
		}
		s.filter = ".result | del(._meta)"
		s.value = own
		r.index(s, ".result", "", own)
	default:
		r.finishCall(s, result)
	}
	r.hideSecretsIn("", s.value)
	r.noteEchoes(s)
	r.noteQuestions(s)
}

func (r *recorder) finishCall(s *step, result jsonval.Object) {
	members := []string{"content"}
	data, structured := result["structuredContent"]
	if structured && spec.Revision(r.revision) >= spec.V20250618 {
		members = append(members, "structuredContent")
		r.index(s, ".data", "", data)
	}
	s.filter, s.value = pick(result, members...)
	r.index(s, ".content", "", result["content"])
	if s.failed {
		return
	}
	r.changesState = r.changesState || !r.readOnly[s.tool] && writingTool.MatchString(s.tool)
	var texts []string
	for _, block := range jsonval.Array(result, "content") {
		if jsonval.String(block, "type") == "text" {
			texts = append(texts, jsonval.String(block, "text"))
		}
	}
	if !structured && texts != nil {
		data = golden.Unfold(texts[len(texts)-1])
	}
	s.data = jsonval.Map(data)
	r.rewriteForProgress(s, strings.Join(texts, "\n"))
}
