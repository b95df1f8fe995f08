package auth

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxReason is how many bytes of a server's or an issuer's reason are quoted.
const maxReason = 300

// client is the runner as an issuer knows it.
type client struct {
	ID     string `json:"id"`
	Secret string `json:"secret,omitempty"`
	Method string `json:"method,omitempty"` // how it proves itself at the token endpoint
}

// newClient chooses a way of sending the secret that the issuer supports.
func newClient(id, secret string, issuer Issuer) client {
	c := client{ID: id, Secret: secret, Method: "client_secret_basic"}
	switch {
	case secret == "":
		c.Method = "none"
	case slices.Contains(issuer.AuthMethods, "client_secret_post") && !slices.Contains(issuer.AuthMethods, c.Method):
		c.Method = "client_secret_post"
	}
	return c
}

func (c client) style() oauth2.AuthStyle {
	if c.Method == "client_secret_basic" {
		return oauth2.AuthStyleInHeader
	}
	return oauth2.AuthStyleInParams
}

func (s *Site) hideClient(c client) {
	if c.Secret != "" {
		s.Secrets.Add(c.Secret)
		s.Secrets.Add(base64.StdEncoding.EncodeToString([]byte(url.QueryEscape(c.ID) + ":" + url.QueryEscape(c.Secret))))
	}
}

// withClient makes the OAuth library use the site's transport and its rule for redirects.
func (s *Site) withClient(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, s.client())
}

// grant asks the token endpoint for a token, by the client-credentials grant unless params name another.
// The library's own way to refresh cannot send the resource.
func (s *Site) grant(ctx context.Context, endpoint string, c client, scopes []string, params url.Values) (*oauth2.Token, error) {
	config := clientcredentials.Config{ClientID: c.ID, ClientSecret: c.Secret, TokenURL: endpoint, Scopes: scopes, EndpointParams: params, AuthStyle: c.style()}
	return s.received(config.Token(s.withClient(ctx)))
}

// refusal is an issuer's no, as against a failure to reach it.
type refusal struct{ reason string }

func (r *refusal) Error() string { return "the issuer refused: " + r.reason }

func reasonOf(code, description string) string {
	if description == "" {
		return jsonval.Clip(code, maxReason)
	}
	return jsonval.Clip(fmt.Sprintf("%s (%s)", description, code), maxReason)
}

// received hides the secrets in a reply of the token endpoint. It words a refusal without the body, which may repeat them.
func (s *Site) received(granted *oauth2.Token, err error) (*oauth2.Token, error) {
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		reason := reasonOf(cmp.Or(refused.ErrorCode, fmt.Sprint("HTTP ", refused.Response.StatusCode)), refused.ErrorDescription)
		if isPassing(refused.Response.StatusCode) {
			return nil, fmt.Errorf("the issuer cannot answer now: %s", reason)
		}
		return nil, &refusal{reason}
	}
	if err != nil {
		return nil, withoutURL(err)
	}
	for _, value := range []string{granted.AccessToken, granted.RefreshToken, jsonval.String(granted.Extra("id_token"))} {
		s.Secrets.Add(value)
	}
	if !strings.EqualFold(granted.Type(), "Bearer") {
		return nil, fmt.Errorf("the issuer gave a token of the type %s; the runner can use only Bearer", jsonval.Show(granted.TokenType))
	}
	return granted, nil
}

// tokenOf returns the access token of a grant, which has the scopes that were asked for unless it says otherwise.
func tokenOf(granted *oauth2.Token, asked []string) token {
	t := newToken(granted.AccessToken, granted.Expiry)
	t.Scopes = asked
	// Entra and Okta write scp, as a string and as a list.
	claimed := claims(t.Value)
	for _, said := range []any{granted.Extra("scope"), claimed["scope"], claimed["scp"]} {
		scopes := strings.Fields(strings.Join(oneOrMore(said), " "))
		if len(scopes) > 0 {
			t.Scopes = scopes
			t.statesScopes = true
			break
		}
	}
	return t
}

// clientCredentials is the source of a client that acts for itself.
type clientCredentials struct {
	site       *Site
	id, secret string
	scopes     []string // the user's, or else those that the server has asked for
	isFixed    bool     // they are the user's
	found      *discovery
}

func (c *clientCredentials) obtain(ctx context.Context, _ string) (token, error) {
	if c.found == nil {
		found, err := c.site.discover(ctx, nil)
		if err != nil {
			return token{}, err
		}
		c.found = found
		if !c.isFixed {
			c.scopes = found.scopes
		}
	}
	t, err := c.ask(ctx, c.found.resource, c.scopes)
	if err != nil {
		return t, c.found.explain(fmt.Errorf("cannot get a token for the client %s from %s: %w", c.id, c.found.issuer.Issuer, err))
	}
	return t, nil
}

func (c *clientCredentials) ask(ctx context.Context, resource string, scopes []string) (token, error) {
	granted, err := c.site.grant(ctx, c.found.issuer.Token, newClient(c.id, c.secret, c.found.issuer), scopes, url.Values{"resource": {resource}})
	if err != nil {
		return token{}, err
	}
	return tokenOf(granted, scopes), nil
}

// widen adds scopes, and reports whether any is new.
func (c *clientCredentials) widen(scopes []string) bool {
	wider := union(c.scopes, scopes)
	if c.isFixed || len(wider) == len(c.scopes) {
		return false
	}
	c.scopes = wider
	return true
}

func union(a, b []string) (all []string) {
	for _, scope := range slices.Concat(a, b) {
		if !slices.Contains(all, scope) {
			all = append(all, scope)
		}
	}
	return all
}
