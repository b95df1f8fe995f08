package detect

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	// initializeAfter is when a silent stdio server is also sent initialize: a legacy
	// server may ignore server/discover, and only a reply tells it from a slow one.
	initializeAfter = 2500 * time.Millisecond
	// replyGrace is how much longer a greeting may take once the server has replied to something.
	replyGrace = 2 * time.Second
	// secondChance is how long a greeting may take once another has had the whole start timeout in vain.
	secondChance = 5 * time.Second
	pollInterval = 50 * time.Millisecond
)

// probe is what came of one greeting.
type probe struct {
	revision  spec.Revision
	transport spec.Transport
	reply     wire.Message
	err       error
	asSSE     error          // what came of trying the same address as HTTP+SSE
	answered  bool           // something came that was meant as a JSON-RPC response
	sentBoth  bool           // a modern greeting was followed by initialize
	heard     bool           // anything at all came
	facts     *session.Facts // nil unless the greeting was accepted
	findings  []session.Finding
	stderr    string
}

func (p *probe) result(keys ...string) any { return jsonval.Get(p.reply["result"], keys...) }

// An acceptance decides whether a probe has opened a conversation.
type acceptance func(*probe, *client.Client) bool

// greet opens a conversation in rev, and reads the server's facts if accept
// agrees. An error means that there is no server to greet.
func (d *detector) greet(ctx context.Context, rev spec.Revision, accept acceptance) (*probe, error) {
	p, err := d.greetOnce(ctx, rev, accept, rev.Modern() && d.transport == spec.Stdio)
	if err == nil && p.sentBoth && speaksModern(p, nil) {
		// It was only slow to start, and initialize may have turned that process to the legacy era.
		return d.greetOnce(ctx, rev, accept, false)
	}
	return p, err
}

func (d *detector) greetOnce(ctx context.Context, rev spec.Revision, accept acceptance, tryInitialize bool) (*probe, error) {
	d.dropKept(ctx)
	if d.server == nil || d.server.Exited() {
		d.stopServer()
		server, err := d.launcher.StartInScratch(ctx)
		if err != nil {
			return nil, err
		}
		d.server = server
	}
	p := &probe{revision: rev, transport: d.transport}
	waits := session.Waits{Reply: d.launcher.Pace.Timeout(d.launcher.Timeout)}
	if d.sawUnending {
		waits.List = d.launcher.Timeout // in another revision, a list has had all its time in vain
	}
	s, err := d.launcher.Open(ctx, d.server, d.launcher.NewFacts(rev, d.transport), waits)
	if err != nil {
		p.err = err
		return p, cmp.Or(ctx.Err(), whyBarred(err))
	}
	s.Greeting, p.err = d.firstReply(ctx, s.Client, p, tryInitialize)
	if p.err == nil {
		p.reply = s.Greeting.Message
	}
	ofGreeting := s.Review(false)
	if (!p.sentBoth || !speaksModern(p, nil)) && accept(p, s.Client) {
		p.facts = d.readFacts(ctx, s, p)
		s.Facts = p.facts
		for i, f := range ofGreeting {
			ofGreeting[i] = s.Attribute(f)
		}
	}
	p.answered = answered(s.Client.Conn(), 0)
	p.heard = heard(s.Client.Conn())
	if p.err != nil {
		s.Died() // this waits for the end of its stderr, and lets the next probe start another
		p.stderr = d.server.Stderr()
	}
	p.findings = session.Trim(slices.Concat(ofGreeting, s.Review(false)))
	if d.canKeep(p, s) {
		s.Unreported = ofGreeting
		d.result.Kept, d.result.KeptFor = s, p.facts
		d.server = nil
	} else {
		s.Client.Close(ctx)
		if d.transport == spec.Stdio {
			d.stopServer()
		}
		p.findings = append(p.findings, session.Trim(s.Review(true))...)
	}
	// An endpoint event is as sure a sign of an MCP server as a response.
	p.answered = p.answered || slices.ContainsFunc(p.findings, func(f session.Finding) bool { return f.Rule.ID == "sse.endpoint" })
	if p.facts != nil {
		p.facts.Findings = p.findings
	}
	return p, cmp.Or(ctx.Err(), whyBarred(p.err))
}

