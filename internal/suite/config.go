// Package suite plans and runs scenarios, and turns their findings into a verdict.
package suite

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/secret"
	"github.com/mcpconform/mcpconform/internal/spec"
	"github.com/mcpconform/mcpconform/internal/target"
)

// Defaults.
const (
	DefaultTimeout      = 10 * time.Second
	DefaultStartTimeout = 60 * time.Second
	DefaultGolden       = "golden"
)

const (
	allRevisions = "all"
	maxParallel  = 64
)

// Config is mcpconform.Config, which documents the fields.
type Config struct {
	Command      []string
	URL          string
	Env          []string
	Header       []string
	Paths        []string
	Suites       []string
	Run          string
	Shard        string
	Revision     string
	Profile      string
	Golden       string
	Update       bool
	Baseline     string
	Strict       bool
	Call         []string
	CallReadOnly bool
	Timeout      time.Duration
	StartTimeout time.Duration
	Parallel     int
	Progress     io.Writer
}

// check fills in the defaults and refuses values that cannot be meant.
func (c *Config) check() error {
	c.Timeout, c.StartTimeout = cmp.Or(c.Timeout, DefaultTimeout), cmp.Or(c.StartTimeout, DefaultStartTimeout)
	switch rev := spec.Revision(c.Revision); {
	case c.Timeout < 0 || c.StartTimeout < 0:
		return errors.New("a timeout cannot be negative")
	case c.Parallel < 0 || c.Parallel > maxParallel:
		return fmt.Errorf("--parallel is %d; want 1 to %d", c.Parallel, maxParallel)
	case rev != "" && rev != allRevisions && !rev.Known():
		return fmt.Errorf("unknown revision %q; want all or one of %v", rev, spec.Revisions())
	case c.Update && len(c.Paths) == 0 && c.Golden == "":
		return errors.New("--update needs scenarios of your own, or --golden DIR: the built-in goldens are part of the program")
	}
	return nil
}

func (c *Config) secrets() *secret.Set {
	return secret.Find(secret.Sources{Env: c.Env, Inherited: os.Environ(), Header: c.Header, URL: c.URL})
}

func (c *Config) target() (*target.Target, error) {
	t := &target.Target{Command: c.Command, Env: c.Env, Header: http.Header{}, StartTimeout: c.StartTimeout}
	switch {
	case len(c.Command) == 0 && c.URL == "":
		return nil, errors.New("no server to test; give -- COMMAND, or --url URL")
	case len(c.Command) > 0 && c.Command[0] == "":
		return nil, errors.New("the server's command is empty; is a shell variable unset?")
	case len(c.Command) == 0 && len(c.Env) > 0:
		return nil, errors.New("--env has no effect on a server that the runner does not start; give -- COMMAND too")
	case c.URL == "" && len(c.Header) > 0:
		return nil, errors.New("--header needs --url: stdio has no headers")
	}
	// The entries themselves stay out of these errors, since they may be secrets.
	for i, entry := range c.Env {
		if strings.IndexByte(entry, '=') < 1 {
			return nil, fmt.Errorf("--env number %d is not NAME=VALUE", i+1)
		}
	}
	for i, entry := range c.Header {
		name, value, ok := strings.Cut(entry, ":")
		if !ok || !spec.IsHeaderToken(name) || strings.ContainsAny(value, "\r\n\x00") {
			return nil, fmt.Errorf("--header number %d is not 'Name: value' on one line", i+1)
		}
		t.Header.Add(name, strings.TrimSpace(value))
	}
	if c.URL != "" {
		u, err := url.Parse(c.URL)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
			return nil, errors.New("--url is not an http or https URL, such as http://127.0.0.1:3000/mcp")
		}
		t.URL = u
	}
	return t, nil
}
