package record

import (
	"encoding/json"
	"slices"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// Limits on the secrets that are taken from replies. Others are hidden only in their own member.
const (
	minReplySecret = 8 // bytes
	maxHidden      = 100
)

// holdsSecret reports whether the client sent a secret, and keeps it out of later goldens.
// A token that the server handed out is an id.
func (r *recorder) holdsSecret(v any) bool { return r.findSecrets(false, v) }

func (r *recorder) findSecrets(named bool, v any) (found bool) {
	switch v := v.(type) {
	case jsonval.Object:
		for key, item := range v {
			found = r.findSecrets(named || secret.Named(key), item) || r.redact(key) != key || found
		}
	case []any:
		for _, item := range v {
			found = r.findSecrets(named, item) || found
		}
	case json.Number:
		return named && len(v) >= secret.MinNamed && r.findSecrets(true, v.String())
	case string:
		if v == "" || r.ids[v].canCapture() {
			return false
		}
		if !named {
			v = golden.Token.ReplaceAllStringFunc(v, r.dropCapturedSecret)
		}
		if named {
			r.hide(v)
		}
		r.hideShapes(v)
		return named || r.redact(v) != v || r.findSecrets(false, golden.Unfold(v))
	}
	return found
}

// dropCapturedSecret returns "" for a secret that a let will capture from a reply, and any other word as it is.
func (r *recorder) dropCapturedSecret(word string) string {
	if r.ids[word] != nil && slices.Contains(r.hidden, word) && r.ids[word].canCapture() {
		return ""
	}
	return word
}

// hideSecretsIn keeps the secrets in a reply's members and texts out of the rest of it, and of later goldens.
func (r *recorder) hideSecretsIn(key string, v any) {
	switch v := v.(type) {
	case jsonval.Object:
		for name, item := range v {
			r.hideSecretsIn(name, item)
		}
	case []any:
		for _, item := range v {
			r.hideSecretsIn(key, item)
		}
	case string:
		if inner := golden.Unfold(v); inner != nil {
			r.hideSecretsIn("", inner)
			return
		}
		if secret.Named(key) {
			r.hideIfDistinct(v)
		}
		r.hideShapes(v)
	}
}

func (r *recorder) hideShapes(text string) {
	if len(text) > golden.MaxText {
		return
	}
	for _, value := range secret.Shapes(text) {
		r.hideIfDistinct(value)
	}
}

// hideIfDistinct hides a value that is too long to occur by chance.
func (r *recorder) hideIfDistinct(value string) {
	if len(value) >= minReplySecret && len(r.hidden) < maxHidden {
		r.hide(value)
	}
}

// hide keeps a value out of all that is written from now on.
func (r *recorder) hide(value string) {
	if r.secrets.Redact(value) == value && !slices.Contains(r.hidden, value) {
		r.hidden = append(r.hidden, value)
		r.secrets.Add(value)
	}
}
