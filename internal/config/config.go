// Package config checks what the user has asked for, and makes of it what a
// command needs: the server to reach, its secrets, its profile, and the command
// line that repeats a result.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/target/detect"
)

// Defaults.
const (
	DefaultTimeout      = 10 * time.Second
	DefaultStartTimeout = 60 * time.Second
	DefaultGolden       = "golden"
)

const maxParallel = 64

// Config is mcpconform.Config, which documents the fields.
type Config struct {
	Project         string
	Command         []string
	URL             string
	Env             []string
	Header          []string
	ConfigFile      string
	Server          string
	ClientEnv       bool
	Handler         target.HandlerFunc
	Streams         target.StreamsFunc
	HTTPClient      *http.Client
	Paths           []string
	Suites          []string
	Run             string
	Shard           string
	Revision        string
	Profile         string
	Golden          string
	Update          bool
	Baseline        string
	UpdateBaseline  bool
	Strict          bool
	RequireCoverage bool
	Clients         []string
	MaxToolTokens   int
	Call            []string
	CallReadOnly    bool
	Timeout         time.Duration
	StartTimeout    time.Duration
	Parallel        int
	Progress        io.Writer
	Access

	// Off holds the flags that were given as false, 0 or empty, which also wins over the project file.
	Off map[string]string
}

// Starts reports whether the runner starts the server, and so can give it new state.
func (c *Config) Starts() bool { return len(c.Command) > 0 || c.inProcess() }

func (c *Config) inProcess() bool { return c.Handler != nil || c.Streams != nil }

func (c *Config) namesServer() bool { return c.Starts() || c.URL != "" || c.ConfigFile != "" }

// check fills in the defaults and refuses values that cannot be meant.
func (c *Config) check() error {
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.StartTimeout = cmp.Or(c.StartTimeout, DefaultStartTimeout)
	c.Clients = slices.Clone(c.Clients)
	for i, name := range c.Clients {
		c.Clients[i] = strings.ToLower(strings.TrimSpace(name))
		if spec.App(c.Clients[i]).Title() == "" {
			return fmt.Errorf("--client %q is unknown; want some of %v", name, spec.Apps())
		}
	}
	switch rev := spec.Revision(c.Revision); {
	case c.MaxToolTokens < 0:
		return fmt.Errorf("--max-tool-tokens is %d; want a number above 0", c.MaxToolTokens)
	case c.Timeout < 0 || c.StartTimeout < 0:
		return errors.New("a timeout cannot be negative")
	case c.Parallel < 0 || c.Parallel > maxParallel:
		return fmt.Errorf("--parallel is %d; want 1 to %d", c.Parallel, maxParallel)
	case rev != "" && rev != detect.AllRevisions && !rev.Known():
		return fmt.Errorf("unknown revision %q; want all or one of %v", rev, spec.Revisions())
	case c.ConfigFile == "" && c.Server != "":
		return errors.New("--server names an entry of a file; give --config FILE too")
	case c.ConfigFile != "" && (c.URL != "" || len(c.Command) > 0):
		return errors.New("--config says how to reach the server; leave out --url and -- COMMAND")
	case c.inProcess() && (len(c.Command) > 0 || c.ConfigFile != "" || c.HTTPClient != nil || c.Streams != nil && (c.Handler != nil || c.URL != "")):
		return errors.New("a Handler or Streams is the server itself; leave out the other of the two, Command, ConfigFile and HTTPClient, and beside Streams also URL")
	}
	return c.checkCalls()
}
