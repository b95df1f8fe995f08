package suite

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/role/draft"
	"github.com/mcpconform/mcpconform/internal/target/profile"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// checkClaims catches a typo in the profile's claims, which would otherwise let a lack pass.
func (p *Plan) checkClaims(l *loader) error {
	named := p.settings.NamedProfile()
	if named == nil || len(named.Claims) == 0 {
		return nil
	}
	all, err := l.builtin(scriptsDir)
	if err != nil {
		return err
	}
	if err := l.read(all); err != nil {
		return err
	}
	qualities := slices.DeleteFunc(append(all, p.all...), func(s *Scenario) bool { return !s.IsQuality })
	for _, claim := range named.Claims {
		var names []string
		for _, s := range qualities {
			names = append(names, path.Base(s.Name))
		}
		if !slices.ContainsFunc(qualities, func(s *Scenario) bool { return profile.IsClaim(claim, s.Name) }) {
			return fmt.Errorf("profile %s: claims: %q is not a quality; there are %s", named.Name, claim, strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", "))
		}
	}
	return nil
}

// bindRoles gives the facts the profile's operations, and a paging operation for each other allowed tool that seems to page.
func (r *run) bindRoles(facts *session.Facts) {
	facts.Roles = role.NewSet(facts.Tools, facts.Revision)
	tools := r.settings.Permission().Tools(facts)
	if p := r.launcher.Profile; p != nil {
		facts.Roles.Add(p.Roles, false)
		for _, bound := range p.Roles[role.Paging] {
			tools = slices.DeleteFunc(tools, func(tool jsonval.Object) bool { return tool["name"] == bound.Tool })
		}
	}
	if slices.ContainsFunc(r.plan.Selected, func(s *Scenario) bool { return slices.Contains(s.Subjects, role.Paging) }) {
		facts.Roles.Add(draft.Pagers(tools, facts.Revision), true)
	}
}

// suggestRoles says, in a run without a profile, what one would add.
func (r *run) suggestRoles(facts *session.Facts) {
	if r.launcher.Profile != nil || !slices.ContainsFunc(r.plan.Selected, (*Scenario).isBehaviour) {
		return
	}
	judged := ""
	if len(draft.Pagers(r.settings.Permission().Tools(facts), facts.Revision)[role.Paging]) > 0 {
		judged = role.Paging // it needs no profile
	}
	if fits := draft.New(facts.Lists["tools"], facts.Revision).Fits(judged); fits != "" {
		r.results.Note("these roles seem to fit the server's tools: %s; conformance profile drafts a profile that tests them", fits)
	}
}
