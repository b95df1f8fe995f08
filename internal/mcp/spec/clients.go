package spec

// App is a client of MCP servers, together with the model API behind it, as --client names it.
type App string

// The clients that a report gives a verdict for.
const (
	Claude App = "claude"
	OpenAI App = "openai"
	Gemini App = "gemini"
	Cursor App = "cursor"
	VSCode App = "vscode"
)

// Apps lists them in the order of a report.
func Apps() []App { return []App{Claude, OpenAI, Gemini, Cursor, VSCode} }

// Title returns the name that people know, or "" for an unknown client.
func (a App) Title() string {
	return map[App]string{Claude: "Claude", OpenAI: "OpenAI", Gemini: "Gemini", Cursor: "Cursor", VSCode: "VS Code"}[a]
}

// Effect is what a broken rule does in a client.
type Effect string

// The effects.
const (
	BreaksConnection Effect = "connection" // the client cannot connect, or loses the connection
	BreaksRequest    Effect = "request"    // the model's API refuses every request that offers the tool
	DropsTool        Effect = "dropped"    // the model never sees the tool
	BreaksCalls      Effect = "calls"      // the model sees the tool, but calling it fails
	AltersTool       Effect = "altered"    // it works, but the model is given less than the server wrote
)

// Effects lists them, the gravest first.
func Effects() []Effect {
	return []Effect{BreaksConnection, BreaksRequest, DropsTool, BreaksCalls, AltersTool}
}

// Rejection says what one client does about a broken rule, and who says so.
type Rejection struct {
	Client App
	Effect Effect
	Source string // a URL
	Read   string // the day on which the source was read, such as 2026-12-29
}
