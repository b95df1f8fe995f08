package main

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/cmd/server/internal/oauth"
	"github.com/mcpconform/mcpconform/cmd/server/internal/serve"
)

// planOAuth reads the --oauth flags. It leaves out the server's own URL, which may depend on the port that it gets.
func (o httpOptions) planOAuth(log io.Writer) (*serve.OAuth, error) {
	if len(o.subjects) == 0 {
		return nil, errors.New("--oauth-issuer needs --oauth-subject, since whoever gets in uses the tools with your rights: " +
			"name each user's sub claim, or '*' for everyone who can get a token")
	}
	if slices.Contains(o.subjects, "") {
		return nil, errors.New("--oauth-subject is empty")
	}
	scopes, err := o.parseScopes()
	if err != nil {
		return nil, err
	}
	transport, err := o.issuerTransport()
	if err != nil {
		return nil, err
	}
	issuer, err := oauth.NewIssuer(o.issuer, transport, func(err error) {
		fmt.Fprintf(log, "server: cannot fetch the keys of --oauth-issuer:\n%v\n", err)
		if errors.As(err, new(x509.UnknownAuthorityError)) {
			fmt.Fprintln(log, "If the issuer has a private certificate authority, name it with --oauth-ca-cert.")
		}
	})
	if err != nil {
		return nil, fmt.Errorf("--oauth-issuer: %w", err)
	}
	return &serve.OAuth{Issuer: issuer, Scopes: scopes, Subjects: o.subjects}, nil
}

func (o httpOptions) parseScopes() ([]string, error) {
	var scopes []string
	for _, value := range o.scopes {
		names := strings.Fields(value)
		switch {
		case len(names) == 0:
			return nil, errors.New("--oauth-scope is empty")
		case strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }):
			return nil, fmt.Errorf("--oauth-scope %q: a scope is ASCII, without quotes or backslashes", value)
		case slices.Contains(names, "offline_access"):
			return nil, errors.New("--oauth-scope: offline_access is for a client to ask for, not for a server to require")
		}
		scopes = append(scopes, names...)
	}
	return scopes, nil
}

func (o httpOptions) issuerTransport() (*http.Transport, error) {
	// Fetches are minutes apart, so no connection is worth keeping.
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	if o.issuerCA == "" {
		return transport, nil
	}
	data, err := os.ReadFile(o.issuerCA)
	if err != nil {
		return nil, fmt.Errorf("--oauth-ca-cert: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(data) {
		return nil, fmt.Errorf("--oauth-ca-cert: %s has no PEM certificate", o.issuerCA)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	return transport, nil
}
