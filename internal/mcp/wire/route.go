package wire

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"github.com/mcpconform/mcpconform/internal/mcp/auth"
)

// Route says how requests get to a server. Any of its fields may be nil.
type Route struct {
	Identity *auth.Identity
	Client   *http.Client  // its transport and cookie jar are used; redirects and timeouts are the connection's own business
	Limiter  *rate.Limiter // shared by all the connections of a run
}

// NewTransport returns the transport that a connection has unless it is given another.
func NewTransport() *http.Transport {
	// No proxy, since only the target may be contacted. No reuse, since a POST
	// that races with the server closing an idle connection would look like a fault.
	return &http.Transport{DialContext: dialCounting, DisableKeepAlives: true, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: maxHeader}
}

// Transport returns the route's transport, whose errors say which flag would help.
func (r Route) Transport() http.RoundTripper {
	if r.Client == nil || r.Client.Transport == nil {
		return advising{NewTransport()}
	}
	return advising{r.Client.Transport}
}

// reserve takes the next free turn, and returns how long that is away.
func (r Route) reserve() time.Duration {
	if r.Limiter == nil {
		return 0
	}
	return r.Limiter.Reserve().Delay()
}

// barred is the error for a request that a certificate or a proxy has kept from the server.
type barred struct{ error }

// IsBarred reports whether a request failed for want of a token, of trust in a certificate or of a working proxy.
// None of those is the server's fault.
func IsBarred(err error) bool {
	_, lacksToken := errors.AsType[*auth.Error](err)
	_, isBarred := errors.AsType[*barred](err)
	return lacksToken || isBarred
}

// ErrProxy wraps the errors of a proxy.
var ErrProxy = errors.New("the proxy did not pass the request on")

type advising struct{ http.RoundTripper }

func (a advising) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := a.RoundTripper.RoundTrip(req)
	if err == nil && resp.StatusCode == http.StatusProxyAuthRequired {
		resp.Body.Close()
		return nil, &barred{fmt.Errorf("%w: it wants credentials (HTTP 407); give them as --proxy http://USER:PASSWORD@HOST:PORT", ErrProxy)}
	}
	if advice := adviceOn(err); advice != "" {
		return nil, &barred{fmt.Errorf("cannot reach %s: %w; %s", req.URL.Host, err, advice)}
	}
	return resp, err
}

func adviceOn(err error) string {
	_, unknownCA := errors.AsType[x509.UnknownAuthorityError](err)
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	failed, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case unknownCA:
		return "if its certificate is from a private CA, name that with --ca-cert FILE"
	case unverified:
		return "its certificate must be valid today for that name, and come from a CA of the system's or in --ca-cert"
	case errors.Is(err, ErrProxy), isNetwork && (failed.Op == "proxyconnect" || failed.Op == "socks connect"):
		return "check --proxy"
	case isNetwork && failed.Op == "remote error": // a TLS alert
		return "if it wants a certificate from its clients, give one that it accepts with --client-cert and --client-key"
	}
	return ""
}
