package suite

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	// nudgeAfter is when a silent stdio server is also sent initialize: a legacy
	// server may ignore server/discover, and only a reply tells it from a slow one.
	nudgeAfter = time.Second
	// replyGrace is how much longer a greeting may take once the server has replied to something.
	replyGrace = 2 * time.Second
	// secondChance is how long a greeting may take once another has had the whole start timeout in vain.
	secondChance = 5 * time.Second
	glance       = 50 * time.Millisecond
)

// prober greets the server to learn what it speaks.
type prober struct {
	*run
	transport spec.Transport
	server    *target.Server // over HTTP, one serves every probe
	patience  time.Duration
	lists     map[string][]any // the newest that were read, by member
}

// probe is what came of one greeting.
type probe struct {
	revision  spec.Revision
	transport spec.Transport
	reply     wire.Message
	err       error
	answered  bool // something came that was meant as a JSON-RPC response
	heard     bool // anything at all came
	facts     *script.Facts
	findings  []script.Finding
	stderr    string
}

func (p *probe) result(keys ...string) any { return jsonval.Get(p.reply["result"], keys...) }

// greet opens a conversation in rev, and surveys the server if accept likes
// the outcome. An error means that there is no server to greet.
func (pr *prober) greet(ctx context.Context, rev spec.Revision, accept func(*probe, *client.Client) bool) (*probe, error) {
	if pr.server == nil || pr.server.Exited() {
		pr.stop()
		var err error
		if pr.server, err = pr.startServer(ctx, pr.scratch, filepath.Join(pr.scratch, "data")); err != nil {
			return nil, err
		}
	}
	p := &probe{revision: rev, transport: pr.transport}
	opts := pr.clientOptions(rev)
	opts.Timeout = pr.learnt.pace.Timeout(opts.Timeout)
	if len(pr.learnt.unending) > 0 {
		opts.ListTime = pr.cfg.Timeout // in another revision, a list has had all its time in vain
	}
	s, err := openWith(ctx, pr.server, pr.transport, judge.Known{}, opts)
	if p.err = err; err != nil {
		return p, ctx.Err()
	}
	reply, err := pr.firstReply(ctx, s.Client, rev)
	if p.err = err; err == nil {
		p.reply = reply.Message
	}
	if accept(p, s.Client) {
		p.facts = pr.survey(ctx, s.Client, p)
	}
	p.answered, p.heard = answered(s.Client.Conn(), 0), heard(s.Client.Conn())
	if p.err != nil {
		s.Died() // so that its last words are in, and the next probe starts another
		p.stderr = pr.server.Stderr()
	}
	s.Client.Close(ctx)
	if pr.transport == spec.Stdio {
		pr.stop()
	}
	if p.facts == nil { // or else scenarios will see the same
		p.findings = lighten(s.Review(true))
	}
	return p, ctx.Err()
}

func (pr *prober) stop() {
	if pr.server != nil {
		pr.server.Stop()
		pr.server = nil
	}
}

// firstReply waits long for a server that is starting, but not for one that
// has started and whose reply cannot be read.
func (pr *prober) firstReply(ctx context.Context, c *client.Client, rev spec.Revision) (*client.Reply, error) {
	call, began := c.Start(c.Greeting()), time.Now()
	limit := pr.learnt.pace.StartTimeout(pr.patience, pr.cfg.Timeout)
	nudge := rev.Modern() && pr.transport == spec.Stdio
	for time.Since(began) < limit {
		_, err := c.Peek(ctx, call, glance)
		if !client.TimedOut(err) {
			if err != nil {
				return nil, c.Abandon(call, err)
			}
			return c.Await(ctx, call, 0)
		}
		if answered(c.Conn(), call.Sent.Seq) {
			limit = min(limit, time.Since(began)+min(replyGrace, pr.cfg.Timeout))
		}
		if nudge && time.Since(began) > min(nudgeAfter, limit/2) {
			nudge = false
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
