package spec

// Transport is a way of carrying messages.
type Transport string

// The transports that the specification defines.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http" // Streamable HTTP
	SSE   Transport = "sse"  // HTTP+SSE, which Streamable HTTP replaced
)

// Error codes.
const (
	CodeInvalidParams      = -32602
	CodeMethodNotFound     = -32601
	CodeInvalidRequest     = -32600
	CodeInternal           = -32603
	CodeParse              = -32700
	CodeResourceNotFound   = -32002
	CodeHeaderMismatch     = -32020
	CodeMissingCapability  = -32021
	CodeUnsupportedVersion = -32022
	CodeURLElicitation     = -32042
)

// Reserved _meta keys of the modern era.
const (
	MetaVersion      = "io.modelcontextprotocol/protocolVersion"
	MetaClientInfo   = "io.modelcontextprotocol/clientInfo"
	MetaCapabilities = "io.modelcontextprotocol/clientCapabilities"
	MetaLogLevel     = "io.modelcontextprotocol/logLevel"
	MetaServerInfo   = "io.modelcontextprotocol/serverInfo"
	MetaSubscription = "io.modelcontextprotocol/subscriptionId"
)

// ExtensionTasks is the id of the extension that lets a modern server answer a call with a task.
const ExtensionTasks = "io.modelcontextprotocol/tasks"

// IsTaskMethod reports whether a method is one of the three that the tasks extension adds.
func IsTaskMethod(method string) bool {
	return method == "tasks/get" || method == "tasks/update" || method == "tasks/cancel"
}

// TaskHasEnded reports whether a task's status is one of those that it keeps.
func TaskHasEnded(status string) bool {
	return status == "completed" || status == "failed" || status == "cancelled"
}

// HTTP headers.
const (
	HeaderSession = "Mcp-Session-Id"
	HeaderVersion = "Mcp-Protocol-Version"
	HeaderMethod  = "Mcp-Method"
	HeaderName    = "Mcp-Name"
	HeaderParam   = "Mcp-Param-"
)

// List describes one of the paged lists.
type List struct {
	Member     string // the result's member that holds the items
	Method     string
	Capability string
	Key        string // the member that identifies an item
}

// Lists returns the paged lists.
func Lists() []List {
	return []List{
		{"tools", "tools/list", "tools", "name"},
		{"prompts", "prompts/list", "prompts", "name"},
		{"resources", "resources/list", "resources", "uri"},
		{"resourceTemplates", "resources/templates/list", "resources", "uriTemplate"},
	}
}

// ListNamed finds a list by its member or its method.
func ListNamed(name string) (List, bool) {
	for _, l := range Lists() {
		if l.Member == name || l.Method == name {
			return l, true
		}
	}
	return List{}, false
}

// ClientFeature returns the client capability that a request from the server
// depends on, or "" if it needs none.
func ClientFeature(method string) string {
	switch method {
	case "sampling/createMessage":
		return "sampling"
	case "elicitation/create":
		return "elicitation"
	case "roots/list":
		return "roots"
	}
	return ""
}

// MayAskForInput reports whether the result of a method may be of the type input_required.
func MayAskForInput(method string) bool {
	return method == "tools/call" || method == "prompts/get" || method == "resources/read"
}
