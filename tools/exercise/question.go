package exercise

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// errRefused is the user's no, which ends a dialogue without being a failure.
var errRefused = errors.New("the user declined or dismissed the question")

// question is one thing to ask of the client.
type question struct {
	key        string
	request    mcp.InputRequest
	capability string // that the client must have declared
	since      string // the first revision that can carry the request
	// read checks the client's result and puts it into words.
	read func(result []byte) (string, error)
}

// checkCanAsk returns why the client of the current request cannot be asked, or nil.
func (q question) checkCanAsk(ctx context.Context) error {
	if revision := server.RequestProtocolVersion(ctx); revision < q.since {
		return fmt.Errorf("this %s request needs revision %s or later, not %s", q.capability, q.since, revision)
	}
	var has mcp.ClientCapabilities
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		has = session.GetClientCapabilities()
	}
	declared := map[string]bool{
		"sampling":    has.Sampling != nil,
		"roots":       has.Roots != nil,
		"elicitation": has.Elicitation != nil && (has.Elicitation.Form != nil || has.Elicitation.URL == nil),
	}
	if !declared[q.capability] {
		return mcp.MissingRequiredClientCapabilityError{Capability: q.capability}
	}
	return nil
}

// field asks the user for one value.
func field(key, message, name, kind string) question {
	return form(key, message, fmt.Sprintf(`{"type": "object", "required": [%q], "properties": {%[1]q: {"type": %q}}}`, name, kind))
}

func form(key, message, schema string) question {
	return question{
		key: key, capability: "elicitation", since: mcp.ProtocolVersion20250618,
		request: mcp.NewElicitationInputRequest(mcp.ElicitationParams{Mode: mcp.ElicitationModeForm, Message: message, RequestedSchema: json.RawMessage(schema)}),
		read:    func(result []byte) (string, error) { return readForm(result, schema) },
	}
}

func readForm(result []byte, schema string) (string, error) {
	var r struct {
		Action  mcp.ElicitationResponseAction `json:"action"`
		Content map[string]json.RawMessage    `json:"content"`
	}
	if json.Unmarshal(result, &r) != nil {
		return "", errors.New("it is not an elicitation result")
	}
	switch r.Action {
	case mcp.ElicitationResponseActionAccept:
	case mcp.ElicitationResponseActionDecline, mcp.ElicitationResponseActionCancel:
		return "", errRefused
	default:
		return "", errors.New("its action must be accept, decline or cancel")
	}
	if r.Content == nil {
		r.Content = map[string]json.RawMessage{}
	}
	content, err := json.Marshal(r.Content)
	if err != nil {
		return "", err
	}
	return string(content), validate(content, schema)
}

func validate(content []byte, schema string) error {
	const name = "urn:requestedSchema"
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(schema))
	if err != nil {
		return err
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(name, doc); err != nil {
		return err
	}
	compiled, err := compiler.Compile(name)
	if err != nil {
		return err
	}
	// With float64 for numbers: the library would expand an exponent such as 1e999999.
	var value any
	if err := json.Unmarshal(content, &value); err != nil {
		return err
	}
	return compiled.Validate(value)
}

// sample asks the client's model.
func sample(key, prompt string) question {
	return question{
		key: key, capability: "sampling", read: readSample,
		request: mcp.NewSamplingInputRequest(mcp.CreateMessageParams{
			Messages:  []mcp.SamplingMessage{{Role: mcp.RoleUser, Content: mcp.NewTextContent(prompt)}},
			MaxTokens: 100,
		}),
	}
}

func readSample(result []byte) (string, error) {
	var r struct {
		Content json.RawMessage `json:"content"`
	}
	if json.Unmarshal(result, &r) != nil || r.Content == nil {
		return "", errors.New("it is not a sampling result")
	}
	if !bytes.HasPrefix(r.Content, []byte("[")) {
		r.Content = fmt.Appendf(nil, "[%s]", r.Content)
	}
	var blocks []struct{ Type, Text string }
	if json.Unmarshal(r.Content, &blocks) != nil {
		return "", errors.New("its content must be a block or a list of blocks")
	}
	var parts []string
	for _, b := range blocks {
		switch b.Type {
		case "":
			return "", errors.New("a block of its content has no type")
		case "text":
			parts = append(parts, b.Text)
		default:
			parts = append(parts, "["+b.Type+"]")
		}
	}
	return strings.Join(parts, " "), nil
}

func roots() question {
	return question{key: "client_roots", capability: "roots", request: mcp.NewRootsInputRequest(), read: readRoots}
}

func readRoots(result []byte) (string, error) {
	var r mcp.ListRootsResult
	if json.Unmarshal(result, &r) != nil || r.Roots == nil {
		return "", errors.New("it is not a list of roots")
	}
	var uris []string
	for _, root := range r.Roots {
		uris = append(uris, root.URI)
	}
	return "[" + strings.Join(uris, " ") + "]", nil
}
