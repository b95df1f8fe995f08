package auth

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/quote"
)

// SecretVariable holds the secret of the client that --oauth-client-id names.
const SecretVariable = "MCPCONFORM_OAUTH_CLIENT_SECRET"

// OwnName is what users call the identity that a run has anyway. Here its name is "".
const OwnName = "default"

// retryPause is how long a failure to get a token is given again, in place of another attempt.
const retryPause = 5 * time.Second

// Credentials say how an identity proves itself. With neither a client, a command nor
// an Authorization header, it is by the stored login, if there is one.
type Credentials struct {
	Name         string // "" for the run's own identity
	Header       http.Header
	ClientID     string
	ClientSecret string
	Scopes       []string
	TokenCommand string
	Dir          string // where the command runs
}

// A source gives tokens. stale is the last one that it gave, or "".
type source interface {
	obtain(ctx context.Context, stale string) (token, error)
}

// Identity is one user of a server. It is safe for concurrent use.
type Identity struct {
	Header http.Header // for every request

	name   string
	site   *Site
	source source // nil if the headers are all that it has

	mu       sync.Mutex
	current  token
	accepted bool  // the server has taken the current token, or might have in an earlier run
	earliest token // of those that have been held, the first to expire
	failure  error
	failedAt time.Time
}

// Error says that the runner could not get a token. It is never the server's fault.
type Error struct{ error }

// NewIdentity contacts nobody.
func (s *Site) NewIdentity(c Credentials) (*Identity, error) {
	id := &Identity{Header: c.Header, name: c.Name, site: s}
	switch {
	case c.ClientID != "":
		s.hideClient(client{ID: c.ClientID, Secret: c.ClientSecret})
		id.source = &clientCredentials{site: s, id: c.ClientID, secret: c.ClientSecret, scopes: c.Scopes, isFixed: len(c.Scopes) > 0}
	case c.TokenCommand != "":
		id.source = &command{line: c.TokenCommand, dir: c.Dir, secrets: s.Secrets}
	case c.Header.Get("Authorization") != "":
		return id, nil
	default:
		stored, err := s.readLogin(c.Name)
		if stored == nil {
			return id, err
		}
		if s.Issuer != "" && !sameIssuer(s.Issuer, stored.Issuer) {
			return nil, fmt.Errorf("the stored login is from the issuer %s, and not from %s; run: %s", stored.Issuer, s.Issuer, id.loginLine(nil))
		}
		s.confirmed = append(s.confirmed, stored.Issuer)
		id.source = &storedLogin{site: s, name: c.Name}
		id.hold(stored.Earlier)
		id.hold(stored.Access)
		id.accepted = true
	}
	return id, s.checkProtected("the server's address", Canonical(s.URL))
}

// HasCredentials reports whether the identity sends an Authorization header.
func (id *Identity) HasCredentials() bool {
	return id.HasTokens() || id.Header.Get("Authorization") != ""
}

// HasTokens reports whether the identity sends a token that is not among its headers.
func (id *Identity) HasTokens() bool { return id.source != nil }

// Authorization returns the value of that header, with a token that is still good. It is "" unless HasTokens.
func (id *Identity) Authorization(ctx context.Context) (string, error) {
	if id.source == nil {
		return "", nil
	}
	id.mu.Lock()
	defer id.mu.Unlock()
	if !id.current.isFresh() {
		if err := id.replace(ctx); err != nil && (id.current.Value == "" || id.current.hasExpired()) {
			return "", &Error{err}
		}
	}
	return "Bearer " + id.current.Value, nil
}

func (id *Identity) replace(ctx context.Context) error {
	if id.failure != nil && time.Since(id.failedAt) < retryPause {
		return id.failure
	}
	fresh, err := id.source.obtain(ctx, id.current.Value)
	if ctx.Err() == nil {
		id.failure = err
		id.failedAt = time.Now()
	}
	if err == nil {
		id.hold(fresh)
		id.accepted = false
	}
	return err
}

