// Package suite plans and runs scenarios, and turns their findings into a verdict.
package suite

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/config/clientfile"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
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
	ConfigFile   string
	Server       string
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
	case c.ConfigFile == "" && c.Server != "":
		return errors.New("--server names an entry of a file; give --config FILE too")
	case c.ConfigFile != "" && (c.URL != "" || len(c.Command) > 0):
		return errors.New("--config says how to reach the server; leave out --url and -- COMMAND")
	}
	return nil
}

// server returns the server as the file and the flags describe it together.
func (c *Config) server() (*clientfile.Server, error) {
	s := &clientfile.Server{Command: c.Command, URL: c.URL}
	if c.ConfigFile != "" {
		var err error
		if s, err = clientfile.Load(c.ConfigFile, c.Server, clientfile.Overrides{Env: c.Env, Header: c.Header}); err != nil {
			return nil, fmt.Errorf("--config: %w", err)
		}
	}
	s.Env = slices.Concat(s.Env, c.Env)
	for i, entry := range c.Header {
		if name, value, ok := strings.Cut(entry, ":"); ok {
			value, used, err := clientfile.ExpandHeader(value)
			if err != nil {
				return nil, fmt.Errorf("--header number %d: %w", i+1, err)
			}
			entry, s.Private = name+": "+value, append(s.Private, used...)
		}
		s.Header = append(s.Header, entry)
	}
	return s, nil
}

func (c *Config) target(s *clientfile.Server) (_ *target.Target, err error) {
	t := &target.Target{Command: s.Command, Env: s.Env, Unset: s.Unset, Dir: s.Dir, Header: http.Header{}, StartTimeout: c.StartTimeout}
	switch {
	case len(c.Command) == 0 && c.URL == "":
		return nil, errors.New("no server to test; give -- COMMAND, --url URL or --config FILE")
	case len(c.Command) > 0 && c.Command[0] == "":
		return nil, errors.New("the server's command is empty; is a shell variable unset?")
	case c.ConfigFile != "" && len(c.Command) == 0 && len(c.Env) > 0:
		return nil, errors.New("--env has no effect: the file gives this server a url, so the runner does not start it")
	case c.ConfigFile != "" && c.URL == "" && len(c.Header) > 0:
		return nil, errors.New("--header has no effect: the file gives this server a command, and stdio has no headers")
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
	for i, entry := range s.Header {
		name, value, ok := strings.Cut(entry, ":")
		if !ok || !spec.IsHeaderToken(name) || strings.ContainsAny(value, "\r\n\x00") {
			return nil, fmt.Errorf("--header number %d is not 'Name: value' on one line", i+1+len(c.Header)-len(s.Header))
		}
		t.Header.Add(name, strings.TrimSpace(value))
	}
	if s.URL != "" {
		if t.URL, err = clientfile.ParseURL(s.URL); err != nil {
			return nil, fmt.Errorf("--url is %w", err)
		}
	}
	return t, nil
}
