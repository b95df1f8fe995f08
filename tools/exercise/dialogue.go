package exercise

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// maxAnswer keeps a requestState, which holds the answers so far, small enough to come back.
const maxAnswer = 64 << 10

// dialogue is what a tool or prompt asks before it repeats the answers. It is
// written as multi round-trip requests; for an earlier revision mcp-go sends
// the questions as requests and plays the client's part in the retries.
type dialogue struct {
	rounds [][]question
	// stateful hands out requestState, and takes no answer without it. More
	// than one question needs this, to remember what has been answered.
	stateful bool
}

// turn is the outcome of one request: more questions, or else the closing text.
type turn struct {
	more *mcp.MultiRoundTripResult
	text string
}

func (d dialogue) toolHandler(states signer) server.ToolHandlerFunc {
	return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		origin, err := originOf(mcp.MethodToolsCall, req.Params.Name, req.GetArguments())
		if err != nil {
			return nil, err
		}
		t, err := d.advance(ctx, states, origin, req.Params.MultiRoundTripParams)
		switch {
		case err != nil:
			return toolFailure(ctx, err)
		case t.more != nil:
			return &mcp.CallToolResult{Result: mcp.Result{ResultType: mcp.ResultTypeInputRequired}, MultiRoundTripResult: *t.more}, nil
		}
		return mcp.NewToolResultText(t.text), nil
	}
}

func (d dialogue) promptHandler(states signer) server.PromptHandlerFunc {
	return func(ctx context.Context, req mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		origin, err := originOf(mcp.MethodPromptsGet, req.Params.Name, req.Params.Arguments)
		if err != nil {
			return nil, err
		}
		t, err := d.advance(ctx, states, origin, req.Params.MultiRoundTripParams)
		switch {
		case err != nil:
			return nil, err
		case t.more != nil:
			return &mcp.GetPromptResult{Result: mcp.Result{ResultType: mcp.ResultTypeInputRequired}, MultiRoundTripResult: *t.more}, nil
		}
		return fromUser(mcp.NewTextContent(t.text)), nil
	}
}

// toolFailure blames the request in 2026-07-28, where it carries capabilities
// and answers. Before that the request is sound, and it is the tool that fails.
func toolFailure(ctx context.Context, err error) (*mcp.CallToolResult, error) {
	if server.IsModernRequest(ctx) {
		return nil, err
	}
	return mcp.NewToolResultError(err.Error()), nil
}

// originOf is the same for a request and its retries, however their JSON is spelled.
func originOf[V any](method mcp.MCPMethod, name string, arguments map[string]V) ([]byte, error) {
	if len(arguments) == 0 {
		arguments = nil
	}
	return json.Marshal([]any{method, name, arguments})
}

func (d dialogue) advance(ctx context.Context, states signer, origin []byte, retry mcp.MultiRoundTripParams) (turn, error) {
	answers := map[string]string{}
	if retry.RequestState != "" {
		var err error
		answers, err = states.open(origin, retry.RequestState)
		if err != nil {
			return turn{}, err
		}
	} else if d.stateful {
		retry.InputResponses = nil
	}
	switch err := d.record(answers, retry.InputResponses); {
	case errors.Is(err, errRefused):
		return turn{text: "Stopped: " + err.Error() + "."}, nil
	case err != nil:
		return turn{}, err
	}
	open := d.unanswered(answers)
	if len(open) == 0 {
		return turn{text: d.repeatAnswers(answers)}, nil
	}
	more := &mcp.MultiRoundTripResult{InputRequests: mcp.InputRequests{}}
	var obstacles []error
	for _, q := range open {
		more.InputRequests[q.key] = q.request
		obstacles = append(obstacles, q.checkCanAsk(ctx))
	}
	// In 2026-07-28 the transports refuse these, naming every capability that is missing.
	err := errors.Join(obstacles...)
	if err != nil && !server.IsModernRequest(ctx) {
		return turn{}, err
	}
	if !d.stateful {
		return turn{more: more}, nil
	}
	more.RequestState, err = states.seal(origin, answers)
	return turn{more: more}, err
}

// record adds the responses to the open round. Others were not asked for, and are ignored.
func (d dialogue) record(answers map[string]string, responses mcp.InputResponses) error {
	for _, q := range d.unanswered(answers) {
		response, ok := responses[q.key]
		if !ok {
			continue
		}
		result, err := json.Marshal(response)
		if err != nil {
			return err
		}
		answer, err := q.read(result)
		switch {
		case errors.Is(err, errRefused):
			return err
		case err != nil:
			return invalid("the answer to %s: %v", q.key, err)
		case len(answer) > maxAnswer:
			return invalid("the answer to %s is longer than %d bytes", q.key, maxAnswer)
		}
		answers[q.key] = answer
	}
	return nil
}

// unanswered returns what is left of the first round that is not complete.
func (d dialogue) unanswered(answers map[string]string) []question {
	for _, round := range d.rounds {
		open := slices.DeleteFunc(slices.Clone(round), func(q question) bool { _, ok := answers[q.key]; return ok })
		if len(open) > 0 {
			return open
		}
	}
	return nil
}

func (d dialogue) repeatAnswers(answers map[string]string) string {
	var lines []string
	if d.stateful {
		lines = append(lines, "state-ok") // the word that suites look for
	}
	for _, q := range slices.Concat(d.rounds...) {
		lines = append(lines, fmt.Sprintf("%s: %s", q.key, answers[q.key]))
	}
	return strings.Join(lines, "\n")
}