func (id *Identity) hold(t token) {
	id.current = t
	if id.earliest.Expires.IsZero() {
		id.earliest = t
	}
}

// Answered takes in the response to a request that had this Authorization. It reports
// whether the request is worth making again, because there is now a better token.
func (id *Identity) Answered(ctx context.Context, authorization string, resp *http.Response) bool {
	id.mu.Lock()
	defer id.mu.Unlock()
	sent := bearer(authorization)
	challenge := ReadChallenge(resp.Header)
	machine, isMachine := id.source.(*clientCredentials)
	switch code := resp.StatusCode; {
	case code != http.StatusUnauthorized && !challenge.WantsMoreScope():
		id.accepted = id.accepted || sent == id.current.Value
		return false
	case sent != id.current.Value: // another request has renewed it meanwhile
		return true
	case isMachine && machine.widen(challenge.Scopes()):
	case challenge.WantsMoreScope():
		return false
	case !id.accepted && !id.current.hasExpired(): // a new token would be refused like this one
		return false
	}
	return id.replace(ctx) == nil && id.current.Value != sent
}

// Explain says why a request with these headers got the status 401 or 403, and what the user can do.
func (id *Identity) Explain(sent http.Header, resp *http.Response) string {
	given := id.known(bearer(sent.Get("Authorization")))
	id.mu.Lock()
	defer id.mu.Unlock()
	challenge := ReadChallenge(resp.Header)
	status := fmt.Sprint("HTTP ", resp.StatusCode)
	if challenge["error"] != "" {
		status += ": " + reasonOf(challenge["error"], challenge["error_description"])
	}
	switch {
	case given.Value == "" && len(id.Header) > 0 && challenge["resource_metadata"] == "":
		return fmt.Sprintf("the server refuses the runner with %s; check the credentials in --header", status)
	case given.Value == "" && strings.Contains(strings.ToLower(strings.Join(resp.Header.Values("Www-Authenticate"), " ")), "bearer"):
		return fmt.Sprintf("the server refuses the runner with %s; give it credentials with --header, --oauth-client-id or --token-command, or run: %s", status, id.loginLine(nil))
	case given.Value == "":
		return fmt.Sprintf("the server refuses the runner with %s; give it credentials with --header", status)
	case challenge.WantsMoreScope():
		return fmt.Sprintf("the server refused the token for want of the scope %s (%s)%s", jsonval.Show(challenge["scope"]), status, id.remedy(challenge.Scopes()))
	case given.hasExpired():
		return fmt.Sprintf("the token expired at %s, and the server refused it (%s)%s", given.Expires.UTC().Format(time.RFC3339), status, id.remedy(nil))
	}
	return fmt.Sprintf("the server refused the token (%s)%s", status, id.remedy(nil))
}

// known returns a token with all that is known of it.
func (id *Identity) known(value string) token {
	id.mu.Lock()
	defer id.mu.Unlock()
	if value == id.current.Value {
		return id.current
	}
	return newToken(value, time.Time{})
}

func (id *Identity) remedy(scopes []string) string {
	_, isLogin := id.source.(*storedLogin)
	switch {
	case id.failure != nil:
		return "; " + id.failure.Error()
	case isLogin:
		return "; run: " + id.loginLine(scopes)
	case id.source == nil:
		return "; give another with --header, or let the runner renew tokens with --token-command or --oauth-client-id"
	}
	return ""
}

func (id *Identity) loginLine(scopes []string) string { return id.site.loginLine(id.name, scopes) }

// loginLine returns the command that signs an identity in.
func (s *Site) loginLine(name string, scopes []string) string {
	words := slices.Clone(s.LoginCommand)
	if name != "" {
		words = append(words, "--as", name)
	}
	if len(scopes) > 0 {
		words = append(words, "--oauth-scope", strings.Join(scopes, " "))
	}
	return quote.Command(words...)
}
