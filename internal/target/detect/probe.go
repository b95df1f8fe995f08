package detect

import (
	"bytes"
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
	initializeAfter = time.Second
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
		return p, ctx.Err()
	}
	reply, err := d.firstReply(ctx, s.Client, rev)
	p.err = err
	if err == nil {
		p.reply = reply.Message
	}
	if accept(p, s.Client) {
		p.facts = d.readFacts(ctx, s.Client, p)
	}
	p.answered = answered(s.Client.Conn(), 0)
	p.heard = heard(s.Client.Conn())
	if p.err != nil {
		s.Died() // this waits for the end of its stderr, and lets the next probe start another
		p.stderr = d.server.Stderr()
	}
	s.Client.Close(ctx)
	if d.transport == spec.Stdio {
		d.stopServer()
	}
	if p.facts == nil { // or else scenarios will see the same
		p.findings = session.Trim(s.Review(true))
	}
	return p, ctx.Err()
}

func (d *detector) stopServer() {
	if d.server != nil {
		d.server.Stop()
		d.server = nil
	}
}

// firstReply waits long for a server that is starting, but not for one that
// has started and whose reply cannot be read.
func (d *detector) firstReply(ctx context.Context, c *client.Client, rev spec.Revision) (*client.Reply, error) {
	call, began := c.Start(c.Greeting()), time.Now()
	limit := d.launcher.Pace.StartTimeout(d.startTimeout, d.launcher.Timeout)
	tryInitialize := rev.Modern() && d.transport == spec.Stdio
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
		if tryInitialize && time.Since(began) > min(initializeAfter, limit/2) {
			tryInitialize = false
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
