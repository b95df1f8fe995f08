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
		for _, key := range jsonval.SortedKeys(v) {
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
		hideItemsLike(jsonval.Array(locked), live)
	case jsonval.Object:
		hideMembersLike(jsonval.Map(locked), live)
	}
	return live
}

// hideItemsLike matches a hidden text with an item anywhere in live, because
// such arrays are sorted and hiding changes the order. Other items go by position.
func hideItemsLike(locked, live []any) {
	for i, item := range locked {
		text, isText := item.(string)
		if !isText && i < len(live) {
			live[i] = hideLike(item, live[i])
		}
		if !strings.Contains(text, secret.Hidden) || slices.Contains(live, item) {
			continue
		}
		pattern := wildcard(text)
		matches := func(v any) bool {
			s, ok := v.(string)
			return ok && pattern.MatchString(s) && !slices.Contains(locked, v)
		}
		if at := slices.IndexFunc(live, matches); at >= 0 {
			live[at] = text
		}
	}
}

// hideMembersLike also gives a member its hidden name, if locked has one that matches.
func hideMembersLike(locked, live jsonval.Object) {
	newKeys := slices.DeleteFunc(jsonval.SortedKeys(live), func(key string) bool { return jsonval.Has(locked, key) })
	for _, key := range jsonval.SortedKeys(locked) {
		if strings.Contains(key, secret.Hidden) && !jsonval.Has(live, key) {
			if at := slices.IndexFunc(newKeys, wildcard(key).MatchString); at >= 0 {
				live[key] = live[newKeys[at]]
				delete(live, newKeys[at])
				newKeys = slices.Delete(newKeys, at, at+1)
			}
		}
		if v, ok := live[key]; ok {
			live[key] = hideLike(locked[key], v)
		}
	}
}

// wildcard returns a pattern for the texts that text could have been before its secrets were hidden.
func wildcard(text string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(text, "\ufffd"))
	return regexp.MustCompile("^" + strings.ReplaceAll(quoted, regexp.QuoteMeta(secret.Hidden), ".*") + "$")
}
