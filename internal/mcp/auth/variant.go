package auth

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// The kinds of token that a scenario can ask for. All but the first must be refused.
const (
	Own      = "own"
	Altered  = "altered"
	Unsigned = "unsigned"
	Expired  = "expired"
	Foreign  = "foreign"
	Narrow   = "narrow"
)

const (
	// maxExpiryWait is how long a token may have left for the runner to wait for its end.
	maxExpiryWait = 15 * time.Second
	// expiryMargin covers servers that count in whole seconds.
	expiryMargin = 1500 * time.Millisecond

	foreignResource = "https://mcpconform.invalid/another-server"
)

// Variant is a token to test a server with.
type Variant struct {
	Value   string
	Expires time.Time // zero if that is not known
	Lacks   []string  // the scopes of the identity's own token that it does not have
}

// Variant makes a token of a kind, or says why that cannot be had.
func (id *Identity) Variant(ctx context.Context, kind string) (Variant, error) {
	authorization, err := id.Authorization(ctx)
	if err != nil {
		return Variant{}, err
	}
	own := id.known(bearer(cmp.Or(authorization, id.Header.Get("Authorization"))))
	variant := Variant{Value: own.Value, Expires: own.Expires}
	switch {
	case own.Value == "":
		err = errors.New("the runner has no bearer token")
	case kind == Altered || kind == Unsigned:
		variant.Value, err = forge(own.Value, kind)
	case kind == Expired:
		variant, err = id.expired(ctx, own)
	case kind == Foreign || kind == Narrow:
		variant, err = id.askFor(ctx, kind)
	}
	id.site.Secrets.Add(variant.Value)
	return variant, err
}

// forge changes one bit of a JWT's signature, or takes the signature off.
func forge(own, kind string) (string, error) {
	parts := strings.Split(own, ".")
	signature, err := base64.RawURLEncoding.DecodeString(parts[len(parts)-1])
	if claims(own) == nil || err != nil || len(signature) == 0 {
		return "", errors.New("the runner's token is not a signed JWT")
	}
	signature[len(signature)/2] ^= 1
	if kind == Unsigned {
		parts[0] = base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none","typ":"JWT"}`))
		signature = nil
	}
	return parts[0] + "." + parts[1] + "." + base64.RawURLEncoding.EncodeToString(signature), nil
}

func (id *Identity) expired(ctx context.Context, own token) (Variant, error) {
	id.mu.Lock()
	old := own
	if id.HasTokens() {
		old = id.earliest
	}
	id.mu.Unlock()
	// An issuer may have its clients renew early, but a server goes by the token itself.
	if claimed := claimedEnd(old.Value); claimed.After(old.Expires) {
		old.Expires = claimed
	}
	if old.Expires.IsZero() || time.Until(old.Expires) > maxExpiryWait {
		return Variant{}, errors.New("the runner has no token that has expired, or soon will")
	}
	select {
	case <-time.After(time.Until(old.Expires) + expiryMargin):
	case <-ctx.Done():
		return Variant{}, ctx.Err()
	}
	return Variant{Value: old.Value, Expires: old.Expires}, nil
}

// askFor gets a token for another resource, or with fewer scopes. An issuer may ignore either wish,
// so the token counts only if it shows that it differs in just that.
func (id *Identity) askFor(ctx context.Context, kind string) (Variant, error) {
	id.mu.Lock()
	defer id.mu.Unlock()
	machine, isMachine := id.source.(*clientCredentials)
	if !isMachine {
		return Variant{}, errors.New("only with --oauth-client-id can the runner ask for another kind of token")
	}
	own := id.current
	resource, scopes := foreignResource, machine.scopes
	if kind == Narrow {
		resource, scopes = machine.found.resource, scopes[:max(0, len(scopes)-1)]
	}
	other, err := machine.ask(ctx, resource, scopes)
	if err != nil {
		return Variant{}, fmt.Errorf("no %s token could be had: %w", kind, err)
	}
	isOurs := func(name string) bool {
		return slices.Contains(audiences(own.Value), name) || Covers(name, id.site.URL)
	}
	lacks := slices.DeleteFunc(slices.Clone(own.Scopes), func(scope string) bool { return slices.Contains(other.Scopes, scope) })
	switch theirs := audiences(other.Value); {
	case kind == Foreign && (theirs == nil || slices.ContainsFunc(theirs, isOurs)):
		return Variant{}, errors.New("the issuer gives no token that shows another audience")
	case kind == Narrow && len(other.Scopes) == 0 && !own.statesScopes: // asked for none, it may have given its default ones
		return Variant{}, errors.New("the issuer does not say which scopes its tokens have")
	case kind == Narrow && (len(lacks) == 0 || !slices.Equal(theirs, audiences(own.Value))):
		return Variant{}, errors.New("the issuer gives no token that differs only in having fewer scopes")
	}
	return Variant{Value: other.Value, Lacks: lacks}, nil
}
