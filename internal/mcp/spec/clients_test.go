package spec

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEveryClaimAboutAClientHasASourceAndAFix(t *testing.T) {
	for _, r := range Builtin().Rules() {
		if r.Clients != nil && !strings.HasSuffix(r.Fix, ".") {
			t.Errorf("%s names clients, and its fix is %q; want a sentence", r.ID, r.Fix)
		}
		named := map[App]bool{}
		for _, c := range r.Clients {
			if !slices.Contains(Apps(), c.Client) || named[c.Client] {
				t.Errorf("%s names the client %q; want each of %v at most once", r.ID, c.Client, Apps())
			}
			named[c.Client] = true
			if !slices.Contains(Effects(), c.Effect) {
				t.Errorf("%s has the effect %q in %s; want one of %v", r.ID, c.Effect, c.Client, Effects())
			}
			source, err := url.Parse(c.Source)
			if err != nil || source.Scheme != "https" || source.Host == "" || source.Path == "" {
				t.Errorf("%s has the source %q for %s; want the https URL of a page", r.ID, c.Source, c.Client)
			}
			_, err = time.Parse(time.DateOnly, c.Read)
			if err != nil {
				t.Errorf("%s: the day on which the source for %s was read: %v", r.ID, c.Client, err)
			}
		}
	}
}
