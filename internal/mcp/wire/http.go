package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

const maxRedirects = 3

// HTTP is a Streamable HTTP connection, or after OpenSSE an HTTP+SSE one.
type HTTP struct {
	log    Transcript
	base   *url.URL
	header http.Header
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

	mu     sync.Mutex
	parser streamParser
}

// NewHTTP returns a connection to base that adds header to every request.
func NewHTTP(base *url.URL, header http.Header) *HTTP {
	c := &HTTP{base: base, header: header, exchanges: map[int]*exchange{}}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.client = &http.Client{
		// No proxy, since only the target may be contacted. No reuse, since a POST
		// that races with the server closing an idle connection would look like a fault.
		Transport: &http.Transport{DialContext: dialCounting, DisableKeepAlives: true, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: maxHeader},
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
	maps.Copy(header, c.header)
	maps.Copy(header, f.Header)
	maps.DeleteFunc(header, func(_ string, values []string) bool { return len(values) == 0 })
	sent := c.log.Add(&Event{Kind: Sent, Data: f.Data, HandMade: f.HandMade, Verb: f.Verb, Header: header})

	address := c.base
	if c.endpoint != nil && f.Verb == http.MethodPost {
		address = c.endpoint
	}
	x := &exchange{seq: sent.Seq}
	x.ctx, x.cancel = context.WithCancel(c.ctx)
	if c.log.Overflowed() {
		x.cancel() // its response could not be recorded
		return sent
	}
	c.exchanges[x.seq] = x
	c.wg.Go(func() { c.finish(x, c.perform(x, f, address, header.Clone())) })
	return sent
}

func (c *HTTP) perform(x *exchange, f Frame, address *url.URL, header http.Header) (err error) {
	if f.URL != "" {
		address, err = c.resolve(f.URL)
		if err != nil {
			return err
		}
	}
	ctx, received := countReceived(x.ctx)
	req, err := http.NewRequestWithContext(ctx, f.Verb, address.String(), bytes.NewReader(f.Data))
	if err != nil {
		return err
	}
	if f.Split > 0 {
		req.Body = io.NopCloser(splitReader(f.Data, f.Split))
	}
	req.Header = header
	if host := header.Get("Host"); host != "" {
		req.Host = host
	}
	resp, err := c.client.Do(req)
	if err != nil {
		if received.Load() >= maxHeader {
			c.log.overflow("the headers of a response are larger than %d MiB", maxHeader>>20)
		}
		if ue, ok := errors.AsType[*url.Error](err); ok {
			return ue.Err // the rest repeats the URL, which may hold a secret
		}
		return err
	}
	defer resp.Body.Close()
	c.log.Add(&Event{Kind: Status, Exchange: x.seq, Code: resp.StatusCode, Header: resp.Header})
	return c.readBody(x, resp)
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
