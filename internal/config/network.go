package config

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// httpClient returns the client that carries the requests to the server and its issuer, or nil for the usual one.
func (s *Settings) httpClient() (*http.Client, error) {
	switch {
	case s.CACert+s.ClientCert+s.ClientKey+s.Proxy == "":
		return s.HTTPClient, nil
	case s.HTTPClient != nil || s.Handler != nil:
		return nil, errors.New("CACert, ClientCert and Proxy have no effect beside an HTTPClient or a Handler")
	}
	transport := wire.NewTransport()
	transport.TLSClientConfig = &tls.Config{MinVersion: tls.VersionTLS12}
	var err error
	transport.TLSClientConfig.RootCAs, err = readAuthorities(s.CACert)
	if err != nil {
		return nil, fmt.Errorf("--ca-cert: %w", err)
	}
	if s.ClientCert+s.ClientKey != "" {
		certificate, err := readCertificate(s.ClientCert, s.ClientKey)
		if err != nil {
			return nil, err
		}
		// As curl does, it is offered whichever CAs the server names.
		transport.TLSClientConfig.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return certificate, nil }
	}
	if s.Proxy != "" {
		proxy, err := parseProxy(s.Proxy)
		if err != nil {
			return nil, err
		}
		transport.Proxy = http.ProxyURL(proxy)
		transport.OnProxyConnectResponse = func(_ context.Context, _ *url.URL, _ *http.Request, resp *http.Response) error {
			if resp.StatusCode != http.StatusOK {
				return fmt.Errorf("%w: it answered with HTTP %d %s", wire.ErrProxy, resp.StatusCode, http.StatusText(resp.StatusCode))
			}
			return nil
		}
	}
	return &http.Client{Transport: transport}, nil
}

// readAuthorities adds those in a file to the system's, since a private server may have a public issuer.
func readAuthorities(file string) (*x509.CertPool, error) {
	if file == "" {
		return nil, nil
	}
	data, err := readPEM(file)
	if err != nil {
		return nil, err
	}
	system, _ := x509.SystemCertPool() // without one, the file's are all
	pool := cmp.Or(system, x509.NewCertPool())
	if !pool.AppendCertsFromPEM(data) {
		return nil, fmt.Errorf("%s holds no certificate; want text that begins with -----BEGIN CERTIFICATE-----", file)
	}
	return pool, nil
}

func readPEM(file string) ([]byte, error) {
	data, err := textfile.Read(file)
	if _, unreadable := errors.AsType[*fs.PathError](err); err != nil && !unreadable {
		return nil, fmt.Errorf("%s is not a PEM file; openssl converts DER and PKCS #12 files to that", file)
	}
	return data, err
}

func readCertificate(certFile, keyFile string) (*tls.Certificate, error) {
	if certFile == "" {
		return nil, errors.New("--client-key needs --client-cert")
	}
	cert, err := readPEM(certFile)
	if err != nil {
		return nil, fmt.Errorf("--client-cert: %w", err)
	}
	key, err := readPEM(cmp.Or(keyFile, certFile))
	switch {
	case err != nil:
		return nil, fmt.Errorf("--client-key: %w", err)
	case strings.Contains(string(key), "ENCRYPTED"):
		return nil, errors.New("--client-key: the key has a passphrase, which the runner cannot ask for; openssl pkey writes a copy without")
	case keyFile == "" && !strings.Contains(string(key), "PRIVATE KEY"):
		return nil, fmt.Errorf("--client-cert: %s holds no private key; name its file with --client-key", certFile)
	}
	certificate, err := tls.X509KeyPair(cert, key)
	if err != nil {
		return nil, fmt.Errorf("--client-cert and --client-key: %w", err)
	}
	return &certificate, nil
}

// parseProxy leaves the address out of its error, since that may hold a password.
func parseProxy(address string) (*url.URL, error) {
	proxy, err := url.Parse(withScheme(address))
	if err != nil || proxy.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, proxy.Scheme) {
		return nil, errors.New("--proxy is not the address of an http, https or socks5 proxy, such as http://127.0.0.1:3128")
	}
	return proxy, nil
}

// withScheme completes the address of a proxy, as curl does.
func withScheme(address string) string {
	if strings.Contains(address, "://") {
		return address
	}
	return "http://" + address
}
