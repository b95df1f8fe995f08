package auth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Issuer is the metadata of an authorization server.
type Issuer struct {
	Issuer      string   `json:"issuer"`
	Authorize   string   `json:"authorization_endpoint"`
	Token       string   `json:"token_endpoint"`
	Register    string   `json:"registration_endpoint"`
	Revoke      string   `json:"revocation_endpoint"`
	Scopes      []string `json:"scopes_supported"`
	PKCE        []string `json:"code_challenge_methods_supported"`
	Grants      []string `json:"grant_types_supported"`
	AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
	TakesURLs   bool     `json:"client_id_metadata_document_supported"`
	NamesItself bool     `json:"authorization_response_iss_parameter_supported"`
}

// resourceMetadata is what a server says of itself as a protected resource.
type resourceMetadata struct {
	Resource string   `json:"resource"`
	Issuers  []string `json:"authorization_servers"`
	Scopes   []string `json:"scopes_supported"`
}

// discovery says where and for what to ask for a token.
type discovery struct {
	resource string
	scopes   []string
	issuer   Issuer
	isGuess  bool // there is no metadata, so the issuer's endpoints are the defaults of 2025-03-26
}

// explain adds to an issuer's error that there may be no issuer at all.
func (d *discovery) explain(err error) error {
	if !d.isGuess {
		return err
	}
	return fmt.Errorf("the server has no OAuth metadata, so it may need no credentials, or a key in --header. At OAuth's default addresses: %w", err)
}

// Lookup is what came of looking for a document at one address after another.
type Lookup struct {
	Address  string         // where it was found
	Document jsonval.Object // nil if nowhere
	Misses   []string       // a sentence on each address that lacks it
	Garbled  bool           // some address has something else
	Unread   bool           // some address might have had it, but was out of reach or out of order
}

func (l *Lookup) decode(v any) error {
	if err := json.Unmarshal(jsonval.Encode(l.Document), v); err != nil {
		field := ""
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			field = mismatch.Field
		}
		return fmt.Errorf("the metadata at %s has a value of the wrong type in %s", l.Address, field)
	}
	return nil
}

