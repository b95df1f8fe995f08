package config

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/time/rate"

	"github.com/mcpconform/mcpconform/internal/config/clientfile"
	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// Access holds the options that only a server at a URL has. mcpconform.Config documents them.
type Access struct {
	CACert        string  `yaml:"ca-cert,omitempty"`
	ClientCert    string  `yaml:"client-cert,omitempty"`
	ClientKey     string  `yaml:"client-key,omitempty"`
	Proxy         string  `yaml:"proxy,omitempty"`
	Rate          float64 `yaml:"rate,omitempty"`
	OAuthIssuer   string  `yaml:"oauth-issuer,omitempty"`
	OAuthClientID string  `yaml:"oauth-client-id,omitempty"`
	OAuthScope    string  `yaml:"oauth-scope,omitempty"`
	TokenCommand  string  `yaml:"token-command,omitempty"`
}

// Options returns those that are text, by the names of their flags.
func (a *Access) Options() map[string]*string {
	return map[string]*string{
		"ca-cert": &a.CACert, "client-cert": &a.ClientCert, "client-key": &a.ClientKey, "proxy": &a.Proxy,
		"oauth-issuer": &a.OAuthIssuer, "oauth-client-id": &a.OAuthClientID, "oauth-scope": &a.OAuthScope, "token-command": &a.TokenCommand,
	}
}

// fillAccess takes the options from the file. Credentials of any kind on the command line replace those of every kind.
func (p *Project) fillAccess(file *projectFile, c *Config) error {
	for name := range file.Identities {
		if !identityName.MatchString(name) || name == auth.OwnName {
			return fmt.Errorf("identities: %q cannot be a name; use letters, digits, - and _, and not %s", name, auth.OwnName)
		}
	}
	if !p.ownsServer && c.URL == "" {
		return nil // the server that was named instead is not reached over a network
	}
	p.identities = file.Identities
	from := file.Access
	for _, flag := range []string{"ca-cert", "client-cert", "client-key"} {
		if *c.Options()[flag] != "" || c.isOff(flag) {
			continue
		}
		// A key is seldom kept in the project's folder.
		name, _, err := clientfile.Expand(*from.Options()[flag])
		if err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
		*from.Options()[flag] = p.path(clientfile.ExpandHome(name))
	}
	if c.OAuthClientID+c.TokenCommand != "" || slices.ContainsFunc(c.Header, isAuthorization) {
		from.OAuthClientID = ""
		from.TokenCommand = ""
	}
	if c.OAuthClientID+c.TokenCommand != "" {
		maps.DeleteFunc(file.Headers, func(name, _ string) bool { return isAuthorization(name) })
	}
	for flag, option := range c.Options() {
		fill(c, flag, option, *from.Options()[flag])
	}
	fill(c, "rate", &c.Rate, from.Rate)
	return nil
}

// isAuthorization takes a header's name, with or without its value.
func isAuthorization(header string) bool {
	name, _, _ := strings.Cut(header, ":")
	return strings.EqualFold(name, "Authorization")
}

// expandAccess fills in the references to the environment, and hides the secrets that the options spell out.
func (s *Settings) expandAccess() error {
	for _, flag := range []string{"proxy", "oauth-issuer", "oauth-client-id"} {
		option := s.Options()[flag]
		expanded, err := s.expand(*option)
		if err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
		*option = expanded
	}
	if proxy, err := parseProxy(s.Proxy); err == nil && proxy.User != nil {
		password, _ := proxy.User.Password()
		_, spelt, _ := strings.Cut(proxy.User.String(), ":")
		s.Secrets.Add(password)
		s.Secrets.Add(spelt)
	}
	for _, value := range secret.Shapes(s.TokenCommand) {
		s.Secrets.Add(value)
	}
	return nil
}

func (s *Settings) expand(text string) (string, error) {
	expanded, private, err := clientfile.Expand(text)
	for _, entry := range private {
		_, value, _ := strings.Cut(entry, "=")
		s.Secrets.Add(value)
	}
	return expanded, err
}

// addSite gives the target the way to its URL.
func (s *Settings) addSite(t *target.Target, header http.Header) (err error) {
	switch {
	case t.URL == nil && (s.Access != Access{} || len(s.Project.identities) > 0):
		return errors.New("certificates, a proxy, a rate, OAuth, a token command and identities are for a server with a URL")
	case t.URL == nil:
		return nil
	case !(s.Rate >= 0):
		return fmt.Errorf("--rate is %v; want a number of requests a second, such as 5 or 0.5", s.Rate)
	case s.Rate > 0:
		t.Limiter = rate.NewLimiter(rate.Limit(s.Rate), 1)
	}
	if _, err := clientfile.ParseURL(s.OAuthIssuer); err != nil && s.OAuthIssuer != "" {
		return errors.New("--oauth-issuer is not a URL, such as https://login.example.com")
	}
	t.Client, err = s.httpClient()
	t.Indirect = s.HTTPClient != nil || s.Proxy != ""
	t.Site = &auth.Site{URL: t.URL, Transport: wire.Route{Client: t.Client}.Transport(), Header: header, Issuer: s.OAuthIssuer, Secrets: s.Secrets}
	t.Site.Limiter = t.Limiter
	t.Site.Proxy, _ = parseProxy(s.Proxy) // nil for none, and httpClient has refused a wrong one
	t.Site.LoginCommand = s.loginCommand()
	return err
}
