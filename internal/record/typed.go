package record

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// maxPrompts is how many unanswered password prompts are remembered.
const maxPrompts = 100

var (
	typingTool = regexp.MustCompile(`(?i)interact|input|stdin|send_?(keys|text)|type|write_?to`)
	typedKey   = regexp.MustCompile(`(?i)^(input|stdin|keys|keystrokes|chars)$`)
	textKey    = regexp.MustCompile(`(?i)text|data|line|command|content|value`)
)

// prompt holds the words of a call and of its reply, which ended in a password prompt. The id of the process is among them.
type prompt map[string]bool

// notePrompt remembers a reply in which a program asks for a password.
func (r *recorder) notePrompt(s *step, result jsonval.Object) {
	if endsInPrompt(result) {
		r.prompts = append(r.prompts[max(0, len(r.prompts)+1-maxPrompts):], wordsIn([]any{s.params, result}))
	}
}

func endsInPrompt(v any) (found bool) {
	jsonval.Rewrite(v, func(leaf any) any {
		if text, isText := leaf.(string); isText && !found {
			found = secret.EndsInPrompt(text) || endsInPrompt(golden.Unfold(text))
		}
		return leaf
	})
	return found
}

// typesSecret reports whether a call types at a password prompt, and keeps what it types out of later goldens.
func (r *recorder) typesSecret(s *step) bool {
	var typed, process []string
	for key, value := range s.params {
		text, isText := value.(string)
		switch {
		case golden.IDKey(key):
			process = append(process, golden.Token.FindAllString(fmt.Sprint(value), -1)...)
		case isText && (typedKey.MatchString(key) || typingTool.MatchString(s.tool) && textKey.MatchString(key)):
			typed = append(typed, text)
		}
	}
	if typed == nil {
		return false
	}
	waiting := len(r.prompts)
	r.prompts = slices.DeleteFunc(r.prompts, func(p prompt) bool {
		return process == nil || slices.ContainsFunc(process, func(id string) bool { return p[id] })
	})
	if len(r.prompts) == waiting {
		return false
	}
	lines := strings.FieldsFunc(strings.Join(typed, "\n"), unicode.IsControl) // Enter or Ctrl-C alone is no password
	for _, line := range lines {
		r.hide(line)
	}
	return len(lines) > 0
}

// answersWithSecret reports whether the client's answer holds a secret, and keeps it out of later goldens.
// In a form, that is what the user typed into a field that asks for one. If no field does but
// the message does, it is all that the user typed.
func (r *recorder) answersWithSecret(e inputRequest) bool {
	var typed, secrets []string
	for name, value := range jsonval.Map(e.result, "content") {
		field := jsonval.Map(e.params, "requestedSchema", "properties", name)
		if e.kind != "elicitation" || !isTyped(value, field) {
			continue
		}
		typed = append(typed, fmt.Sprint(value))
		about := []string{name, jsonval.String(field, "title"), jsonval.String(field, "description"), jsonval.String(field, "format")}
		if secret.Named(name) || slices.ContainsFunc(about, secret.SpokenOf) {
			secrets = append(secrets, fmt.Sprint(value))
		}
	}
	if secrets == nil && secret.SpokenOf(jsonval.String(e.params, "message")) {
		secrets = typed
	}
	for _, value := range secrets {
		r.hide(value)
	}
	return r.holdsSecret(e.result) || secrets != nil
}

// isTyped reports whether the user typed the value of a field, and did not just choose it.
func isTyped(value any, field jsonval.Object) bool {
	switch value.(type) {
	case string, json.Number:
		return value != "" && field["enum"] == nil && field["oneOf"] == nil
	}
	return false
}
