package websearch

import (
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/quote"
)

const (
	redacted = "[REDACTED]"
	// Fewer bytes of a secret tell nothing, and end many ordinary words.
	shortestStub = 4
)

// secrets are the values of the credentials that the CLI is given, longest first.
type secrets []string

func newSecrets(values []string) secrets {
	var s secrets
	for _, value := range values {
		value = strings.TrimSpace(value)
		if value != "" {
			quoted := quote.Append(nil, value) // as it stands in output that could not be parsed
			s = append(s, value, string(quoted[1:len(quoted)-1]))
		}
	}
	slices.SortFunc(s, func(a, b string) int { return len(b) - len(a) })
	return s
}

func (s secrets) redact(text string) string {
	var pairs []string
	for _, secret := range s {
		pairs = append(pairs, secret, redacted)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// redactCut is redact for text that may stop in the middle of a secret.
func (s secrets) redactCut(text string) string {
	text = s.redact(text)
	stub := 0
	for _, secret := range s {
		for n := len(secret) - 1; n >= shortestStub && n > stub; n-- {
			if strings.HasSuffix(text, secret[:n]) {
				stub = n
			}
		}
	}
	if stub == 0 {
		return text
	}
	return text[:len(text)-stub] + redacted
}
