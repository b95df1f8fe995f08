package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// errUnspoken begins the error for a revision that was asked for in vain.
var errUnspoken = errors.New("the server does not speak")

// detect finds the transport and the revisions to run, newest first, in the
// order that the specification gives: a modern request, then initialize, then
// HTTP+SSE. If a server is there but no conversation can be opened, its faults
// become the run's only result.
func (r *run) detect(ctx context.Context) ([]*script.Facts, error) {
	pr := &prober{run: r, transport: spec.Stdio, patience: r.cfg.StartTimeout, lists: map[string][]any{}}
	defer pr.stop()
	if r.target.URL != nil {
		pr.transport = spec.HTTP
	}
	r.report.Server.Transport = string(pr.transport)

	if rev := spec.Revision(r.cfg.Revision); rev.Known() && !rev.Modern() {
		// If the server agrees to the one revision that is wanted, the rest need not be known.
		p, err := pr.greet(ctx, rev, agreesTo(rev))
		if err != nil {
			return nil, err
		}
		if p.facts != nil {
			return pr.choose(ctx, nil, p.facts)
		}
		pr.noteSilence(p)
	}
	modern, err := pr.greet(ctx, spec.NewestModern, func(p *probe, _ *client.Client) bool { return speaksModern(p) })
	if err != nil {
		return nil, err
	}
	pr.noteSilence(modern)
	legacy, err := pr.findLegacy(ctx, modern.facts != nil)
	if err != nil {
		return nil, err
	}
	if modern.facts == nil && legacy.facts == nil {
		if modern, legacy, err = pr.lastResorts(ctx, modern, legacy); err != nil {
			return nil, err
		}
	}
	if modern.facts == nil && legacy.facts == nil {
		err := r.noConversation(modern, legacy)
		return r.lockedOut(err)
	}
	r.report.Server.Transport = string(pr.transport)
	return pr.choose(ctx, modern.facts, legacy.facts)
}

// lockedOut lets the scenarios about authorization run on a server that wants
// credentials which the runner does not have. Any other error stands.
func (r *run) lockedOut(err error) ([]*script.Facts, error) {
	refused, ok := errors.AsType[*client.Refused](err)
	if !ok || refused.Status.Code != http.StatusUnauthorized || !slices.ContainsFunc(r.Selected, (*Scenario).isAuth) {
		return nil, err
	}
	rev := spec.Revision(r.cfg.Revision)
	if !rev.Known() {
		rev = spec.NewestLegacy // it will not say which it speaks
	}
	f := r.newFacts(rev, spec.HTTP)
	f.Locked, r.attempts = true, append(r.attempts, troubled(string(spec.HTTP), err))
	return []*script.Facts{f}, nil
}

func speaksModern(p *probe) bool {
	lists := func(versions any) bool { return slices.Contains(jsonval.Array(versions), any(string(p.revision))) }
	switch p.reply.Code() {
	case spec.CodeHeaderMismatch, spec.CodeMissingCapability:
		return true
	case spec.CodeUnsupportedVersion:
		return lists(jsonval.Get(p.reply["error"], "data", "supported"))
	}
	if versions := jsonval.Array(p.result("supportedVersions")); len(versions) > 0 {
		return lists(versions)
	}
	// Some legacy servers answer any request with an empty result, so a result alone proves nothing.
	return p.result("resultType") != nil && p.result("capabilities") != nil
}

// noteSilence shortens later waits for a server that has had its time to start.
func (pr *prober) noteSilence(p *probe) {
	if client.TimedOut(p.err) && !p.answered {
		pr.patience = min(pr.cfg.Timeout, pr.cfg.StartTimeout, max(secondChance, pr.cfg.Timeout/2))
	}
}

func agreesTo(rev spec.Revision) func(*probe, *client.Client) bool {
	return func(p *probe, _ *client.Client) bool { return p.result("protocolVersion") == string(rev) }
}

func agreesToLegacy(p *probe, _ *client.Client) bool {
	agreed := spec.Revision(jsonval.String(p.result("protocolVersion")))
	return agreed.Known() && !agreed.Modern()
}

// findLegacy offers the legacy revisions from the newest down, until one is
// agreed on. Without agreement it returns the first probe.
func (pr *prober) findLegacy(ctx context.Context, isModern bool) (*probe, error) {
	var first *probe
	for _, rev := range slices.Backward(spec.Revisions()) {
		if rev.Modern() {
			continue
		}
		p, err := pr.greet(ctx, rev, agreesToLegacy)
		if err != nil || p.facts != nil {
			return p, err
		}
		if first == nil {
			first = p
		}
		if p.reply == nil || isModern {
			break
		}
	}
	return first, nil
}

