package clientfile

import (
	"regexp"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/secret"
)

var (
	// bareReference is a $NAME that is the whole value or its second word. Any other $ may be part of a token.
	bareReference = regexp.MustCompile(`^((?:\w+ +)?)\$([A-Z_][A-Z0-9_]*)$`)
	// lead is what may stand beside a reference and be no secret: a scheme, or a cookie's name.
	lead = regexp.MustCompile(`^(?i:(?:bearer|basic|token|api-?key|key|bot) +|(?:; *)?[\w-]{1,20}=|[\s:;,/-]*)$`)
)

func withBraces(value string) string {
	return bareReference.ReplaceAllString(strings.TrimSpace(value), `${1}$${${2}}`)
}

// ExpandHeader fills in the references to the environment in a header's value, and returns those as NAME=value.
func ExpandHeader(value string) (expanded string, used []string, err error) {
	r := &reader{}
	expanded, err = r.expand(withBraces(value), credential)
	return strings.TrimSpace(expanded), r.server.Private, err
}

// ShowHeader returns a header's value with its references kept, and all that may be a secret hidden.
func ShowHeader(value string) string {
	value = withBraces(value)
	refs := reference.FindAllStringSubmatch(value, -1)
	if len(refs) == 0 {
		return secret.Hidden
	}
	var out strings.Builder
	for i, text := range reference.Split(value, -1) {
		if !lead.MatchString(text) || i == len(refs) && text != "" {
			text = secret.Hidden
		}
		out.WriteString(text)
		if i < len(refs) {
			out.WriteString(strings.TrimSuffix(refs[i][0], refs[i][4]+"}") + "}") // without its default
		}
	}
	return out.String()
}

// Expand fills in the references to the environment in text, but for those to the names in keep.
// It returns, as NAME=value, those that may be secrets.
func Expand(text string, keep ...string) (expanded string, private []string, err error) {
	r := &reader{keep: keep}
	expanded, err = r.expand(text, public)
	return expanded, r.server.Private, err
}
