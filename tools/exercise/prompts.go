package exercise

import (
	"context"
	"fmt"
	"net/url"
	"regexp"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func prompts(states signer) []server.ServerPrompt {
	required := func(name, description string) mcp.PromptArgument {
		return mcp.PromptArgument{Name: name, Description: description, Required: true}
	}
	return []server.ServerPrompt{
		simplePrompt(),
		prompt("test_prompt_with_arguments", "A message that repeats two arguments.", echoArguments,
			required("arg1", "Any text. Completion suggests cities."), required("arg2", "Any text. Completion suggests cities.")),
		prompt("test_prompt_with_embedded_resource", "A text resource and a question about it.", embedResource,
			required("resourceUri", "The URI to label the resource with. Nothing is fetched.")),
		prompt("test_prompt_with_image", "An image and a question about it.",
			fixedPrompt(mcp.NewImageContent(pixel(), "image/png"), mcp.NewTextContent("What colour is this pixel?"))),
		prompt("test_input_required_result_prompt", "A message whose topic is first elicited from the user.",
			dialogue{rounds: [][]question{{field("user_context", "What should the prompt be about?", "context", "string")}}}.promptHandler(states)),
	}
}

func simplePrompt() server.ServerPrompt {
	return prompt("test_simple_prompt", "One fixed message.", fixedPrompt(mcp.NewTextContent("Say hello in one line.")))
}

// prompt checks for required arguments, which mcp-go does not.
func prompt(name, description string, handler server.PromptHandlerFunc, arguments ...mcp.PromptArgument) server.ServerPrompt {
	return server.ServerPrompt{
		Prompt: mcp.Prompt{Name: name, Description: description, Arguments: arguments},
		Handler: func(ctx context.Context, req mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			for _, a := range arguments {
				if _, given := req.Params.Arguments[a.Name]; a.Required && !given {
					return nil, invalid("%s needs the argument %s", name, a.Name)
				}
			}
			return handler(ctx, req)
		},
	}
}

func echoArguments(_ context.Context, req mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	args := req.Params.Arguments
	return fromUser(mcp.NewTextContent(fmt.Sprintf("Compare %s with %s.", args["arg1"], args["arg2"]))), nil
}

func embedResource(_ context.Context, req mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	uri := req.Params.Arguments["resourceUri"]
	if u, err := url.Parse(uri); err != nil || !u.IsAbs() || !uriCharacters.MatchString(uri) {
		return nil, invalid("resourceUri must be a URI with a scheme, such as test://static-text")
	}
	return fromUser(embedded(uri), mcp.NewTextContent("What does this resource say?")), nil
}

// uriCharacters is RFC 3986's alphabet; url.Parse lets spaces and much else through.
var uriCharacters = regexp.MustCompile(`^([\w.~:/?#\[\]@!$&'()*+,;=-]|%[[:xdigit:]]{2})+$`)

func fixedPrompt(content ...mcp.Content) server.PromptHandlerFunc {
	return func(context.Context, mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return fromUser(content...), nil
	}
}

func fromUser(content ...mcp.Content) *mcp.GetPromptResult {
	result := &mcp.GetPromptResult{}
	for _, c := range content {
		result.Messages = append(result.Messages, mcp.NewPromptMessage(mcp.RoleUser, c))
	}
	return result
}