// lastResorts looks for an HTTP+SSE server, and for a modern one whose discovery is broken.
func (pr *prober) lastResorts(ctx context.Context, modern, legacy *probe) (*probe, *probe, error) {
	_, refused := errors.AsType[*client.Refused](legacy.err)
	if pr.transport == spec.HTTP && !refused {
		pr.transport = spec.SSE
		sse, err := pr.findLegacy(ctx, false)
		if err != nil || sse.facts != nil || sse.answered {
			return modern, sse, err
		}
		if pr.transport = spec.HTTP; legacy.err != nil {
			legacy.err = fmt.Errorf("%w; as HTTP+SSE, %s", legacy.err, strings.TrimPrefix(sse.err.Error(), cannotOpenSSE))
		}
	}
	if modern.reply == nil || !legacy.reply.Failed() || modern.reply.Code() == spec.CodeUnsupportedVersion {
		return modern, legacy, nil
	}
	again, err := pr.greet(ctx, spec.NewestModern, func(p *probe, c *client.Client) bool {
		reply, err := c.Do(ctx, client.Request{Method: "tools/list", HandMade: true})
		return p.result("capabilities") != nil || err == nil && jsonval.Get(reply.Message["result"], "resultType") != nil
	})
	return again, legacy, err
}

// noConversation gives the verdict on something that could not be greeted: its
// faults if it is a server, and otherwise an error.
func (r *run) noConversation(modern, legacy *probe) error {
	for _, p := range []*probe{legacy, modern} {
		if refused, ok := errors.AsType[*client.Refused](p.err); ok {
			return refused
		}
	}
	if modern.reply.Code() == spec.CodeUnsupportedVersion || len(jsonval.Array(modern.result("supportedVersions"))) > 0 {
		offered := append(jsonval.Array(modern.reply["error"], "data", "supported"), jsonval.Array(modern.result("supportedVersions"))...)
		if !slices.ContainsFunc(offered, func(v any) bool { return spec.Revision(jsonval.String(v)).Known() }) {
			return fmt.Errorf("the server speaks only %s, which this runner does not know", jsonval.Show(offered))
		}
	}
	if legacy.answered || modern.answered {
		a := handshakeAttempt(legacy)
		if slices.ContainsFunc(a.Findings, func(f script.Finding) bool { return spec.Lookup(f.Rule).Level.Fails() }) {
			r.report.Server.Transport, r.attempts = string(legacy.transport), append(r.attempts, a)
			r.note("no conversation could be opened, so no scenario was run")
			return nil
		}
	}
	if legacy.err == nil {
		return fmt.Errorf("the server speaks only %s, which this runner does not know", jsonval.Show(legacy.result("protocolVersion")))
	}
	return r.notAServer(modern, legacy)
}

func (r *run) notAServer(modern, legacy *probe) error {
	var what string
	if r.target.URL != nil {
		what = r.target.URL.Redacted()
	} else {
		what = r.target.Command[0]
	}
	reason := strings.TrimPrefix(legacy.err.Error(), "no reply: ")
	switch {
	case client.TimedOut(legacy.err) && legacy.heard:
		reason = fmt.Sprintf("what it sent in %v (--start-timeout) held no reply", r.cfg.StartTimeout)
	case client.TimedOut(legacy.err):
		reason = fmt.Sprintf("it stayed silent for %v (--start-timeout)", r.cfg.StartTimeout)
	}
	for _, f := range legacy.findings {
		if f.Rule == "stdio.stdout-clean" && len(f.Received.Data) > 0 {
			reason += ", and only printed " + jsonval.Show(string(f.Received.Data))
			break
		}
	}
	err := fmt.Errorf("%s did not answer as an MCP server: %s", what, reason)
	return target.WithStderr(err, cmp.Or(legacy.stderr, modern.stderr))
}

// choose picks the revisions that were asked for, greeting the server in each that is still in doubt.
func (pr *prober) choose(ctx context.Context, modern, legacy *script.Facts) ([]*script.Facts, error) {
	spoken := slices.DeleteFunc([]*script.Facts{modern, legacy}, func(f *script.Facts) bool { return f == nil })
	var lanes []*script.Facts
	for _, rev := range slices.Backward(spec.Revisions()) {
		asked := pr.cfg.Revision == string(rev) || pr.cfg.Revision == allRevisions
		i := slices.IndexFunc(spoken, func(f *script.Facts) bool { return f.Revision == rev })
		switch {
		case i >= 0 && (asked || pr.cfg.Revision == ""):
			lanes = append(lanes, spoken[i])
			continue
		case !asked:
			continue
		case rev == spec.V20241105 && pr.transport == spec.HTTP && pr.cfg.Revision == allRevisions:
			pr.note("%s has no Streamable HTTP, so it was not run", rev)
			continue
		case legacy != nil && rev < legacy.Revision:
			p, err := pr.greet(ctx, rev, agreesTo(rev))
			if err != nil {
				return nil, err
			}
			if p.facts != nil {
				lanes = append(lanes, p.facts)
				continue
			}
		}
		if pr.cfg.Revision != allRevisions {
			return nil, fmt.Errorf("%w %s over %s; its newest revision is %s", errUnspoken, rev, pr.transport, spoken[0].Revision)
		}
		pr.note("the server does not speak %s over %s", rev, pr.transport)
	}
	for _, f := range lanes {
		if legacy != nil {
			f.NewestLegacy = legacy.Revision
		}
	}
	return lanes, nil
}
