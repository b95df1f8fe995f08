// Package auth gets the runner into a server that wants credentials. It finds the server's
// authorization server, called the issuer here, and obtains, keeps and renews tokens.
package auth

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/time/rate"

	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// Limits on one request about authorization.
const (
	requestTimeout = 30 * time.Second
	maxDocument    = 1 << 20
	maxRedirects   = 3
)

// Site is a server that may want credentials, and what the user has allowed on the way to them.
type Site struct {
	URL       *url.URL
	Transport http.RoundTripper
	Proxy     *url.URL      // the one that Transport uses, or nil
	Limiter   *rate.Limiter // of the requests to the server's origin; may be nil
	Header    http.Header   // the user's own, which go to no other origin than the server's
	Issuer    string        // the one that the user has named, or ""
	Secrets   *secret.Set   // takes in every credential as soon as it is known

	LoginCommand []string // the words of the command that signs in to it

	confirmed []string // the issuers of its stored logins
}

// client follows only the redirects of a GET, and only within an origin.
func (s *Site) client() *http.Client {
	return &http.Client{Transport: siteTransport{s}, Timeout: requestTimeout, CheckRedirect: func(req *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects || via[0].Method != http.MethodGet || origin(req.URL) != origin(via[0].URL) {
			return http.ErrUseLastResponse
		}
		return nil
	}}
}

// siteTransport gives every request to the server's origin the user's headers and limit on the rate.
// A gateway in front of the server also stands in front of its metadata, and of an issuer there.
type siteTransport struct{ site *Site }

func (t siteTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	s := t.site
	if origin(req.URL) != origin(s.URL) {
		return s.Transport.RoundTrip(req)
	}
	if s.Limiter != nil {
		if err := s.Limiter.Wait(req.Context()); err != nil {
			return nil, err
		}
	}
	header := http.Header{}
	maps.Copy(header, s.Header)
	header.Del("Authorization")
	header.Del("Origin") // an issuer would take the runner for a web page
	maps.Copy(header, req.Header)
	req = req.Clone(req.Context())
	req.Header = header
	return s.Transport.RoundTrip(req)
}

// send makes a request with a JSON body, or none for nil. The caller closes the response.
func (s *Site) send(ctx context.Context, verb, address string, header http.Header, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, verb, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{"Accept": {"application/json"}, "User-Agent": {"mcpconform"}}
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	maps.Copy(req.Header, header)
	return s.client().Do(req)
}

func decodeBody(resp *http.Response, v any) error {
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxDocument+1))
	if err != nil {
		return err
	}
	if len(data) > maxDocument {
		return fmt.Errorf("it is larger than %d MiB", maxDocument>>20)
	}
	return json.Unmarshal(data, v)
}

// challenge asks, without a token, for one harmless thing after another, and returns the
// first demand for credentials. It is empty if there was none.
func (s *Site) challenge(ctx context.Context) (Challenge, error) {
	header := http.Header{"Accept": {"application/json, text/event-stream"}}
	defer func() {
		if header.Get("Mcp-Session-Id") == "" {
			return
		}
		if resp, err := s.send(ctx, http.MethodDelete, s.URL.String(), header, nil); err == nil {
			resp.Body.Close()
		}
	}()
	served := false
	for _, probe := range []struct {
		verb string
		body []byte
	}{
		{http.MethodPost, []byte(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"mcpconform","version":"1"}}}`)},
		{http.MethodPost, []byte(`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)},
		{http.MethodGet, nil},
	} {
		if probe.verb == http.MethodGet && served {
			break // only an HTTP+SSE server begins with a GET
		}
		resp, err := s.send(ctx, probe.verb, s.URL.String(), header, probe.body)
		if err != nil {
			return nil, fmt.Errorf("cannot ask the server for its issuer: %w", withoutURL(err))
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusUnauthorized {
			return ReadChallenge(resp.Header), nil
		}
		if session := resp.Header.Get("Mcp-Session-Id"); session != "" {
			header.Set("Mcp-Session-Id", session)
		}
		served = served || resp.StatusCode == http.StatusOK
	}
	return Challenge{}, nil
}

// withoutURL leaves out what net/http puts before an error, since a URL may hold a secret.
func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
