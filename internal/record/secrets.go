package record

import (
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
	case string:
		if v == "" || r.ids[v].canCapture() {
			return false
		}
		if !named {
			v = golden.Token.ReplaceAllStringFunc(v, r.dropCapturedSecret)
		}
		if named && r.secrets.Redact(v) == v {
			r.hide("secret=" + v)
		}
		return named || r.redact(v) != v || r.findSecrets(false, golden.Unfold(v))
	}
	return found
}

// dropCapturedSecret returns "" for a secret that a let will capture from a reply, and any other word as it is.
func (r *recorder) dropCapturedSecret(word string) string {
	if r.ids[word] != nil && slices.Contains(r.hidden, "secret="+word) && r.ids[word].canCapture() {
		return ""
	}
	return word
}

// hideSecretMembers keeps the secrets in a reply's members out of the rest of it, and of later goldens.
func (r *recorder) hideSecretMembers(key string, v any) {
	switch v := v.(type) {
	case jsonval.Object:
		for name, item := range v {
			r.hideSecretMembers(name, item)
		}
	case []any:
		for _, item := range v {
			r.hideSecretMembers(key, item)
		}
	case string:
		if inner := golden.Unfold(v); inner != nil {
			r.hideSecretMembers("", inner)
		} else if secret.Named(key) && len(v) >= minReplySecret && len(r.hidden) < maxHidden && r.secrets.Redact(v) == v {
			r.hide("secret=" + v)
		}
	}
}
