package fake

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	issuerPath = "/issuer"
	signingKey = "the key of the fake issuer"
	// ClientSecret is that of every client. A client is also a user of its own name.
	ClientSecret = "client-secret-5f3a9c"
	// Person is the user who signs in with a browser.
	Person = "person"
)

// Issuer is an authorization server. It signs anyone in without asking.
type Issuer struct {
	Life time.Duration // of a token; an hour by default

	mu      sync.Mutex
	secrets []string
	grants  map[string]url.Values // what was asked for, by the code or refresh token that stands for it
	tokens  int
}

// Secrets returns every code and token that has been issued.
func (i *Issuer) Secrets() []string {
	i.mu.Lock()
	defer i.mu.Unlock()
	return slices.Clone(i.secrets)
}

// Tokens returns how many access tokens have been issued.
func (i *Issuer) Tokens() int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.tokens
}

func describeIssuer(issuer string) Object {
	return Object{
		"issuer": issuer, "authorization_endpoint": issuer + "/authorize", "token_endpoint": issuer + "/token",
		"registration_endpoint": issuer + "/register", "revocation_endpoint": issuer + "/revoke",
		"response_types_supported": []any{"code"}, "code_challenge_methods_supported": []any{"S256"},
		"authorization_response_iss_parameter_supported": true,
	}
}

func (i *Issuer) answer(req *http.Request, body []byte) *Reply {
	i.mu.Lock()
	defer i.mu.Unlock()
	form, _ := url.ParseQuery(string(body)) // a registration is JSON, and is not read
	reply := &Reply{Method: strings.TrimPrefix(req.URL.Path, issuerPath+"/"), Status: http.StatusOK}
	switch reply.Method {
	case "register":
		reply.Frames = []Frame{{Value: Object{"client_id": "registered"}}}
	case "authorize":
		asked := req.URL.Query()
		back := url.Values{"code": {i.remember(asked)}, "state": {asked.Get("state")}, "iss": {originOf(req) + issuerPath}}
		reply.Status = http.StatusFound
		reply.Header = http.Header{"Location": {asked.Get("redirect_uri") + "?" + back.Encode()}}
	case "revoke":
		delete(i.grants, form.Get("token"))
	case "token":
		granted := i.grant(req, form)
		if granted["error"] != nil {
			reply.Status = http.StatusBadRequest
		}
		reply.Frames = []Frame{{Value: granted}}
	}
	return reply
}

func (i *Issuer) remember(asked url.Values) string {
	if i.grants == nil {
		i.grants = map[string]url.Values{}
	}
	secret := rand.Text()
	i.grants[secret] = asked
	i.secrets = append(i.secrets, secret)
	return secret
}

func (i *Issuer) grant(req *http.Request, form url.Values) Object {
	life := cmp.Or(i.Life, time.Hour)
	granted := Object{"token_type": "Bearer", "expires_in": int(life.Seconds())}
	user, asked := Person, form
	if form.Get("grant_type") == "client_credentials" {
		id, secret, _ := req.BasicAuth()
		if secret != ClientSecret {
			return Object{"error": "invalid_client", "error_description": "the secret is wrong"}
		}
		user = id
	} else {
		key := cmp.Or(form.Get("code"), form.Get("refresh_token"))
		asked = i.grants[key]
		delete(i.grants, key)
		proof := sha256.Sum256([]byte(form.Get("code_verifier")))
		if asked == nil || form.Get("resource") != asked.Get("resource") || form.Has("code") && encode(proof[:]) != asked.Get("code_challenge") {
			return Object{"error": "invalid_grant"}
		}
		granted["refresh_token"] = i.remember(asked)
	}
	token := Claims{Subject: user, Audience: asked.Get("resource"), Scope: asked.Get("scope"), Expires: time.Now().Add(life).Unix(), ID: rand.Text()}.Sign()
	i.secrets = append(i.secrets, token)
	i.tokens++
	granted["access_token"] = token
	return granted
}

// Claims are what a token says.
type Claims struct {
	Subject  string `json:"sub"`
	Audience string `json:"aud"`
	Scope    string `json:"scope"`
	Expires  int64  `json:"exp"`
	ID       string `json:"jti"`
}

// Sign returns the claims as a token of the issuer.
func (c Claims) Sign() string {
	payload, _ := json.Marshal(c) // strings and a number
	signed := encode([]byte(`{"alg":"HS256"}`)) + "." + encode(payload)
	return signed + "." + signature(signed)
}

func encode(data []byte) string { return base64.RawURLEncoding.EncodeToString(data) }

func signature(signed string) string {
	mac := hmac.New(sha256.New, []byte(signingKey))
	mac.Write([]byte(signed))
	return encode(mac.Sum(nil))
}

// readJWT returns nil claims for any other token.
func readJWT(token string) (claims *Claims, isSigned, isUnsigned bool) {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return nil, false, false
	}
	payload, err := base64.RawURLEncoding.DecodeString(parts[1])
	if err != nil || json.Unmarshal(payload, &claims) != nil {
		return nil, false, false
	}
	return claims, parts[2] == signature(parts[0]+"."+parts[1]), parts[2] == ""
}
