package exercise

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

func TestStateOpensOnlyUnchangedInTimeAndWhereItWasMade(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSigner()
		origin := []byte("origin")
		sealed, err := s.seal(origin, map[string]string{"q": "a"})
		if err != nil {
			t.Fatal(err)
		}
		refuses := func(s signer, origin []byte, sealed, why string) {
			t.Helper()
			if _, err := s.open(origin, sealed); !errors.Is(err, mcp.ErrInvalidParams) || !strings.Contains(err.Error(), why) {
				t.Errorf("%q: got %v; want %s", sealed, err, why)
			}
		}
		for i := range len(sealed) {
			changed := []byte(sealed)
			changed[i] ^= 1
			refuses(s, origin, string(changed), "altered")
			refuses(s, origin, sealed[:i], "altered")
		}
		refuses(s, origin, sealed+"\n", "altered")
		refuses(s, []byte("elsewhere"), sealed, "another request")
		refuses(newSigner(), origin, sealed, "server process")

		time.Sleep(stateLifetime)
		if answers, err := s.open(origin, sealed); err != nil || answers["q"] != "a" {
			t.Errorf("at the last moment got %v, %v", answers, err)
		}
		time.Sleep(time.Second)
		refuses(s, origin, sealed, "expired")
	})
}
