// Package detect finds out what a server speaks and offers: its transport, its
// revisions, and the lists that later steps depend on.
package detect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// AllRevisions asks for every revision that the server speaks.
const AllRevisions = "all"

// ErrUnspoken begins the error for a revision that was asked for in vain.
var ErrUnspoken = errors.New("the server does not speak")

// Options say what to find out.
type Options struct {
	Revision string   // a revision, AllRevisions, or "" for the newest of each era
	Lists    []string // the lists to read beside the tools, by their members
	// Keep asks for the last conversation to be left open, if it is over stdio and went well. That saves a start of the server.
	Keep bool
}

// Result is what was found out.
type Result struct {
	Transport spec.Transport
	Revisions []*session.Facts // newest first
	Notes     []string
	// Failure is set, and Revisions is empty, if a server is there but its faults
	// kept every conversation from opening.
	Failure *Failure
	// Kept is the open conversation, in the revision of KeptFor, or nil. The caller ends it.
	Kept    *session.Session
	KeptFor *session.Facts
}

// Failure is a greeting that went wrong by the server's fault.
type Failure struct {
	Revision spec.Revision
	Findings []session.Finding
}

// detector greets the server in one way after another.
type detector struct {
	launcher *session.Launcher
	opts     Options
	result   *Result

	transport    spec.Transport // the one that is being tried
	server       *target.Server // over HTTP, one process serves every probe
	startTimeout time.Duration
	lists        map[string][]any // the newest that were read, by member
	sawUnending  bool             // some list had no last page
}

// Run greets the server in the order that the specification gives: a modern
// request, then initialize, then HTTP+SSE. The result is never nil: beside an
// error, it holds what was found until then.
func Run(ctx context.Context, launcher *session.Launcher, opts Options) (*Result, error) {
	d := &detector{launcher: launcher, opts: opts, transport: spec.Stdio, startTimeout: launcher.Target.StartTimeout, lists: map[string][]any{}}
	if launcher.Target.URL != nil {
		d.transport = spec.HTTP
	}
	d.result = &Result{Transport: d.transport}
	err := d.run(ctx)
	if err != nil || !slices.Contains(d.result.Revisions, d.result.KeptFor) {
		d.dropKept(ctx)
	}
	d.stopServer()
	return d.result, err
}

// WithTools returns the facts of the newest revision that fits, for a command that is of no use without tools.
func WithTools(ctx context.Context, launcher *session.Launcher, revision string) (*session.Facts, error) {
	found, err := Run(ctx, launcher, Options{Revision: revision})
	switch {
	case err != nil:
		return nil, err
	case len(found.Revisions) == 0:
		return nil, errors.New("no conversation could be opened; conformance run shows why")
	case len(found.Revisions[0].Lists["tools"]) == 0:
		return nil, found.Revisions[0].WhyNoTools()
	}
	return found.Revisions[0], nil
}

func (d *detector) run(ctx context.Context) error {
	if rev := spec.Revision(d.opts.Revision); rev.Known() && !rev.Modern() {
		// If the server agrees to the one revision that is wanted, the rest need not be known.
		p, err := d.greet(ctx, rev, agreesTo(rev))
		if err != nil {
			return err
		}
		if p.facts != nil {
			return d.choose(ctx, nil, p.facts)
		}
		d.noteSilence(p)
	}
	modern, err := d.greet(ctx, spec.NewestModern, speaksModern)
	if err != nil {
		return err
	}
	d.noteSilence(modern)
	legacy, err := d.findLegacy(ctx, modern.facts != nil)
	if err != nil {
		return err
	}
	if modern.facts == nil && legacy.facts == nil {
		modern, legacy, err = d.lastResorts(ctx, modern, legacy)
		if err != nil {
			return err
		}
	}
	if modern.facts == nil && legacy.facts == nil {
		return d.noConversation(modern, legacy)
	}
	d.result.Transport = d.transport
	return d.choose(ctx, modern.facts, legacy.facts)
}

