// Package draft guesses, from the names, descriptions and schemas of a server's
// tools, which of them play which roles. It calls nothing.
package draft

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxTools is how many tools are looked at.
const maxTools = 1000

// Draft is the bindings that seem to fit a server.
type Draft struct {
	tools     []*tool
	guesses   []*guess
	wantsWork bool // a search looks wherever the server was started
}

// New guesses at the listed tools.
func New(definitions []any, rev spec.Revision) *Draft {
	d := &Draft{}
	for _, definition := range definitions[:min(len(definitions), maxTools)] {
		if jsonval.String(definition, "name") != "" {
			d.tools = append(d.tools, newTool(jsonval.Map(definition), rev))
		}
	}
	d.guessSearch()
	d.guessProcess()
	d.guessRanking()
	d.add(best(d.tools, guessSlow))
	d.guessPaging()
	return d
}

// add adds the guesses that are not nil.
func (d *Draft) add(guesses ...*guess) {
	for _, g := range guesses {
		if g == nil {
			continue
		}
		if len(g.madeUp) > 0 {
			g.comment("The value of %s is made up; check that the server accepts it.", strings.Join(g.madeUp, " and "))
		}
		d.guesses = append(d.guesses, g)
	}
}

func (d *Draft) find(role, name string) *guess {
	for _, g := range d.guesses {
		if g.role == role && g.name == name {
			return g
		}
	}
	return nil
}

func (d *Draft) of(role string) []*guess {
	return slices.DeleteFunc(slices.Clone(d.guesses), func(g *guess) bool { return g.role != role })
}

func (d *Draft) binds(role string) bool {
	return slices.ContainsFunc(d.of(role), func(g *guess) bool { return !g.disabled })
}

// Fits names the roles that seem to fit, apart from except, each with its first tool. It is "" if none does.
func (d *Draft) Fits(except string) string {
	var fits []string
	for _, name := range role.Names() {
		if i := slices.IndexFunc(d.of(name), func(g *guess) bool { return !g.disabled }); i >= 0 && name != except {
			fits = append(fits, fmt.Sprintf("%s (%s)", name, jsonval.Clip(d.of(name)[i].tool.name, 60)))
		}
	}
	return strings.Join(fits, ", ")
}
