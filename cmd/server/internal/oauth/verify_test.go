package oauth

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/mcpconform/mcpconform/cmd/server/internal/oauth/oauthtest"
)

const (
	origin   = "https://id.test"
	resource = "https://mcp.test/mcp"
)

// fixture is an issuer, and our view of it. No request leaves the process, so tests can run on a fake clock.
type fixture struct {
	*oauthtest.Issuer
	t        *testing.T
	view     *Issuer
	warnings []error
}

func newFixture(t *testing.T, id string) *fixture {
	f := &fixture{Issuer: oauthtest.New(t, origin), t: t}
	f.ID = id
	var err error
	f.view, err = NewIssuer(id, f.Issuer, func(err error) { f.warnings = append(f.warnings, err) })
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// want checks the grant that a token gives, or the reason why it gives none.
func (f *fixture) want(token, outcome string) {
	f.t.Helper()
	grant, err := f.view.Verify(f.t.Context(), token, []string{resource})
	got := fmt.Sprint(grant)
	if err != nil {
		got = err.Error()
	}
	if !strings.Contains(got, outcome) {
		f.t.Errorf("got %s; want %s", got, outcome)
	}
}

const granted = "{alice [mcp]}"

func TestClaims(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, origin)
		now := time.Now().Unix()
		type claims = oauthtest.Claims
		for _, tt := range []struct {
			changes claims
			want    string
		}{
			{nil, granted},
			{claims{"aud": []string{"other", resource}}, granted},
			{claims{"aud": "HTTPS://MCP.test:443/mcp"}, granted},
			{claims{"aud": "https://mcp.test/MCP"}, "audience"},
			{claims{"aud": "https://mcp.test"}, "audience"},
			{claims{"aud": "https://mcp.test:8443/mcp"}, "audience"},
			{claims{"aud": "http://mcp.test/mcp"}, "audience"},
			{claims{"aud": resource + "/more"}, "audience"},
			{claims{"aud": resource + "?tenant=2"}, "audience"},
			{claims{"aud": nil}, "audience"},
			{claims{"iss": origin + "/"}, "not from " + origin},
			{claims{"iss": nil}, "not from " + origin},
			{claims{"exp": now + 1}, granted},
			{claims{"exp": now}, "has expired"},
			{claims{"exp": nil}, "no expiry"},
			{claims{"exp": "soon"}, "malformed"},
			{claims{"nbf": now + 60, "iat": now + 60}, granted},
			{claims{"nbf": now + 61}, "not valid yet"},
			{claims{"sub": nil}, "no subject"},
			{claims{"scope": "a  b"}, "{alice [a b]}"},
			{claims{"scope": nil, "scp": "a b"}, "{alice [a b]}"},
			{claims{"scope": nil, "scp": []string{"a", "b"}}, "{alice [a b]}"},
			{claims{"scope": nil}, "{alice []}"},
		} {
			t.Log(tt.changes)
			f.want(f.Token(resource, tt.changes), tt.want)
		}
	})
}

func TestOnlyTheIssuersSignatureCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, origin)
		own := strings.Split(f.Token(resource, nil), ".")
		other := strings.Split(f.Token(resource, oauthtest.Claims{"sub": "bob"}), ".")
		unsigned := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`))
		f.want(own[0]+"."+other[1]+"."+own[2], "signature of the token is wrong")
		f.want(own[0]+"."+own[1]+".", "signature of the token is wrong")
		f.want(unsigned+"."+own[1]+".", "not a JWT signed")
		f.want("opaque", "not a JWT signed")
		f.want("", "not a JWT signed")

		impostor := oauthtest.New(t, origin)
		for _, id := range []string{impostor.Key.KeyID, f.Key.KeyID, ""} {
			impostor.Key.KeyID = id
			f.want(impostor.Token(resource, nil), "signature of the token is wrong")
		}
		public, _ := f.Key.Public().MarshalJSON()
		impostor.Key = jose.JSONWebKey{Key: public, KeyID: f.Key.KeyID, Algorithm: "HS256"}
		f.want(impostor.Token(resource, nil), "not a JWT signed")
	})
}

func TestKindsOfKey(t *testing.T) {
	rsaKey, _ := rsa.GenerateKey(rand.Reader, 2048)
	_, edKey, _ := ed25519.GenerateKey(rand.Reader)
	for algorithm, key := range map[string]any{"RS256": rsaKey, "PS256": rsaKey, "EdDSA": edKey} {
		f := newFixture(t, origin)
		f.Use(jose.JSONWebKey{Key: key, Algorithm: algorithm})
		f.Pages["/keys"] = oauthtest.Claims{"keys": []any{oauthtest.Claims{"kty": "future"}, f.Key.Public()}}
		f.want(f.Token(resource, nil), granted)
	}

	f := newFixture(t, origin)
	f.Use(jose.JSONWebKey{Key: rsaKey, KeyID: "1", Algorithm: "PS256"})
	f.Key.Algorithm = "RS256"
	f.want(f.Token(resource, nil), "signature of the token is wrong")
}
