package spec

import (
	"slices"
	"strings"
)

// Level says how much a broken rule weighs.
type Level string

// The levels. Must and Expect fail a run; the others but Advice and Trouble warn.
const (
	Must    Level = "MUST"
	Should  Level = "SHOULD"
	Robust  Level = "ROBUST" // poor handling of something that no conforming client need send
	Client  Level = "CLIENT" // legal, but a widely used client cannot cope
	Expect  Level = "EXPECT" // a scenario's own expectation or golden
	Doubt   Level = "DOUBT"  // a line of a scenario, or a lock, may pass without checking anything
	Advice  Level = "ADVICE" // it would help users, but never fails a run
	Trouble Level = "ERROR"  // the runner could not judge
)

// Fails reports whether breaking a rule of this level fails a run without --strict.
func (l Level) Fails() bool { return l == Must || l == Expect }

// Rules that the runner itself needs by name.
const (
	RuleExpect   = "scenario.expect"
	RuleGolden   = "scenario.golden"
	RuleTrouble  = "runner.trouble"
	RuleSurvival = "robust.survival"
	RuleResponse = "jsonrpc.response"
)

// Rule is one requirement on a server.
type Rule struct {
	ID     string
	Level  Level
	Harm   Harm                // "" if it is the usual for its level; see Cost
	Since  Revision            // the first revision that has it; "" for the oldest
	Until  Revision            // the last; "" for the newest
	Over   []Transport         // nil for all
	Link   string              // a page of the specification, an anchor on its front page, or a whole URL
	Links  map[Revision]string // for revisions that keep it elsewhere
	Asks   string              // what it requires, in one sentence
	Why    string              // what breaks for users
	From   string              // the rule under which a release reported this fault, for the baselines of then
	Unseen string              // why the runner cannot check it; "" if it does

	Extension string // the id of the extension that it belongs to; "" for the core protocol

	Clients []Rejection // the clients that are known to suffer from it
	Fix     string      // how to write it so that they do not
}

// Binds reports whether the rule holds for a revision and transport.
func (r *Rule) Binds(rev Revision, over Transport) bool {
	return r.In(r.effective(rev, over)) && (r.Over == nil || slices.Contains(r.Over, over))
}

// BindsServer is Binds for one server. A rule of an extension holds only if its capabilities declare that.
func (r *Rule) BindsServer(rev Revision, over Transport, capabilities map[string]any) bool {
	extensions, _ := capabilities["extensions"].(map[string]any)
	return r.Binds(rev, over) && (r.Extension == "" || extensions[r.Extension] != nil)
}

// In reports whether a revision has the rule.
func (r *Rule) In(rev Revision) bool { return rev >= r.Since && (r.Until == "" || rev <= r.Until) }

// effective accounts for servers that speak the first revision over Streamable
// HTTP, which only the second defines.
func (r *Rule) effective(rev Revision, over Transport) Revision {
	if rev == V20241105 && over == HTTP && slices.Contains(r.Over, HTTP) {
		return V20250326
	}
	return rev
}

// Revisions lists the revisions that have the rule.
func (r *Rule) Revisions() []Revision {
	return slices.DeleteFunc(Revisions(), func(rev Revision) bool { return !r.In(rev) })
}

// URL returns where rev states the rule, or else the nearest revision that does.
func (r *Rule) URL(rev Revision) string {
	revs := r.Revisions()
	if rev == "" || rev > revs[len(revs)-1] {
		rev = revs[len(revs)-1]
	}
	rev = max(rev, revs[0])
	link := r.Link
	if moved, ok := r.Links[rev]; ok {
		link = moved
	}
	if link == "" || strings.HasPrefix(link, "https://") {
		return link
	}
	if !strings.HasPrefix(link, "#") {
		link = "/" + link
	}
	return "https://modelcontextprotocol.io/specification/" + string(rev) + link
}

// Area returns the part of the id before the dot.
func (r *Rule) Area() string {
	area, _, _ := strings.Cut(r.ID, ".")
	return area
}