// isPassing reports whether a status says only that there is no answer just now.
func isPassing(status int) bool {
	return status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

// look returns the first JSON object at the addresses.
func (s *Site) look(ctx context.Context, addresses []string) *Lookup {
	l := &Lookup{}
	for _, address := range slices.Compact(addresses) {
		resp, err := s.send(ctx, http.MethodGet, address, nil, nil)
		if err != nil {
			l.Misses = append(l.Misses, fmt.Sprintf("%s cannot be reached (%v)", address, withoutURL(err)))
			l.Unread = true
			return l // the others are on the same host
		}
		var document jsonval.Object
		err = decodeBody(resp, &document)
		resp.Body.Close()
		switch code := resp.StatusCode; {
		case code != http.StatusOK:
			l.Misses = append(l.Misses, fmt.Sprintf("%s gives HTTP %d", address, code))
			l.Unread = l.Unread || isPassing(code)
		case err != nil || document == nil:
			l.Misses = append(l.Misses, address+" gives no JSON object")
			l.Garbled = true
		default:
			l.Address = address
			l.Document = document
			return l
		}
	}
	return l
}

// Allows reports whether the runner may contact an issuer: one that the user has named or signed in at, or one on the server's own origin.
func (s *Site) Allows(issuer string) bool {
	return s.Issuer != "" && sameIssuer(s.Issuer, issuer) || slices.Contains(s.confirmed, issuer) || hasOrigin(issuer, s.URL)
}

// LookUpIssuer looks for an issuer's metadata in the order that the specification gives.
func (s *Site) LookUpIssuer(ctx context.Context, issuer string) *Lookup {
	u, err := url.Parse(issuer)
	if err != nil {
		return &Lookup{Misses: []string{jsonval.Show(issuer) + " is no URL"}}
	}
	path := strings.TrimSuffix(u.EscapedPath(), "/")
	return s.look(ctx, []string{
		origin(u) + "/.well-known/oauth-authorization-server" + path,
		origin(u) + "/.well-known/openid-configuration" + path,
		origin(u) + path + "/.well-known/openid-configuration",
	})
}

func (s *Site) lookUpResource(ctx context.Context, challenge Challenge) *Lookup {
	if named, err := s.URL.Parse(challenge["resource_metadata"]); err == nil && challenge["resource_metadata"] != "" {
		if origin(named) == origin(s.URL) || hasOrigin(s.Issuer, named) {
			return s.look(ctx, []string{named.String()})
		}
	}
	wellKnown := origin(s.URL) + "/.well-known/oauth-protected-resource"
	return s.look(ctx, []string{wellKnown + strings.TrimPrefix(Canonical(s.URL), origin(s.URL)), wellKnown})
}

// A Confirm asks the user whether credentials may go to an issuer.
type Confirm func(issuer string) bool

// discover finds the server's issuer, which must be one that the user has named or confirms. confirm may be nil.
func (s *Site) discover(ctx context.Context, confirm Confirm) (*discovery, error) {
	challenge, err := s.challenge(ctx)
	if err != nil {
		return nil, err
	}
	found := s.lookUpResource(ctx, challenge)
	described := resourceMetadata{Resource: Canonical(s.URL)}
	if err := found.decode(&described); err != nil {
		return nil, err
	}
	if !Covers(described.Resource, s.URL) {
		return nil, fmt.Errorf("the metadata at %s is for the resource %s, and not for %s", found.Address, jsonval.Show(described.Resource), Canonical(s.URL))
	}
	d := &discovery{resource: described.Resource, scopes: challenge.Scopes()}
	if len(d.scopes) == 0 {
		d.scopes = described.Scopes
	}
	if len(described.Issuers) == 0 && s.Issuer == "" {
		return d, s.useOwnIssuer(ctx, d, challenge)
	}
	issuer, isNamed, err := s.chooseIssuer(described.Issuers, confirm)
	if err != nil {
		return nil, err
	}
	if err := s.readIssuer(ctx, issuer, &d.issuer); err != nil {
		return nil, err
	}
	switch stated := d.issuer.Issuer; {
	case !sameIssuer(stated, issuer):
		return nil, fmt.Errorf("the metadata of the issuer %s says that it is %s, so it cannot be trusted", issuer, jsonval.Show(stated))
	// Many servers add or drop a slash. A run reports that, for which it has to get in.
	case stated != issuer && len(described.Issuers) > 0 && stated != s.Issuer:
		return nil, fmt.Errorf("the server spells its issuer %s, but that calls itself %s, and clients must refuse the difference; to go on, give --oauth-issuer %[2]s", issuer, stated)
	}
	return d, s.checkEndpoints(d.issuer, isNamed)
}

// chooseIssuer returns one of the server's issuers, and whether the user has vouched for it.
func (s *Site) chooseIssuer(listed []string, confirm Confirm) (issuer string, isNamed bool, err error) {
	if s.Issuer != "" {
		i := slices.IndexFunc(listed, func(other string) bool { return sameIssuer(other, s.Issuer) })
		switch {
		case i >= 0:
			return listed[i], true, nil
		case len(listed) == 0:
			return s.Issuer, true, nil
		}
		return "", false, fmt.Errorf("--oauth-issuer is %s, but the server's tokens come from %s", s.Issuer, jsonval.Show(listed[0]))
	}
	if i := slices.IndexFunc(listed, s.Allows); i >= 0 {
		return listed[i], false, nil
	}
	if err := s.checkProtected("the server's issuer", listed[0]); err != nil {
		return "", false, err
	}
	if confirm != nil && confirm(listed[0]) {
		return listed[0], true, nil
	}
	return "", false, fmt.Errorf("the server's tokens come from %s, on another origin; if you trust that with your credentials, name it with --oauth-issuer", jsonval.Show(listed[0]))
}

func (s *Site) readIssuer(ctx context.Context, issuer string, metadata *Issuer) error {
	if err := s.checkProtected("the issuer", issuer); err != nil {
		return err
	}
	found := s.LookUpIssuer(ctx, issuer)
	if found.Document == nil {
		return fmt.Errorf("the issuer %s has no metadata: %s", issuer, strings.Join(found.Misses, "; "))
	}
	return found.decode(metadata)
}

// useOwnIssuer is for a server of 2025-03-26, which is its own issuer, and need have no metadata.
func (s *Site) useOwnIssuer(ctx context.Context, d *discovery, challenge Challenge) error {
	if named := challenge["resource_metadata"]; named != "" {
		return fmt.Errorf("the server's metadata at %s names no issuer, cannot be read or is on another origin; name the issuer with --oauth-issuer", jsonval.Show(named))
	}
	base := origin(s.URL)
	found := s.look(ctx, []string{base + "/.well-known/oauth-authorization-server"})
	d.issuer = Issuer{Issuer: base}
	d.isGuess = found.Document == nil
	if d.isGuess {
		d.issuer = Issuer{Issuer: base, Authorize: base + "/authorize", Token: base + "/token", Register: base + "/register", PKCE: []string{"S256"}}
	}
	if err := found.decode(&d.issuer); err != nil {
		return err
	}
	// A login is stored with this name, and its issuer then counts as one that the user has confirmed.
	if !hasOrigin(d.issuer.Issuer, s.URL) {
		return fmt.Errorf("the metadata at %s is that of %s, on another origin; if you trust that with your credentials, name it with --oauth-issuer", found.Address, jsonval.Show(d.issuer.Issuer))
	}
	return s.checkEndpoints(d.issuer, false)
}

// checkEndpoints lets an issuer send credentials on to other origins only if the user has vouched
// for it. Otherwise the server's word would be enough, since such an issuer is on its origin.
func (s *Site) checkEndpoints(metadata Issuer, isNamed bool) error {
	if metadata.Token == "" {
		return fmt.Errorf("the metadata of the issuer %s has no token_endpoint", metadata.Issuer)
	}
	for _, endpoint := range []string{metadata.Token, metadata.Authorize, metadata.Register, metadata.Revoke} {
		if endpoint == "" {
			continue
		}
		if err := s.checkProtected("an endpoint of the issuer", endpoint); err != nil {
			return err
		}
		if !isNamed && !hasOrigin(endpoint, s.URL) {
			return fmt.Errorf("the issuer %s has an endpoint on another origin, %s; if you trust that with your credentials, name the issuer with --oauth-issuer",
				jsonval.Show(metadata.Issuer), jsonval.Show(endpoint))
		}
	}
	return nil
}
