package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"time"

	"golang.org/x/oauth2"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// loginTimeout is how long the user has in the browser.
const loginTimeout = 5 * time.Minute

// LoginOptions say how to sign in.
type LoginOptions struct {
	Name         string // of the identity; "" for the run's own
	ClientID     string // of a client that is registered already
	ClientSecret string
	MetadataURL  string // of a client ID metadata document
	Scopes       []string
	Port         int // of the redirect; 0 for any that is free
	Confirm      Confirm
	Visit        func(address string) // has the user open an address in a browser
}

// Login signs a user in by the authorization-code flow, stores the tokens, and says what came of it.
func (s *Site) Login(ctx context.Context, opts LoginOptions) (string, error) {
	if err := s.checkProtected("the server's address", Canonical(s.URL)); err != nil {
		return "", err
	}
	earlier, _ := s.readLogin(opts.Name) // a damaged one is about to be replaced
	earlier = cmp.Or(earlier, &login{})
	found, err := s.discover(ctx, func(issuer string) bool { return issuer == earlier.Issuer || opts.Confirm(issuer) })
	if err != nil {
		return "", err
	}
	issuer := found.issuer
	switch {
	case issuer.Authorize == "":
		return "", fmt.Errorf("the issuer %s has no authorization_endpoint, so no user can sign in there; try --oauth-client-id with run", issuer.Issuer)
	case !slices.Contains(issuer.PKCE, "S256"):
		return "", fmt.Errorf("the metadata of the issuer %s does not list S256 in code_challenge_methods_supported, and without PKCE a client must not go on; get a token in another way, with --token-command or --header", issuer.Issuer)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(opts.Port)))
	if err != nil {
		return "", fmt.Errorf("cannot wait for the browser: %w; choose another --port", err)
	}
	defer listener.Close()

	stored := &login{Version: loginVersion, Server: Canonical(s.URL), Issuer: issuer.Issuer, Resource: found.resource, TokenURL: issuer.Token, Revoke: issuer.Revoke}
	stored.Scopes = chooseScopes(found, opts.Scopes, earlier)
	redirect := "http://" + listener.Addr().String() + callbackPath
	stored.Client, err = s.clientFor(ctx, issuer, opts, redirect, stored.Scopes)
	if err != nil {
		return "", found.explain(err)
	}
	s.hideClient(stored.Client)
	granted, err := s.authorize(ctx, stored, issuer, listener, opts.Visit)
	if err != nil {
		return "", err
	}
	stored.Access = tokenOf(granted, stored.Scopes)
	stored.Refresh = granted.RefreshToken
	unlock, err := lockLogins()
	if err != nil {
		return "", err
	}
	defer unlock()
	return stored.summary(), s.writeLogin(opts.Name, stored)
}

func (l *login) summary() string {
	text := fmt.Sprintf("signed in to %s at %s", l.Server, l.Issuer)
	if l.Refresh == "" {
		text += "; the issuer gave no refresh token, so sign in again when the token expires"
	}
	return text
}

// chooseScopes keeps those of an earlier login, so that asking for one more loses none.
func chooseScopes(found *discovery, given []string, earlier *login) []string {
	scopes := given
	if len(scopes) == 0 {
		scopes = found.scopes
	}
	if earlier.Issuer == found.issuer.Issuer {
		scopes = union(earlier.Scopes, scopes)
	}
	// Alone, it would replace the issuer's default scopes.
	if len(scopes) > 0 && slices.Contains(found.issuer.Scopes, offlineAccess) {
		scopes = union(scopes, []string{offlineAccess})
	}
	return scopes
}

const offlineAccess = "offline_access"

func (s *Site) authorize(ctx context.Context, stored *login, issuer Issuer, listener net.Listener, visit func(string)) (*oauth2.Token, error) {
	config := oauth2.Config{
		ClientID: stored.Client.ID, ClientSecret: stored.Client.Secret, Scopes: stored.Scopes,
		RedirectURL: "http://" + listener.Addr().String() + callbackPath,
		Endpoint:    oauth2.Endpoint{AuthURL: issuer.Authorize, TokenURL: issuer.Token, AuthStyle: stored.Client.style()},
	}
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	s.Secrets.Add(verifier)
	resource := oauth2.SetAuthURLParam("resource", stored.Resource)
	options := []oauth2.AuthCodeOption{resource, oauth2.S256ChallengeOption(verifier)}
	if slices.Contains(stored.Scopes, offlineAccess) { // OpenID Connect ignores that scope without this
		options = append(options, oauth2.ApprovalForce)
	}
	waiting, cancel := context.WithTimeoutCause(ctx, loginTimeout, fmt.Errorf("the browser did not come back within %v", loginTimeout))
	defer cancel()
	query, err := awaitRedirect(waiting, listener, state, func() { visit(config.AuthCodeURL(state, options...)) })
	if err != nil {
		return nil, err
	}
	s.Secrets.Add(query.Get("code"))
	if err := checkRedirect(query, issuer); err != nil {
		return nil, err
	}
	granted, err := s.received(config.Exchange(s.withClient(ctx), query.Get("code"), resource, oauth2.VerifierOption(verifier)))
	if err != nil {
		return nil, fmt.Errorf("cannot exchange the code for a token: %w", err)
	}
	return granted, nil
}

// checkRedirect looks at the issuer first, since nothing else in a response from another may be believed, or shown.
func checkRedirect(query url.Values, issuer Issuer) error {
	switch {
	case query.Has("iss") && query.Get("iss") != issuer.Issuer:
		return fmt.Errorf("the browser came back from the issuer %s, and not from %s", jsonval.Show(query.Get("iss")), issuer.Issuer)
	case !query.Has("iss") && issuer.NamesItself:
		return fmt.Errorf("the browser came back without iss, which the metadata of %s promises", issuer.Issuer)
	case query.Has("error"):
		return &refusal{reasonOf(query.Get("error"), query.Get("error_description"))}
	case query.Get("code") == "":
		return errors.New("the browser came back without a code")
	}
	return nil
}
