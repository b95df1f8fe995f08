package exercise

import (
	"context"
	"fmt"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// changeTools alter a list, which mcp-go then announces. They reword an entry
// and never remove one, so that no client's call fails because of another's.
func changeTools(s *server.MCPServer) []tool {
	var own tool
	own = tool{
		name: "test_trigger_tool_change", changes: true,
		description: "Change the list of tools, by rewording this description.",
		handler: countingHandler(func(suffix string) {
			reworded := own
			reworded.description += suffix
			reworded.add(s)
		}),
	}
	return []tool{own, {
		name: "test_trigger_prompt_change", changes: true,
		description: "Change the list of prompts, by rewording the description of test_simple_prompt.",
		handler: countingHandler(func(suffix string) {
			reworded := simplePrompt()
			reworded.Prompt.Description += suffix
			s.AddPrompts(reworded)
		}),
	}}
}

// countingHandler gives reword a new suffix on every call, one call at a time.
func countingHandler(reword func(suffix string)) server.ToolHandlerFunc {
	var mu sync.Mutex
	var count int
	return func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		mu.Lock()
		defer mu.Unlock()
		count++
		reword(fmt.Sprintf(" (Change %d.)", count))
		return mcp.NewToolResultText(fmt.Sprintf("Made and announced change %d.", count)), nil
	}
}
