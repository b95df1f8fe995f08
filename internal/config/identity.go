package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpconform/mcpconform/internal/config/clientfile"
	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/text/secret"
	"github.com/mcpconform/mcpconform/internal/text/suggest"
)

// identityKeys are another user's credentials in a project file. Without any, that user signs in with conformance login.
type identityKeys struct {
	Headers           map[string]string
	OAuthClientID     string `yaml:"oauth-client-id"`
	OAuthClientSecret string `yaml:"oauth-client-secret"`
	OAuthScope        string `yaml:"oauth-scope"`
	TokenCommand      string `yaml:"token-command"`
}

var identityName = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)

// addIdentities gives a target with a site the run's own identity, and the project's others.
func (s *Settings) addIdentities(t *target.Target) error {
	header := t.Site.Header
	all := []auth.Credentials{{
		Header: header, ClientID: s.OAuthClientID, ClientSecret: clientSecret(),
		Scopes: splitScopes(s.OAuthScope), TokenCommand: s.TokenCommand,
	}}
	if s.Given.TokenCommand == "" {
		all[0].Dir = s.Project.Dir
	}
	if err := s.checkCredentials(all[0], "the environment variable "+auth.SecretVariable); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(s.Project.identities)) {
		other, err := s.credentialsOf(name, header)
		if err != nil {
			return fmt.Errorf("%s: identities.%s: %w", s.Project.File, name, err)
		}
		all = append(all, other)
	}
	t.Identities = map[string]*auth.Identity{}
	for _, credentials := range all {
		identity, err := t.Site.NewIdentity(credentials)
		if err != nil {
			return err
		}
		t.Identities[credentials.Name] = identity
	}
	return nil
}

// splitScopes reads scopes that are separated by spaces or commas.
func splitScopes(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

func (s *Settings) checkCredentials(c auth.Credentials, placeOfSecret string) error {
	ways := slices.DeleteFunc([]string{c.ClientID, c.TokenCommand, c.Header.Get("Authorization")}, func(way string) bool { return way == "" })
	switch {
	case len(ways) > 1:
		return errors.New("an OAuth client id, a token command and an Authorization header each say how to get in; give only one")
	case c.ClientID != "" && c.ClientSecret == "":
		return fmt.Errorf("the OAuth client %s needs its secret in %s", c.ClientID, placeOfSecret)
	case c.ClientID != "" && s.Handler != nil:
		return errors.New("an OAuth client cannot go with a Handler; give a token with Header or TokenCommand")
	}
	return nil
}

// credentialsOf returns those of a project's identity. Of the run's own headers, it keeps those that carry no credential.
func (s *Settings) credentialsOf(name string, own http.Header) (c auth.Credentials, err error) {
	keys := s.Project.identities[name]
	c = auth.Credentials{Name: name, Header: own.Clone(), Scopes: splitScopes(keys.OAuthScope), TokenCommand: keys.TokenCommand, Dir: s.Project.Dir}
	maps.DeleteFunc(c.Header, func(header string, _ []string) bool { return secret.Named(header) })
	for header, text := range keys.Headers {
		value, _, err := clientfile.ExpandHeader(text)
		if err != nil {
			return c, err
		}
		if !httpguts.ValidHeaderFieldName(header) || !httpguts.ValidHeaderFieldValue(value) {
			return c, errors.New("a header is not a name with a value on one line")
		}
		s.Secrets.AddHeader(header + ": " + value)
		c.Header.Set(header, value)
	}
	c.ClientID, err = s.expand(keys.OAuthClientID)
	if err != nil {
		return c, err
	}
	c.ClientSecret, err = s.expand(keys.OAuthClientSecret)
	if err != nil {
		return c, err
	}
	return c, s.checkCredentials(c, "oauth-client-secret, as ${NAME}")
}

// Login returns the server as one to sign in to, and how a user signs in. name is one of the project's identities, or "".
// The project's OAuth client is left out, since that acts for itself.
func (s *Settings) Login(name string) (*auth.Site, auth.LoginOptions, error) {
	if name == auth.OwnName {
		name = ""
	}
	opts := auth.LoginOptions{Name: name, ClientID: s.Given.OAuthClientID, Scopes: splitScopes(s.OAuthScope)}
	if opts.ClientID != "" {
		opts.ClientID = s.OAuthClientID // with its variables filled in
		opts.ClientSecret = clientSecret()
	}
	keys, isNamed := s.Project.identities[name]
	if isNamed {
		opts.Scopes = splitScopes(cmp.Or(s.Given.OAuthScope, keys.OAuthScope))
	}
	if name != "" && !isNamed {
		names := slices.Sorted(maps.Keys(s.Project.identities))
		return nil, opts, fmt.Errorf("--as %s: the project file names no such user under identities%s", name, suggest.Hint(name, names))
	}
	if s.URL == "" {
		return nil, opts, errors.New("only a server with a URL has logins; give --url, or name it in " + ProjectFile)
	}
	t, err := s.locate()
	if err != nil {
		return nil, opts, err
	}
	return t.Site, opts, nil
}

// IgnoresLogin reports whether a run would use other credentials for a user than a stored login.
func (s *Settings) IgnoresLogin(name string) bool {
	keys := s.Project.identities[name]
	if name == "" {
		return s.TokenCommand != "" || s.OAuthClientID != "" && s.Given.OAuthClientID == "" || slices.ContainsFunc(s.server.Header, isAuthorization)
	}
	return keys.OAuthClientID+keys.TokenCommand != "" || slices.ContainsFunc(slices.Collect(maps.Keys(keys.Headers)), isAuthorization)
}

func clientSecret() string { return strings.TrimSpace(os.Getenv(auth.SecretVariable)) }
