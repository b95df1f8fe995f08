package exercise

import (
	"context"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const (
	samplingInput = `{"type": "object", "additionalProperties": false, "required": ["prompt"], "properties": {
	"prompt": {"type": "string", "maxLength": 4096, "description": "What to ask the client's model."}}}`

	elicitationInput = `{"type": "object", "additionalProperties": false, "required": ["message"], "properties": {
	"message": {"type": "string", "maxLength": 4096, "description": "What to show above the form."}}}`
)

// Suites check the field names and values of these forms.
const (
	accountForm = `{"type": "object", "required": ["username", "email"], "properties": {
	"username": {"type": "string", "description": "Any name; it is only repeated."},
	"email": {"type": "string", "description": "Any address; it is only repeated."}}}`

	defaultsForm = `{"type": "object", "properties": {
	"name": {"type": "string", "default": "John Doe"},
	"age": {"type": "integer", "default": 30},
	"score": {"type": "number", "default": 95.5},
	"status": {"type": "string", "enum": ["active", "inactive", "pending"], "default": "active"},
	"verified": {"type": "boolean", "default": true}}}`

	plainChoices  = `"type": "string", "enum": ["option1", "option2", "option3"]`
	titledChoices = `[{"const": "value1", "title": "One"}, {"const": "value2", "title": "Two"}, {"const": "value3", "title": "Three"}]`

	choicesForm = `{"type": "object", "properties": {
	"untitledSingle": {` + plainChoices + `},
	"titledSingle": {"type": "string", "oneOf": ` + titledChoices + `},
	"legacyEnum": {"type": "string", "enum": ["opt1", "opt2", "opt3"], "enumNames": ["One", "Two", "Three"]},
	"untitledMulti": {"type": "array", "items": {` + plainChoices + `}},
	"titledMulti": {"type": "array", "items": {"anyOf": ` + titledChoices + `}}}}`
)

// inputTools need something from the client.
func inputTools(states signer) []tool {
	ask := func(q question) server.ToolHandlerFunc {
		return dialogue{rounds: [][]question{{q}}}.toolHandler(states)
	}
	withState := func(rounds ...[]question) server.ToolHandlerFunc {
		return dialogue{rounds: rounds, stateful: true}.toolHandler(states)
	}
	newerForm := func(message, schema string) question {
		q := form("form", message, schema)
		q.since = mcp.ProtocolVersion20251125
		return q
	}
	name := field("user_name", "What name do you go by?", "name", "string")
	confirm := []question{field("confirm", "Go ahead?", "ok", "boolean")}
	greeting := sample("greeting", "Greet me in three words.")
	everyKind := []question{name, greeting, roots()}

	return []tool{
		{
			name: "test_sampling", description: "Put a prompt to the client's model and repeat its reply.", input: samplingInput,
			handler: func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return ask(sample("reply", req.GetString("prompt", "")))(ctx, req)
			},
		},
		{
			name: "test_elicitation", description: "Ask the user for a name and an address, and repeat them.", input: elicitationInput,
			handler: func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return ask(form("form", req.GetString("message", ""), accountForm))(ctx, req)
			},
		},
		{
			name: "test_elicitation_sep1034_defaults", description: "Show a form with a default for every type of field.",
			handler: ask(newerForm("Keep or change these values.", defaultsForm)),
		},
		{
			name: "test_elicitation_sep1330_enums", description: "Show a form with every kind of single and multiple choice.",
			handler: ask(newerForm("Choose from each list.", choicesForm)),
		},
		{
			name: "test_streaming_elicitation", description: "Ask the user to confirm. From 2026-07-28 the question is in the result, not on the stream.",
			handler: ask(confirm[0]),
		},
		{
			name: "test_missing_capability", description: "Succeed only if the client has declared sampling. Nothing is sampled.",
			handler: func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				if greeting.checkCanAsk(ctx) == nil {
					return mcp.NewToolResultText("The client has declared sampling."), nil
				}
				req.Params.MultiRoundTripParams = mcp.MultiRoundTripParams{}
				return ask(greeting)(ctx, req) // which is refused in the way of the client's revision
			},
		},
		{name: "test_input_required_result_elicitation", description: "Ask the user for a name.", handler: ask(name)},
		{
			name: "test_input_required_result_sampling", description: "Ask the client's model a fixed question.",
			handler: ask(sample("capital_question", "Which city is the capital of France?")),
		},
		{name: "test_input_required_result_list_roots", description: "Ask for the client's roots.", handler: ask(roots())},
		{
			name: "test_input_required_result_request_state", description: "Ask the user to confirm, with state that must come back.",
			handler: withState(confirm),
		},
		{
			name: "test_input_required_result_tampered_state", description: "Ask the user to confirm, and refuse state that comes back altered.",
			handler: withState(confirm),
		},
		{
			name: "test_input_required_result_multiple_inputs", description: "Ask for a name, a model's greeting and the roots, all at once.",
			handler: withState(everyKind),
		},
		{
			name: "test_input_required_result_multi_round", description: "Ask the user for a name, and then for a colour.",
			handler: withState(
				[]question{field("step1", "What name do you go by?", "name", "string")},
				[]question{field("step2", "Which colour do you like?", "color", "string")},
			),
		},
		{
			name: "test_input_required_result_capabilities", description: "Ask for a name, a greeting and the roots, but only for what the client has declared.",
			handler: func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				round := slices.DeleteFunc(slices.Clone(everyKind), func(q question) bool { return q.checkCanAsk(ctx) != nil })
				if len(round) == 0 {
					return mcp.NewToolResultText("The client has declared nothing that could be asked for."), nil
				}
				return withState(round)(ctx, req)
			},
		},
	}
}
