package fake

import (
	"crypto/rand"
	"os"
	"slices"

	"github.com/mcpconform/mcpconform/internal/jsonval"
)

// Tool is a tool whose arguments are all optional.
type Tool struct {
	Name, Description string
	Args              map[string]string // their JSON types
	Call              func(r *Request, args Object) Object
}

func (t Tool) definition() Object {
	properties := Object{}
	for name, kind := range t.Args {
		properties[name] = Object{"type": kind}
	}
	return Object{"name": t.Name, "description": t.Description, "inputSchema": Object{"type": "object", "properties": properties}}
}

// Text returns a tool result in prose.
func Text(text string) Object { return Object{"content": []any{textBlock(text)}} }

// Data returns a structured tool result.
func Data(data Object) Object {
	result := Text(string(jsonval.Encode(data)))
	result["structuredContent"] = data
	return result
}

// Failure returns the result of a tool that failed.
func Failure(text string) Object {
	result := Text(text)
	result["isError"] = true
	return result
}

func (r *Request) callTool() (Object, *rpcError) {
	all := r.conv.server.Tools
	i := slices.IndexFunc(all, func(t Tool) bool { return t.Name == r.Param("name") })
	if i < 0 {
		return nil, invalidParams("unknown tool")
	}
	return all[i].Call(r, jsonval.Map(r.Param("arguments"))), nil
}

func tools() []Tool {
	type args = map[string]string
	return []Tool{
		{"echo", "Says text, or else returns its arguments.", args{"text": "string"}, echo},
		{"fail", "Fails.", nil, func(*Request, Object) Object { return Failure("out of order") }},
		{"rows", "Gives five rows, two at a time.", args{"offset": "integer"}, rows},
		{"start_job", "Starts a job, and names it in prose.", nil, startJob},
		{"job_status", "Says that a job is running twice, then that it is done.", args{"id": "string"}, jobStatus},
		{"getenv", "Reads a variable of the server's environment.", args{"name": "string"}, getenv},
		{"revision", "Names the revision in use.", nil, func(r *Request, _ Object) Object { return Text(r.Revision()) }},
		{"wait", "Returns once release has been called.", nil, wait},
		{"release", "Ends every wait, also those to come.", nil, release},
		{"progress", "Reports two steps of progress.", nil, progress},
		{"roots", "Asks the client for its roots.", nil, roots},
	}
}

func echo(_ *Request, args Object) Object {
	if text, ok := args["text"].(string); ok {
		return Text(text)
	}
	return Data(Object{"got": args})
}

func rows(_ *Request, args Object) Object {
	all := []any{"a", "b", "c", "d", "e"}
	offset, _ := jsonval.Int(args, "offset")
	start := min(max(int(offset), 0), len(all))
	end := min(start+2, len(all))
	return Data(Object{"rows": all[start:end], "more": end < len(all)})
}

func startJob(r *Request, _ Object) Object {
	s, id := r.conv.server, rand.Text()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jobs[id] = 0
	return Text("Started job " + id + " in the background.")
}

func jobStatus(r *Request, args Object) Object {
	s, id := r.conv.server, jsonval.String(args, "id")
	s.mu.Lock()
	defer s.mu.Unlock()
	asked, exists := s.jobs[id]
	if !exists {
		return Failure("no job " + id)
	}
	if s.jobs[id]++; asked < 2 {
		return Data(Object{"id": id, "state": "running"})
	}
	return Data(Object{"id": id, "state": "done"})
}

func getenv(_ *Request, args Object) Object { return Text(os.Getenv(jsonval.String(args, "name"))) }

func wait(r *Request, _ Object) Object {
	select {
	case <-r.conv.server.released:
	case <-r.ctx.Done():
	}
	return Text("released")
}

func release(r *Request, _ Object) Object {
	s := r.conv.server
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-s.released:
	default:
		close(s.released)
	}
	return Text("ok")
}

func progress(r *Request, _ Object) Object {
	if token := r.Param("_meta", "progressToken"); token != nil {
		for step := range 2 {
			r.Send(Object{"method": "notifications/progress", "params": Object{"progressToken": token, "progress": step + 1, "total": 2}})
		}
	}
	return Text("done")
}

func roots(r *Request, _ Object) Object {
	r.conv.mu.Lock()
	declared := r.conv.declared
	r.conv.mu.Unlock()
	if r.modern() {
		declared = jsonval.Map(r.Param("_meta", metaCapabilities))
	}
	answer := r.Param("inputResponses", "roots")
	switch {
	case declared["roots"] == nil:
		return Failure("the client has no roots")
	case !r.modern():
		answer = r.ask("roots/list", Object{})
	case answer == nil:
		return Object{"resultType": "input_required", "inputRequests": Object{"roots": Object{"method": "roots/list", "params": Object{}}}}
	}
	return Data(Object{"roots": jsonval.Get(answer, "roots")})
}
