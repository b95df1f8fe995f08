// Package oauth verifies the JWT access tokens of one issuer. It knows nothing of MCP.
package oauth

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// clockSkew is how far ahead the issuer's clock may be. It does not lengthen a token's life.
const clockSkew = time.Minute

// ErrNoKeys says that a token could not be judged, because the issuer's keys could not be fetched.
var ErrNoKeys = errors.New("the server cannot fetch the keys of its issuer; try again later")

// A Grant is what a valid token says of its holder.
type Grant struct {
	Subject string // never empty
	Scopes  []string
}

type claims struct {
	jwt.Claims
	Scope string `json:"scope"`
	// Some issuers write the scopes here instead. Like an audience, it is a string or a list of them.
	Scp jwt.Audience `json:"scp"`
}

// algorithms leaves out "none" and the HMACs, with which anyone who has the public key could sign.
func algorithms() []jose.SignatureAlgorithm {
	return []jose.SignatureAlgorithm{
		jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512,
		jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
	}
}

// Verify accepts a token that the issuer signed for one of the resources, which must be canonical.
// An error is ErrNoKeys, or else says why the token is invalid. It never quotes the token.
func (i *Issuer) Verify(ctx context.Context, token string, resources []string) (Grant, error) {
	parsed, err := jwt.ParseSigned(token, algorithms())
	if err != nil {
		return Grant{}, errors.New("the token is not a JWT signed with an RSA, ECDSA or Ed25519 key")
	}
	var c claims
	err = parsed.UnsafeClaimsWithoutVerification(&c)
	if err != nil {
		return Grant{}, errors.New("the claims of the token are malformed")
	}
	// Before the signature, so that another issuer's token causes no search for its key.
	if c.Issuer != i.id {
		return Grant{}, fmt.Errorf("the token is not from %s", i.id)
	}
	err = i.checkSignature(ctx, parsed)
	if err != nil {
		return Grant{}, err
	}
	err = c.check(resources)
	if err != nil {
		return Grant{}, err
	}
	return Grant{Subject: c.Subject, Scopes: strings.Fields(c.Scope + " " + strings.Join(c.Scp, " "))}, nil
}

func (i *Issuer) checkSignature(ctx context.Context, token *jwt.JSONWebToken) error {
	header := token.Headers[0]
	named := func(key jose.JSONWebKey) bool { return header.KeyID != "" && key.KeyID == header.KeyID }
	signed := func(key jose.JSONWebKey) bool {
		fits := (header.KeyID == "" || named(key)) && (key.Algorithm == "" || key.Algorithm == header.Algorithm)
		return fits && token.Claims(key.Key) == nil
	}
	keys := i.knownKeys(ctx)
	if slices.ContainsFunc(keys, signed) {
		return nil
	}
	if !slices.ContainsFunc(keys, named) {
		// The issuer may have a new key.
		latest := i.refresh(ctx)
		if latest.err != nil {
			return ErrNoKeys
		}
		if slices.ContainsFunc(latest.keys, signed) {
			return nil
		}
	}
	return errors.New("the signature of the token is wrong")
}

func (c claims) check(resources []string) error {
	isOurs := func(audience string) bool {
		u, err := ParseURL(audience)
		return err == nil && slices.Contains(resources, Canonical(u))
	}
	switch {
	case !slices.ContainsFunc(c.Audience, isOurs):
		return fmt.Errorf("the audience of the token is not %s", strings.Join(resources, " or "))
	case c.Expiry == nil:
		return errors.New("the token has no expiry")
	case !time.Now().Before(c.Expiry.Time()):
		return errors.New("the token has expired")
	case c.ValidateWithLeeway(jwt.Expected{}, clockSkew) != nil:
		return errors.New("the token is not valid yet")
	case c.Subject == "":
		return errors.New("the token has no subject")
	}
	return nil
}
