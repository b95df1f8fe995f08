package fake

import (
	"crypto/rand"
	"maps"
	"os"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Tool is a tool whose arguments are all optional.
type Tool struct {
	Name, Description string
	Args              map[string]string // their JSON types
	Call              func(r *Request, args Object) Object
	Extra             Object // members that add to the definition, or replace its own

	task   bool // it must run as a task, where the server has them
	refuse func(*Request) *rpcError
	plan   func(r *Request, args Object) *work // if it can be a task of the extension; it may return nil
}

func (t Tool) definition(r *Request) Object {
	properties := Object{}
	for name, kind := range t.Args {
		properties[name] = Object{"type": kind}
	}
	definition := Object{"name": t.Name, "description": t.Description, "inputSchema": Object{"type": "object", "properties": properties}}
	if t.task && r.serves("tasks") {
		definition["execution"] = Object{"taskSupport": "required"}
	}
	maps.Copy(definition, t.Extra)
	return definition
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
	tool := all[i]
	if tool.refuse != nil {
		if err := tool.refuse(r); err != nil {
			return nil, err
		}
	}
	if tool.task && r.serves("tasks") {
		return r.startTask(tool)
	}
	if tool.plan != nil && r.servesTasks() && r.declaresTasks() {
		planned := tool.plan(r, jsonval.Map(r.Param("arguments")))
		if planned != nil {
			return r.startWork(planned), nil
		}
	}
	return tool.Call(r, jsonval.Map(r.Param("arguments"))), nil
}

func tools() []Tool {
	type args = map[string]string
	return []Tool{
		{Name: "echo", Description: "Says text, or else returns its arguments.", Args: args{"text": "string"}, Call: echo},
		{Name: "fail", Description: "Fails.", Call: func(*Request, Object) Object { return Failure("out of order") }},
		{Name: "rows", Description: "Gives five rows, two at a time.", Args: args{"offset": "integer"}, Call: rows},
		{Name: "start_job", Description: "Starts a job, and names it in prose.", Call: startJob},
		{Name: "job_status", Description: "Says that a job is running twice, then that it is done.", Args: args{"id": "string"}, Call: jobStatus},
		{Name: "getenv", Description: "Reads a variable of the server's environment.", Args: args{"name": "string"}, Call: getenv},
		{Name: "revision", Description: "Names the revision in use.", Call: func(r *Request, _ Object) Object { return Text(r.Revision()) }},
		{Name: "wait", Description: "Returns once release has been called.", Call: wait},
		{Name: "release", Description: "Ends every wait, also those to come.", Call: release},
		{Name: "progress", Description: "Reports two steps of progress.", Call: progress},
		{Name: "roots", Description: "Asks the client for its roots.", Call: roots},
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
	s.jobs[id]++
	if asked < 2 {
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
	answer := r.Param("inputResponses", "roots")
	switch {
	case !r.declares("roots"):
		return Failure("the client has no roots")
	case !r.modern():
		answer = r.ask(inputRequest("roots"))
	case answer == nil:
		return inputRequired([]string{"roots"})
	}
	return Data(Object{"roots": jsonval.Get(answer, "roots")})
}

// readOnlyTools are those that --call-read-only allows.
func readOnlyTools() []Tool {
	readOnly := Object{"readOnlyHint": true}
	output := Object{"type": "object", "properties": Object{"count": Object{"type": "integer"}}, "required": []any{"count"}}
	return []Tool{
		{
			Name: "count", Description: "Counts the bytes of a text.", Args: map[string]string{"text": "string"},
			Extra: Object{"annotations": readOnly, "outputSchema": output}, Call: count,
		},
		{Name: "report", Description: "Runs as a task where there are tasks.", Extra: Object{"annotations": readOnly}, Call: says("all is well"), task: true},
	}
}

func count(r *Request, args Object) Object {
	text, isString := args["text"].(string)
	if !isString && args["text"] != nil {
		return Failure("text must be a string")
	}
	progress(r, nil)
	return Data(Object{"count": len(text)})
}

func says(text string) func(*Request, Object) Object {
	return func(*Request, Object) Object { return Text(text) }
}
