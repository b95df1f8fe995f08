// Package judge turns a transcript into findings. It looks only at events, so
// the same events always give the same findings.
//
// A check reports a rule without asking whether the revision or transport has
// it: the catalogue decides that.
package judge

import (
	"fmt"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Finding is one broken rule.
type Finding struct {
	Rule     *spec.Rule
	Message  string
	Cause    string      // findings with one rule and cause have one root, and are reported once
	Sent     *wire.Event // may be nil
	Received *wire.Event // may be nil
	Standing bool        // it is about a definition, so seeing it again is not another instance
	Err      error       // why no reply came, or what kept the runner from judging; else nil

	Tool   string     // the one that it is about, if any
	Only   []spec.App // if not nil, the rule's other clients cope with this instance
	Outage bool       // this instance stops many clients, although not every instance of its rule does

	// Formerly is the message as a release worded it, if that differs. Baselines of then match it.
	Formerly string
}

// Rejections returns what clients are known to do about the finding.
func (f Finding) Rejections() []spec.Rejection {
	return slices.DeleteFunc(slices.Clone(f.Rule.Clients), func(r spec.Rejection) bool {
		return f.Only != nil && !slices.Contains(f.Only, r.Client)
	})
}

// Known is what the runner knows of the server before this conversation.
type Known struct {
	Name         string // the one that it gives itself
	Alias        string // the one that it has in a client's file, if it comes from one
	Capabilities jsonval.Object
	Tools        map[string]jsonval.Object
	Schemas      *Schemas // may be nil

	// HoldsSecret reports whether a text holds a credential that the user gave. It may be nil.
	HoldsSecret func(text string) bool
}

// Judge follows one connection.
type Judge struct {
	rules    *spec.Catalogue
	rev      spec.Revision
	over     spec.Transport
	findings []Finding

	ledger
	framing framing
	peers   peers
	tools   tools
	streams streams
	scopes  map[string]string // the cacheScope of the first page of each list

	taskCalls   map[string]*request // by the id of a task, the call that made it
	tasks       taskLedger          // those of the extension
	provocation provocation
	holdsSecret func(text string) bool
}

// New returns a judge for a conversation that is to be held in rev.
func New(rules *spec.Catalogue, rev spec.Revision, over spec.Transport, known Known) *Judge {
	j := &Judge{rules: rules, rev: rev, over: over, ledger: newLedger(), tools: newTools(known), streams: newStreams(), scopes: map[string]string{}}
	j.peers = peers{name: known.Name, alias: known.Alias, server: known.Capabilities, serverIDs: map[string]bool{}}
	j.taskCalls = map[string]*request{}
	j.tasks.byID = map[string]*task{}
	j.provocation.unprovoked = map[string]bool{}
	j.holdsSecret = known.HoldsSecret
	return j
}

// Review takes the next events and returns what they show. Some findings wait
// for later events; final says that there will be none.
func (j *Judge) Review(events []*wire.Event, final bool) []Finding {
	for _, e := range events {
		switch e.Kind {
		case wire.Sent:
			j.noteSent(e)
			j.checkResume(e)
		case wire.Received:
			j.checkStreamEvent(e)
			j.checkBody(e)
			for _, m := range j.checkFrame(e) {
				j.checkMessage(e, m)
			}
		case wire.Status:
			j.checkStatus(e)
		case wire.Body:
			j.checkStreamEvent(e)
			j.checkBody(e)
		case wire.Abandoned:
			j.checkAbandoned(e)
		case wire.Ended, wire.Closed:
			j.settleStatus(e.Exchange)
			j.checkEnd(e)
		case wire.Overflow:
			j.report(spec.RuleTrouble, evidence{err: e.Err}, "%s", e.Note)
		}
	}
	j.settleStrays(final)
	findings := j.findings
	j.findings = nil
	return findings
}

func (j *Judge) checkMessage(e *wire.Event, m wire.Message) {
	j.endProvocation(m)
	j.checkEnvelope(e, m)
	switch {
	case m.IsResponse():
		req := j.pair(e, m)
		if req != nil {
			j.checkStartTime(req, e)
			j.checkResponse(req, e, m)
		}
	case m.Method() == "":
	case m.Has("id") && !isNotification(m.Method()):
		j.checkServerRequest(e, m)
	default:
		j.checkNotification(e, m)
	}
}

// evidence is what a finding points to.
type evidence struct {
	sent, received *wire.Event
	cause          string
	standing       bool
	err            error

	// These become the fields of a Finding that say which clients suffer.
	tool     string
	only     []spec.App
	outage   bool
	formerly string
}

// in limits a finding to some of its rule's clients, or to none.
func (ev evidence) in(apps ...spec.App) evidence {
	ev.only = append([]spec.App{}, apps...)
	return ev
}

// stopsClients marks a finding as an outage.
func (ev evidence) stopsClients() evidence {
	ev.outage = true
	return ev
}

func (ev evidence) because(cause string) evidence {
	ev.cause = cause
	return ev
}

func (j *Judge) report(id string, ev evidence, format string, args ...any) {
	rule := j.rules.Rule(id)
	if !rule.BindsServer(j.rev, j.over, j.peers.server) {
		return
	}
	j.findings = append(j.findings, j.allowForProvocation(Finding{
		Rule: rule, Message: fmt.Sprintf(format, args...), Cause: ev.cause,
		Sent: ev.sent, Received: ev.received, Standing: ev.standing, Err: ev.err,
		Tool: ev.tool, Only: ev.only, Outage: ev.outage, Formerly: ev.formerly,
	}))
}

// quote shows a server's raw text in a sentence.
func quote(data []byte) string { return jsonval.Show(string(data)) }
