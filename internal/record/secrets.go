package record

import (
	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/jsonval"
	"github.com/mcpconform/mcpconform/internal/secret"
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
		if v == "" || r.ids[v].locate() {
			return false
		}
		if named && r.secrets.Redact(v) == v {
			r.hide("secret=" + v)
		}
		return named || r.redact(v) != v || r.findSecrets(false, golden.Unfold(v))
	}
	return found
}
