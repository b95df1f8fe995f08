package main

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/cmd/server/internal/oauth/oauthtest"
)

// These are refused before a socket is opened.
func TestBadHTTPFlagsNameTheirCause(t *testing.T) {
	clearEnv(t)
	const (
		open   = "--http=:0 --no-auth "
		issuer = "--http=:0 --oauth-subject=alice --oauth-issuer="
		oauth  = issuer + "https://127.0.0.1:1 "
	)
	for args, want := range map[string]string{
		"--oauth-issuer=https://127.0.0.1:1":           "--oauth-issuer needs --http",
		"--http=:0 --oauth-issuer=https://127.0.0.1:1": "needs --oauth-subject",
		open + "--oauth-subject=alice":                 "--oauth-subject needs --oauth-issuer",
		open + "--tls-cert=a":                          "--tls-cert needs --tls-key",
		open + "--tls-cert= --tls-key=":                "--tls-cert is empty",
		open + "--tls-cert=main.go --tls-key=main.go":  "--tls-cert and --tls-key: ",
		open + "--allow-origin=https://app.test":       "loopback only",
		open + "--public-url=https://mcp.test/mcp":     "loopback only",
		issuer:                                      "--oauth-issuer is empty",
		issuer + "id.test":                          "not an http or https URL",
		issuer + "http://id.test":                   "must use https",
		issuer + "https://id.test?a":                "no user, query or fragment",
		oauth + "--no-auth":                         "exclude each other",
		oauth + "--oauth-subject=":                  "--oauth-subject is empty",
		oauth + "--oauth-scope=":                    "--oauth-scope is empty",
		oauth + `--oauth-scope=a"b`:                 "without quotes",
		oauth + "--oauth-scope=offline_access":      "for a client to ask for",
		oauth + "--oauth-ca-cert=main.go":           "no PEM certificate",
		oauth + "--public-url=https://mcp.test":     "must end in /mcp",
		oauth + "--public-url=http://mcp.test/mcp":  "needs HTTPS",
		oauth + "--allow-origin=*":                  "not an http or https URL",
		oauth + "--allow-origin=https://*.app.test": "wildcards",
		oauth + "--allow-origin=https://app.test/a": "has no path",
	} {
		_, err := execute("", strings.Fields(args)...)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
}

func TestOAuthBeyondLoopbackNeedsASafePublicAddress(t *testing.T) {
	for addr, want := range map[string]string{"0.0.0.0:0": "needs --public-url", "192.0.2.1:0": "needs HTTPS"} {
		o := httpOptions{addr: addr, issuer: "https://id.test", subjects: []string{"alice"}}
		_, err := o.plan("", io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", addr, err, want)
		}
		o.publicURL = "https://mcp.test/mcp"
		o.origins = []string{"HTTPS://App.test:443/"}
		p, err := o.plan("", io.Discard)
		if err != nil || !slices.Contains(p.access.Hosts, "mcp.test") || !slices.Equal(p.access.Origins, []string{"https://app.test"}) {
			t.Errorf("%s behind a proxy: got %+v, %v", addr, p.access, err)
		}
	}
}

// start serves HTTP on loopback until the test ends. It returns the URL that the server prints, and the rest of its stderr.
func start(t *testing.T, args ...string) (string, io.Reader) {
	stderr, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd := newCommand()
	cmd.SetArgs(append(args, "--http", "127.0.0.1:0"))
	cmd.SetErr(w)
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() {
		defer w.Close()
		done <- cmd.ExecuteContext(ctx)
	}()
	t.Cleanup(func() {
		defer stderr.Close()
		stop()
		err := <-done
		if err != nil {
			t.Error(err)
		}
	})
	var url string
	_, err = fmt.Fscanf(stderr, "listening on %s\n", &url) // it does not read ahead
	if err != nil {
		t.Fatal(err)
	}
	return url, stderr
}

// wantAnswers sends a handshake with each token, and looks for a text in the answer.
func wantAnswers(t *testing.T, client *http.Client, url string, answers map[string]string) {
	t.Helper()
	defer client.CloseIdleConnections()
	for token, want := range answers {
		req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(handshake))
		req.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + token}}
		resp, err := client.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(resp.Body)
		resp.Body.Close()
		if !strings.Contains(string(body), want) {
			t.Errorf("got %s; want %s", body, want)
		}
	}
}

func TestHTTPPrintsItsURLAndWantsTheToken(t *testing.T) {
	clearEnv(t)
	t.Setenv("MCPCONFORM_TOKEN", "secret")
	url, _ := start(t)
	wantAnswers(t, http.DefaultClient, url, map[string]string{"secret": "mcpconform-reference", "guess": "token is wrong"})
}

func TestOAuthOverTLS(t *testing.T) {
	clearEnv(t)
	t.Setenv("MCPCONFORM_TOKEN", "secret")
	site := httptest.NewUnstartedServer(nil)
	issuer := oauthtest.New(t, "https://"+site.Listener.Addr().String())
	site.Config.Handler = issuer
	site.Config.ErrorLog = log.New(t.Output(), "", 0)
	site.StartTLS()
	defer site.Close()

	// The server borrows the issuer's certificate, which is for 127.0.0.1.
	key, _ := x509.MarshalPKCS8PrivateKey(site.TLS.Certificates[0].PrivateKey)
	certFile := writePEM(t, "CERTIFICATE", site.Certificate().Raw)
	args := []string{
		"--tls-cert", certFile, "--tls-key", writePEM(t, "PRIVATE KEY", key),
		"--oauth-issuer", issuer.ID, "--oauth-scope", "mcp", "--oauth-subject", "alice",
	}

	t.Run("with the issuer's CA", func(t *testing.T) {
		url, _ := start(t, append(args, "--oauth-ca-cert", certFile)...)
		wantAnswers(t, site.Client(), url, map[string]string{
			"secret":                 "mcpconform-reference",
			issuer.Token(url, nil):   "mcpconform-reference",
			issuer.Token("foo", nil): "the audience of the token is not " + url,
			issuer.Token(url, oauthtest.Claims{"sub": "bob"}):   "--oauth-subject",
			issuer.Token(url, oauthtest.Claims{"scope": "any"}): "must have the scope mcp",
		})
	})

	t.Run("without it", func(t *testing.T) {
		url, stderr := start(t, args...)
		wantAnswers(t, site.Client(), url, map[string]string{issuer.Token(url, nil): "cannot fetch the keys"})
		// The warning was written before the answer, so one read gets it.
		warning := make([]byte, 8192)
		n, _ := stderr.Read(warning)
		if !strings.Contains(string(warning[:n]), "--oauth-ca-cert") {
			t.Errorf("the server warned: %s", warning[:n])
		}
	})
}

func writePEM(t *testing.T, kind string, data []byte) string {
	file := filepath.Join(t.TempDir(), "file.pem")
	err := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return file
}
