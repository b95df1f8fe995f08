package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/cmd/server/internal/oauth"
	"github.com/mcpconform/mcpconform/cmd/server/internal/serve"
)

// httpPlan is everything that is decided before a socket is opened.
type httpPlan struct {
	host   string // as the user wrote it
	addr   *net.TCPAddr
	tls    *tls.Config // nil for plain HTTP
	public *url.URL    // nil if it follows from the socket
	access serve.Access
}

// plan checks the flags and reads the files that they name. Later trouble with the issuer is written to log.
func (o httpOptions) plan(token string, log io.Writer) (httpPlan, error) {
	var p httpPlan
	host, port, err := net.SplitHostPort(o.addr)
	if err != nil {
		return p, fmt.Errorf("--http wants HOST:PORT, such as 127.0.0.1:8080: %w", err)
	}
	p.host = cmp.Or(host, "127.0.0.1") // every interface has to be asked for by name
	p.addr, err = net.ResolveTCPAddr("tcp", net.JoinHostPort(p.host, port))
	if err != nil {
		return p, fmt.Errorf("--http: %w", err)
	}
	token = strings.TrimSpace(token) // as HTTP does to the header
	switch {
	case o.noAuth && o.issuer != "":
		return p, errors.New("--no-auth and --oauth-issuer exclude each other")
	case o.noAuth && !p.addr.IP.IsLoopback():
		return p, fmt.Errorf("--no-auth is for loopback only, and %s is not; set MCPCONFORM_TOKEN instead", p.host)
	case !o.noAuth && token == "" && o.issuer == "":
		return p, errors.New("--http needs a bearer token in MCPCONFORM_TOKEN, or --oauth-issuer, or --no-auth on loopback")
	case !o.noAuth:
		p.access.Token = token
	}
	p.tls, err = o.loadCertificate()
	if err != nil {
		return p, err
	}
	p.public, err = o.parsePublicURL()
	if err != nil {
		return p, err
	}
	p.access.Hosts = p.hostNames()
	p.access.Origins, err = o.parseOrigins()
	if err != nil || o.issuer == "" {
		return p, err
	}
	err = p.checkAudience()
	if err != nil {
		return p, err
	}
	p.access.OAuth, err = o.planOAuth(log)
	return p, err
}

func (o httpOptions) loadCertificate() (*tls.Config, error) {
	if o.tlsCert == "" {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(o.tlsCert, o.tlsKey)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: []string{"h2", "http/1.1"}}, nil
}

func (o httpOptions) parsePublicURL() (*url.URL, error) {
	if o.publicURL == "" {
		return nil, nil
	}
	u, err := oauth.ParseURL(o.publicURL)
	switch {
	case err != nil:
		return nil, fmt.Errorf("--public-url: %w", err)
	case !strings.HasSuffix(u.Path, "/mcp"):
		return nil, errors.New("--public-url must end in /mcp, like https://mcp.example.com/mcp")
	case o.noAuth && !oauth.IsLoopback(u.Hostname()):
		return nil, fmt.Errorf("--no-auth is for loopback only, and --public-url %s is not; set MCPCONFORM_TOKEN instead", u)
	}
	return u, nil
}

func (o httpOptions) parseOrigins() ([]string, error) {
	var origins []string
	for _, origin := range o.origins {
		u, err := oauth.ParseURL(strings.TrimSuffix(origin, "/"))
		switch {
		case err != nil:
			return nil, fmt.Errorf("--allow-origin %q: %w", origin, err)
		case u.Path != "":
			return nil, fmt.Errorf("--allow-origin %q: an origin has no path", origin)
		case o.noAuth && !oauth.IsLoopback(u.Hostname()):
			return nil, fmt.Errorf("--no-auth is for loopback only, and --allow-origin %s is not; set MCPCONFORM_TOKEN instead", u)
		}
		origins = append(origins, oauth.Canonical(u))
	}
	return origins, nil
}

func (p httpPlan) hostNames() []string {
	names := []string{p.host}
	if p.public != nil {
		names = append(names, p.public.Hostname())
	}
	machine, err := os.Hostname()
	if err == nil && !p.addr.IP.IsLoopback() {
		names = append(names, machine)
	}
	return names
}

// checkAudience makes sure that there is an address to put in tokens, and that it is safe to send them there.
func (p httpPlan) checkAudience() error {
	if p.public == nil && p.addr.IP.IsUnspecified() {
		return fmt.Errorf("--oauth-issuer needs --public-url, since clients cannot call %s", p.host)
	}
	if !oauth.Secure(p.publicURL(p.addr.Port)) {
		return errors.New("OAuth beyond loopback needs HTTPS: use --tls-cert, or a proxy whose https address is in --public-url")
	}
	return nil
}

func (p httpPlan) publicURL(port int) *url.URL {
	return cmp.Or(p.public, p.endpoint(net.JoinHostPort(p.host, strconv.Itoa(port))))
}

func (p httpPlan) endpoint(hostport string) *url.URL {
	u := &url.URL{Scheme: "http", Host: hostport, Path: "/mcp"}
	if p.tls != nil {
		u.Scheme = "https"
	}
	return u
}

func (p httpPlan) serve(ctx context.Context, dispatcher *server.MCPServer, log io.Writer) error {
	socket, err := net.ListenTCP("tcp", p.addr)
	if err != nil {
		return err
	}
	fmt.Fprintln(log, "listening on", p.endpoint(socket.Addr().String()))
	var listener net.Listener = socket
	if p.tls != nil {
		listener = tls.NewListener(socket, p.tls)
	}

	var prefetch sync.WaitGroup
	defer prefetch.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	resource := p.access.OAuth
	if resource != nil {
		resource.URL = p.publicURL(socket.Addr().(*net.TCPAddr).Port)
		fmt.Fprintf(log, "accepting tokens of %s for %s\n", resource.Issuer.ID(), oauth.Canonical(resource.URL))
		prefetch.Go(func() { resource.Issuer.Prefetch(ctx) })
	}
	return serve.HTTP(ctx, dispatcher, listener, p.access)
}