func (d *detector) note(format string, args ...any) {
	d.result.Notes = append(d.result.Notes, fmt.Sprintf(format, args...))
}

func speaksModern(p *probe, _ *client.Client) bool {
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

func agreesTo(rev spec.Revision) acceptance {
	return func(p *probe, _ *client.Client) bool { return p.agreed() == rev }
}

func agreesToLegacy(p *probe, _ *client.Client) bool {
	agreed := p.agreed()
	return agreed.Known() && !agreed.Modern()
}

// noteSilence shortens later waits for a server that has had its time to start.
func (d *detector) noteSilence(p *probe) {
	if client.TimedOut(p.err) && !p.answered {
		timeout := d.launcher.Timeout
		d.startTimeout = min(timeout, d.launcher.Target.StartTimeout, max(secondChance, timeout/2))
	}
}

// findLegacy offers the legacy revisions from the newest down, until one is
// agreed on. Without agreement it returns the first probe.
func (d *detector) findLegacy(ctx context.Context, isModern bool) (*probe, error) {
	var first *probe
	for _, rev := range slices.Backward(spec.Revisions()) {
		if rev.Modern() {
			continue
		}
		p, err := d.greet(ctx, rev, agreesToLegacy)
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
func (d *detector) lastResorts(ctx context.Context, modern, legacy *probe) (*probe, *probe, error) {
	_, refused := errors.AsType[*wire.Refused](legacy.err)
	if d.transport == spec.HTTP && !refused {
		d.transport = spec.SSE
		sse, err := d.findLegacy(ctx, false)
		if err != nil || sse.facts != nil || sse.answered {
			return modern, sse, err
		}
		d.transport = spec.HTTP
		legacy.asSSE = sse.err
	}
	if modern.reply == nil || !legacy.reply.Failed() || modern.reply.Code() == spec.CodeUnsupportedVersion {
		return modern, legacy, nil
	}
	again, err := d.greet(ctx, spec.NewestModern, func(p *probe, c *client.Client) bool {
		reply, err := c.Do(ctx, client.Request{Method: "tools/list", HandMade: true})
		return p.result("capabilities") != nil || err == nil && jsonval.Get(reply.Message["result"], "resultType") != nil
	})
	return again, legacy, err
}

// choose picks the revisions that were asked for, greeting the server in each that is still in doubt.
func (d *detector) choose(ctx context.Context, modern, legacy *session.Facts) error {
	spoken := slices.DeleteFunc([]*session.Facts{modern, legacy}, func(f *session.Facts) bool { return f == nil })
	all := d.opts.Revision == AllRevisions
	var chosen []*session.Facts
	for _, rev := range slices.Backward(spec.Revisions()) {
		asked := all || d.opts.Revision == string(rev)
		i := slices.IndexFunc(spoken, func(f *session.Facts) bool { return f.Revision == rev })
		switch {
		case i >= 0 && (asked || d.opts.Revision == ""):
			chosen = append(chosen, spoken[i])
			continue
		case !asked:
			continue
		case rev == spec.V20241105 && d.transport == spec.HTTP && all:
			d.note("%s has no Streamable HTTP, so it was not run", rev)
			continue
		case legacy != nil && rev < legacy.Revision:
			p, err := d.greet(ctx, rev, agreesTo(rev))
			if err != nil {
				return err
			}
			if p.facts != nil {
				chosen = append(chosen, p.facts)
				continue
			}
		}
		if !all {
			return fmt.Errorf("%w %s over %s; its newest revision is %s", ErrUnspoken, rev, d.transport, spoken[0].Revision)
		}
		d.note("the server does not speak %s over %s", rev, d.transport)
	}
	if legacy != nil {
		for _, f := range chosen {
			f.NewestLegacy = legacy.Revision
		}
	}
	d.result.Revisions = chosen
	return nil
}
