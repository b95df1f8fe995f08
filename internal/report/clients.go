package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

// breaksProtocol is the effect of a fault that is known to stop clients, although no source names this one.
const breaksProtocol spec.Effect = "protocol"

// ClientVerdict says whether the server works in one client, as far as is known.
type ClientVerdict struct {
	Client   string     `json:"client"`
	Works    bool       `json:"works"`
	Problems []Obstacle `json:"problems"` // the gravest first
}

// Obstacle is one rule that the server breaks, and what the client does about that.
type Obstacle struct {
	Effect string   `json:"effect"`
	Rule   string   `json:"rule"`
	Tools  []string `json:"tools,omitempty"`
}

// Assess records what the listed tools cost and lack, and has the report say how clients would fare.
// Unless the tools were read to their end it does nothing, since "works" would then be a guess.
func (b *Builder) Assess(revisions []*session.Facts) *ToolTokens {
	for _, facts := range revisions {
		if !facts.HasAllTools() {
			continue
		}
		b.assessed = append(b.assessed, facts)
		b.advice = joinAdvice(b.advice, b.advise(facts))
		if tools := facts.Lists["tools"]; len(tools) > 0 {
			b.tokens = costlier(b.tokens, CountTokens(tools))
		}
	}
	if b.tokens != nil {
		for i, tool := range b.tokens.Tools {
			b.tokens.Tools[i].Name = b.toolName(tool.Name)
		}
	}
	return b.tokens
}

func (b *Builder) toolName(name string) string { return b.settings.Secrets.Clean(name, MaxName) }

// clientVerdicts counts known failures too: a baseline does not make a client work.
func (b *Builder) clientVerdicts() (verdicts []ClientVerdict) {
	if len(b.assessed) == 0 {
		return nil
	}
	var findings []session.Finding
	for _, facts := range b.assessed {
		findings = append(findings, facts.Findings...)
	}
	for _, e := range b.executions {
		findings = append(findings, e.Findings...)
	}
	for _, app := range spec.Apps() {
		var obstacles []Obstacle
		for _, f := range findings {
			obstacles = append(obstacles, b.obstacles(app, f)...)
		}
		verdicts = append(verdicts, newClientVerdict(string(app), obstacles))
	}
	return verdicts
}

func (b *Builder) obstacles(app spec.App, f session.Finding) (found []Obstacle) {
	var tools []string
	if f.Tool != "" {
		tools = []string{b.toolName(f.Tool)}
	}
	for _, rejection := range f.Rejections() {
		if rejection.Client == app {
			found = append(found, Obstacle{string(rejection.Effect), f.Rule.ID, tools})
		}
	}
	if found == nil && f.StopsManyClients() {
		return []Obstacle{{Effect: string(breaksProtocol), Rule: f.Rule.ID}}
	}
	return found
}

// newClientVerdict joins the obstacles that have one rule and effect.
func newClientVerdict(client string, obstacles []Obstacle) ClientVerdict {
	effects := slices.Insert(spec.Effects(), 2, breaksProtocol)
	rank := func(o Obstacle) int { return slices.Index(effects, spec.Effect(o.Effect)) }
	slices.SortStableFunc(obstacles, func(a, b Obstacle) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Rule, b.Rule)) })
	v := ClientVerdict{Client: client, Works: true, Problems: []Obstacle{}}
	for _, o := range obstacles {
		if n := len(v.Problems); n == 0 || v.Problems[n-1].Rule != o.Rule || v.Problems[n-1].Effect != o.Effect {
			v.Problems = append(v.Problems, Obstacle{Effect: o.Effect, Rule: o.Rule})
		}
		last := &v.Problems[len(v.Problems)-1]
		last.Tools = append(last.Tools, o.Tools...)
		v.Works = v.Works && spec.Effect(o.Effect) == spec.AltersTool
	}
	for i := range v.Problems {
		v.Problems[i].Tools = union(nil, v.Problems[i].Tools)
	}
	return v
}

func joinClients(all, more []ClientVerdict) []ClientVerdict {
	for _, v := range more {
		i := slices.IndexFunc(all, func(other ClientVerdict) bool { return other.Client == v.Client })
		if i < 0 {
			all = append(all, v)
		} else {
			all[i] = newClientVerdict(v.Client, slices.Concat(all[i].Problems, v.Problems))
		}
	}
	return all
}

// Title returns the client's name as people know it.
func (v ClientVerdict) Title() string { return cmp.Or(spec.App(v.Client).Title(), v.Client) }

// Outcome gives the verdict a colour.
func (v ClientVerdict) Outcome() Outcome {
	switch {
	case v.Works:
		return Pass
	case spec.Effect(v.Problems[0].Effect) == spec.BreaksConnection, spec.Effect(v.Problems[0].Effect) == spec.BreaksRequest:
		return Fail
	}
	return Warn
}

// Words gives the verdict in a word or three.
func (v ClientVerdict) Words() string {
	if v.Outcome() == Warn && spec.Effect(v.Problems[0].Effect) == breaksProtocol {
		return "may not work"
	}
	return map[Outcome]string{Pass: "works", Warn: "works in part", Fail: "does not work"}[v.Outcome()]
}

// Sentence says what the client does.
func (o Obstacle) Sentence() string {
	if spec.Effect(o.Effect) == breaksProtocol {
		return "the server has a fault that stops many clients"
	}
	return effectWords(spec.Effect(o.Effect), cmp.Or(someOf(o.Tools), "what the server sends"))
}

func effectWords(effect spec.Effect, tools string) string {
	switch effect {
	case spec.BreaksConnection:
		return "cannot connect, or loses the connection"
	case spec.BreaksRequest:
		return "fails every request because of " + tools
	case spec.DropsTool:
		return "drops " + tools
	case spec.BreaksCalls:
		return "cannot call " + tools
	}
	return "cuts or changes " + tools
}

// rejectionsOf returns what the catalogue says of a finding's clients, so that a report from a file cannot plant a link.
func rejectionsOf(f Finding) []spec.Rejection {
	rule := spec.Builtin().Lookup(f.Rule)
	if rule == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(rule.Clients), func(r spec.Rejection) bool { return !slices.Contains(f.Clients, string(r.Client)) })
}

func rejectionWords(r spec.Rejection) string {
	return r.Client.Title() + " " + effectWords(r.Effect, "the tool")
}

// clients writes one entry for all the clients that fare alike.
func (t Text) clients(verdicts []ClientVerdict) {
	lines := func(v ClientVerdict) (text []string) {
		for _, o := range v.Problems {
			text = append(text, fmt.Sprintf("%s (%s)", o.Sentence(), o.Rule))
		}
		return text
	}
	label := "clients"
	for rest := slices.Clone(verdicts); len(rest) > 0; label = "" {
		first := rest[0]
		var names []string
		rest = slices.DeleteFunc(rest, func(v ClientVerdict) bool {
			alike := slices.Equal(lines(v), lines(first))
			if alike {
				names = append(names, v.Title())
			}
			return alike
		})
		t.printf("%-9s %s in %s\n", label, t.paint(first.Outcome(), first.Words()), Plain(strings.Join(names, ", ")))
		for _, line := range lines(first) {
			t.printf("%-9s   %s\n", "", Plain(line))
		}
	}
}
