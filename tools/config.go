// Package tools holds the settings that the reference server's tool families
// share. Each family is a package below it.
package tools

import "github.com/mark3labs/mcp-go/server"

// A Family is a group of related tools. Calling it adds them to a dispatcher, and returns a function
// that stops their work.
type Family func(*server.MCPServer, Config) (stop func(), err error)

// Config is what a family is registered with.
type Config struct {
	// Roots are the folders that tools may reach.
	Roots []string
	// Data is the absolute path of the folder for what tools store. A family
	// creates it when it first stores something. It is empty if the user has
	// no home and named no folder.
	Data string
	// Text chooses the text blocks of a result.
	Text Text
	// MaxReply is the most bytes that an encoded result may have. Zero means DefaultMaxReply.
	MaxReply int
}

// The bounds of MaxReply. Clients on the TypeScript SDK close the connection at a message of 10 MiB.
const (
	MinReply        = 4 << 10
	DefaultMaxReply = 8 << 20
)

// Text says which text blocks accompany a result's structured content.
type Text string

// The choices of Text. The zero value means TextBoth.
const (
	TextBoth  Text = "both"  // prose, then the structured content as JSON
	TextProse Text = "prose" // prose alone
	TextJSON  Text = "json"  // JSON alone
)
