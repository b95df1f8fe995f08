package fake

import (
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
)

// marker is the first argument of a test binary that is to be a server.
const marker = "-fake-server"

// Catalogue names the behaviours that a process can be started with.
type Catalogue map[string]Behaviour

// Main belongs at the top of TestMain. In a process started by Command it
// serves, and does not return.
func (c Catalogue) Main() {
	if len(os.Args) > 1 && os.Args[1] == marker {
		c.Run(os.Args[2:])
	}
}

// Command returns the command that starts the test binary as a stdio server
// with the named behaviours.
func Command(t testing.TB, names ...string) []string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return append([]string{self, marker}, names...)
}

// Run is the whole of a program that takes [-port N] [BEHAVIOUR...]. It serves
// stdio, or with a port HTTP on loopback, and exits.
func (c Catalogue) Run(args []string) {
	if err := c.run(args); err != nil {
		fmt.Fprintln(os.Stderr, "fake:", err)
		os.Exit(2)
	}
	os.Exit(0)
}

func (c Catalogue) run(args []string) error {
	flags := flag.NewFlagSet("fake", flag.ExitOnError)
	port := flags.String("port", "", "serve HTTP on this loopback port")
	_ = flags.Parse(args) // it exits
	behaviour, err := c.Find(flags.Args()...)
	if err != nil {
		return err
	}
	s := New(behaviour)
	for _, start := range s.starts {
		start()
	}
	if *port != "" {
		return http.ListenAndServe(net.JoinHostPort("127.0.0.1", *port), s.Handler())
	}
	s.ServeStdio(os.Stdin, os.Stdout)
	for _, end := range s.ends {
		end()
	}
	return nil
}

// Find combines the named behaviours.
func (c Catalogue) Find(names ...string) (Behaviour, error) {
	var found []Behaviour
	for _, name := range names {
		if c[name] == nil {
			return nil, fmt.Errorf("no behaviour %q", name)
		}
		found = append(found, c[name])
	}
	return All(found...), nil
}

// Listen serves on loopback, in this process, until cleanup runs what it is
// given. It returns the origin, to which /mcp or /sse is added.
func Listen(cleanup func(func()), behaviours ...Behaviour) string {
	server := httptest.NewServer(New(behaviours...).Handler())
	cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}
