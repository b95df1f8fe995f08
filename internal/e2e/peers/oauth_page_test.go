package peers

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/testkit"
)

// A real browser can catch a misreading of CORS that the runner and the reference server have in common.
func TestOnlyAPageOfANamedOriginCanUseTheReferenceServer(t *testing.T) {
	browser := testkit.Chromium(t)
	t.Parallel()
	files := http.FileServer(http.Dir(filepath.Join("testdata", "oauth")))
	named := httptest.NewServer(files)
	defer named.Close()
	other := httptest.NewServer(files)
	defer other.Close()
	const token = "token-for-this-test"
	d := deployReference(t, token, "--allow-origin", named.URL)

	path := "/client.html?" + url.Values{"server": {d.url}, "token": {token}}.Encode()
	for origin, want := range map[string]string{
		named.URL: fmt.Sprintf("initialize 401\nGET 200\n%s\ninitialize 200\nping 200\nDELETE 204\ntools/list 200\n", d.url),
		other.URL: "NetworkError\n",
	} {
		_, log, _ := strings.Cut(browser.Load(t, origin+path, d.ca.chromiumFlag()), `<pre id="log">`)
		log, _, _ = strings.Cut(log, "</pre>")
		if log != want {
			t.Errorf("the page logged:\n%swant:\n%s", log, want)
		}
	}
}
