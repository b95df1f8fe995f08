package sample

import (
	"regexp/syntax"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// formatted returns a string in a format. Its hosts and addresses are reserved
// ones, so that a tool which contacts them reaches nobody.
func formatted(format string) string {
	return map[string]string{
		"date": "2026-01-02", "time": "03:04:05Z", "date-time": "2026-01-02T03:04:05Z", "duration": "PT1S",
		"email": "test@example.invalid", "hostname": "example.invalid", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1",
		"uri": "https://example.invalid/", "url": "https://example.invalid/", "uri-reference": "test",
		"uuid": "00000000-0000-4000-8000-000000000000", "byte": "dGVzdA==", "base64": "dGVzdA==",
	}[format]
}

func (g *generator) text(s jsonval.Object) string {
	if text := formatted(jsonval.String(s["format"])); text != "" && (s["pattern"] == nil || g.pick(2) == 0) {
		return text
	}
	least := countOf(s, "minLength", 0)
	if pattern, ok := s["pattern"].(string); ok {
		if re, err := syntax.Parse(pattern, syntax.Perl); err == nil {
			var out strings.Builder
			g.match(&out, re, least)
			return g.makeHarmless(out.String())
		}
	}
	text := "test"
	if n := g.pick(26); n > 0 {
		text = string(rune('a'+n)) + text // Texts must differ for uniqueItems to be met.
	}
	text += strings.Repeat("x", max(0, least-len(text)))
	return text[:min(len(text), countOf(s, "maxLength", len(text)))]
}

// match writes a string that re matches, stretched towards least characters where re allows.
func (g *generator) match(out *strings.Builder, re *syntax.Regexp, least int) {
	repeat := func(low, high int) {
		for i := 0; out.Len() < maxLength && g.budget > 0 && (high < 0 || i < high) && (i < max(low, 1) || out.Len() < least); i++ {
			g.budget--
			g.match(out, re.Sub[0], least)
		}
	}
	switch re.Op {
	case syntax.OpLiteral:
		out.WriteString(string(re.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		out.WriteByte('a')
	case syntax.OpCharClass:
		out.WriteRune(g.member(re.Rune))
	case syntax.OpAlternate:
		g.match(out, re.Sub[g.pick(len(re.Sub))], least)
	case syntax.OpStar, syntax.OpPlus:
		repeat(1, -1)
	case syntax.OpQuest:
		repeat(0, g.pick(2))
	case syntax.OpRepeat:
		repeat(re.Min, re.Max)
	default:
		for _, sub := range re.Sub {
			g.match(out, sub, least)
		}
	}
}

// member picks a character from pairs of bounds, a plain one if there is any.
func (g *generator) member(ranges []rune) rune {
	var plain []rune
	for _, r := range "a1Abc23BC_-." {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= r && r <= ranges[i+1] {
				plain = append(plain, r)
			}
		}
	}
	if len(plain) == 0 {
		return append(ranges, 'a')[0]
	}
	return plain[g.pick(len(plain))]
}
