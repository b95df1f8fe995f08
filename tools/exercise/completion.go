package exercise

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const (
	maxSuggestions = 100 // the protocol's limit
	suggestedIDs   = 150 // more than that, so that hasMore can be seen
)

// completer suggests values for the arguments of prompts and of the template.
type completer struct{ server *server.MCPServer }

func (c completer) CompletePromptArgument(_ context.Context, name string, arg mcp.CompleteArgument, _ mcp.CompleteContext) (*mcp.Completion, error) {
	p := c.server.ListPrompts()[name]
	switch {
	case p == nil:
		return nil, invalid("there is no prompt %q", name)
	case !slices.ContainsFunc(p.Prompt.Arguments, func(a mcp.PromptArgument) bool { return a.Name == arg.Name }):
		return nil, invalid("%s has no argument %q", name, arg.Name)
	case arg.Name == "resourceUri":
		return suggest(slices.Sorted(maps.Keys(c.server.ListResources())), arg.Value), nil
	}
	return suggest([]string{"lima", "lisbon", "oslo", "paris", "parma"}, arg.Value), nil
}

func (c completer) CompleteResourceArgument(_ context.Context, uri string, arg mcp.CompleteArgument, _ mcp.CompleteContext) (*mcp.Completion, error) {
	switch {
	case uri != templateURI && c.server.ListResources()[uri] == nil:
		return nil, invalid("there is no resource or template %q", uri)
	case uri != templateURI || arg.Name != "id":
		return nil, invalid("%s has no argument %q", uri, arg.Name)
	}
	ids := make([]string, suggestedIDs)
	for i := range ids {
		ids[i] = strconv.Itoa(i + 1)
	}
	return suggest(ids, arg.Value), nil
}

func suggest(values []string, typed string) *mcp.Completion {
	typed = strings.ToLower(typed)
	values = slices.DeleteFunc(values, func(v string) bool { return !strings.HasPrefix(v, typed) })
	return &mcp.Completion{Values: values[:min(len(values), maxSuggestions)], Total: len(values), HasMore: len(values) > maxSuggestions}
}
