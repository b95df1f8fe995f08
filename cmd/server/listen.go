package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/mcpconform/mcpconform/cmd/server/internal/serve"
)

func listen(addr, token string, noAuth bool) (net.Listener, serve.Access, error) {
	tcp, access, err := planAccess(addr, token, noAuth)
	if err != nil {
		return nil, access, err
	}
	l, err := net.ListenTCP("tcp", tcp)
	if err != nil {
		return nil, access, err
	}
	return l, access, nil
}

// planAccess decides everything before a socket is opened.
func planAccess(addr, token string, noAuth bool) (*net.TCPAddr, serve.Access, error) {
	var access serve.Access
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, access, fmt.Errorf("--http wants HOST:PORT, such as 127.0.0.1:8080: %w", err)
	}
	host = cmp.Or(host, "127.0.0.1") // every interface has to be asked for by name
	tcp, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, access, fmt.Errorf("--http: %w", err)
	}
	token = strings.TrimSpace(token) // as HTTP does to the header
	switch {
	case noAuth && !tcp.IP.IsLoopback():
		return nil, access, fmt.Errorf("--no-auth is for loopback only, and %s is not; set MCPCONFORM_TOKEN instead", host)
	case !noAuth && token == "":
		return nil, access, errors.New("--http needs a bearer token in MCPCONFORM_TOKEN, or --no-auth on loopback")
	case !noAuth:
		access.Token = token
	}
	access.Hosts = []string{host}
	if name, err := os.Hostname(); err == nil && !tcp.IP.IsLoopback() {
		access.Hosts = append(access.Hosts, name)
	}
	return tcp, access, nil
}
