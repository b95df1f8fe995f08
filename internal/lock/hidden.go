package lock

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// Hide passes every text, names included, through redact.
func (c *Catalogue) Hide(redact func(string) string) {
	for key, v := range c.offer {
		if _, isList := spec.ListNamed(key); !isList {
			c.offer[key] = hide(v, redact)
			continue
		}
		groups := map[string][]any{}
		for name, item := range jsonval.Map(v) {
			name = redact(name)
			groups[name] = append(groups[name], hide(item, redact))
		}
		c.offer[key] = byName(groups)
	}
}

func hide(v any, redact func(string) string) any {
	switch v := v.(type) {
	case string:
		return redact(v)
	case []any:
		for i, item := range v {
			v[i] = hide(item, redact)
		}
	case jsonval.Object:
		out := make(jsonval.Object, len(v))
		for _, key := range sortedKeys(v) {
			out[redact(key)] = hide(v[key], redact)
		}
		return out
	}
	return v
}

// HideLike hides what is hidden in the same place of locked. The run that wrote
// the lock may have known of secrets that this one does not.
func (c *Catalogue) HideLike(locked *Catalogue) { hideLike(locked.offer, c.offer) }

func hideLike(locked, live any) any {
	switch live := live.(type) {
	case string:
		if text := jsonval.String(locked); strings.Contains(text, secret.Hidden) && wildcard(text).MatchString(live) {
			return text
		}
	case []any:
		was := jsonval.Array(locked)
		for i, item := range was {
			if text, ok := item.(string); !ok && i < len(live) {
				live[i] = hideLike(item, live[i])
			} else if strings.Contains(text, secret.Hidden) && !slices.Contains(live, item) {
				fits := wildcard(text)
				if at := slices.IndexFunc(live, func(v any) bool {
					s, ok := v.(string)
					return ok && fits.MatchString(s) && !slices.Contains(was, v)
				}); at >= 0 {
					live[at] = text
				}
			}
		}
	case jsonval.Object:
		was := jsonval.Map(locked)
		fresh := slices.DeleteFunc(sortedKeys(live), func(key string) bool { return jsonval.Has(was, key) })
		for _, key := range sortedKeys(was) {
			if strings.Contains(key, secret.Hidden) && !jsonval.Has(live, key) {
				if at := slices.IndexFunc(fresh, wildcard(key).MatchString); at >= 0 {
					live[key] = live[fresh[at]]
					delete(live, fresh[at])
					fresh = slices.Delete(fresh, at, at+1)
				}
			}
			if v, ok := live[key]; ok {
				live[key] = hideLike(was[key], v)
			}
		}
	}
	return live
}

func wildcard(text string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(text, "\ufffd"))
	return regexp.MustCompile("^" + strings.ReplaceAll(quoted, regexp.QuoteMeta(secret.Hidden), ".*") + "$")
}
