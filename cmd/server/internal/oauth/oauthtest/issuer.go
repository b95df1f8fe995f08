// Package oauthtest is an issuer of JWT access tokens, for tests.
package oauthtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// Claims are those of a token. As changes to a token, a nil value removes its claim.
type Claims map[string]any

// An Issuer serves its metadata and keys. Change its fields only between requests.
type Issuer struct {
	ID string
	// Key signs the tokens.
	Key jose.JSONWebKey
	// Pages maps a path to its JSON document, or to an http.Handler.
	Pages map[string]any
	tb    testing.TB
}

// Metadata is the path at which a new issuer has its metadata.
const Metadata = "/.well-known/oauth-authorization-server"

// New returns an issuer whose identifier is an origin.
func New(tb testing.TB, origin string) *Issuer {
	i := &Issuer{ID: origin, tb: tb}
	i.Pages = map[string]any{Metadata: Claims{"issuer": origin, "jwks_uri": origin + "/keys"}}
	i.Rotate()
	return i
}

// Rotate replaces the key with a new one.
func (i *Issuer) Rotate() {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		i.tb.Fatal(err)
	}
	i.Use(jose.JSONWebKey{Key: key, KeyID: rand.Text(), Algorithm: string(jose.ES256)})
}

// Use signs with a key, and publishes no other.
func (i *Issuer) Use(key jose.JSONWebKey) {
	i.Key = key
	i.Pages["/keys"] = jose.JSONWebKeySet{Keys: []jose.JSONWebKey{key.Public()}}
}

// Token returns a token for the subject alice with the scope mcp, which lasts a day.
func (i *Issuer) Token(audience string, changes Claims) string {
	claims := map[string]any{"iss": i.ID, "aud": audience, "sub": "alice", "scope": "mcp", "exp": time.Now().Add(24 * time.Hour).Unix()}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.SignatureAlgorithm(i.Key.Algorithm), Key: i.Key}, nil)
	if err != nil {
		i.tb.Fatal(err)
	}
	token, err := jwt.Signed(signer).Claims(claims).Serialize()
	if err != nil {
		i.tb.Fatal(err)
	}
	return token
}

func (i *Issuer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch page := i.Pages[r.URL.Path].(type) {
	case nil:
		http.NotFound(w, r)
	case http.Handler:
		page.ServeHTTP(w, r)
	default:
		_ = json.NewEncoder(w).Encode(page) // the client's error will tell
	}
}

// RoundTrip answers without a network, whatever the host.
func (i *Issuer) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	i.ServeHTTP(w, r)
	return w.Result(), nil
}
