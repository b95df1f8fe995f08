package draft

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/schema/sample"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// guess is one operation, and the tool that seems to carry it out.
type guess struct {
	role, name string
	tool       *tool
	values     map[string]string // jq by the path of an argument
	order      []string          // those paths, as they were set
	extra      [][2]string       // other keys of the binding, and their values
	comments   []string
	doubts     int  // how much less likely it is than its arguments suggest
	disabled   bool // it is only suggested, as a comment

	args   string
	madeUp []string // required arguments that got a value of the runner's choosing
}

func newGuess(role, name string, t *tool) *guess {
	return &guess{role: role, name: name, tool: t, values: map[string]string{}}
}

func pathOf(p schema.Property) string { return strings.Join(p.Path, ".") }

// set gives an argument, which may be nil, its jq. The first value for an argument stands.
func (g *guess) set(p *schema.Property, jq string) *guess {
	if p == nil || jq == "" || g.values[pathOf(*p)] != "" {
		return g
	}
	if isArray(*p) {
		jq = "[" + jq + "]"
	}
	g.values[pathOf(*p)] = jq
	g.order = append(g.order, pathOf(*p))
	return g
}

func (g *guess) comment(format string, args ...any) {
	g.comments = append(g.comments, fmt.Sprintf(format, args...))
}

// setSeconds binds a timeout if its unit is known. A wrong unit would make every law about time fail.
func (g *guess) setSeconds(names string) *guess {
	p, jq := g.tool.seconds(names)
	if p != nil && jq == "" {
		g.comment("The unit of %s is not stated, so it is not bound. Add %[1]s: $seconds, or ($seconds * 1000) for milliseconds.", p.Name())
	}
	return g.set(p, jq)
}

// finish writes the arguments, with a value for each required one that has no variable.
func (g *guess) finish() *guess {
	g.madeUp = nil
	g.args = g.object(g.tool.root.Members(), nil)
	if len(g.madeUp) > 0 { // only now is it worth making a sample
		g.madeUp = nil
		g.args = g.object(g.tool.root.Members(), sample.For(g.tool.definition["inputSchema"], g.tool.revision).Valid)
	}
	return g
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (g *guess) object(properties []schema.Property, valid any) string {
	slices.SortStableFunc(properties, func(a, b schema.Property) int { return g.place(a) - g.place(b) })
	var parts []string
	for _, p := range properties {
		if g.place(p) == len(g.order) && !p.Required {
			continue
		}
		name := p.Name()
		if !identifier.MatchString(name) {
			name = string(jsonval.Encode(name))
		}
		parts = append(parts, name+": "+g.value(p, jsonval.Get(valid, p.Name())))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// place returns when the argument, or one inside it, was set. For any other it is after the last.
func (g *guess) place(p schema.Property) int {
	i := slices.IndexFunc(g.order, func(path string) bool { return path == pathOf(p) || strings.HasPrefix(path, pathOf(p)+".") })
	if i < 0 {
		return len(g.order)
	}
	return i
}

func (g *guess) value(p schema.Property, valid any) string {
	inner := members(p)
	switch {
	case g.values[pathOf(p)] != "":
		return g.values[pathOf(p)]
	case len(inner) > 0 && isArray(p):
		return "[" + g.object(inner, jsonval.At(valid, "/0")) + "]"
	case len(inner) > 0:
		return g.object(inner, valid)
	}
	g.madeUp = append(g.madeUp, p.Name())
	if valid == nil && p.Is("string") {
		valid = cmp.Or(jsonval.At(p.Schema, "/enum/0"), any("note"))
	}
	return string(jsonval.Encode(valid))
}

// best returns the guess that needs the fewest values made up, and among those the plainest tool. It is nil if there is none.
func best(tools []*tool, try func(*tool) *guess) *guess {
	var all []*guess
	for _, t := range tools {
		if g := try(t); g != nil {
			all = append(all, g.finish())
		}
	}
	if len(all) == 0 {
		return nil
	}
	slices.SortStableFunc(all, func(a, b *guess) int {
		return cmp.Or(a.cost()-b.cost(), len(a.tool.words)-len(b.tool.words), len(a.tool.arguments)-len(b.tool.arguments))
	})
	for _, other := range all[1:min(len(all), 4)] {
		all[0].comment("The tool %s might serve too.", other.tool.name)
	}
	return all[0]
}

// cost counts a value that was made up as much as a variable that is missing.
func (g *guess) cost() int { return len(g.madeUp) + g.doubts - len(g.order) }
