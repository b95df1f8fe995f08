package main

import (
	"fmt"

	"github.com/spf13/pflag"
)

// httpOptions are the flags that say where the server listens, and whom it lets in.
type httpOptions struct {
	addr      string
	noAuth    bool
	publicURL string
	tlsCert   string
	tlsKey    string
	origins   []string
	issuer    string
	issuerCA  string
	scopes    []string
	subjects  []string
}

func (o *httpOptions) flags() *pflag.FlagSet {
	f := pflag.NewFlagSet("http", pflag.ContinueOnError)
	f.StringVar(&o.addr, "http", "", "serve /mcp and /sse on `ADDR`, with the bearer token in $MCPCONFORM_TOKEN or with --oauth-issuer")
	f.BoolVar(&o.noAuth, "no-auth", false, "serve HTTP without a token (loopback only)")
	f.StringVar(&o.publicURL, "public-url", "", "the `URL` at which clients reach /mcp, and the audience of OAuth tokens (default from --http)")
	f.StringVar(&o.tlsCert, "tls-cert", "", "serve HTTPS with the certificate chain in the PEM `FILE`")
	f.StringVar(&o.tlsKey, "tls-key", "", "the PEM `FILE` with the key of --tls-cert")
	f.StringArrayVar(&o.origins, "allow-origin", nil, "let web pages of `ORIGIN`, such as https://app.example.com, call the server; repeatable")
	f.StringVar(&o.issuer, "oauth-issuer", "", "accept the JWT access tokens of the authorization server at `URL`")
	f.StringVar(&o.issuerCA, "oauth-ca-cert", "", "trust only the certificates in the PEM `FILE` when contacting the issuer")
	f.StringArrayVar(&o.scopes, "oauth-scope", nil, "require `SCOPE` in a token; repeatable")
	f.StringArrayVar(&o.subjects, "oauth-subject", nil, "let in the user whose tokens have the sub claim `SUBJECT`, or everyone with '*'; repeatable")
	return f
}

// checkHTTPFlags refuses a flag that would otherwise be ignored, which could leave the server more open than was meant.
func checkHTTPFlags(given *pflag.FlagSet) error {
	for _, rule := range []struct{ flag, needs string }{
		{"no-auth", "http"},
		{"public-url", "http"},
		{"allow-origin", "http"},
		{"tls-cert", "http"},
		{"tls-cert", "tls-key"},
		{"tls-key", "tls-cert"},
		{"oauth-issuer", "http"},
		{"oauth-ca-cert", "oauth-issuer"},
		{"oauth-scope", "oauth-issuer"},
		{"oauth-subject", "oauth-issuer"},
	} {
		if !given.Changed(rule.flag) {
			continue
		}
		if !given.Changed(rule.needs) {
			return fmt.Errorf("--%s needs --%s", rule.flag, rule.needs)
		}
		if given.Lookup(rule.flag).Value.String() == "" {
			// Most likely an unset variable.
			return fmt.Errorf("--%s is empty", rule.flag)
		}
	}
	return nil
}
