package detect

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// noConversation gives the verdict on something that could not be greeted: its
// faults if it is a server, and otherwise an error.
func (d *detector) noConversation(modern, legacy *probe) error {
	for _, p := range []*probe{legacy, modern} {
		if refused, ok := errors.AsType[*wire.Refused](p.err); ok {
			return refused
		}
	}
	if refused, ok := errors.AsType[*wire.Refused](legacy.asSSE); ok && !legacy.answered && !modern.answered {
		return refused
	}
	if modern.reply.Code() == spec.CodeUnsupportedVersion || len(jsonval.Array(modern.result("supportedVersions"))) > 0 {
		offered := slices.Concat(jsonval.Array(modern.reply["error"], "data", "supported"), jsonval.Array(modern.result("supportedVersions")))
		if !slices.ContainsFunc(offered, func(v any) bool { return spec.Revision(jsonval.String(v)).Known() }) {
			return fmt.Errorf("the server speaks only %s, which this runner does not know", jsonval.Show(offered))
		}
	}
	atFault := slices.ContainsFunc(legacy.findings, func(f session.Finding) bool { return f.Rule.Level.Fails() })
	if atFault && (legacy.answered || modern.answered) {
		for i := range legacy.findings {
			legacy.findings[i].Stderr = legacy.stderr
		}
		d.result.Transport = legacy.transport
		d.result.Failure = &Failure{Revision: legacy.revision, Findings: legacy.findings}
		d.note("no conversation could be opened, so no scenario was run")
		return nil
	}
	if legacy.err == nil {
		return fmt.Errorf("the server speaks only %s, which this runner does not know", jsonval.Show(legacy.result("protocolVersion")))
	}
	err := fmt.Errorf("%s did not answer as an MCP server: %s", d.targetName(), d.whyNoAnswer(legacy))
	return d.launcher.Target.FailedStart(err, cmp.Or(legacy.stderr, modern.stderr))
}

func (d *detector) targetName() string {
	if d.launcher.Target.InProcess() {
		return "the server in this process"
	}
	if u := d.launcher.Target.URL; u != nil {
		return u.Redacted()
	}
	return d.launcher.Target.Command[0]
}

func (d *detector) whyNoAnswer(p *probe) string {
	var reason string
	noReply, isNoReply := errors.AsType[*client.NoReply](p.err)
	switch {
	case client.TimedOut(p.err) && p.heard:
		reason = fmt.Sprintf("what it sent in %v (--start-timeout) held no reply", d.launcher.Target.StartTimeout)
	case client.TimedOut(p.err):
		reason = fmt.Sprintf("it stayed silent for %v (--start-timeout)", d.launcher.Target.StartTimeout)
	case isNoReply:
		reason = noReply.Reason
	default:
		reason = p.err.Error()
	}
	if asSSE := p.asSSE; asSSE != nil && !client.TimedOut(p.err) {
		if stream, ok := errors.AsType[*session.StreamError](asSSE); ok {
			asSSE = stream.Err
		}
		reason += "; as HTTP+SSE, " + asSSE.Error()
	}
	if t := d.launcher.Target; t.IsProxied() && t.URL.Scheme == "http" {
		reason += "; without TLS, those answers may be the proxy's own"
	}
	for _, f := range p.findings {
		if f.Rule.ID == "stdio.stdout-clean" && len(f.Received.Data) > 0 {
			return reason + ", and only printed " + jsonval.Show(string(f.Received.Data))
		}
	}
	return reason
}
