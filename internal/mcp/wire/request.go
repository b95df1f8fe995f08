package wire

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/net/http/httpguts"
)

// Detour is a response that made the client repeat its request.
type Detour struct {
	Code int
	Path string        // where a redirect led
	Wait time.Duration // what Retry-After asked for
}

// Redirect returns the first redirect on the way to a status, or nil.
func (e *Event) Redirect() *Detour {
	i := slices.IndexFunc(e.Detours, func(d Detour) bool { return d.Path != "" })
	if i < 0 {
		return nil
	}
	return &e.Detours[i]
}

// checkHeader refuses what net/http would, so that this is not taken for a failed connection.
func checkHeader(header http.Header) error {
	for name, values := range header {
		isInvalid := func(value string) bool { return !httpguts.ValidHeaderFieldValue(value) }
		if !httpguts.ValidHeaderFieldName(name) || slices.ContainsFunc(values, isInvalid) {
			return fmt.Errorf("the header %q has a character that HTTP does not allow", name)
		}
	}
	return nil
}

// maxRenewals is how often one request is made again with a new token.
const maxRenewals = 2

// perform makes a request, again if the server puts it off, and records the last response.
func (c *HTTP) perform(x *exchange, f Frame, address *url.URL, header http.Header) error {
	var detours []Detour
	var waited time.Duration
	wait := x.turn
	for retries := 0; ; retries++ {
		if err := c.pause(x, wait); err != nil {
			return err
		}
		resp, err := c.authorized(x, f, address, header)
		if err != nil {
			return err
		}
		detours = append(detours, redirects(resp)...)
		later, asked := RetryAfter(resp.StatusCode, resp.Header)
		if !asked || later > MaxPause-waited || retries == maxRetries {
			c.log.Add(&Event{Kind: Status, Exchange: x.seq, Code: resp.StatusCode, Header: resp.Header, Detours: detours, Refusal: c.explain(x, resp)})
			err = c.readBody(x, resp)
			resp.Body.Close()
			return err
		}
		resp.Body.Close()
		detours = append(detours, Detour{Code: resp.StatusCode, Wait: later})
		waited += later
		wait = max(later, c.route.reserve())
	}
}

// pause waits without that counting against a timeout.
func (c *HTTP) pause(x *exchange, wait time.Duration) error {
	if wait <= 0 {
		return nil
	}
	c.log.Pause(wait)
	select {
	case <-time.After(wait):
		return nil
	case <-x.ctx.Done():
		return x.ctx.Err()
	}
}

// authorized makes a request with the identity's token, and again if that was refused and has been renewed.
// The identity may keep it waiting for an issuer or a command, which is none of the server's time.
func (c *HTTP) authorized(x *exchange, f Frame, address *url.URL, header http.Header) (*http.Response, error) {
	if !x.takesToken {
		return c.roundTrip(x, f, address, header)
	}
	header = header.Clone()
	for renewals := 0; ; renewals++ {
		release := c.log.hold()
		authorization, err := x.identity.Authorization(x.ctx)
		release()
		if err != nil {
			return nil, err
		}
		header.Set("Authorization", authorization)
		resp, err := c.roundTrip(x, f, address, header)
		if err != nil || renewals == maxRenewals {
			return resp, err
		}
		release = c.log.hold()
		isRenewed := x.identity.Answered(x.ctx, authorization, resp)
		release()
		if !isRenewed {
			return resp, nil
		}
		resp.Body.Close()
		if err := c.pause(x, c.route.reserve()); err != nil {
			return nil, err
		}
	}
}

// explain says why the server has refused the identity, or returns "" for any other response.
func (c *HTTP) explain(x *exchange, resp *http.Response) string {
	if x.identity == nil || resp.Request == nil || resp.StatusCode != http.StatusUnauthorized && resp.StatusCode != http.StatusForbidden {
		return ""
	}
	release := c.log.hold() // another request may be renewing its token
	defer release()
	return x.identity.Explain(resp.Request.Header, resp)
}

func (c *HTTP) roundTrip(x *exchange, f Frame, address *url.URL, header http.Header) (*http.Response, error) {
	ctx, received := countReceived(x.ctx)
	req, err := http.NewRequestWithContext(ctx, f.Verb, address.String(), bytes.NewReader(f.Data))
	if err != nil {
		return nil, err
	}
	if f.Split > 0 {
		req.Body = io.NopCloser(splitReader(f.Data, f.Split))
	}
	req.Header = header.Clone()
	req.Host = cmp.Or(header.Get("Host"), req.Host)
	resp, err := c.client.Do(req)
	if err != nil && received.Load() >= maxHeader {
		c.log.overflow("the headers of a response are larger than %d MiB", maxHeader>>20)
	}
	if ue, ok := errors.AsType[*url.Error](err); ok {
		return nil, ue.Err // the rest repeats the URL, which may hold a secret
	}
	return resp, err
}

// redirects returns those that led to resp, in their order.
func redirects(resp *http.Response) (detours []Detour) {
	for req := resp.Request; req.Response != nil; req = req.Response.Request {
		detours = append(detours, Detour{Code: req.Response.StatusCode, Path: pathOf(req.URL)})
	}
	slices.Reverse(detours)
	return detours
}

// pathOf leaves out the query, which may hold a secret.
func pathOf(u *url.URL) string {
	if u.Path == "" {
		return "/"
	}
	return u.EscapedPath()
}
