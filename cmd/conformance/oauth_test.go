package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

type issuerKey struct{}

func issuerOf(ts *testscript.TestScript) *fake.Issuer {
	issuer, _ := ts.Value(issuerKey{}).(*fake.Issuer)
	return issuer
}

func serveOAuth(ts *testscript.TestScript, args []string) {
	life, err := time.ParseDuration(args[0])
	ts.Check(err)
	issuerOf(ts).Life = life
	serveWith(ts, args[1:], fake.OAuth(issuerOf(ts)))
	ts.Setenv("HOME", ts.MkAbs("home"))
	ts.Setenv("AppData", ts.MkAbs("home"))
	ts.Setenv("BROWSER", "browser")
	ts.Setenv("SECRET", fake.ClientSecret)
}

func issued(ts *testscript.TestScript, args []string) {
	least, err := strconv.Atoi(args[0])
	ts.Check(err)
	if got := issuerOf(ts).Tokens(); got < least {
		ts.Fatalf("%d access tokens have been issued; want %d or more", got, least)
	}
}

func discreet(ts *testscript.TestScript, names []string) {
	check := func(name, text string) {
		for _, secret := range append(issuerOf(ts).Secrets(), fake.ClientSecret) {
			// The rest of a JWT is no secret without its signature.
			if strings.Contains(text, secret[strings.LastIndex(secret, ".")+1:]) {
				ts.Fatalf("%s holds %s", name, secret)
			}
		}
	}
	check("the terminal", ts.ReadFile("stdout")+ts.ReadFile("stderr"))
	for _, name := range names {
		ts.Check(filepath.WalkDir(ts.MkAbs(name), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				check(path, ts.ReadFile(path))
			}
			return err
		}))
	}
}

func browse(address string) {
	resp, err := http.Get(address)
	if err != nil {
		log.Fatal(err)
	}
	resp.Body.Close()
	os.Exit(0)
}

// withOAuth adds the servers for the tests of credentials.
func withOAuth(all fake.Catalogue) fake.Catalogue {
	all["repeats-token"] = fake.When(func(r *fake.Reply) bool { return r.Method == "tools/call" || r.Method == "tools/list" }, func(r *fake.Reply) {
		token := strconv.Quote(r.Request.HTTP.Header.Get("Authorization"))
		fake.Rewrite(`if .result.tools then .result.tools[0].description = ` + token + ` elif .result then .result.content = [{type: "text", text: ` + token + `}] end`)(r)
	})
	all["names-user"] = fake.OnTool("echo", func(r *fake.Reply) { fake.Rewrite(`.result.content[0].text = ` + strconv.Quote(r.Request.User))(r) })
	all["asks-at-list"] = fake.On("tools/list", fake.Drop, fake.Status(http.StatusUnauthorized), fake.Header("Www-Authenticate", "Bearer"))
	all["checks-nothing"] = fake.Omit(fake.Signature, fake.Audience)
	all["foreign-issuer"] = fake.On("metadata", fake.Rewrite(`.authorization_servers[0] |= sub("127.0.0.1"; "localhost")`))
	all["foreign-endpoint"] = fake.On("issuer", fake.Rewrite(`.token_endpoint |= sub("127.0.0.1"; "localhost")`))
	all["clear-issuer"] = fake.On("metadata", fake.Rewrite(`.authorization_servers = ["http://login.invalid"]`))
	all["other-resource"] = fake.On("metadata", fake.Rewrite(`.resource = "https://other.invalid/mcp"`))
	all["no-pkce"] = fake.On("issuer", fake.Rewrite(`del(.code_challenge_methods_supported)`))
	all["no-refresh"] = fake.On("token", fake.Rewrite(`if .refresh_token then .expires_in = 1 end | del(.refresh_token)`))
	all["slashed-issuer"] = fake.On("metadata", fake.Rewrite(`.authorization_servers[0] += "/"`))
	all["disguised-issuer"] = fake.On("metadata", fake.Rewrite(`.authorization_servers = ["https://login.example.com@other.invalid"]`))
	all["no-metadata"] = fake.All(fake.On("metadata", fake.Drop, fake.Status(http.StatusNotFound)), fake.When(
		func(r *fake.Reply) bool { return r.Status == http.StatusUnauthorized }, fake.Header("Www-Authenticate", "Bearer")))
	all["poses-as-issuer"] = fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		if req.URL.Path != "/.well-known/oauth-authorization-server" {
			next.ServeHTTP(w, req)
			return
		}
		fmt.Fprintf(w, `{"issuer": "https://other.invalid", "token_endpoint": "http://%s/issuer/token"}`, req.Host)
	})
	all["issuer-down"] = fake.On("issuer", fake.Drop, fake.Status(http.StatusBadGateway))
	all["refresh-down"] = fake.On("token", fake.Rewrite(`.expires_in = 1`), func(r *fake.Reply) {
		if r.Request.HTTP.Header.Get("X-Later") != "" {
			r.Status = http.StatusServiceUnavailable
		}
	})
	all["needs-registered-scope"] = refusesRegistration(false)
	all["registers-no-scope"] = refusesRegistration(true)
	all["understates-life"] = fake.On("token", fake.Rewrite(`.expires_in = 1`))
	all["opaque-tokens"] = fake.All(fake.Bearer("an-opaque-token"), fake.On("token", fake.Rewrite(`.access_token = "an-opaque-token"`)))
	return all
}

// refusesRegistration refuses a client that names its scope, or else one that does not.
func refusesRegistration(withScope bool) fake.Behaviour {
	return fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		var asked struct{ Scope string }
		if strings.HasSuffix(req.URL.Path, "/register") && json.NewDecoder(req.Body).Decode(&asked) == nil && (asked.Scope == fake.Scope) == withScope {
			http.Error(w, `{"error": "invalid_client_metadata"}`, http.StatusBadRequest)
			return
		}
		next.ServeHTTP(w, req)
	})
}