// whyBarred returns err if no other greeting would get any further, and else nil.
func whyBarred(err error) error {
	if wire.IsBarred(err) {
		return err
	}
	return nil
}

// canKeep reports whether scenarios could go on with a conversation just as with one of their own.
func (d *detector) canKeep(p *probe, s *session.Session) bool {
	if !d.opts.Keep || d.transport != spec.Stdio || p.facts == nil || p.facts.Revision != p.revision {
		return false
	}
	grave := func(f session.Finding) bool { return f.Rule.Level.Fails() || f.Rule.Level == spec.Trouble }
	return s.Usable() && !p.reply.Failed() && !d.sawUnending && !slices.ContainsFunc(p.findings, grave) &&
		d.launcher.Pace.Timeout(d.launcher.Timeout) == d.launcher.Timeout
}

// dropKept ends the kept conversation, since many servers cannot run twice at once.
func (d *detector) dropKept(ctx context.Context) {
	if d.result.Kept != nil {
		d.result.Kept.End(ctx)
	}
	d.result.Kept, d.result.KeptFor = nil, nil
}

func (d *detector) stopServer() {
	if d.server != nil {
		d.server.Stop()
		d.server = nil
	}
}

// firstReply waits long for a server that is starting, but not for one that
// has started and whose reply cannot be read.
func (d *detector) firstReply(ctx context.Context, c *client.Client, p *probe, tryInitialize bool) (*client.Reply, error) {
	call, began := c.Start(c.Greeting()), time.Now()
	limit := d.launcher.Pace.StartTimeout(d.startTimeout, d.launcher.Timeout)
	for time.Since(began) < limit {
		_, err := c.Peek(ctx, call, pollInterval)
		if !client.TimedOut(err) {
			if err != nil {
				return nil, c.Abandon(call, err)
			}
			return c.Await(ctx, call, 0)
		}
		if answered(c.Conn(), call.Sent.Seq) {
			limit = min(limit, time.Since(began)+min(replyGrace, d.launcher.Timeout))
		}
		if tryInitialize && !p.sentBoth && time.Since(began) > min(initializeAfter, limit/2) {
			p.sentBoth = true
			c.SendRaw(wire.Frame{Data: jsonval.Encode(jsonval.Object{
				"jsonrpc": "2.0", "id": "fallback", "method": "initialize",
				"params": jsonval.Object{"protocolVersion": string(spec.NewestLegacy), "capabilities": jsonval.Object{}, "clientInfo": client.Identity()},
			})})
		}
	}
	return nil, c.Abandon(call, client.Silence(limit.Round(100*time.Millisecond)))
}

func heard(conn wire.Conn) bool {
	events, _ := conn.Log().Since(0)
	return slices.ContainsFunc(events, func(e *wire.Event) bool {
		return e.Kind == wire.Status || e.Kind != wire.Sent && len(e.Data) > 0
	})
}

// answered reports whether the server has written something meant as a response, however framed.
func answered(conn wire.Conn, exchange int) bool {
	text := conn.Unfinished(exchange)
	events, _ := conn.Log().Since(0)
	for _, e := range events {
		if e.Kind == wire.Sent {
			continue
		}
		if slices.ContainsFunc(e.Messages(), wire.Message.IsResponse) {
			return true
		}
		if e.Value == nil && len(text) < 1<<20 {
			text = append(text, e.Data[:min(len(e.Data), 1<<20)]...)
		}
	}
	has := func(s string) bool { return bytes.Contains(text, []byte(s)) }
	return has("jsonrpc") && (has("result") || has("error"))
}
