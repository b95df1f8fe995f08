package wire

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

const maxRedirects = 3

// HTTP is a Streamable HTTP connection, or after OpenSSE an HTTP+SSE one.
type HTTP struct {
	log    Transcript
	base   *url.URL
	route  Route
	client *http.Client
	ctx    context.Context
	cancel context.CancelFunc
	wg     sync.WaitGroup

	mu        sync.Mutex
	exchanges map[int]*exchange // those still open
	stream    int               // HTTP+SSE: the exchange that carries all messages
	endpoint  *url.URL          // HTTP+SSE: where messages are posted
}

type exchange struct {
	seq    int
	ctx    context.Context
	cancel context.CancelFunc

	identity   *auth.Identity // may be nil
	takesToken bool
	turn       time.Duration // how long the limit on the rate makes it wait

	mu     sync.Mutex
	parser streamParser
}

// NewHTTP returns a connection to base.
func NewHTTP(base *url.URL, route Route) *HTTP {
	c := &HTTP{base: base, route: route, exchanges: map[int]*exchange{}}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.client = &http.Client{
		Transport: route.Transport(),
		Jar:       cmp.Or(route.Client, &http.Client{}).Jar,
		CheckRedirect: func(req *http.Request, via []*http.Request) error {
			if len(via) > maxRedirects || req.Method != via[0].Method || !sameOrigin(req.URL, base) {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
	return c
}

// sameOrigin reports whether two URLs have one scheme, host and port.
func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && Port(a) == Port(b)
}

// Port returns the port of an HTTP URL, stated or not.
func Port(u *url.URL) string {
	switch {
	case u.Port() != "":
		return u.Port()
	case u.Scheme == "https":
		return "443"
	}
	return "80"
}

// Transport implements Conn.
func (c *HTTP) Transport() spec.Transport {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stream != 0 {
		return spec.SSE
	}
	return spec.HTTP
}

// Log implements Conn.
func (c *HTTP) Log() *Transcript { return &c.log }

// Send implements Conn.
func (c *HTTP) Send(f Frame) *Event {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.send(f)
}

func (c *HTTP) send(f Frame) *Event {
	if f.Verb == "" {
		f.Verb = http.MethodPost
	}
	header := http.Header{"User-Agent": {"mcpconform"}}
	identity := cmp.Or(f.As, c.route.Identity)
	if identity != nil {
		maps.Copy(header, identity.Header)
	}
	_, isGiven := f.Header["Authorization"]
	takesToken := identity != nil && identity.HasTokens() && !isGiven
	if takesToken {
		header.Set("Authorization", "Bearer") // the token is added as the request leaves, and is kept out of the transcript
	}
	maps.Copy(header, f.Header)
	maps.DeleteFunc(header, func(_ string, values []string) bool { return len(values) == 0 })
	address, err := c.addressOf(f)
	if err == nil {
		err = checkHeader(header)
	}
	sent := &Event{Kind: Sent, Data: f.Data, HandMade: f.HandMade, Verb: f.Verb, Header: header}
	if address != nil {
		sent.Path = pathOf(address)
	}
	c.log.Add(sent)
	if err != nil {
		err = fmt.Errorf("the request was not sent: %w", err)
		c.log.Add(&Event{Kind: Ended, Exchange: sent.Seq, ByClient: true, Note: err.Error(), Err: err})
		return sent
	}
	x := &exchange{seq: sent.Seq, identity: identity, takesToken: takesToken, turn: c.route.reserve()}
	x.ctx, x.cancel = context.WithCancel(c.ctx)
	if c.log.Overflowed() {
		x.cancel() // its response could not be recorded
		return sent
	}
	c.exchanges[x.seq] = x
	c.wg.Go(func() { c.finish(x, c.perform(x, f, address, header)) })
	return sent
}

func (c *HTTP) addressOf(f Frame) (*url.URL, error) {
	switch {
	case f.URL != "":
		return c.resolve(f.URL)
	case c.endpoint != nil && f.Verb == http.MethodPost:
		return c.endpoint, nil
	}
	return c.base, nil
}

// resolve makes an absolute URL of ref, which must stay on the target's origin.
func (c *HTTP) resolve(ref string) (*url.URL, error) {
	u, err := c.base.Parse(ref)
	if err != nil {
		return nil, err
	}
	if !sameOrigin(u, c.base) {
		return nil, fmt.Errorf("%s://%s is not the origin under test, and the runner contacts no other", u.Scheme, u.Host)
	}
	return u, nil
}

func (c *HTTP) finish(x *exchange, err error) {
	end := &Event{Kind: Ended, Exchange: x.seq, ByClient: x.ctx.Err() != nil}
	if !c.log.Overflowed() {
		end.Data = x.unfinished()
	}
	if err != nil {
		end.Note = err.Error()
	}
	if IsBarred(err) {
		end.ByClient = true
		end.Err = err
	}
	x.cancel()
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.exchanges, x.seq)
	if x.seq == c.stream {
		end.Kind, end.Note = Closed, "the server closed its event stream"
	}
	c.log.Add(end)
}

// Abort implements Conn.
func (c *HTTP) Abort(exchange int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if x := c.exchanges[exchange]; x != nil {
		x.cancel()
	}
}

// Unfinished implements Conn.
func (c *HTTP) Unfinished(exchange int) []byte {
	c.mu.Lock()
	if c.stream != 0 {
		exchange = c.stream
	}
	x := c.exchanges[exchange]
	c.mu.Unlock()
	if x == nil {
		return nil
	}
	return x.unfinished()
}

func (x *exchange) unfinished() []byte {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.parser.unfinished()
}

// Close implements Conn.
func (c *HTTP) Close() {
	c.cancel()
	c.wg.Wait()
	c.client.CloseIdleConnections()
}
