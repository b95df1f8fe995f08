package mutants

import (
	"fmt"
	"net/http"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// The words in which the tables describe bugs.

const (
	unknown     = "mcpconform/unknown"
	progressed  = "notifications/progress"
	logged      = "notifications/message"
	cancelled   = "notifications/cancelled"
	toolsChange = "notifications/tools/list_changed"
	acked       = "notifications/subscriptions/acknowledged"
	sampling    = "sampling/createMessage"
	eliciting   = "elicitation/create"
	discover    = "server/discover"
	asking      = "test_input_required_result_"

	// Paths for jq.
	subscriptionID = `.params._meta["io.modelcontextprotocol/subscriptionId"]`
	clientHas      = `.params._meta["io.modelcontextprotocol/clientCapabilities"]`
	version        = `.params._meta["io.modelcontextprotocol/protocolVersion"]`
	logLevel       = `.params._meta["io.modelcontextprotocol/logLevel"]`
)

// on rewrites the messages with a method, or the responses to it.
func on(method, program string) fake.Behaviour { return fake.On(method, fake.Rewrite(program)) }

// onTool rewrites the responses to calls of a tool.
func onTool(name, program string) fake.Behaviour { return fake.OnTool(name, fake.Rewrite(program)) }

// results rewrites what a method returns when it succeeds.
func results(method, program string) fake.Behaviour {
	return on(method, "if .result then .result |= ("+program+") end")
}

// firstTool rewrites one definition, that of a tool which no scenario calls.
func firstTool(program string) fake.Behaviour {
	return results("tools/list", `(.tools[] | select(.name == "echo")) |= (`+program+")")
}

// property gives that tool an argument with this schema.
func property(schema string) fake.Behaviour {
	return firstTool(".inputSchema.properties.x = " + schema)
}

// failing is the jq that turns a response into an error.
func failing(code int) string {
	return fmt.Sprintf(`{jsonrpc, id, error: {code: %d, message: "no"}}`, code)
}

// unserved makes a method unknown.
func unserved(method string) fake.Behaviour {
	return fake.Misread(fmt.Sprintf(`if .method == %q then .method = "unserved" end`, method))
}

// throws turns the errors of a method into internal ones.
func throws(method string) fake.Behaviour {
	return on(method, "if .error then .error.code = -32603 end")
}

// lenient turns the errors of a method into a result.
func lenient(method, result string) fake.Behaviour {
	return on(method, "if .error then del(.error) | .result = "+result+" end")
}

// undeclared leaves a capability out of the greeting, but still serves it.
func undeclared(capability string) fake.Behaviour {
	hide := "del(.capabilities." + capability + ")"
	return fake.All(results("initialize", hide), results(discover, hide))
}

// onID edits the reply to the request with an id.
func onID(id string, edits ...fake.Edit) fake.Behaviour {
	return fake.When(func(r *fake.Reply) bool { return r.Request.Message["id"] == id }, edits...)
}

// onStatus edits the replies that have, or over stdio would have, an HTTP status.
func onStatus(status int, edits ...fake.Edit) fake.Behaviour {
	return fake.When(func(r *fake.Reply) bool { return r.Status == status }, edits...)
}

// rehead changes an HTTP request before the server sees it.
func rehead(change func(*http.Request)) fake.Behaviour {
	return fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		change(req)
		next.ServeHTTP(w, req)
	})
}

func crash(r *fake.Reply) { fake.Exit(1, "panic: unhandled")(r) }

// onCode edits the errors with a code.
func onCode(code int, edits ...fake.Edit) fake.Behaviour {
	return fake.When(func(r *fake.Reply) bool {
		return len(r.Frames) > 0 && jsonval.Get(r.Frames[0].Value, "error", "code") == code
	}, edits...)
}
