package mcpconform_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

const ping = "lifecycle/ping$"

// serveTLS returns a server's URL, and files with its certificate and key.
func serveTLS(t *testing.T, clients tls.ClientAuthType, behaviours ...fake.Behaviour) (url, cert, key string) {
	t.Helper()
	server := httptest.NewUnstartedServer(fake.New(behaviours...).Handler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.TLS = &tls.Config{ClientAuth: clients}
	server.StartTLS()
	t.Cleanup(server.Close)
	private, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	save := func(kind string, data []byte) string {
		file := filepath.Join(t.TempDir(), "file.pem")
		text := "\ufeff" + strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data})), "\n", "\r\n")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return file
	}
	return server.URL + "/mcp", save("CERTIFICATE", server.Certificate().Raw), save("PRIVATE KEY", private)
}

// wantRun checks that a run passes, or if trouble is not "" that it ends with that and blames nothing on the server.
func wantRun(t *testing.T, cfg mcpconform.Config, trouble string) {
	t.Helper()
	cfg.Run = ping
	rep, err := mcpconform.Run(t.Context(), cfg)
	switch {
	case trouble == "" && (err != nil || rep.ExitCode() != 0):
		t.Errorf("the run ended with %v: %+v", err, rep)
	case trouble != "" && (err == nil || !strings.Contains(err.Error(), trouble) || rep != nil && rep.ExitCode() != 2):
		t.Errorf("the run ended with %v; want %q and the status 2", err, trouble)
	}
}

func TestCertificates(t *testing.T) {
	t.Parallel()
	url, cert, key := serveTLS(t, tls.RequireAnyClientCert)
	wantRun(t, mcpconform.Config{URL: url}, "--ca-cert")
	wantRun(t, mcpconform.Config{URL: url, CACert: key}, "holds no certificate")
	wantRun(t, mcpconform.Config{URL: url, CACert: cert}, "--client-cert")
	wantRun(t, mcpconform.Config{URL: url, CACert: cert, ClientCert: cert}, "--client-key")
	wantRun(t, mcpconform.Config{URL: url, CACert: cert, ClientCert: cert, ClientKey: key}, "")
}

// tunnel is a proxy that leads every connection to one address.
func tunnel(t *testing.T, to string, connections *atomic.Int32) string {
	t.Helper()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("Proxy-Authorization") == "" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		connections.Add(1)
		far, err := net.Dial("tcp", to)
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer near.Close()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n") // the copies end if it has failed
		go func() { _, _ = io.Copy(far, near) }()
		_, _ = io.Copy(near, far)
	}))
	t.Cleanup(proxy.Close)
	return proxy.Listener.Addr().String()
}

func TestTheServerAndItsIssuerAreReachedThroughAProxy(t *testing.T) {
	t.Setenv(auth.SecretVariable, fake.ClientSecret)
	url, cert, _ := serveTLS(t, tls.NoClientCert, fake.OAuth(&fake.Issuer{}))
	var connections atomic.Int32
	proxy := tunnel(t, strings.TrimSuffix(strings.TrimPrefix(url, "https://"), "/mcp"), &connections)
	// Nothing listens at this port, so only the proxy knows the way.
	cfg := mcpconform.Config{URL: "https://127.0.0.1:1/mcp", CACert: cert, OAuthClientID: "alice", Proxy: proxy}
	wantRun(t, cfg, "HTTP 407")
	cfg.Proxy = "http://user:proxy-password@" + proxy
	wantRun(t, cfg, "")
	if connections.Load() == 0 {
		t.Error("nothing went through the proxy")
	}
	cfg.Proxy = "127.0.0.1:1"
	wantRun(t, cfg, "check --proxy")
}

// Without TLS a proxy reads the request, and takes its Host for the place to go to.
func TestAProxyWithoutTLS(t *testing.T) {
	t.Parallel()
	server := fake.New(fake.On("ping", fake.Rewrite(`.result = 1`))).Handler()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		switch req.Host {
		case "127.0.0.1:1":
			server.ServeHTTP(w, req)
		case "127.0.0.1:2":
			w.WriteHeader(http.StatusBadGateway)
		default:
			t.Errorf("the proxy was asked for %s", req.Host)
		}
	}))
	t.Cleanup(proxy.Close)
	cfg := mcpconform.Config{URL: "http://127.0.0.1:1/mcp", Proxy: "bob:pw@" + proxy.Listener.Addr().String(), Revision: "2025-11-25", Run: "http/host|" + ping}
	rep, err := mcpconform.Run(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	hidesPassword := func(r mcpconform.Result) bool { return strings.Contains(r.Rerun, "bob:[redacted]@") }
	if !slices.ContainsFunc(rep.Results, hidesPassword) {
		t.Errorf("no rerun line hides the proxy's password: %+v", rep.Results)
	}
	cfg.URL = "http://127.0.0.1:2/mcp"
	wantRun(t, cfg, "may be the proxy's own")
}

func TestAProjectFindsCertificatesOutsideItsFolder(t *testing.T) {
	url, cert, key := serveTLS(t, tls.RequireAnyClientCert)
	t.Setenv("CERTIFICATE_FILE", cert)
	t.Setenv("HOME", filepath.Dir(key))
	t.Setenv("USERPROFILE", filepath.Dir(key))
	project := filepath.Join(t.TempDir(), "mcpconform.yaml")
	text := "version: 1\nurl: " + url + "\nca-cert: ${CERTIFICATE_FILE}\nclient-cert: ${CERTIFICATE_FILE}\nclient-key: ~/file.pem\n"
	if err := os.WriteFile(project, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	wantRun(t, mcpconform.Config{Project: project}, "")
}

func TestTheRateIsKept(t *testing.T) {
	t.Parallel()
	const rate = 20
	var mu sync.Mutex
	began, count := time.Now(), 0
	url := fake.Listen(t.Cleanup, fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		mu.Lock()
		// A busy machine only makes requests later.
		if since := time.Since(began); since < time.Duration(count)*time.Second/rate {
			t.Errorf("request %d came after only %v", count+1, since)
		}
		count++
		mu.Unlock()
		next.ServeHTTP(w, req)
	}))
	wantRun(t, mcpconform.Config{URL: url + "/mcp", Rate: rate}, "")
}

func TestATokenThatIsRevokedDuringARunIsRenewed(t *testing.T) {
	t.Setenv(auth.SecretVariable, fake.ClientSecret)
	var mu sync.Mutex
	uses := map[string]int{}
	issuer := &fake.Issuer{}
	url := fake.Listen(t.Cleanup, fake.OAuth(issuer), fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		mu.Lock()
		token := req.Header.Get("Authorization")
		uses[token]++
		if strings.HasPrefix(token, "Bearer") && uses[token] > 3 {
			req.Header.Set("Authorization", "Bearer revoked")
		}
		mu.Unlock()
		next.ServeHTTP(w, req)
	}))
	wantRun(t, mcpconform.Config{URL: url + "/mcp", OAuthClientID: "alice", Strict: true}, "")
	if issuer.Tokens() < 3 {
		t.Errorf("only %d tokens were issued", issuer.Tokens())
	}
}
