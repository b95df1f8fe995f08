package auth

import (
	"encoding/base64"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxMargin is how long before its end a token is replaced. For a short one it is a quarter of its life.
const maxMargin = 30 * time.Second

// token is an access token.
type token struct {
	Value   string    `json:"value"`
	Issued  time.Time `json:"issued"`
	Expires time.Time `json:"expires,omitzero"`
	Scopes  []string  `json:"scopes,omitempty"` // those that it is known to have

	statesScopes bool // the issuer has said which those are
}

// newToken takes the end of a token from itself, if it is a JWT and nothing else has told.
func newToken(value string, expires time.Time) token {
	if expires.IsZero() {
		expires = claimedEnd(value)
	}
	return token{Value: value, Issued: time.Now(), Expires: expires}
}

// claimedEnd returns when a JWT says that it expires, or else the zero time.
func claimedEnd(value string) time.Time {
	seconds, ok := jsonval.Int(claims(value), "exp")
	if !ok {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}

func (t token) isFresh() bool {
	margin := min(maxMargin, t.Expires.Sub(t.Issued)/4)
	// One that came expired would otherwise be asked for again at every request.
	return t.Value != "" && (t.Expires.Before(t.Issued) || time.Until(t.Expires) > margin)
}

func (t token) hasExpired() bool { return !t.Expires.IsZero() && time.Now().After(t.Expires) }

// claims returns what a JWT says, unverified, or nil for any other token.
func claims(value string) jsonval.Object {
	parts := strings.Split(value, ".")
	if len(parts) != 3 {
		return nil
	}
	payload, _ := base64.RawURLEncoding.DecodeString(parts[1]) // what is no JWT gives no object
	decoded, _ := jsonval.Decode(payload)
	return jsonval.Map(decoded)
}

// audiences returns those of a JWT.
func audiences(value string) []string { return oneOrMore(claims(value)["aud"]) }

// oneOrMore reads a string, or a list of them.
func oneOrMore(claim any) (names []string) {
	for _, item := range append(jsonval.Array(claim), claim) {
		if name, isText := item.(string); isText {
			names = append(names, name)
		}
	}
	return names
}

// bearer returns the token in an Authorization header, or "".
func bearer(authorization string) string {
	scheme, value, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(value)
}
