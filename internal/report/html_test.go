package report

import (
	"bytes"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/testkit"
)

// hostileReport has markup and a long word in every string, and a grid too wide for a phone.
func hostileReport() *Report {
	bad := `"'></title></pre></script><script>parent.pwned=1</script><img src=/leak onerror="parent.pwned=1">` + strings.Repeat("W", 300)
	r := reportOf(Fail, Warn, Pass, Pass, Skip, Pass, Pass, Pass)
	r.Server = Server{Name: bad, Version: bad, Transport: bad, Profile: bad, Revisions: []string{"2025-11-25"}}
	r.Notes, r.Stale, r.Orphans, r.Updated = []string{bad}, []string{bad}, []string{bad}, []string{bad}
	r.Results[0].Rerun, r.Results[0].File, r.Results[4].Reason = bad, bad, bad+" absent"
	r.Results[0].Findings = []Finding{{
		Rule: bad, Level: bad, Message: bad, Outcome: Fail, Also: []string{bad}, Line: 1, Sent: bad, Received: bad, Stderr: bad,
		Asks: bad, Why: bad, Known: bad, Spec: "javascript:parent.pwned=1", Detail: "--- a\n+++ b\n@@ -1 +1 @@\n-" + bad + "\n+new\n",
		Images:     []Image{{bad, "image/svg+xml", []byte(`<svg xmlns="http://www.w3.org/2000/svg" onload="parent.pwned=1"><image href="/leak"/></svg>`)}, {bad, bad, []byte(bad)}},
		Transcript: []Frame{{Seq: 1, From: "client", Text: bad}, {Seq: 5, From: "server", Text: bad + " needle", Marked: true}},
	}}
	r.Results[0].Printed = []Printed{{1, bad, bad}}
	r.Results[1].Findings[0].Spec = spec.Builtin().Rule("jsonrpc.id-echo").URL("2025-11-25")
	r.Results[5].Scenario, r.Results[5].Suite, r.Results[5].Revision = bad, bad, ""
	r.Results[6].Transport, r.Results[7].Revision = "http", "2026-07-28"
	return r
}

// The checks themselves are in testdata/browser.html, which loads each page in a frame.
func TestPageInChromium(t *testing.T) {
	browser := testkit.Chromium(t)
	render := func(r *Report) []byte {
		page, err := HTML(r)
		if err != nil {
			t.Fatal(err)
		}
		return page
	}
	outcomes := make([]Outcome, 5000)
	for i := range outcomes {
		outcomes[i] = []Outcome{Fail, Pass, Pass, Skip, Pass}[i%5]
	}
	checks, err := os.ReadFile("testdata/browser.html")
	if err != nil {
		t.Fatal(err)
	}
	hostile := render(hostileReport())
	pages := map[string][]byte{
		"/": checks, "/hostile": hostile, "/large": render(reportOf(outcomes...)),
		// The escaping must hold by itself.
		"/no-policy": bytes.Replace(hostile, []byte("Content-Security-Policy"), []byte("none"), 1),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if pages[req.URL.Path] == nil {
			t.Errorf("the page asked for %s", req.URL)
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write(pages[req.URL.Path])
	}))
	defer server.Close()

	page := browser.Load(t, server.URL)
	log := regexp.MustCompile(`(?s)<pre id="log">(.*?)</pre>`).FindStringSubmatch(page)
	if log == nil {
		t.Fatalf("the page has no log:\n%s", page)
	}
	got := html.UnescapeString(log[1])
	if got != "done" {
		t.Errorf("in the browser:\n%s", got)
	}
}
