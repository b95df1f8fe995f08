package oauth

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpconform/mcpconform/cmd/server/internal/oauth/oauthtest"
)

// All sleeps here are on the clock of a synctest bubble.

func TestMetadataIsFoundAtEachWellKnownAddress(t *testing.T) {
	for path, id := range map[string]string{
		"/.well-known/oauth-authorization-server":      origin,
		"/.well-known/openid-configuration":            origin + "/",
		"/.well-known/oauth-authorization-server/team": origin + "/team",
		"/.well-known/openid-configuration/team":       origin + "/team",
		"/team/.well-known/openid-configuration":       origin + "/team/",
	} {
		f := newFixture(t, id)
		delete(f.Pages, oauthtest.Metadata)
		f.Pages[path] = oauthtest.Claims{"issuer": id, "jwks_uri": origin + "/keys"}
		f.want(f.Token(resource, nil), granted)
	}
}

func TestAnIssuerThatCannotBeUsedIsNamedAsTheCause(t *testing.T) {
	type object = oauthtest.Claims
	encryption := oauthtest.New(t, origin).Key.Public()
	encryption.Use = "enc"
	for _, tt := range []struct {
		path string
		page any
		want string
	}{
		{oauthtest.Metadata, nil, "oauth-authorization-server answered with status 404"},
		{oauthtest.Metadata, "text", "cannot unmarshal"},
		{oauthtest.Metadata, object{"issuer": "https://other.test", "jwks_uri": origin + "/keys"}, `names the issuer "https://other.test"`},
		{oauthtest.Metadata, object{"issuer": origin}, "has no jwks_uri"},
		{oauthtest.Metadata, object{"issuer": origin, "jwks_uri": "http://127.0.0.1/keys"}, "does not use https"},
		{"/keys", http.RedirectHandler("http://id.test/keys", http.StatusFound), "does not use https"},
		{"/keys", http.RedirectHandler("/keys", http.StatusFound), "more than 5 redirects"},
		{"/keys", strings.Repeat("x", maxDocument), "larger than"},
		{"/keys", object{"keys": []any{object{"kty": "oct", "k": "c2VjcmV0"}, encryption}}, "no public key"},
	} {
		f := newFixture(t, origin)
		f.Pages[tt.path] = tt.page
		f.want(f.Token(resource, nil), ErrNoKeys.Error())
		if !strings.Contains(fmt.Sprint(f.warnings), tt.want) {
			t.Errorf("the warnings are %v; want %s", f.warnings, tt.want)
		}
	}
}

func TestRotation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, origin)
		first := f.Token(resource, nil)
		f.want(first, granted)

		time.Sleep(time.Millisecond)
		f.Rotate()
		second := f.Token(resource, nil)
		f.want(second, granted)
		f.want(first, "signature")

		f.Rotate()
		f.want(second, granted)
		time.Sleep(keysFresh)
		f.want(second, "signature")
	})
}

func TestKnownKeysOutlastAnOutageButNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, origin)
		token := f.Token(resource, nil)
		f.want(token, granted)
		keys := f.Pages["/keys"]
		delete(f.Pages, "/keys")

		time.Sleep(keysFresh)
		f.want(token, granted)
		f.want(oauthtest.New(t, origin).Token(resource, nil), ErrNoKeys.Error())
		f.want(oauthtest.New(t, "https://other.test").Token(resource, nil), "not from")
		time.Sleep(keysUsable)
		f.want(token, ErrNoKeys.Error())
		if len(f.warnings) != 1 {
			t.Errorf("the warnings are %v; want one", f.warnings)
		}

		f.Pages["/keys"] = keys
		time.Sleep(time.Millisecond)
		f.want(token, granted)
	})
}

func TestUnknownKeysNeitherFloodTheIssuerNorDelayKnownOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, origin)
		f.view.Prefetch(t.Context())
		fetches := 0
		f.Pages["/keys"] = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			fetches++
			<-r.Context().Done()
		})
		start := time.Now()
		time.Sleep(time.Millisecond)
		unknown := oauthtest.New(t, origin).Token(resource, nil)
		var waiting sync.WaitGroup
		for range 20 {
			waiting.Go(func() { f.want(unknown, ErrNoKeys.Error()) })
		}

		time.Sleep(2 * fetchGap)
		before := time.Now()
		f.want(f.Token(resource, nil), granted)
		if time.Since(before) != 0 {
			t.Error("a token with a known key had to wait")
		}
		waiting.Wait()
		if fetches != 1 || time.Since(start) != fetchGap+fetchTimeout {
			t.Errorf("%d fetches in %v; want one, after the gap and until the timeout", fetches, time.Since(start))
		}
	})
}

func TestACallerThatLeavesIsNoOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, origin)
		keys := f.Pages["/keys"]
		ctx, leave := context.WithCancel(t.Context())
		defer leave()
		f.Pages["/keys"] = http.HandlerFunc(func(http.ResponseWriter, *http.Request) { leave() })
		start := time.Now()
		f.view.Prefetch(ctx)
		f.Pages["/keys"] = keys
		f.want(f.Token(resource, nil), granted)
		if len(f.warnings) != 0 || time.Since(start) != fetchGap {
			t.Errorf("the warnings are %v after %v; want none, after the gap", f.warnings, time.Since(start))
		}
	})
}
